"""Hide fifteen secret pairs by the default method, and look for them as a recipient would.

python benchmarks/hide_links.py ../shared [ranks] [harder] [attributes] [alarms] [speed]
"""

import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

import duckdb
from miners_view import NOWHERE, Matrix, Recipient

from coherent_sql import CannotHideError, open_baskets
from coherent_sql.hide import tuning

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
    return (
        len(before.tids) == len(after.tids)
        and (before.names == after.names).all()
        and (before.totals == after.totals).all()
    )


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
            plan = source.hide(itemsets=secrets, seed=seed)
            plan.write(folder / "release.parquet", keep_tids=True, force=True)
            after = Matrix(f"FROM '{folder}/release.parquet'")
            harm = [len(was ^ now) for was, now in zip(old, after.patterns(min_count, pairs), strict=True)]
            totals[seed] = [
                so_far + more for so_far, more in zip(totals[seed], [plan.audit.lines_moved, *harm], strict=True)
            ]
            verified = bool(open_baskets(folder / "release.parquet").verify(itemsets=secrets))
            print(
                f"  seed {seed}: exact {is_exact(before, after)}, verified {verified}, harm {harm};",
                worst_ranks(after, secrets),
                flush=True,
            )
    for seed, (moved, itemsets, rules) in totals.items():
        print(f"Seed {seed}: {moved:,} lines moved; {itemsets} itemsets and {rules} rules lost or created")


def attributes(data, folder):
    """No row of the mushroom table may hold two values of a column, or lack one that every real row has."""
    source = open_baskets(data / "mushrooms.csv", layout="wide")
    secrets = {"itemsets": ["odor=n,type=e", "bruises=t,ring_type=p", "odor=f,spore_print_color=h"], "seed": 1}
    plans = {
        "swap": source.hide(**secrets),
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


def harder(data, folder):
    """Weak links, product families and categories. Each must be hidden, or refused for its totals."""
    retail, journey = (CASES[name][1] for name in ("Online Retail", "Complete Journey"))
    january = journey | {
        "where": "month(transaction_timestamp) = 1",
        "catalogue": data / "completejourney_products.parquet",
    }
    for file, options, terms in [
        ("BreadBasket_DMS.csv", {}, {"itemsets": ["Cake,Hot chocolate"]}),
        ("groceries.csv", {}, {"itemsets": ["other vegetables,whole milk"]}),
        ("online_retail.parquet", retail, {"itemsets": ["21086,21094", "22745,22748", "23254,23256"]}),
        ("online_retail.parquet", retail, {"itemsets": ["22745,22748"], "carry": ["Quantity", "UnitPrice"]}),
        ("completejourney_transactions.parquet", january, {"items": ["product_category=BABY HBC"]}),
        ("completejourney_transactions.parquet", journey, {"itemsets": ["866172,954966"], "within": "store_id"}),
        (
            "completejourney_transactions.parquet",
            january,
            {"items": ["product_category=BABY FOODS"], "within": "store_id"},
        ),
    ]:
        source = open_baskets(data / file, **options)
        secrets = {key: terms[key] for key in terms.keys() & {"items", "itemsets"}}
        print(terms, "\n  source:", source.verify(**secrets).verdict[:200], flush=True)
        try:
            plan = source.hide(**terms, seed=1)
        except CannotHideError as error:
            print("  refused:", str(error).splitlines()[0])
            continue
        plan.write(folder / "release.parquet", force=True)
        ranked = "itemsets" in terms and worst_ranks(Matrix(f"FROM '{folder}/release.parquet'"), terms["itemsets"])
        print("  release:", plan.audit.verdict, ranked or "", flush=True)


def false_alarms():
    """How often the test fails a first deal, on orders that mostly hold one line. `hide` would deal those again."""
    tuning.MOST_DEALS = 0
    for size, trials in [(25, 100), (2_500, 100), (100_000, 20), (1_000_000, 5)]:
        alarms = 0
        for seed in range(trials):
            orders = duckdb.sql(f"""
                SELECT tid, 'i' || floor(12 * pow(hash(tid, line, {seed}) / pow(2, 64), 2))::INT AS item
                FROM range({size}) AS t(tid), range(5) AS l(line) WHERE line = 0 OR hash(tid, {seed}) % 20 >= 15 + line
                UNION ALL SELECT 0, unnest(['i0', 'i1', 'i2'])
            """)
            try:
                open_baskets(orders).hide(itemsets=["i0,i1,i2"], seed=seed)
            except CannotHideError:
                alarms += 1
        print(f"{size:,} baskets: {alarms} of {trials} first deals show a link or a rule", flush=True)


def speed(data, folder):
    for name, (file, options, _, secrets) in CASES.items():
        reading = [data / file]
        reading += (
            ["--tid", options["tid"], "--item-column", options["item_column"], "--ignore-case"] if options else []
        )
        words = [word for secret in secrets.split() for word in ("--itemset", secret)]
        source, times = open_baskets(data / file, **options), []
        for _ in range(3):
            out = folder / "timed.parquet"
            start = [time.perf_counter()]
            source.mine().write(out, force=True)
            start.append(time.perf_counter())
            source.hide(itemsets=secrets.split()).write(out, force=True)
            start.append(time.perf_counter())
            for command in (["mine", *reading], ["hide", *reading, *words]):
                subprocess.run([COMMAND, *command, "--out", out, "--force"], check=True, capture_output=True)
                start.append(time.perf_counter())
            times.append([end - begin for begin, end in pairwise(start)])
        mine, hide, cli_mine, cli_hide = map(median, zip(*times, strict=True))
        print(f"{name}: hide is {hide / mine:.1f}x mine in Python, and {cli_hide / cli_mine:.1f}x as a command")


if __name__ == "__main__":
    shared, parts = Path(sys.argv[1]) / "data", sys.argv[2:] or ["ranks", "harder", "attributes", "alarms", "speed"]
    with tempfile.TemporaryDirectory() as scratch:
        for part, function in [("ranks", ranks), ("harder", harder), ("attributes", attributes), ("speed", speed)]:
            if part in parts:
                function(shared, Path(scratch))
        if "alarms" in parts:
            false_alarms()
