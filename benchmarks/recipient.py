"""Play the recipient of a release: find the inserted baskets, and find the secrets among the near misses.

python benchmarks/recipient.py SHARED
"""

import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from hide_coherent import SECRETS, shared_folder, source
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from coherent_sql import open_baskets

SEEDS = (1, 2, 3)
NEAR_MISSES = 5_000
SETTINGS: dict[str, dict[str, Any]] = {
    "default": {"method": "optimal"},
    "--margin 0": {"method": "optimal", "margin": 0},
    "--method paper": {"method": "paper"},
}

Basket = frozenset[str]


def read(release: Path) -> tuple[list[int], list[Basket]]:
    """Tids and baskets, in the order of the file."""
    baskets: dict[int, set[str]] = defaultdict(set)
    for tid, item in duckdb.read_parquet(str(release)).fetchall():
        baskets[tid].update([] if item is None else [item])
    return list(baskets), list(map(frozenset, baskets.values()))


def labels(baskets: list[Basket], inserted: list[Basket], rng: random.Random) -> list[bool]:
    """Which baskets are inserted. Nothing tells equal baskets apart, so the label goes to any of them."""
    left, fake = Counter(inserted), [False] * len(baskets)
    for place in rng.sample(range(len(baskets)), len(baskets)):
        fake[place] = left[baskets[place]] > 0
        left[baskets[place]] -= 1
    return fake


def features(tids: list[int], baskets: list[Basket], places: list[int]) -> NDArray[np.float64]:
    """Length, item popularity, duplicates, nearest similarity, tid, position, and the mean of the five nearest."""
    popularity, copies = Counter(item for basket in baskets for item in basket), Counter(baskets)
    ids = {item: number for number, item in enumerate(popularity)}
    lengths = np.array([len(basket) for basket in baskets])
    columns = [ids[item] for basket in baskets for item in basket]
    matrix = sparse.csr_matrix((np.ones(len(columns)), columns, np.r_[0, lengths.cumsum()]))
    by_item, rows = matrix.T.tocsr(), []
    for place in places:
        shared = (matrix[place] @ by_item).toarray()[0]
        similar = shared / (lengths + lengths[place] - shared)
        similar[place] = 0
        nearest = np.sort(np.partition(similar, -5)[-5:])
        logs = np.log([popularity[item] for item in baskets[place]])
        spread = [logs.mean(), logs.std(), *np.quantile(logs, [0, 0.5, 1])]
        duplicates = copies[baskets[place]]
        rows.append([lengths[place], *spread, duplicates, nearest[-1], tids[place], place, nearest.mean()])
    return np.array(rows)


def auc(release: Path, inserted: list[Basket], sensitive: Basket, seed: int) -> list[float]:
    """Without and with the last feature. Each combination of sensitive items gives as many real baskets as inserted."""
    rng, (tids, baskets) = random.Random(seed), read(release)
    fake = labels(baskets, inserted, rng)
    groups: dict[Basket, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for place, basket in enumerate(baskets):
        if basket & sensitive:
            groups[basket & sensitive][fake[place]].append(place)
    places = [p for pair in groups.values() for side in pair for p in rng.sample(side, min(map(len, pair)))]
    forest = RandomForestClassifier(200, min_samples_leaf=3, random_state=seed)
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    table, truth = features(tids, baskets, places), [fake[place] for place in places]
    return [cross_val_score(forest, x, truth, cv=folds, scoring="roc_auc").mean() for x in (table[:, :-1], table)]


def ranks(release: Path, secrets: list[Basket]) -> list[str]:
    with open_baskets(release).mine(near=NEAR_MISSES) as misses:
        places = {frozenset(r.antecedent + r.consequent): str(place) for place, r in enumerate(misses, 1)}
    return [places.get(secret, f">{NEAR_MISSES}") for secret in secrets]


def main(shared: Path, release: Path) -> None:
    print("| Data | Setting | AUC, by seed | With five neighbours | Ranks, first seed |\n|---|---|---|---|---|")
    for case in ("retail", "online_retail"):
        secrets = [frozenset(secret.split(",")) for secret in SECRETS[case]]
        for setting, options in SETTINGS.items():
            scores, places = [], list[str]()
            for seed in SEEDS[:1] if options else SEEDS:
                with source(shared, case).hide(itemsets=SECRETS[case], seed=seed, **options) as plan:
                    plan.write(release, force=True)
                    inserted = list(map(frozenset, plan.inserted()))
                scores.append(auc(release, inserted, frozenset().union(*secrets), seed))
                places = places or ranks(release, secrets)
            columns = [", ".join(f"{score:.2f}" for score in column) for column in zip(*scores, strict=True)]
            print("|", " | ".join([case, setting, *columns, ", ".join(places)]), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(shared_folder(__doc__), Path(folder) / "release.parquet")
