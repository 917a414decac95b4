"""Releases as they are made month after month, checked by code that shares nothing with the product.

python benchmarks/monthly.py ../shared [year] [stores] [private] [growing] [months] [pooled] [carried]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from hide_links import CASES, COMMAND, source_query, worst_ranks
from miners_view import Matrix

from coherent_sql import open_baskets

BABY = ["BABY FOODS", "BABY HBC", "BABYFOOD", "DIAPERS & DISPOSABLES", "INFANT CARE PRODUCTS", "INFANT FORMULA"]
CARRIED = ["store_id", "household_id", "transaction_timestamp", "quantity", "sales_value"]
SERIES = {"new_ledger": True, "accept_totals": True, "recurring": "corrected"}
MONTHS = {"Online Retail": "InvoiceDate[:7]", "Complete Journey": "month(transaction_timestamp)"}


def timed(*arguments):
    start = time.perf_counter()
    ran = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)
    return (
        time.perf_counter() - start,
        f"exit {ran.returncode}: {(ran.stdout.splitlines() or ran.stderr.splitlines()[-2:])[0][:200]}",
    )


def journey(data):
    source = data / "completejourney_transactions.parquet"
    catalogue = ["--catalogue", data / "completejourney_products.parquet"]
    return source, [source, "--tid", "basket_id", "--item-column", "product_id"], catalogue


def year(data):
    source, reading, catalogue = journey(data)
    secrets = [*catalogue, *(word for name in BABY for word in ("--item", f"product_category={name}"))]
    terms = [*(word for name in CARRIED for word in ("--carry", name)), "--ledger", "year", "--new-ledger"]
    mine, total = min(timed("mine", *reading)[0] for _ in range(3)), 0
    for month in range(1, 13):
        where = f"month(transaction_timestamp) = {month}"
        seconds, said = timed("hide", *reading, "--where", where, *secrets, *terms, "--out", f"m{month:02}.parquet")
        total += seconds
        print(f"Month {month}: {seconds / mine:.1f}x, {said}", flush=True)
    print(f"The year takes {total / mine:.1f} times a default mine of {mine:.2f} s.")
    for what in [[], ["--by", "store_id"], ["--tid", "household_id"]]:
        print("Pool", *what, timed("verify", "m*.parquet", *secrets, *what)[1], flush=True)
    print("Source by household", timed("verify", source, "--tid", "household_id", *reading[3:], *secrets)[1])


def stores(data):
    """Totals by store and month name these partners, so the series must be refused."""
    _, reading, catalogue = journey(data)
    for k, secret in enumerate([["--itemset", "866172,954966"], ["--item", "product_category=BABY FOODS"]]):
        terms = [*catalogue, *secret, "--within", "store_id", "--ledger", f"stores{k}", "--new-ledger"]
        for month in range(1, 13):
            where = f"month(transaction_timestamp) = {month}"
            said = timed("hide", *reading, "--where", where, *terms, "--out", f"s{k}-{month}.parquet")[1]
            if not said.startswith("exit 0"):
                break
        print(f"{secret[1]} within stores, month {month}: {said}", flush=True)


def private(data):
    _, reading, catalogue = journey(data)
    seconds, said = timed("hide", *reading, *catalogue, "--item", "brand=Private", "--out", "private.parquet")
    print(f"brand=Private: {seconds / timed('mine', *reading)[0]:.0f} times a default mine, {said}")


def extracts(data):
    """Each case as a table (tid, item, month), with its secrets. retail has no dates, so its rows are cut in twelve."""
    for name, (file, options, _, secrets) in CASES.items():
        select = source_query(data / file, options).replace(
            "SELECT", f"SELECT {MONTHS.get(name, 'tid // 7400')} AS m,", 1
        )
        duckdb.sql(f"COPY (SELECT tid, item, dense_rank() OVER (ORDER BY m) AS month FROM ({select})) TO 'all.parquet'")
        # Without a catalogue, a secret item that has never yet sold would be called misspelt.
        duckdb.sql("COPY (SELECT DISTINCT item FROM 'all.parquet') TO 'items.parquet'")
        ((months,),) = duckdb.sql("SELECT max(month) FROM 'all.parquet'").fetchall()
        yield name, secrets.split(), months


def source_of(where):
    return open_baskets(
        "all.parquet", tid="tid", item_column="item", where=where, ignore_case=True, catalogue="items.parquet"
    )


def growing(data):
    for name, secrets, months in extracts(data):
        for k, last in enumerate([months // 3, 2 * months // 3, months]):
            source_of(f"month <= {last}").hide(itemsets=secrets, ledger=f"growing {name}", **SERIES).write(
                f"g{k}.parquet", force=True
            )
        missing = [duckdb.sql(f"FROM 'g{k}.parquet' EXCEPT FROM 'g{k + 1}.parquet'").fetchall() for k in range(2)]
        print(f"{name}, growing: lines missing from the next release {list(map(len, missing))}", flush=True)


def months(data):
    for name, secrets, n_months in extracts(data):
        Path(name).mkdir()
        for month in range(1, n_months + 1):
            plan = source_of(f"month = {month}").hide(itemsets=secrets, ledger=f"{name}/ledger", **SERIES)
            plan.write(f"{name}/{month}.parquet")
        print(f"{name}, totals by month single out:", sorted({each.secret for each in plan.audit.totals}))
        verified = bool(open_baskets(f"{name}/*.parquet", ignore_case=True).verify(itemsets=secrets))
        print(
            f"{name}, months pooled: verified {verified};",
            worst_ranks(Matrix(f"FROM '{name}/*.parquet'"), secrets),
            flush=True,
        )


def pooled(data):
    file, options, *_ = CASES["Online Retail"]
    families = {
        "optimal": ("hide", "verify", {"itemsets": ["22726,22727"], "goal": "rule"}),
        "classic": (
            "classic_hide",
            "classic_verify",
            {"rules": ["22726 => 22727"], "min_count": 40, "min_confidence": 0.5},
        ),
    }
    for name, (hide, verify, secret) in families.items():
        for month in ("01", "02", "03"):
            source = open_baskets(data / file, **options, where=f"InvoiceDate::VARCHAR LIKE '2011-{month}%'")
            getattr(source, hide)(**secret, ledger=f"{name}.ledger", new_ledger=True).write(f"{name}{month}.parquet")
        print(
            f"{name}, three months pooled:", getattr(open_baskets(f"{name}0*.parquet"), verify)(**secret).verdict[:60]
        )


def carried(data):
    """A random forest is given the true labels, and as many real baskets as inserted ones of each secret mix."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import cross_val_score

    columns = {
        "Online Retail": ["Country", "CustomerID", "InvoiceDate", "Quantity", "UnitPrice"],
        "Complete Journey": CARRIED,
    }
    for name, names in columns.items():
        file, options, _, secrets = CASES[name]
        plan = open_baskets(data / file, **options).hide(itemsets=secrets.split(), goal="rule", carry=names, seed=1)
        plan.write("carried.parquet", keep_tids=True, force=True)
        sensitive = secrets.replace(" ", ",").split(",")
        place, who, when, quantity, money = names
        baskets = duckdb.sql(f"""
            WITH basket AS (
                SELECT tid, min({place}) AS place, min({who}) AS who, epoch(min({when}::TIMESTAMP)) AS time,
                    avg({quantity}::DOUBLE), max({quantity}::DOUBLE), avg({money}::DOUBLE), median({money}::DOUBLE),
                    list_sort(list(DISTINCT item) FILTER (list_contains({sensitive}, item))) AS mix
                FROM 'carried.parquet' GROUP BY tid
            )
            SELECT tid::VARCHAR NOT IN (SELECT {options["tid"]}::VARCHAR FROM '{data / file}') AS inserted,
                * EXCLUDE (tid, place, who), time % 86400, floor(time / 86400) % 7, time % 3600, who IS NULL,
                count(*) OVER (PARTITION BY place), count(*) OVER (PARTITION BY who), count(*) OVER (PARTITION BY time),
                count(*) OVER (PARTITION BY who, place), count(*) OVER (PARTITION BY who, floor(time / 86400))
            FROM basket ORDER BY hash(tid)
        """).df()
        mix = baskets.pop("mix").map(str)
        fewer = baskets.groupby([mix, baskets.inserted]).size().unstack(fill_value=0).min(axis=1)
        baskets = baskets[baskets.groupby([mix, baskets.inserted]).cumcount() < mix.map(fewer)]
        forest = RandomForestClassifier(100, min_samples_leaf=3, random_state=0)
        auc = cross_val_score(forest, baskets.iloc[:, 1:].to_numpy(float), baskets.inserted, scoring="roc_auc").mean()
        print(
            f"{name}: {baskets.inserted.sum():,} inserted of {len(baskets):,}, AUC on the carried columns {auc:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    shared, parts = Path(sys.argv[1]).resolve() / "data", [year, stores, private, growing, months, pooled, carried]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in parts:
            if part.__name__ in (sys.argv[2:] or [part.__name__]):
                part(shared)
