"""What --families, --value, score, recommend and --as-query cost, beside the search that they start from.

    python benchmarks/analysis.py [--repeats 1] [--threads N] [INPUT ...]

Each job runs through Python and the command line, and as generated SQL where it has that form. The inputs are
seeded. A cell is seconds on the clock, with the processor's seconds in brackets.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from inputs import SHAPES, Shape, generate

from coherent_sql import open_baskets, sql_script

INPUTS = {"small": Shape(500, 6, 60, 2, 0.02), **{name: SHAPES[name] for name in ("long-tailed", "text ids", "dense")}}
# A price for each line and a shop for each basket.
EXTEND = """CREATE TABLE transactions AS
SELECT *, (hash(item) % 2000) / 100 AS price, hash(tid) % 4 AS shop FROM read_parquet($path)"""


def seconds(job, repeats):
    """The quickest run, counting child processes too."""

    def once():
        start, used = time.perf_counter(), sum(os.times()[:4])
        job()
        return time.perf_counter() - start, sum(os.times()[:4]) - used

    return "{:.2f} ({:.2f})".format(*min(once() for _ in range(repeats)))


def jobs(database, search, threads):
    """Each job's name, with its Python call, its command, and its SQL or None."""
    baskets, rules = open_baskets(database, threads=threads), database.with_suffix(".rules.parquet")
    mined = baskets.classic_rules(**search)
    mined.write(rules)
    basket = ",".join(mined[0].antecedent + mined[0].consequent)
    classic = ["classic", "rules", database, *(f"--{key.replace('_', '-')}={value}" for key, value in search.items())]
    script, query = sql_script(), sql_script(as_query=True)
    return {
        f"{len(mined):,} classic rules": (
            lambda: baskets.classic_rules(**search),
            classic,
            script.classic_rules(**search),
        ),
        "--as-query": (None, None, f"CREATE OR REPLACE TABLE result AS {query.classic_rules(**search)}"),
        "--families": (lambda: baskets.classic_rules(**search).families(), [*classic, "--families"], None),
        "--value": (
            lambda: baskets.classic_rules(**search, value="price"),
            [*classic, "--value=price"],
            script.classic_rules(**search, value="price"),
        ),
        "score": (lambda: baskets.score(rules), ["score", rules, database], None),
        "score --by": (lambda: baskets.score(rules, by="shop"), ["score", rules, database, "--by=shop"], None),
        "recommend --basket": (lambda: baskets.recommend(basket), ["recommend", database, "--basket", basket], None),
        "recommend --all": (baskets.partners, ["recommend", database, "--all"], None),
    }


def measure(name, folder, repeats, threads):
    made, database = generate(name, INPUTS[name], folder), Path(folder) / f"{name}.duckdb"
    with duckdb.connect(database) as connection:
        connection.execute(EXTEND, {"path": made.path})
    search = {"min_count": made.min_count, "min_confidence": made.confidence, "max_size": 3}

    def run_command(words):
        command = [Path(sys.executable).with_name("coherent-sql"), *words, f"--threads={threads}"]
        subprocess.run(command, check=True, capture_output=True)

    def run_sql(text):
        with duckdb.connect(database, config={"threads": threads}) as connection:
            connection.execute(text).fetchall()

    for job, (call, words, text) in jobs(database, search, threads).items():
        runs = [call, words and (lambda words=words: run_command(words)), text and (lambda text=text: run_sql(text))]
        times = [seconds(run, repeats) if run else "" for run in runs]
        print("|", " | ".join([f"{name}, {made.rows:,} lines", job, *times]), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS))
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    print("| Input | Job | Python | Command line | Generated SQL |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.inputs:
            measure(name, folder, arguments.repeats, arguments.threads)


if __name__ == "__main__":
    main()
