"""Hide fifteen secret pairs by the default method, and look for them as a recipient would.

python benchmarks/hide_links.py ../shared [SEED ...]
"""

import sys
import tempfile
from pathlib import Path

from miners_view import NOWHERE, Matrix, Recipient

from coherent_sql import open_baskets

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
    ranks = [recipient.ranks(secret.split(",")) for secret in secrets]
    worst = {test: min(rank[test] for rank in ranks) for test in ranks[0]}
    return ", ".join(f"{test} {'unlisted' if rank == NOWHERE else f'{rank:,}'}" for test, rank in worst.items())


def is_exact(before, after):
    lengths = [dict(zip(matrix.tids, matrix.lengths, strict=True)) for matrix in (before, after)]
    return lengths[0] == lengths[1] and (before.names == after.names).all() and (before.totals == after.totals).all()


def run(data, seeds, folder):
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(sys.argv[1]) / "data", [int(seed) for seed in sys.argv[2:]] or [1, 2, 3], Path(scratch))
