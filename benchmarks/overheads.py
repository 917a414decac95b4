"""Time commands against the least that DuckDB itself could take, and each search through every interface.

python benchmarks/overheads.py [--data FOLDER]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import inputs

from coherent_sql import open_baskets, sql_script

BIN = Path(sys.executable).parent
BAKERY = Path(__file__).parent.parent / "fixtures/bakery.csv"


def medians(*calls, repeats=7):
    """The calls take turns, so that noise falls on all alike."""
    times = [[] for _ in calls]
    for _ in range(repeats + 1):
        for call, taken in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def process(*command):
    def run():
        ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        if ran.returncode and "exposed" not in (ran.stdout + ran.stderr).lower():
            raise RuntimeError(ran.stderr)

    return run


def query(sql):
    return lambda: duckdb.connect().execute(sql).fetchall()


def row(what, against, ours, theirs, repeats=7):
    seconds, floor = medians(ours, theirs, repeats=repeats)
    print(f"| {what} | {seconds:.3f} | {against} | {floor:.3f} | {seconds / floor:.1f}x |", flush=True)


def floors(data, folder):
    print("| Job | Seconds | Against | Seconds | Ratio |\n" + "|---" * 5 + "|")
    startup = process(BIN / "coherent-sql", "mine", BAKERY)
    row(
        "The whole `mine` process on the bakery",
        "`import duckdb`",
        startup,
        process(sys.executable, "-c", "import duckdb"),
        21,
    )

    source, release, database = open_baskets(data.path), folder / "release.parquet", folder / "shop.duckdb"
    strongest = list(source.mine(max_size=2, top=10))
    pairs = [rule.antecedent + rule.consequent for rule in strongest]
    source.hide(itemsets=pairs, goal="rule", seed=1, match_case=True).write(release)
    counts = query(f"SELECT count(DISTINCT tid), count(DISTINCT item) FROM '{release}'")
    row(
        "`verify` of ten pairs",
        "Two distinct counts",
        lambda: open_baskets(release).verify(itemsets=pairs, goal="rule"),
        counts,
    )
    row("`--target`", "`mine`", lambda: source.mine(target=pairs[0][:1]), source.mine)
    row("`--with`", "`mine`", lambda: source.mine(containing=[pairs[0][:1]]), source.mine)

    source.load(database)
    (folder / "mine.sql").write_text(sql_script().mine())
    row(
        "`sql mine` in the shell",
        "The API",
        process(BIN / "duckdb", database, "-f", folder / "mine.sql"),
        lambda: open_baskets(database).mine(),
    )

    large, lines = inputs.generate("large", inputs.Shape(960_000, 10, 100_000, 3, 0), folder), folder / "lines.csv"
    duckdb.execute(f"COPY (FROM '{large.path}') TO '{lines}'")

    def fresh(name):
        (folder / name).unlink(missing_ok=True)
        return folder / name

    def read_csv():
        duckdb.connect(fresh("plain.duckdb")).execute(f"CREATE TABLE t AS FROM read_csv('{lines}')").close()

    row(
        "`load` of 10 million lines",
        "`read_csv` into a table",
        lambda: open_baskets(lines).load(fresh("ours.duckdb")),
        read_csv,
        3,
    )


def sweep(path, min_count, folder):
    """Seconds for each option: from Python, as a process that writes its result, and as a script."""
    database = folder / "sweep.duckdb"
    open_baskets(path).load(database, replace=True)
    source = open_baskets(database)
    best = source.mine(max_size=2)[0]
    item, pair = best.antecedent[0], ",".join(best.antecedent + best.consequent)
    classic = {"min_count": min_count, "min_confidence": "0.5"}
    extras = [
        {},
        {"target": item},
        {"containing": item},
        {"minimal": True},
        {"significant": 0.05},
        {"sort": "lift", "top": 10},
    ]
    cases = [
        *(
            ("mine", extra)
            for extra in [*extras, {"max_size": 2}, {"search": "levelwise"}, {"negative": True}, {"near": 5}]
        ),
        *(("classic_rules", classic | extra) for extra in extras),
        *(
            ("classic_itemsets", {"min_count": min_count} | extra)
            for extra in [{}, {"closed": True}, {"maximal": True}]
        ),
        ("verify", {"itemsets": [pair]}),
        ("classic_verify", classic | {"items": [item]}),
    ]
    print(f"\n| {Path(path).name} | Python | Command | Script |\n" + "|---" * 4 + "|")
    for call, options in cases:
        words = call.split("_")
        for key, value in options.items():
            flag = {"containing": "with", "itemsets": "itemset", "items": "item"}.get(key, key).replace("_", "-")
            words += [f"--{flag}"] + ([] if value is True else value if isinstance(value, list) else [value])
        (folder / "case.sql").write_text(getattr(sql_script(), call)(**options))
        times = medians(
            lambda call=call, options=options: getattr(source, call)(**options),
            process(BIN / "coherent-sql", *words, database, "--format", "json"),
            process(BIN / "duckdb", database, "-f", folder / "case.sql"),
            repeats=1,
        )
        print(
            f"| `{' '.join(map(str, words))}` | " + " | ".join(f"{seconds:.2f}" for seconds in times) + " |", flush=True
        )
    commands = [["info"], ["explain", "--itemset", pair], ["hide", "--itemset", pair, "--method", "paper", "--dry-run"]]
    commands += [["mine", "--out", folder / f"rules.{suffix}", "--force"] for suffix in ("csv", "parquet", "duckdb")]
    commands += [["mine", "--report", folder / "rules.html", "--force"]]
    commands += [
        [
            "hide",
            "--itemset",
            pair,
            "--out",
            folder / "r.csv",
            "--emit-sql",
            folder / "r.sql",
            "--report",
            folder / "r.html",
            "--no-ledger",
            "--force",
        ]
    ]
    commands += [["classic", "hide", "--item", item, "--min-count", min_count, "--min-confidence", 0.5, "--dry-run"]]
    for words in commands:
        (seconds,) = medians(process(BIN / "coherent-sql", *words, database), repeats=1)
        print(f"| `{' '.join(Path(str(word)).name for word in words)}` | | {seconds:.2f} | |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", metavar="FOLDER", help="use its retail.dat, not generated data")
    parser.add_argument("--parts", nargs="+", choices=["floors", "sweep"], default=["floors", "sweep"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.data:
            data = next(data for data in inputs.from_folder(arguments.data, folder) if data.name == "retail")
        else:
            data = inputs.generate("long-tailed", inputs.SHAPES["long-tailed"], folder)
        if "floors" in arguments.parts:
            floors(data, folder)
        if "sweep" in arguments.parts:
            sweep(BAKERY, 3, folder)
            sweep(data.path, data.min_count, folder)


if __name__ == "__main__":
    main()
