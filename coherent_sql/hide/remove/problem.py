"""One round of hiding as a problem in whole numbers: how many baskets of each group get each cut."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coherent_sql.hide.remove.claims import Claims, Ints, ints, simplest
from coherent_sql.hide.remove.cuts import Covers, Hits, set_bits, worthwhile
from coherent_sql.hide.remove.groups import REMOVE, Groups, Run
from coherent_sql.hide.remove.secrets import Claim
from coherent_sql.hide.request import Items, Request

MOST_HITS = 12_000_000
MOST_CUTS = 150_000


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
    """A plan is an array of baskets for each cut. Cuts are ordered by group, the empty cut first."""

    secrets: Claims
    kept: Claims
    border: Claims
    budget: int | None
    counts: Ints  # of each itemset, before any cut
    group: Ints  # of each cut, as are the next four
    kind: Ints  # its place in `kinds`
    edits: Ints
    hits: Hits
    secret_hits: Hits  # the same, for the secrets' itemsets alone
    kinds: list[Items]  # the sets of items that cuts remove
    sizes: Ints  # of each group
    complete: bool  # no other cut could give fewer edits, higher counts, or a plan where these give none

    @cached_property
    def first(self) -> Ints:
        """Each group's empty cut."""
        return ints(np.flatnonzero(self.edits == 0))

    def untouched(self) -> Ints:
        plan = np.zeros(len(self.group), np.int64)
        plan[self.first] = self.sizes
        return plan

    def counts_after(self, plan: Ints) -> Ints:
        used = ints(np.flatnonzero(plan))
        return self.counts - self.hits.losses(used, plan[used], len(self.counts))

    def score(self, plan: Ints, counts: Ints | None = None) -> Score:
        counts = self.counts_after(plan) if counts is None else counts
        edits = int(plan @ self.edits)
        overspent = 0 if self.budget is None else max(0, edits - self.budget)
        exposed, unkept = self.secrets.shortfall(counts), self.kept.shortfall(counts) if self.kept else 0
        return Score(exposed, unkept, overspent, self.border.broken(counts), edits)

    def only(self, cuts: Ints) -> "Problem":
        """The problem with fewer choices. `cuts` ascends, and has every empty cut."""
        return replace(
            self,
            group=self.group[cuts],
            kind=self.kind[cuts],
            edits=self.edits[cuts],
            hits=self.hits.only(cuts),
            secret_hits=self.secret_hits.only(cuts),
            complete=False,
        )

    def runs(self, plan: Ints) -> Iterator[Run]:
        taken: dict[int, int] = {}
        for cut in np.flatnonzero(plan * self.edits).tolist():
            group = int(self.group[cut])
            start = taken.get(group, 0)
            taken[group] = start + int(plan[cut])
            yield from (Run(group, start, taken[group], item, REMOVE) for item in self.kinds[self.kind[cut]])


class Brief(NamedTuple):
    secrets: Sequence[Claim]
    kept: Sequence[Claim]
    border: Sequence[Claim]
    tie_break: Sequence[Claim]  # a second border, of less account
    targets: Iterable[Items]  # a cut is worth making only if it breaks one of these
    editable: Iterable[int]
    budget: int | None


def pose(groups: Groups, request: Request, brief: Brief) -> tuple[Problem, Claims]:
    """The problem and its tie-break, with the claims that the groups can count and that fit, in order."""
    secrets, kept, border, tie_break = (
        [claim for claim in claims if groups.items.issuperset(claim.pattern.whole)] for claims in brief[:4]
    )
    firm = _counts([*secrets, *kept])
    counts = firm | _counts([*border, *tie_break])
    covers, n_groups = Covers(groups.contents), len(groups.sizes)
    per_group = sum(covers.all_of(items).bit_count() for items in counts) // n_groups
    most_cuts = min(MOST_CUTS, 3 * MOST_HITS // (2 * per_group + 1))
    sets, complete = worthwhile(covers, filter(groups.items.issuperset, brief.targets), brief.editable, most_cuts)
    kinds = [(), *sets]
    cuts = [(group, kind) for kind, cover in enumerate(sets.values(), 1) for group in set_bits(cover).tolist()]
    cuts = sorted([*cuts, *((group, 0) for group in range(n_groups))])
    removed = [kinds[kind] for _, kind in cuts]

    holding, cutting = Covers(groups.contents[group] for group, _ in cuts), Covers(removed)
    hits, n_hits = [], 0
    for items in counts:
        if n_hits > MOST_HITS and items not in firm:
            break
        hits.append(set_bits(holding.all_of(items) & cutting.any_of(items)))
        n_hits += len(hits[-1])
    places = dict(zip(counts, range(len(hits)), strict=False))
    confidence = simplest(request.criterion.confidence, groups.data.stats.n_baskets)

    def arrays(claims: list[Claim]) -> Claims:
        watched = [claim for claim in claims if claim.pattern.whole in places and claim.pattern.left in places]
        return Claims.of(watched, places, confidence)

    problem = Problem(
        secrets=arrays(secrets),
        kept=arrays(kept),
        border=arrays(border),
        budget=brief.budget,
        counts=ints([counts[items] for items in places]),
        group=ints([group for group, _ in cuts]),
        kind=ints([kind for _, kind in cuts]),
        edits=ints(list(map(len, removed))),
        hits=Hits.of(hits, len(cuts)),
        secret_hits=Hits.of(hits[: len(_counts(secrets))], len(cuts)),
        kinds=kinds,
        sizes=ints(groups.sizes),
        complete=complete,
    )
    return problem, arrays(tie_break)


def _counts(claims: Iterable[Claim]) -> dict[Items, int]:
    counts = {}
    for claim in claims:
        whole, left, counts[whole], counts[left] = claim.pattern
    return counts
