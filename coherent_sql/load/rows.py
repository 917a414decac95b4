"""What every reader gives: named columns, a sample to infer from, and the chosen columns on demand."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

import duckdb

from coherent_sql.engine.duckdb_backend import DuckDBRunner, describe, reason
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError
from coherent_sql.load.options import Plan, ReadOptions

SAMPLE_ROWS = 500
Sample = Mapping[str, list[str]]  # the first values of each column, as trimmed text; a missing value is empty


class Rows:
    """A table that DuckDB can scan again and again. Readers of costlier sources override `fetch`."""

    wide = False  # what the format suggests when the column names do not decide
    textual = False  # every column is text, for want of types
    escaped = False
    headed = True  # its columns have names of their own
    needs_all = False  # every column may hold items, so none may be lost
    from_paths: frozenset[str] = frozenset()  # the columns that the names of files and folders give
    condition: str | None = None  # --where, once it is typed

    def __init__(self, runner: DuckDBRunner, kind: str, table: Table, columns: dict[str, str] | None = None) -> None:
        self.runner, self.table = runner, table
        self.kind = kind  # such as "CSV" or "table sales"
        self.columns = columns or describe(runner, table)
        self.skipped: Counter[str] = Counter()
        self.notes: list[str] = []
        self.of_order: set[str] = set()  # the columns and expressions whose value one line gave to its whole basket

    @cached_property
    def sample(self) -> Sample:
        rows = self.runner.rows("load/rows.sample", table=self.table, columns=self.columns, limit=SAMPLE_ROWS)
        return by_column(list(self.columns), rows)

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        """A table with at least these columns. It may update their types in `columns`."""
        return self.table

    def filter_at_source(self, plan: Plan, beside: Sequence[str], options: ReadOptions) -> bool:
        """Whether `fetch` will apply --where itself, as a server can. It then fills the order's columns too."""
        return False

    def always_has(self, name: str) -> bool:
        """Whether fetching this column is safe. Of several files, some may lack it."""
        return True


class FleetingRows(Rows):
    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        """A copy, so that the source is scanned once and can be let go."""
        return self.runner.table("load/rows.columns", table=self.table, names=names)


def by_column(names: Sequence[str], rows: Sequence[Sequence[str | None]]) -> Sample:
    return {name: [(row[at] or "").strip() if at < len(row) else "" for row in rows] for at, name in enumerate(names)}


@contextmanager
def reading(what: object) -> Iterator[None]:
    """Blame the source for what DuckDB or the system cannot read, though not for a lack of memory."""
    try:
        yield
    except (EngineError, duckdb.Error) as error:
        cause = error.__cause__ if isinstance(error, EngineError) else error
        if cause is None or isinstance(cause, duckdb.OutOfMemoryException):
            raise
        raise InputError(f"Cannot read {what}: {reason(cause)}") from error
    except OSError as error:
        raise InputError(f"Cannot read {what}: {error.strerror or error}.") from error
