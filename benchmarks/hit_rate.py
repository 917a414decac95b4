"""How often `recommend` names the item that was taken out of a held-out basket, against two usual baselines.

    python benchmarks/hit_rate.py [--data ../shared/data] [--seed 1] [--baskets 2000] [SET ...]

A random fifth of the baskets is held out. From each of those with two or more known items, one random item is taken.
A hit is that item among the first ten recommended for the rest. The baselines use NumPy and SciPy alone.
"""

import argparse
from pathlib import Path

import numpy
import pandas
from scipy import sparse

from coherent_sql import open_baskets

TOP = 10
SETS = {  # the file, with the columns of basket and item, or else the delimiter of its lines
    "groceries": ("groceries.csv", ","),
    "retail": ("retail.dat", None),
    "online_retail": ("online_retail.parquet", ["InvoiceNo", "StockCode"]),
    "completejourney": ("completejourney_transactions.parquet", ["basket_id", "product_id"]),
    "bread_basket": ("BreadBasket_DMS.csv", ["Transaction", "Item"]),
    "groceries_by_member": ("Groceries_dataset.csv", ["Member_number", "Date", "itemDescription"]),
    "T10I4D100K": ("T10I4D100K.dat", None),
}


def read(path, form):
    """A sparse matrix with a row for each basket and a column for each item."""
    if isinstance(form, list):
        frame = pandas.read_parquet(path) if path.suffix == ".parquet" else pandas.read_csv(path)
        tids, items = frame.groupby(form[:-1]).ngroup(), frame[form[-1]].astype(str)
    else:
        items = pandas.Series(path.read_text().splitlines()).str.split(form).explode()
        tids = items.index
    columns = pandas.factorize(items.str.strip(), sort=True)[0]
    return (sparse.csr_array((numpy.ones(len(columns)), (tids, columns))) > 0).astype(float)


def split(matrix, chance, most):
    """The training baskets, and for each trial the items that are shown and the one that is taken out."""
    order = chance.permutation(matrix.shape[0])
    held, training = matrix[order[: len(order) // 5]], matrix[order[len(order) // 5 :]]
    known, trials = training.sum(axis=0) > 0, []
    for items in numpy.split(held.indices, held.indptr[1:-1]):
        items = chance.permutation(items[known[items]])
        if len(items) > 1:
            trials.append((items[1:], items[0]))
    return training, trials[:most]


def baseline_hits(training, trials):
    """Cosine item-to-item adds up the shown items' cosines, or takes their best. Ties go to the better seller."""
    counts = training.sum(axis=0)
    scaled = (training @ sparse.diags_array(1 / numpy.sqrt(numpy.maximum(counts, 1)))).tocsc()
    cosines = (scaled.T @ scaled).tocsr()
    tie_break = numpy.argsort(numpy.argsort(counts, kind="stable")) * 1e-15
    hits = {"best sellers": [], "cosine, summed": [], "cosine, best": []}
    for shown, taken in trials:
        rows = cosines[shown]
        for name, score in zip(hits, [0, rows.sum(axis=0), rows.max(axis=0).toarray()], strict=True):
            ranking = score + tie_break
            ranking[shown] = -1
            hits[name].append((ranking > ranking[taken]).sum() < TOP)
    return hits


def our_hits(training, trials, by_cosine):
    lines = pandas.DataFrame(dict(zip(["tid", "item"], training.nonzero(), strict=True)))
    found = open_baskets(lines).recommend(*(shown.tolist() for shown, _ in trials), top=TOP, by_cosine=by_cosine)
    named = {(row.basket, row.item) for row in found}
    return [(number, str(taken)) in named for number, (_, taken) in enumerate(trials, 1)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--baskets", type=int, default=2000, help="the most held-out baskets to try")
    arguments = parser.parse_args()
    print("| Data | Baskets tried | Best sellers | Cosine, summed | Cosine, best | `recommend` | With `--by-cosine` |")
    print("|---" * 7 + "|")
    for name in arguments.sets:
        matrix = read(arguments.data / SETS[name][0], SETS[name][1])
        training, trials = split(matrix, numpy.random.default_rng(arguments.seed), arguments.baskets)
        hits = [
            *baseline_hits(training, trials).values(),
            *(our_hits(training, trials, plain) for plain in (False, True)),
        ]
        print(f"| {name} | {len(trials):,} |", *(f"{numpy.mean(hit):.1%} |" for hit in hits), flush=True)


if __name__ == "__main__":
    main()
