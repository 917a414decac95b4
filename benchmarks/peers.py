"""The other miners, each used in the fastest way found, and NumPy to finish what they leave undone.

Every function returns (both, |X|, |Y|) as arrays, one entry per rule. Peers are spared names and sorting.
"""

import math
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import chain, combinations, pairwise

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import sparse

MEASURES = ["antecedent support", "consequent support", "support", "confidence", "lift", "leverage", "conviction"]


class Data:
    def __init__(self, path):
        table = pq.read_table(path)
        tids, items = (table[name].combine_chunks().dictionary_encode() for name in ("tid", "item"))
        self.names, self.n = items.dictionary, len(tids.dictionary)
        ones = np.ones(len(table), np.int32)
        self.matrix = sparse.csr_matrix((ones, (tids.indices.to_numpy(), items.indices.to_numpy())))
        self.matrix.data[:] = 1

    @cached_property
    def counts(self):
        return np.bincount(self.matrix.indices, minlength=self.matrix.shape[1])


def baskets(matrix):
    flat, ends = matrix.indices.tolist(), matrix.indptr.tolist()
    # pyfim leaves out an item that is in every basket, so it gets an empty one.
    return [*(flat[start:end] for start, end in pairwise(ends)), []]


# Itemset miners: (matrix, min count, max size) to (counts, offsets, items).


def rusket_miner(method):
    def mine(matrix, min_count, max_size):
        from rusket import _rusket  # its Rust core, which takes a count and skips pandas

        call = getattr(_rusket, f"{method}_from_csr")
        return call(matrix.indptr, matrix.indices, matrix.shape[1], min_count, max_size)

    return mine


def flattened(itemsets, counts):
    offsets = np.cumsum([0, *map(len, itemsets)])
    return np.asarray(counts), offsets, np.fromiter(chain.from_iterable(itemsets), np.int64, offsets[-1])


def pyfim(matrix, min_count, max_size):
    import fim

    found = fim.fpgrowth(baskets(matrix), supp=-min_count, report="a", **({"zmax": max_size} if max_size else {}))
    return flattened([itemset for itemset, _ in found], [count for _, count in found])


def mlxtend(matrix, min_count, max_size):
    from mlxtend.frequent_patterns import fpgrowth

    n = matrix.shape[0]
    found = fpgrowth(pd.DataFrame.sparse.from_spmatrix(matrix.astype(bool)), (min_count - 0.5) / n, max_len=max_size)
    return flattened(list(found["itemsets"]), np.rint(found["support"].to_numpy() * n))


MINERS = {
    "rusket eclat": rusket_miner("eclat"),
    "rusket fpgrowth": rusket_miner("fpgrowth"),
    "pyfim": pyfim,
    "mlxtend": mlxtend,
}


def coherent(both, x, y, n):
    keep = np.minimum(both, n - x - y + both) > np.maximum(x, y) - both
    return both[keep], x[keep], y[keep]


def stacked(parts):
    return [np.concatenate(column) for column in zip(*parts, strict=True)] or [np.zeros(0)] * 3


