"""What `links` and --customer cost beside a default `mine`, and how often `links` finds something in random baskets.

    python benchmarks/links.py [--data FOLDER] [--repeats 1] [--runs 100] [speed] [scale] [alarms]

Times are the processor's seconds through Python, reading included. The generated inputs are seeded.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import duckdb
from inputs import SHAPES, generate

from coherent_sql import open_baskets

# Each basket draws its length from a list, and then its items from a power law, whatever else it holds.
RANDOM = """
SELECT tid, floor(300 * pow((hash(tid * 1009 + draw, $seed) >> 11) / pow(2, 53), 2))::INTEGER AS item
FROM (
    SELECT tid, unnest(range($lengths[1 + (hash(tid, $seed) % len($lengths))::INTEGER])) AS draw
    FROM range($n) AS t(tid)
)
"""
LENGTHS = {"1 to 60": list(range(1, 61)), "1, 2, 3, 6, 15, 40 or 120": [1, 2, 3, 6, 15, 40, 120]}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def seconds(job, repeats):
    def once():
        start = time.process_time()
        job().close()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def with_customers(name, shape, folder):
    made, path = generate(name, shape, folder), Path(folder) / f"{name}, owned.parquet"
    owned = duckdb.read_parquet(made.path).select(f"*, hash(tid) % {shape.baskets // 20} AS customer")
    owned.write_parquet(str(path))
    return f"{name}, {made.rows:,} lines", open_baskets(path), "customer"


def public(data):
    sales, types = (
        data / "completejourney_transactions.parquet",
        f"{data}/completejourney_products.parquet:product_type",
    )
    yield "Complete Journey", open_baskets(sales), "household_id"
    yield "Complete Journey, by type", open_baskets(sales, roll_up=types), "household_id"
    retail = open_baskets(data / "online_retail.parquet", tid="InvoiceNo", item_column="StockCode")
    yield "Online Retail", retail, "CustomerID"


def speed(sources, repeats):
    row("Input", "`mine`", "`mine --customer`", "`links`", "`links --apart`")
    row(*["---"] * 5)
    for name, baskets, customer in sources:
        jobs = [lambda b=baskets, c=customer: b.mine(customer=c), baskets.links, lambda b=baskets: b.links(apart=True)]
        plain, *others = (seconds(job, repeats) for job in [baskets.mine, *jobs])
        row(name, f"{plain:.2f}", *(f"{other:.2f} ({other / plain:.1f}x)" for other in others))


def alarms(runs):
    row("Baskets", "Draws in a basket", "Runs with a link", "Runs with a pair apart")
    row(*["---"] * 4)
    for n, (name, lengths) in zip([2_000, 5_000], LENGTHS.items(), strict=True):
        found = [0, 0]
        for seed in range(runs):
            lines = duckdb.connect()
            lines.execute(f"CREATE TABLE transactions AS {RANDOM}", {"seed": seed, "lengths": lengths, "n": n})
            with lines, open_baskets(lines).prepare() as baskets:
                found = [count + bool(baskets.links(apart=bool(k))) for k, count in enumerate(found)]
        row(f"{n:,}", name, *(f"{count} of {runs}" for count in found))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["speed", "scale", "alarms"])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if "speed" in arguments.parts:
            made = [with_customers(name, shape, folder) for name, shape in SHAPES.items()]
            speed([*made, *(public(arguments.data) if arguments.data else ())], arguments.repeats)
        if "scale" in arguments.parts:
            shape = SHAPES["long-tailed"]
            sized = [with_customers(f"{k}x", replace(shape, baskets=k * shape.baskets), folder) for k in (1, 10)]
            speed(sized, arguments.repeats)
    if "alarms" in arguments.parts:
        alarms(arguments.runs)


if __name__ == "__main__":
    main()
