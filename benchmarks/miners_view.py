"""What a recipient's miners find in a release. It shares no code with the product."""

from collections import Counter
from itertools import combinations

import duckdb
import numpy as np
from scipy import sparse

COMMON_ITEM, COMMON_PAIR, BEST_PARTNERS = 20, 10, 30
NOWHERE = 10**6  # the rank of a pair that a list leaves out


class Matrix:
    """Baskets by items, from a query for (tid, item)."""

    def __init__(self, select):
        lines = duckdb.sql(
            f"SELECT DISTINCT tid::VARCHAR AS tid, upper(trim(item::VARCHAR)) AS item FROM ({select})"
        ).df()
        rows, tids = lines.tid.factorize()
        columns, names = lines.item.factorize(sort=True)
        held = columns >= 0
        self.tids, self.names = np.array(tids), np.array(names)
        self.x = sparse.csc_array(
            (np.ones(held.sum(), np.int32), (rows[held], columns[held])), shape=(len(tids), len(names))
        )
        self.totals, self.lengths = self.x.sum(0), self.x.sum(1)

    def patterns(self, min_count, secrets):
        """The itemsets of up to three items that contain no secret, and their rules X => y at confidence 0.5."""
        keep = np.flatnonzero(self.totals >= min_count)
        x, names = self.x[:, keep], self.names[keep]
        by_basket = x.tocsr()
        counts = {(name,): n for name, n in zip(names, self.totals[keep], strict=True)}
        for a in range(len(keep)):
            holders = by_basket[x.indices[x.indptr[a] : x.indptr[a + 1]]]
            later = np.flatnonzero((holders.sum(0) >= min_count) & (np.arange(len(keep)) > a))
            both = sparse.triu(holders[:, later].T @ holders[:, later]).tocoo()
            for b, c, n in zip(
                *(part[both.data >= min_count] for part in (later[both.row], later[both.col], both.data)), strict=True
            ):
                counts[tuple(names[sorted({a, b, c})])] = n
        others = {items for items in counts if not any(set(secret) <= set(items) for secret in secrets)}
        sides = ((left, items) for items in others for left in combinations(items, len(items) - 1) if left)
        return others, {(left, items) for left, items in sides if 2 * counts[items] >= counts[left]}


class Recipient:
    def __init__(self, matrix):
        common = np.flatnonzero(matrix.totals >= COMMON_ITEM)
        self.matrix, self.common = matrix, common
        self.index = {name: k for k, name in enumerate(matrix.names[common])}
        x, self.n_baskets = matrix.x[:, common], len(matrix.tids)
        self.n = matrix.totals[common].astype(float)
        self.both = (x.T @ x).tocsr()
        self.both.setdiag(0)
        self.both.eliminate_zeros()
        self.measures, self.embedding = self._measures(), self._embedding()
        self.holes, self.rarity = self._holes(), self._rarity()

    def ranks(self, pair):
        """The pair's best rank on each kind of test. Ties go against the secret."""
        a, b = sorted(self.index[name.upper()] for name in pair)
        keys, measures = self.measures
        found = np.flatnonzero(keys == a * len(self.n) + b)
        holes = [
            1 + sum(other > scores[a, b] for other in scores.values()) for scores in self.holes if (a, b) in scores
        ]
        return {
            "measures": min((1 + int((m > m[found[0]]).sum()) for m in measures if found.size), default=NOWHERE),
            "recommended": min(
                self._place(self.both[[i]].toarray()[0] / np.sqrt(self.n), j) for i, j in [(a, b), (b, a)]
            ),
            "shared partners": min(self._place(self._similar(i), j) for i, j in [(a, b), (b, a)]),
            "holes": min(holes, default=NOWHERE),
            "rare company": min(1 + int((self.rarity > self.rarity[i]).sum()) for i in (a, b)),
        }

    def phi(self, a, b, both):
        n, n_a, n_b = self.n_baskets, self.n[a], self.n[b]
        return (n * both - n_a * n_b) / np.sqrt(n_a * n_b * (n - n_a) * (n - n_b))

    def _place(self, scores, item):
        return 1 + int((scores > scores[item]).sum()) if scores[item] > 0 else NOWHERE

    def _measures(self):
        pairs = sparse.triu(self.both).tocoo()
        a, b, both = (part[pairs.data >= COMMON_PAIR] for part in (pairs.row, pairs.col, pairs.data.astype(float)))
        n, n_a, n_b = self.n_baskets, self.n[a], self.n[b]
        cells = [
            (both, n_a, n_b),
            (n_a - both, n_a, n - n_b),
            (n_b - both, n - n_a, n_b),
            (n - n_a - n_b + both, n - n_a, n - n_b),
        ]
        # The G statistic orders pairs as their p-values do, and does not underflow.
        surprise = sum(cell * np.log(np.maximum(cell, 1) * n / (row * column)) for cell, row, column in cells)
        leverage = both - n_a * n_b / n
        scores = [
            both,
            both / np.minimum(n_a, n_b),
            both / (n_a * n_b),
            leverage,
            self.phi(a, b, both),
            np.sign(leverage) * surprise,
        ]
        return a.astype(np.int64) * len(self.n) + b, scores

    def _embedding(self):
        """Each item as the phi of its best partners."""
        rows = sparse.lil_array((len(self.n), len(self.n)))
        for item in range(len(self.n)):
            span = slice(*self.both.indptr[item : item + 2])
            partners, phi = self.both.indices[span], self.phi(item, self.both.indices[span], self.both.data[span])
            best = np.sort(np.argsort(-phi)[:BEST_PARTNERS])
            order = np.argsort(partners[best])
            rows.rows[item], rows.data[item] = partners[best][order].tolist(), phi[best][order].tolist()
        return rows.tocsr()

    def _similar(self, item):
        norms = np.sqrt(self.embedding.multiply(self.embedding).sum(1)) + 1e-12
        scores = (self.embedding @ self.embedding[[item]].T).toarray()[:, 0] / norms
        scores[item] = 0
        return scores

    def _holes(self):
        """Pairs that go with a third item but not with each other, and pairs by negative partial correlation."""
        unclosed, partial = Counter(), Counter()
        for third in range(len(self.n)):
            span = slice(*self.embedding.indptr[third : third + 2])
            items, phi = self.embedding.indices[span], self.embedding.data[span]
            i, j = np.triu_indices(len(items), 1)
            both = self.both[items][:, items].toarray()[i, j]
            own = self.phi(items[i], items[j], both)
            given = (own - phi[i] * phi[j]) / np.sqrt((1 - phi[i] ** 2) * (1 - phi[j] ** 2) + 1e-12)
            weaker = np.minimum(phi[i], phi[j])
            for k in np.flatnonzero((own < weaker / 4) & (weaker > 0.02)):
                pair = items[i[k]], items[j[k]]
                unclosed[pair], partial[pair] = max(unclosed[pair], weaker[k]), max(partial[pair], -given[k])
        return unclosed, partial

    def _rarity(self):
        """How much rarer the other items in each item's baskets are than in baskets of that length, as a z-score."""
        matrix = self.matrix
        rarity = -np.log(matrix.totals)
        summed, length = matrix.x @ rarity, matrix.lengths
        usual = np.bincount(length, summed) / np.maximum(1, np.bincount(length) * np.arange(length.max() + 1))
        x = matrix.x[:, self.common]
        excess = x.T @ (summed - (length - 1) * usual[length]) - self.n * rarity[self.common]
        return excess / np.sqrt(np.maximum(1, x.T @ (length - 1)))
