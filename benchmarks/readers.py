"""Time the reader's formats and options on one long table.

Usage: python benchmarks/readers.py [--lines N] [--only TEXT] [--postgres]
Times are CPU seconds of `info` on one thread, the better of two runs. --postgres instead starts a server, and sets the
time to read two of its columns beside that of a plain COPY.
"""

import argparse
import resource
import runpy
import sqlite3
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import duckdb

from coherent_sql import open_baskets

SALES = """
CREATE TABLE sales AS
SELECT n // 10 AS invoice_no, sku, 'Product ' || sku AS title, 'Aisle ' || sku % 100 AS aisle,
    hash(n) % 12 AS quantity, (sku % 900 / 100)::DECIMAL(5, 2) AS price,
    TIMESTAMP '2026-01-01' + to_minutes(n // 10) AS sold
FROM (SELECT n, (pow(hash(n, 1) % 100000 / 100000, 3) * 20000)::INT AS sku FROM range(?) t(n));
"""
BASKETS = "SELECT invoice_no, list(DISTINCT sku) AS items FROM sales GROUP BY ALL"
FLAGS = (
    "SELECT "
    + ", ".join(f"bool_or(sku % 50 = {n})::INT AS p{n}" for n in range(50))
    + " FROM sales GROUP BY invoice_no"
)
FILES = {
    "sales.parquet": "(FROM sales) TO '{}'",
    "sales.csv": "(FROM sales) TO '{}'",
    "sales.csv.gz": "(FROM sales) TO '{}'",
    "sales.jsonl": "(FROM sales) TO '{}'",
    "sales.json": "(FROM sales) TO '{}' (ARRAY)",
    "lake": "(SELECT *, sold::DATE AS day FROM sales) TO '{}' (FORMAT parquet, PARTITION_BY day)",
    "lists.parquet": f"({BASKETS}) TO '{{}}'",
    "lists.csv": f"({BASKETS}) TO '{{}}'",
    "lists.jsonl": f"({BASKETS}) TO '{{}}'",
    "baskets.dat": f"(SELECT array_to_string(items, ' ') FROM ({BASKETS})) TO '{{}}' (FORMAT csv, HEADER false)",
    "wide.csv": f"({FLAGS}) TO '{{}}'",
    "wide.parquet": f"({FLAGS}) TO '{{}}'",
}


def cases(folder: Path, lines: int) -> Iterator[tuple[str, object, dict[str, str]]]:
    connection = duckdb.connect()
    connection.execute(SALES, [lines])
    for name, copy in FILES.items():
        connection.execute("COPY " + copy.format(folder / name))
        yield name, folder / name, {}
    with zipfile.ZipFile(folder / "sales.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(folder / "sales.csv", "sales.csv")
    yield "sales.zip", folder / "sales.zip", {}
    with sqlite3.connect(folder / "sales.sqlite") as till:
        till.execute("CREATE TABLE sales (invoice_no INTEGER, sku INTEGER, title TEXT)")
        rows = connection.execute("SELECT invoice_no, sku, title FROM sales").fetchall()
        till.executemany("INSERT INTO sales VALUES (?, ?, ?)", rows)
    yield "sales.sqlite", folder / "sales.sqlite", {}
    yield "connection", connection, {"table": "sales"}
    yield "pandas", connection.table("sales").df(), {}
    yield "list of baskets", [items for _, items in connection.execute(BASKETS).fetchall()], {}
    products = folder / "products.csv"
    connection.execute(f"COPY (SELECT DISTINCT sku, title, aisle FROM sales) TO '{products}'")
    for name in ("sales.parquet", "sales.csv"):
        for option, value in [
            ("names", "title"),
            ("names", f"{products}:title"),
            ("roll_up", "aisle"),
            ("roll_up", f"{products}:aisle"),
            ("where", "quantity * price > 1"),
            ("where", "sold >= '2026-01-02'"),
        ]:
            yield f"{name} {option}={value.replace(str(folder), '')}", folder / name, {option: value}


def seconds(source: object, options: dict[str, str]) -> float:
    start = time.process_time()
    open_baskets(source, threads=1, **options).info()
    return time.process_time() - start


def postgres(lines: int) -> None:
    started = runpy.run_path(str(Path(__file__).parent.parent / "tests/load/postgres_server.py"))["started"]
    with started() as server:
        for width in (0, 20):
            table, others = f"sales{width}", "".join(f", md5(n::text) AS other{k}" for k in range(width))
            select = f"SELECT n / 10 AS tid, 'P' || n % 20000 AS item{others} FROM generate_series(1, {lines}) AS n"
            server.run(f"CREATE UNLOGGED TABLE {table} AS {select}; VACUUM {table}")
            copy, copied, read = server.psql("-c", f"COPY (SELECT tid, item FROM {table}) TO STDOUT"), [], []
            for _ in range(5):
                start = time.perf_counter()
                subprocess.run(copy, stdout=subprocess.DEVNULL, check=True)
                copied.append((middle := time.perf_counter()) - start)
                with open_baskets(server.url, table=table)._open() as space:
                    _ = space.loaded
                read.append(time.perf_counter() - middle)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"{width + 2} columns: {min(read):.2f} s, {min(read) / min(copied):.1f}x COPY, peak {peak} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=2_000_000)
    parser.add_argument("--only", default="", help="time only the cases whose name holds this")
    parser.add_argument("--postgres", action="store_true")
    arguments, plain = parser.parse_args(), {}
    if arguments.postgres:
        postgres(arguments.lines)
        return
    with tempfile.TemporaryDirectory() as folder:
        for name, source, options in cases(Path(folder), arguments.lines):
            if arguments.only in name or name in ("sales.parquet", "sales.csv"):
                plain[name] = took = min(seconds(source, options) for _ in range(2))
                base = name.split()[0] if "=" in name else "sales.parquet"
                print(f"{name:50} {took:6.2f} s {took / plain[base]:5.1f}x {base}", flush=True)


if __name__ == "__main__":
    main()
