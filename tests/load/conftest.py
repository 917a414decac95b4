from itertools import count

import duckdb
import pytest

from coherent_sql import open_baskets


@pytest.fixture
def keyed(tmp_path):
    """Read a source as {tid: its sorted items}, by way of the table that `load` makes."""
    numbers = count()

    def read(source, **options):
        target = tmp_path / f"loaded{next(numbers)}.duckdb"
        open_baskets(source, **options).load(target, table="t")
        with duckdb.connect(target, read_only=True) as connection:
            rows = connection.execute("SELECT tid, list(item) FROM t GROUP BY tid ORDER BY tid").fetchall()
        return {tid: sorted(set(items) - {None}) for tid, items in rows}

    return read


@pytest.fixture
def baskets(keyed):
    """Read a source as a sorted list of sorted baskets."""
    return lambda source, **options: sorted(keyed(source, **options).values())


@pytest.fixture
def save(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