class Itemsets:
    """A miner's output by size, with the count of any subset to hand."""

    def __init__(self, data, counts, offsets, items):
        self.data, self.levels, self._indexes = data, {}, {}
        sizes = np.diff(offsets)
        for size in range(2, int(sizes.max(initial=1)) + 1):
            (chosen,) = np.nonzero(sizes == size)
            self.levels[size] = items[offsets[chosen][:, None] + np.arange(size)], counts[chosen].astype(np.int64)

    def count(self, rows):
        size = rows.shape[1]
        if size == 1:
            return self.data.counts[rows[:, 0]]
        if size not in self._indexes:
            self._indexes[size] = pd.Index(self._keys(self.levels[size][0]))
        return self.levels[size][1][self._indexes[size].get_indexer(self._keys(rows))]

    def splits(self, size, rows=None):
        """The coherent splits of one level, and the rows they come from. The cheaper side is tested first."""
        items, both = (column if rows is None else column[rows] for column in self.levels[size])
        for y in (list(c) for k in range(1, size // 2 + 1) for c in combinations(range(size), k)):
            if 2 * len(y) < size or y[0] == 0:
                n_y = self.count(items[:, y])
                (near,) = np.nonzero(2 * both > n_y)
                n_x = self.count(np.delete(items[near], y, axis=1))
                keep = (
                    np.minimum(both[near], self.data.n - n_x - n_y[near] + both[near])
                    > np.maximum(n_x, n_y[near]) - both[near]
                )
                yield (both[near][keep], n_x[keep], n_y[near][keep]), items[near][keep]

    def _keys(self, rows):
        return np.sort(rows, axis=1).astype(np.uint64) @ (
            np.uint64(self.data.matrix.shape[1]) ** np.arange(rows.shape[1], dtype=np.uint64)
        )


def coherent_by_itemsets(miner, data, max_size):
    found = Itemsets(data, *miner(data.matrix, 2, max_size))
    return stacked(rules for size in found.levels for rules, _ in found.splits(size))


def coherent_by_pyfim_rules(data, max_size):
    """Up to three items, a coherent rule has a one-item side and a confidence over a half."""
    import fim

    found = fim.arules(baskets(data.matrix), supp=-2, conf=50, zmin=2, zmax=max_size, report="abh", mode="o")
    counts = np.array([rule[2:] for rule in found if len(rule[1]) > 1 or rule[0] < rule[1][0]], np.int64)
    return coherent(*counts.reshape(-1, 3).T, data.n)


def coherent_by_fastapriori(path, max_size):
    from fastapriori import find_associations

    lines = pd.read_parquet(path)
    counts, n, parts = lines.drop_duplicates()["item"].value_counts(), lines["tid"].nunique(), []
    for k in range(2, max_size + 1):
        found = find_associations(lines, "tid", "item", k=k, min_support=1.5 / n, min_confidence=0.5, sorted_by=None)
        found = found[found["item_A"] < found["item_B"]] if k == 2 else found
        both, y = found["instances"].to_numpy(), counts[found["item_B" if k == 2 else "consequent"]].to_numpy()
        parts.append(coherent(both, np.rint(both / found["confidence"].to_numpy()).astype(np.int64), y, n))
    return stacked(parts)


def pairs_by_scipy(data):
    product = (data.matrix.T @ data.matrix).tocsr()
    rows = np.repeat(np.arange(product.shape[0], dtype=np.int32), np.diff(product.indptr))
    (near,) = np.nonzero(product.data > np.maximum(data.counts // 2, 1).astype(np.int32)[rows])
    near = near[rows[near] < product.indices[near]]
    return coherent(
        product.data[near].astype(np.int64), data.counts[rows[near]], data.counts[product.indices[near]], data.n
    )


def classic(miner, data, min_count, confidence):
    """rusket's rule maker is the fastest at hand that gives right sides of several items, so all use it."""
    from rusket import _rusket

    counts, offsets, items = miner(data.matrix, min_count, None)
    flat, ends = items.tolist(), offsets.tolist()
    itemsets = [sorted(flat[start:end]) for start, end in pairwise(ends)]
    least = float(Fraction(confidence)) - 1e-12  # so that it keeps the rules that sit on the threshold
    *_, measures = _rusket.association_rules_inner(
        itemsets, (counts / data.n).tolist(), data.n, "confidence", least, False, MEASURES
    )
    x, y, both = (np.rint(np.asarray(column) * data.n) for column in measures[:3])
    return both, x, y


def levelwise(miner, data, depth):
    """The peer is told how deep the search goes."""
    found, parts, coherent_sets = Itemsets(data, *miner(data.matrix, 2, depth)), [], None
    for size in found.levels:
        reached = set()
        for rules, rows in found.splits(size):
            itemsets = [frozenset(row) for row in rows.tolist()]
            keep = [size == 2 or sum(s - {i} in coherent_sets for i in s) >= 2 for s in itemsets]
            reached |= {s for s, kept in zip(itemsets, keep, strict=True) if kept}
            parts.append([column[np.array(keep, bool)] for column in rules])
        coherent_sets = reached
    return stacked(parts)


def target(miner, data, name):
    """Mine only the target's baskets, then count each left side on packed bits."""
    item, columns = [str(known) for known in data.names.to_pylist()].index(name), data.matrix.tocsc()
    n_y = int(data.counts[item])
    counts, offsets, items = miner(data.matrix[columns[:, item].indices], max(2, n_y // 2 + 1), None)
    bits = {i: np.packbits(columns[:, i].toarray().ravel().astype(bool)) for i in np.unique(items).tolist()}
    sides = [(items[a:b].tolist(), n) for a, b, n in zip(offsets, offsets[1:], counts, strict=False)]
    cells = [
        (n, np.bitwise_count(reduce(np.bitwise_and, map(bits.get, x))).sum(), n_y) for x, n in sides if item not in x
    ]
    return coherent(*np.array(cells, np.int64).reshape(-1, 3).T, data.n)


def closed_by_pyfim(data, support):
    import fim

    return fim.fpgrowth(baskets(data.matrix), target="c", supp=-math.ceil(Fraction(support) * data.n), report="a")


# Classic rules as each library's manual has them: frames in, frames out. Both thresholds are eased by a hair,
# so that floating point keeps what sits exactly on them.


def _counts(rules, n):
    return [np.rint(rules[name].to_numpy() * n) for name in ("support", "antecedent support", "consequent support")]


def documented_rusket(path, min_count, confidence, drop_rare=False):
    """Its examples keep every item. `drop_rare` uses an option that its reference describes."""
    import rusket

    table = rusket.from_transactions(pd.read_parquet(path), "tid", "item", min_item_count=min_count if drop_rare else 1)
    n = len(table)
    itemsets = rusket.fpgrowth(table, min_support=(min_count - 0.5) / n, use_colnames=True)
    least = float(Fraction(confidence)) - 1e-12
    return _counts(rusket.association_rules(itemsets, n, metric="confidence", min_threshold=least), n)


def documented_mlxtend(path, min_count, confidence):
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    lists = pd.read_parquet(path).astype({"item": str}).groupby("tid")["item"].apply(list)
    encoder, n = TransactionEncoder().fit(lists), len(lists)
    table = pd.DataFrame.sparse.from_spmatrix(encoder.transform(lists, sparse=True), columns=encoder.columns_)
    itemsets = fpgrowth(table, min_support=(min_count - 0.5) / n, use_colnames=True)
    least = float(Fraction(confidence)) - 1e-12
    return _counts(association_rules(itemsets, n, metric="confidence", min_threshold=least), n)


DOCUMENTED = {
    "rusket": documented_rusket,
    "mlxtend": documented_mlxtend,
    "rusket with `min_item_count`": partial(documented_rusket, drop_rare=True),
}
