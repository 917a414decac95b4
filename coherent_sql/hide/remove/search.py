"""Local search: undo some removals, hide again by the cheapest, and keep the result if the border is no worse.

Removals are priced by the conditions they bring near to breaking. Steps grow with the gap that is left to close, so
their number hardly depends on the number of baskets.
"""

import random

import numpy as np

from coherent_sql.hide import tuning
from coherent_sql.hide.remove.arrays import GRAIN, Floats, Ints, ints
from coherent_sql.hide.remove.problem import Problem, Score
from coherent_sql.hide.remove.removals import first_baskets, ranges

Moves = tuple[Ints, Ints]  # baskets go from these removals to those, within a group

PENALTY = 1000  # for each basket by which a kept condition or the budget is broken; a border condition weighs 1


class Search:
    def __init__(self, problem: Problem, solution: Ints, chance: random.Random, blur: float, fee: float) -> None:
        self.problem, self.solution, self.counts = problem, solution.copy(), problem.counts_after(solution)
        self.blur, self.fee = blur, fee  # the fee is the strain of one edit
        self.chance = np.random.RandomState(chance.getrandbits(32))  # the one stream that NumPy never changes
        self._seeds = chance
        self.work, self._shunned = 0, np.zeros(len(solution), bool)
        self._choices = np.bincount(problem.group)
        self._bias, self._thrift = np.ones(len(self.counts)), 1  # vary the prices from one try to the next
        # A bit for each secret that a removal breaks. Past 64 they share bits, which only misleads a few steps.
        bits = np.zeros(len(self.counts), np.int64)
        bits[problem.secrets.whole] = 1 << (problem.secrets.whole & 63)
        hits, self._breaks = problem.secret_hits, np.zeros(len(solution), np.int64)
        np.bitwise_or.at(self._breaks, np.repeat(np.arange(len(solution)), hits.lengths), bits[hits.itemsets])
        self._broken = hits.totals((bits != 0).astype(np.float64))

    def score(self) -> Score:
        return self.problem.score(self.solution, self.counts)

    def strain(self) -> float:
        problem, edits = self.problem, int(self.solution @ self.problem.edits)
        self.work += tuning.STEP_WORK // 3 + 6 * len(problem.border)
        strain = problem.border.strain(self.counts, self.blur) + self.fee * edits
        overspent = 0 if problem.budget is None else max(0, edits - problem.budget)
        return strain + PENALTY * (overspent + (problem.kept.shortfall(self.counts) if problem.kept else 0))

    def shake(self, most: int) -> None:
        """One try at a better solution, undoing up to `most` removals."""
        before = self.solution.copy(), self.counts.copy()
        strain = self.strain()
        self._bias = self.chance.uniform(0.6, 1.4, len(self.counts))
        if self.problem.budget is not None:
            self._thrift = 8 ** self.chance.randint(6)
        undone = self._switch() if self.chance.rand() < tuning.SWITCHES else self._undo(most)
        repaired = self.repair()
        self._shunned[:] = False
        if repaired:
            self.descend(max(1, max(most, undone) // 4), patience=2)
            if self.strain() <= strain:
                return
        self.solution, self.counts = before

    def core(self) -> tuple["Search", Ints]:
        """A quicker search, among the removals in use and a sample of the others that leans to the cheap."""
        problem, lengths = self.problem, self.problem.hits.lengths
        chosen = (self.solution > 0) | (problem.edits == 0) | (lengths.sum() <= 2 * tuning.CORE_HITS)
        if not chosen.all():
            cost = self._prices() / np.maximum(1, problem.secret_hits.lengths)
            rank = np.argsort(np.argsort(cost, kind="stable"), kind="stable") + len(cost) / 8
            order = np.argsort(rank * self.chance.rand(len(rank)), kind="stable")
            chosen[order[np.cumsum(lengths[order]) <= tuning.CORE_HITS]] = True
        core = ints(np.flatnonzero(chosen))
        return Search(problem.core(core, self.counts), self.solution[core], self._seeds, self.blur, self.fee), core

    def take(self, core: Ints, solution: Ints) -> None:
        """Go on from a solution of a core."""
        self.solution = np.zeros_like(self.solution)
        self.solution[core] = solution
        self.counts = self.problem.counts_after(self.solution)

    def repair(self) -> bool:
        """Remove until every secret is hidden, most progress for the price first. False if that got stuck."""
        secrets, hits = self.problem.secrets, self.problem.secret_hits
        for _ in range(tuning.MOST_STEPS):
            by_support, by_confidence = secrets.gaps(self.counts)
            gap = np.maximum(0, np.minimum(by_support, by_confidence))
            if not gap.any():
                return True
            baskets = max(1, int(gap.max()) // 3, int(np.count_nonzero(gap)) // 8)
            urgency = np.minimum(1, gap / baskets)
            # Taking the left side too still counts towards the support, and a little towards the confidence.
            setback = np.clip(1 - gap / np.maximum(1, by_support), 0, secrets.share)
            source, dest = self._moves()
            # Only moves that break more secrets, and all those they broke, or two secrets could trade forever.
            onward = (self._breaks[source] & ~self._breaks[dest] == 0) & (self._broken[dest] > self._broken[source])
            for off_left in (urgency * setback, 0 * setback):
                progress = hits.totals(secrets.spread(urgency, off_left, len(self.counts)))
                gain = progress[dest] - progress[source]
                if len(useful := np.flatnonzero(onward & (gain > 0))):
                    break
            else:
                return False
            source, dest, prices = source[useful], dest[useful], self._prices()
            prices[self._shunned] += int(PENALTY * GRAIN)
            moves = self._cheapest((source, dest), (prices[dest] - prices[source]) / gain[useful], baskets)
            self._move(moves, baskets)
        return False

    def descend(self, baskets: int, patience: int) -> None:
        """Make moves that lower the strain and expose nothing, until `patience` single ones have failed."""
        secrets, strain = self.problem.secrets, self.strain()
        failed = np.zeros(len(self.solution), bool)
        for _ in range(tuning.MOST_STEPS):
            by_support, by_confidence = secrets.gaps(self.counts)
            tight = (np.minimum(by_support, by_confidence) == 0) * self.chance.uniform(1, 2, len(secrets))
            left = tight * (by_support > 0) * secrets.share
            holds = self.problem.secret_hits.totals(secrets.spread(tight, left, len(self.counts)))
            (source, dest), prices = self._moves(), self._prices()
            change = prices[dest] - prices[source]
            useful = np.flatnonzero((change < 0) & (holds[dest] >= holds[source]) & ~failed[source])
            if not len(useful):
                return
            moves = self._cheapest((source[useful], dest[useful]), change[useful] / GRAIN, baskets)
            while True:
                before = self.solution.copy(), self.counts.copy()
                self._move(moves, baskets)
                if not secrets.broken(self.counts) and (lower := self.strain()) < strain:
                    strain, baskets = lower, baskets * 2
                    break
                self.solution, self.counts = before
                if baskets == 1:
                    failed[moves[0][0]], patience = True, patience - 1
                    break
                baskets = max(1, baskets // 3)
            if not patience:
                return

    def _switch(self) -> int:
        """Restore one set of items everywhere and shun it, since no run of small steps trades it for another."""
        problem = self.problem
        used = np.flatnonzero(self.solution * problem.edits)
        self._shunned = problem.kind == problem.kind[self.chance.choice(used) if len(used) else 0]
        used = ints(np.flatnonzero(self.solution * self._shunned))
        baskets = int(self.solution[used].sum())
        self._move((used, problem.first[problem.group[used]]), baskets)
        return baskets

    def _undo(self, most: int) -> int:
        """Restore baskets: those that break one condition, or those of one secret, or the dearest."""
        problem, chance = self.problem, self.chance
        baskets, kind = 1 + int(most * chance.rand() * chance.rand()), chance.rand()
        conditions = problem.kept if problem.kept.broken(self.counts) else problem.border
        slack = conditions.slack(self.counts)
        focus: Floats = np.zeros(len(self.counts))
        if kind < 0.5 and len(broken := np.flatnonzero(slack < 0)):
            condition = broken[np.argmin(-slack[broken] * chance.rand(len(broken)) / conditions.weight[broken])]
            focus[(conditions.whole if conditions.sign[condition] > 0 else conditions.left)[condition]] = 1
            baskets = int(chance.uniform(1, 1.5) * (0.5 - slack[condition]))
        elif kind < 0.75:
            focus[problem.secrets.whole[chance.randint(len(problem.secrets))]] = 1
        else:
            focus = self._itemset_prices()
        used = ints(np.flatnonzero(self.solution * problem.edits))
        blame = (problem.hits.only(used).totals(focus) + 1) * chance.rand(len(used))
        self._move(self._cheapest((used, problem.first[problem.group[used]]), -blame, baskets), baskets)
        return baskets

    def _itemset_prices(self) -> Floats:
        prices = self.problem.border.prices(self.counts, self.blur) * self._bias
        if self.problem.kept:
            prices += PENALTY * self.problem.kept.pressure(self.counts)
        return prices

    def _prices(self) -> Ints:
        problem, fee = self.problem, self.fee * self._thrift
        self.work += tuning.STEP_WORK + len(problem.hits.itemsets) + 10 * len(problem.border)
        self.work += len(problem.secret_hits.itemsets) + 10 * len(problem.secrets) + 30 * len(self.solution)
        return problem.hits.totals(self._itemset_prices()) + problem.edits * (1 + int(fee * GRAIN))

    def _moves(self) -> Moves:
        used = np.flatnonzero(self.solution)
        group = self.problem.group[used]
        choices = self._choices[group]
        return ints(np.repeat(used, choices)), ranges(self.problem.first[group], choices)

    def _cheapest(self, moves: Moves, cost: Floats, baskets: int) -> Moves:
        """Enough of the moves for so many baskets, in order, each from a removal of its own."""
        order = np.arange(len(cost))
        if len(cost) > 4 * baskets:
            order = np.flatnonzero(cost <= np.partition(cost, 4 * baskets)[4 * baskets])
        order = order[np.lexsort((self.chance.rand(len(order)), cost[order]))]
        order = order[np.sort(np.unique(moves[0][order], return_index=True)[1])][:baskets]
        return moves[0][order], moves[1][order]

    def _move(self, moves: Moves, baskets: int) -> None:
        source, dest = moves
        taken = first_baskets(self.solution[source], baskets)
        removals, change = np.concatenate([source, dest]), np.concatenate([-taken, taken])
        np.add.at(self.solution, removals, change)
        self.counts -= self.problem.hits.losses(removals, change, len(self.counts))
        self.work += tuning.STEP_WORK // 3 + 8 * int(self.problem.hits.lengths[removals].sum())


def _scale(problem: Problem) -> tuple[int, float]:
    """The typical gap of a secret, in baskets, and the fee that makes closing all gaps weigh one condition."""
    gaps = np.minimum(*problem.secrets.gaps(problem.counts))
    gaps = gaps[gaps > 0]
    return int(gaps.sum()) // len(gaps), 1 / int(gaps.sum())


def first_solution(problem: Problem, chance: random.Random) -> Ints:
    gap, fee = _scale(problem)
    search = Search(problem, problem.untouched(), chance, max(1, gap / 8), fee)
    search.repair()
    return search.solution


def improve(problem: Problem, solution: Ints, chance: random.Random, work: int, least_edits: int) -> Ints:
    """Shake the solution while the blur narrows, until the work is spent or no better score is possible."""
    (gap, fee), least = _scale(problem), Score(0, 0, 0, 0, least_edits)
    whole = Search(problem, solution, chance, 1, fee)
    best, score = solution, whole.score()
    for epoch in range(tuning.EPOCHS):
        if score <= least:
            break
        left = 1 - epoch / tuning.EPOCHS
        whole.blur = 0.25 + max(1, gap / 4) * left * left
        search, core = whole.core()
        found, reached = search.solution.copy(), search.score()
        while search.work < work // tuning.EPOCHS and reached > least:
            search.shake(max(4, int(gap * left)))
            if search.score() < reached:
                found, reached = search.solution.copy(), search.score()
        for candidate in (found, search.solution):  # the core's score leaves conditions out, so score them all
            whole.take(core, candidate)
            if whole.score() < score:
                best, score = whole.solution, whole.score()
    return best
