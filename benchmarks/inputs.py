"""The benchmark's inputs, each as a Parquet file of (tid, item): seeded shapes, or a folder of data files."""

from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from coherent_sql import CoherentSqlError, open_baskets

# The classic thresholds of the public sets: published ones, or else ones that give thousands of rules.
THRESHOLDS = {
    "retail": (89, "0.5"),
    "T10I4D100K": (100, "0.8"),
    "mushroom": (2438, "0.9"),
    "chess": (2557, "0.9"),
    "connect": (62000, "0.99"),
    "online_retail": (130, "0.5"),
    "completejourney_transactions": (30, "0.3"),
    "groceries": (30, "0.3"),
}


@dataclass(frozen=True)
class Input:
    name: str
    path: str
    rows: int
    min_count: int
    confidence: str


@dataclass(frozen=True)
class Shape:
    baskets: int
    length: int  # the mean number of draws
    items: int
    skew: float  # 1 is even; higher gives a longer tail
    support: float
    text: bool = False
    shuffled: bool = False


SHAPES = {
    "long-tailed": Shape(100_000, 9, 30_000, 4, 0.0003),
    "dense": Shape(30_000, 30, 60, 2, 0.2),
    "long baskets": Shape(8_000, 90, 8_000, 2, 0.01),
    "text ids": Shape(80_000, 9, 5_000, 3, 0.0005, text=True),
    "unsorted rows": Shape(120_000, 7, 10_000, 3, 0.0003, shuffled=True),
}

# About a million lines each. `large` multiplies their baskets.
MILLION_LINES = {
    "plain": Shape(96_000, 10, 100_000, 3, 0.0001),
    "text ids": Shape(100_000, 9, 20_000, 3, 0.0005, text=True),
    "shuffled rows": Shape(130_000, 7, 30_000, 4, 0.0003, shuffled=True),
    "long baskets": Shape(11_000, 90, 20_000, 2, 0.01),
}

# Each basket draws items from a power law. One draw in ten is a bundle of three that are sold together.
GENERATE = """
WITH draws AS (
    SELECT tid, unnest(range(1 + (hash(tid, $seed) % (2 * $length - 1))::BIGINT)) AS draw FROM range($baskets) AS t(tid)
), picked AS (
    SELECT tid, draw, floor($items * pow((hash(tid * 1009 + draw, $seed) >> 11) / pow(2, 53), $skew))::BIGINT AS item
    FROM draws
), bundled AS (
    SELECT tid, draw,
        unnest(CASE WHEN item % 30 < 3 THEN range(item // 30 * 30, item // 30 * 30 + 3) ELSE [item] END) AS item
    FROM picked
)
SELECT {columns} FROM bundled WHERE hash(tid * 7919 + item, draw) % 6 > 0 {order}
"""


def generate(name, shape, folder, seed=1):
    path = Path(folder) / f"{name}.parquet"
    columns = "'R-' || md5(tid::VARCHAR)[:12] AS tid, 'article ' || item AS item" if shape.text else "tid, item"
    query = GENERATE.format(columns=columns, order="ORDER BY hash(tid, draw, item)" if shape.shuffled else "")
    values = {key: getattr(shape, key) for key in ("baskets", "length", "items", "skew")} | {"seed": seed}
    with duckdb.connect() as connection:
        ((rows,),) = connection.execute(f"COPY ({query}) TO $path", values | {"path": str(path)}).fetchall()
    return Input(name, str(path), rows, round(shape.support * shape.baskets), "0.5")


def large(name, millions, folder):
    shape = MILLION_LINES[name]
    return generate(name, replace(shape, baskets=millions * shape.baskets), folder)


def generated(folder):
    return [generate(name, shape, folder) for name, shape in SHAPES.items()]


def from_folder(data, folder):
    """The public sets if the folder has them, or else every file that reads without options."""
    files = sorted(file for file in Path(data).iterdir() if file.is_file())
    known = [file for file in files if file.name.split(".")[0] in THRESHOLDS]
    for file in known or files:
        name = file.name.split(".")[0]
        database, path = Path(folder) / f"{name}.duckdb", Path(folder) / f"{name}.parquet"
        try:
            open_baskets(file).load(database)
        except CoherentSqlError:
            continue
        with duckdb.connect(database) as connection:
            lines = connection.sql("FROM transactions ORDER BY ALL")
            for column in ("tid", "item"):  # numbers are kinder to the peers than text
                if (
                    not lines.filter(f"try_cast({column} AS BIGINT)::VARCHAR IS DISTINCT FROM {column}::VARCHAR")
                    .count("*")
                    .fetchall()[0][0]
                ):
                    lines = lines.select(f"* REPLACE ({column}::BIGINT AS {column})")
            lines.write_parquet(str(path))
            ((rows, baskets),) = lines.aggregate("count(*), count(DISTINCT tid)").fetchall()
        yield Input(name, str(path), rows, *THRESHOLDS.get(name, (max(2, baskets // 100), "0.5")))
