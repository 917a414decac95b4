"""Hide fifteen secret pairs by the default method, and look for them as a recipient would.

python benchmarks/hide_links.py ../shared [ranks] [attributes] [alarms] [speed]
"""

import random
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

import duckdb
from miners_view import NOWHERE, Matrix, Recipient

from coherent_sql import open_baskets

COMMAND = Path(sys.executable).with_name("coherent-sql")
CASES = {
    "retail": ("retail.dat", {}, 89, "16430,16431 1819,3311 3535,3537 1378,1379 308,1269"),
    "Online Retail": (
        "online_retail.parquet",
        {"tid": "InvoiceNo", "item_column": "StockCode", "ignore_case": True},
        200,
        "22697,22699 22577,22578 22726,22727 22916,22917 23300,23301",
    ),
    "Complete Journey": (
        "completejourney_transactions.parquet",
        {"tid": "basket_id", "item_column": "product_id"},
        30,
        "10285149,10285187 923780,1087362 830568,863519 1075524,1097544 828139,948478",
    ),
}


def source_query(path, options):
    if options:
        return f"SELECT {options['tid']} AS tid, {options['item_column']} AS item FROM '{path}'"
    lines = f"read_csv('{path}', columns = {{'text': 'VARCHAR'}}, header = false) WITH ORDINALITY AS f (text, tid)"
    return f"SELECT tid, unnest(string_split(trim(text), ' ')) AS item FROM {lines}"


def worst_ranks(matrix, secrets):
    recipient = Recipient(matrix)
    found = [recipient.ranks(secret.split(",")) for secret in secrets]
    worst = {test: min(rank[test] for rank in found) for test in found[0]}
    return ", ".join(f"{test} {'unlisted' if rank == NOWHERE else f'{rank:,}'}" for test, rank in worst.items())


def is_exact(before, after):
    lengths = [dict(zip(matrix.tids, matrix.lengths, strict=True)) for matrix in (before, after)]
    return lengths[0] == lengths[1] and (before.names == after.names).all() and (before.totals == after.totals).all()


def ranks(data, folder, seeds=(1, 2, 3)):
    totals = {seed: [0, 0, 0] for seed in seeds}
    for name, (file, options, min_count, secrets) in CASES.items():
        secrets, pairs = secrets.split(), [secret.split(",") for secret in secrets.split()]
        source, before = open_baskets(data / file, **options), Matrix(source_query(data / file, options))
        old = before.patterns(min_count, pairs)
        source.hide(itemsets=secrets, goal="rule", seed=1).write(folder / "inserted.parquet", force=True)
        passes = [
            bool(baskets.verify(itemsets=secrets)) for baskets in (source, open_baskets(folder / "inserted.parquet"))
        ]
        print(f"{name}: {len(old[0]):,} itemsets, {len(old[1]):,} rules. verify passes source, inserted: {passes}")
        for seed in seeds:
            plan = source.hide(itemsets=secrets, seed=seed, ledger=False)
            plan.write(folder / "release.parquet", keep_tids=True, force=True)
            after = Matrix(f"FROM '{folder}/release.parquet'")
            harm = [len(was ^ now) for was, now in zip(old, after.patterns(min_count, pairs), strict=True)]
            totals[seed] = [so_far + more for so_far, more in zip(totals[seed], [plan.audit.edits, *harm], strict=True)]
            verified = bool(open_baskets(folder / "release.parquet").verify(itemsets=secrets))
            print(
                f"  seed {seed}: exact {is_exact(before, after)}, verified {verified}, harm {harm};",
                worst_ranks(after, secrets),
                flush=True,
            )
    for seed, (edits, itemsets, rules) in totals.items():
        print(f"Seed {seed}: {edits:,} lines changed; {itemsets} itemsets and {rules} rules lost or created")


def attributes(data, folder):
    """No row of the mushroom table may hold two values of a column, or lack one that every real row has."""
    source = open_baskets(data / "mushrooms.csv", layout="wide")
    secrets = {"itemsets": ["odor=n,type=e", "bruises=t,ring_type=p", "odor=f,spore_print_color=h"], "seed": 1}
    plans = {
        "swap": source.hide(**secrets, ledger=False),
        "optimal": source.hide(**secrets, goal="rule"),
        "classic": source.classic_hide(**secrets, min_support=0.18),
    }
    for name, plan in plans.items():
        plan.write(folder / "release.parquet", force=True)
        impossible = duckdb.sql(f"""
            SELECT tid FROM (SELECT tid, split_part(item, '=', 1) AS name FROM '{folder}/release.parquet') GROUP BY tid
            HAVING count(*) > count(DISTINCT name) OR count(*) FILTER (name <> 'stalk_root') <> 22
        """).fetchall()
        print(f"mushrooms, {name}: {len(impossible)} impossible rows. {plan.audit.verdict[:40]}", flush=True)


def false_alarms(trials=100):
    """Items are drawn independently into baskets of very different lengths."""
    rng, weights = random.Random(0), [1 / (k + 1) for k in range(12)]
    for size in (25, 250, 2500):
        alarms = 0
        for _ in range(trials):
            baskets = [rng.choices("abcdefghijkl", weights, k=rng.choice([1, 2, 4, 9, 15])) for _ in range(size)]
            alarms += open_baskets([*baskets, ["a"], ["b"]]).verify(itemsets=["a,b"]).linked
        print(f"{size:,} baskets with no link: {alarms} false alarms in {trials} trials", flush=True)


def speed(data, folder):
    for name, (file, options, _, secrets) in CASES.items():
        reading = [data / file]
        reading += (
            ["--tid", options["tid"], "--item-column", options["item_column"], "--ignore-case"] if options else []
        )
        words = [word for secret in secrets.split() for word in ("--itemset", secret)]
        source, times = open_baskets(data / file, **options), []
        for k in range(3):
            out, ledgers = folder / "timed.parquet", [folder / f"{name}{k}{way}" for way in "ab"]
            start = [time.perf_counter()]
            source.mine().write(out, force=True)
            start.append(time.perf_counter())
            source.hide(itemsets=secrets.split(), ledger=ledgers[0]).write(out, force=True)
            start.append(time.perf_counter())
            for command in (["mine", *reading], ["hide", *reading, *words, "--ledger", ledgers[1]]):
                subprocess.run([COMMAND, *command, "--out", out, "--force"], check=True, capture_output=True)
                start.append(time.perf_counter())
            times.append([end - begin for begin, end in pairwise(start)])
        mine, hide, cli_mine, cli_hide = map(median, zip(*times, strict=True))
        print(f"{name}: hide is {hide / mine:.1f}x mine in Python, and {cli_hide / cli_mine:.1f}x as a command")


if __name__ == "__main__":
    shared, parts = Path(sys.argv[1]) / "data", sys.argv[2:] or ["ranks", "attributes", "alarms", "speed"]
    with tempfile.TemporaryDirectory() as scratch:
        for part, function in [("ranks", ranks), ("attributes", attributes), ("speed", speed)]:
            if part in parts:
                function(shared, Path(scratch))
        if "alarms" in parts:
            false_alarms()
