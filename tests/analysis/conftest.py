import csv

import pytest

from coherent_sql import open_baskets


@pytest.fixture(params=["duckdb", pytest.param("spark", marks=pytest.mark.spark)])
def engine(request):
    return {"engine": "spark", "master": "local[1]"} if request.param == "spark" else {}


@pytest.fixture
def opened(tmp_path):
    """Open the oracle's receipts from a CSV file, with prices in whole units of money."""

    def open_lines(lines, **options):
        with (tmp_path / "lines.csv").open("w", newline="") as file:
            rows = [(*line, "" if cents is None else cents / 100) for *line, cents in lines]
            csv.writer(file).writerows([("tid", "item", "shop", "price"), *rows])
        return open_baskets(tmp_path / "lines.csv", **options)

    return open_lines
