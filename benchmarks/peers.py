"""The other miners, each used in the fastest way found, and NumPy to finish what they leave undone.

Every function returns (both, |X|, |Y|) as arrays, one entry per rule. Peers are spared names and sorting.
"""

from fractions import Fraction
from functools import cached_property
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


MINERS = {
    "rusket eclat": rusket_miner("eclat"),
    "rusket fpgrowth": rusket_miner("fpgrowth"),
    "pyfim": pyfim,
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

    def splits(self, size):
        """The coherent splits of one level. The cheaper side is tested first."""
        items, both = self.levels[size]
        for y in (list(c) for k in range(1, size // 2 + 1) for c in combinations(range(size), k)):
            if 2 * len(y) < size or y[0] == 0:
                n_y = self.count(items[:, y])
                (near,) = np.nonzero(2 * both > n_y)
                n_x = self.count(np.delete(items[near], y, axis=1))
                keep = (
                    np.minimum(both[near], self.data.n - n_x - n_y[near] + both[near])
                    > np.maximum(n_x, n_y[near]) - both[near]
                )
                yield both[near][keep], n_x[keep], n_y[near][keep]

    def _keys(self, rows):
        return np.sort(rows, axis=1).astype(np.uint64) @ (
            np.uint64(self.data.matrix.shape[1]) ** np.arange(rows.shape[1], dtype=np.uint64)
        )


def coherent_by_itemsets(miner, data, max_size):
    found = Itemsets(data, *miner(data.matrix, 2, max_size))
    return stacked(rules for size in found.levels for rules in found.splits(size))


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
