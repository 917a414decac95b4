"""One round of hiding as a problem in whole numbers: how many baskets of each group get each removal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from coherent_sql.hide import tuning
from coherent_sql.hide.bitmaps import Bitmaps
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.conditions.confidence import Confidence
from coherent_sql.hide.remove.arrays import ConditionArrays, Ints, ints
from coherent_sql.hide.remove.groups import Groups, Run
from coherent_sql.hide.remove.removals import Hits, set_bits, to_bits, victim_sets
from coherent_sql.hide.request import Items, Request


class Score(NamedTuple):
    """Less is better, in this order."""

    exposed: int
    unkept: int
    overspent: int
    damage: float
    edits: int

    @property
    def allowed(self) -> bool:
        return not (self.exposed or self.unkept or self.overspent)


@dataclass(frozen=True)
class Problem:
    """A solution is an array of baskets for each removal. Removals are ordered by group, the empty removal first."""

    secrets: ConditionArrays
    kept: ConditionArrays
    border: ConditionArrays
    budget: int | None
    counts: Ints  # of each itemset, before any removal
    group: Ints  # of each removal, as are the next four
    kind: Ints  # its place in `victims`
    edits: Ints
    hits: Hits
    secret_hits: Hits  # the same, for the secrets' itemsets alone
    victims: list[Items]  # the sets of items that removals take
    sizes: Ints  # of each group
    complete: bool  # no other removal could give fewer edits, higher counts, or a solution where these give none

    @cached_property
    def first(self) -> Ints:
        """Each group's empty removal."""
        return ints(np.flatnonzero(self.edits == 0))

    def untouched(self) -> Ints:
        solution = np.zeros(len(self.group), np.int64)
        solution[self.first] = self.sizes
        return solution

    def counts_after(self, solution: Ints) -> Ints:
        used = ints(np.flatnonzero(solution))
        return self.counts - self.hits.losses(used, solution[used], len(self.counts))

    def score(self, solution: Ints, counts: Ints | None = None) -> Score:
        counts = self.counts_after(solution) if counts is None else counts
        edits = int(solution @ self.edits)
        overspent = 0 if self.budget is None else max(0, edits - self.budget)
        exposed, unkept = self.secrets.shortfall(counts), self.kept.shortfall(counts) if self.kept else 0
        return Score(exposed, unkept, overspent, self.border.broken(counts), edits)

    def core(self, removals: Ints, counts: Ints) -> "Problem":
        """Fewer choices, and only the conditions that are nearly tied. `removals` ascends, and has every empty one."""
        kept, border = (part.nearest(counts, tuning.CORE_CONDITIONS) for part in (self.kept, self.border))
        needed, watched = np.zeros(len(counts), bool), self.secrets + kept + border
        needed[watched.whole] = needed[watched.left] = True
        return replace(
            self,
            kept=kept,
            border=border,
            group=self.group[removals],
            kind=self.kind[removals],
            edits=self.edits[removals],
            hits=self.hits.only(removals).among(needed),
            secret_hits=self.secret_hits.only(removals),
        )

    def runs(self, solution: Ints) -> Iterator[Run]:
        taken: dict[int, int] = {}
        for removal in np.flatnonzero(solution * self.edits).tolist():
            group = int(self.group[removal])
            start = taken.get(group, 0)
            taken[group] = start + int(solution[removal])
            yield from (Run(group, start, taken[group], item) for item in self.victims[self.kind[removal]])


def pose(
    groups: Groups,
    request: Request,
    conditions: Sequence[Sequence[Condition]],
    targets: Iterable[Items],
    prices: Mapping[int, int],
    budget: int | None,
) -> tuple[Problem, ConditionArrays]:
    """The problem and its tie-break, with as many of the conditions as the groups can count and as fit.

    The conditions are the secrets, the kept, the border, and a second border of less account. A removal is worth
    making only if it breaks one of the `targets`. `prices` has the edits that removing each item takes.
    """
    secrets, kept, *borders = ([r for r in part if groups.items.issuperset(r.items)] for part in conditions)
    firm = _counts([*secrets, *kept])
    counts = firm | _counts([*borders[0], *borders[1]])
    in_groups = Bitmaps.of(groups.contents)
    per_group = sum(in_groups.cover(items).bit_count() for items in counts) // max(1, in_groups.size)
    most = min(tuning.MOST_REMOVALS, 3 * tuning.MOST_HITS // (2 * per_group + 1))
    sets, complete = victim_sets(in_groups, filter(groups.items.issuperset, targets), prices, most)
    victims, where = [(), *sets], [np.arange(in_groups.size), *map(set_bits, sets.values())]
    group, kind = np.concatenate(where), np.repeat(np.arange(len(where)), list(map(len, where)))
    order = np.lexsort((kind, group))
    group, kind = group[order], kind[order]

    def by_removal(bitmaps: Bitmaps, row: Ints) -> dict[int, int]:
        rows = np.arange(bitmaps.size)
        return {i: to_bits(np.isin(rows, set_bits(bits), kind="table")[row]) for i, bits in bitmaps.columns.items()}

    holding, taking = Bitmaps(len(group), by_removal(in_groups, group)), by_removal(Bitmaps.of(victims), kind)
    hits, n_hits = [], 0
    for items in counts:
        if n_hits > tuning.MOST_HITS and items not in firm:
            break
        hits.append(set_bits(holding.cover(items) & reduce(or_, (taking.get(item, 0) for item in items))))
        n_hits += len(hits[-1])
    places = dict(zip(counts, range(len(hits)), strict=False))
    confidence = Confidence.of(request.criterion.confidence, groups.data.stats.n_baskets)
    arrays = [ConditionArrays.of(part, places, confidence) for part in (secrets, kept, *borders)]
    problem = Problem(
        secrets=arrays[0],
        kept=arrays[1],
        border=arrays[2],
        budget=budget,
        counts=ints([counts[items] for items in places]),
        group=group,
        kind=kind,
        edits=ints([sum(prices[item] for item in items) for items in victims])[kind],
        hits=Hits.of(hits, len(group)),
        secret_hits=Hits.of(hits[: len(_counts(secrets))], len(group)),
        victims=victims,
        sizes=ints(groups.sizes),
        complete=complete,
    )
    return problem, arrays[3]


def _counts(rules: Iterable[Condition]) -> dict[Items, int]:
    return {items: n for rule in rules for items, n in ((rule.items, rule.n_both), (rule.x, rule.n_x))}
