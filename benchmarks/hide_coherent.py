"""Rows, bounds and damage on the shared cases, and the time to hide 50 itemsets.

python benchmarks/hide_coherent.py SHARED
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from coherent_sql import open_baskets
from coherent_sql.api.baskets import Baskets

SEED = 1
BAKERY = Path(__file__).parent.parent / "fixtures" / "bakery.csv"
SECRETS = {
    "bakery": ["Chocolate,Donuts", "Milk,Tea", "Bread,Cheese,Coffee"],
    "retail": ["16430,16431", "1819,3311", "3535,3537", "4740,6173", "1384,1385"],
    "online_retail": ["22697,22699", "22577,22578", "22726,22727"],
    "mushroom": ["1,110", "58,102"],
}
SETTINGS: dict[str, dict[str, Any]] = {
    "--method paper": {"method": "paper"},
    "--fewest-rows": {"method": "optimal", "fewest_rows": True},
    "--margin 0": {"method": "optimal", "margin": 0},
    "default": {"method": "optimal"},
}


def source(shared: Path, case: str) -> Baskets:
    if case == "online_retail":
        return open_baskets(shared / "data" / f"{case}.parquet", tid="InvoiceNo", item_column="StockCode")
    return open_baskets(BAKERY if case == "bakery" else shared / "data" / f"{case}.dat")


def shared_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    return Path(parser.parse_args().shared)


def cases(shared: Path) -> None:
    print("| Data | Setting | Rows | Lower bound | Lost | Created |\n|---|---|---|---|---|---|")
    totals: Counter[str] = Counter()
    for case, itemsets in SECRETS.items():
        for setting, options in SETTINGS.items():
            with source(shared, case).hide(itemsets=itemsets, seed=SEED, **options) as plan:
                audit, damage = plan.audit, plan.audit.damage["rules"]
            totals[setting] += len(damage.lost) + len(damage.created)
            figures = [audit.rows_added, audit.lower_bound or "", len(damage.lost), len(damage.created)]
            print("|", " | ".join(map(str, [case, setting, *figures])), "|", flush=True)
    print("\nLost plus created:", ", ".join(f"{setting} {total}" for setting, total in totals.items()))


def fifty_itemsets(shared: Path) -> None:
    """The strongest 50 pairs, so the most rows. Mining is timed before and after, and the faster counts."""
    path = shared / "data" / "completejourney_transactions.parquet"
    baskets = open_baskets(path, tid="basket_id", item_column="product_id")
    itemsets = [rule.antecedent + rule.consequent for rule in baskets.mine(max_size=2, top=50)]

    def mining() -> float:
        start = time.perf_counter()
        with baskets.mine():
            return time.perf_counter() - start

    before, start = mining(), time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, baskets.hide(itemsets=itemsets, method="optimal", seed=SEED) as plan:
        plan.write(Path(folder) / "release.parquet")
        hiding, audit, damage = time.perf_counter() - start, plan.audit, plan.audit.damage["rules"]
    mine = min(before, mining())
    print(
        f"\n50 itemsets on Complete Journey: {audit.rows_added} rows (bound {audit.lower_bound}), "
        f"{len(damage.lost)} lost, {len(damage.created)} created. "
        f"Hidden, audited and written in {hiding:.1f} s, {hiding / mine:.1f} times a mine of {mine:.1f} s."
    )


if __name__ == "__main__":
    folder = shared_folder(__doc__)
    cases(folder)
    fifty_itemsets(folder)
