"""Find the best N without finding all: search from a high minimum count down, until no rarer result could get in.

That is exact for a measure that the joint count bounds. An SCD is at most the joint count, and a rule with
support s has a leverage of at most s (1 - s).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import LimitError

COUNTS = ("scd", "n_both", "count")
SHARES = ("support", "leverage")

FIRST_ITEMS = 96  # the first try takes about this many of the commonest items
FALL = 4  # each further try divides the minimum count by this, or by twice this after one that found nothing
DENSE_ITEMS = 8  # with more items than this in most baskets, even the first try could find millions of itemsets
SHORT_SIZES = (2, 3)  # so there, short results set a score to beat before long ones are sought
ROUNDING = 1 - 1e-9  # scores are doubles, and a bound must err on the low side


class Try(NamedTuple):
    floor: Floor
    max_size: int | None
    confidence: Fraction  # that the score to beat implies


@dataclass(frozen=True)
class Top:
    data: Encoded
    top: int
    measure: str  # one of COUNTS or SHARES
    floor: Floor  # the user's
    max_size: int | None
    run: Callable[[Try], Table]  # the best `top` within some limits

    def best(self, *, short_first: bool) -> Table:
        runner = self.data.runner
        ((rare, common, n_baskets, n_groups),) = runner.rows("mine/top/start", items=self.data.items, rank=FIRST_ITEMS)
        short = SHORT_SIZES if short_first and common > DENSE_ITEMS else ()
        score, count = None, rare + 1
        for size in [size for size in short if size < (self.max_size or math.inf)]:
            with runner.scope():
                _, score = self._descend(count, size, score, n_baskets, n_groups)
            count = count if score is None else 0
        return self._descend(count, self.max_size, score, n_baskets, n_groups)[0]

    def _descend(
        self, count: int, size: int | None, score: float | None, n_baskets: int, n_groups: int
    ) -> tuple[Table, float | None]:
        """The best of up to `size` items, and the last one's score. `score` is one that is known to be reached."""
        runner = self.data.runner
        too_high: int | None = None  # the last count that was tried in vain
        refused, refusal = 0, None  # the highest count whose search was too large
        while True:
            count = max(count, self._least_count(score, n_baskets))
            if refusal and too_high and count <= refused:
                count = (refused + too_high) // 2
                if count == refused:
                    raise refusal
            with runner.scope() as keep:
                try:
                    result = runner.store(self.run(Try(self._floor(count, n_baskets), size, self._confidence(score))))
                except LimitError as error:
                    if too_high is None:
                        raise
                    refused, refusal = count, error
                    continue
                inputs = {"result": result, "measure": self.measure, "top": self.top, "grouped": self.data.grouped}
                ((last, full_groups),) = runner.rows("mine/top/last_place", **inputs)
                score = last if full_groups == n_groups and (score is None or last > score) else score
                if count <= self._least_count(score, n_baskets):
                    return keep(result), score
            too_high, count = count, count // (2 * FALL if result.empty else FALL)

    def _least_count(self, score: float | None, n_baskets: int) -> int:
        """The fewest baskets, in the largest group, of a result that can reach the score."""
        least = 0.0 if score is None else score
        if self.measure == "leverage":
            least = 2 * least / (1 + math.sqrt(max(0, 1 - 4 * least * ROUNDING)))  # solves s (1 - s) = leverage
        if self.measure in SHARES:
            least *= n_baskets * ROUNDING
        # A share that rounds up to a count here may round to less in a smaller group.
        if self.data.grouped:
            return max(0, math.floor(least))
        return max(self.floor.baskets(n_baskets), math.ceil(least))

    def _floor(self, count: int, n_baskets: int) -> Floor:
        if self.data.grouped and self.measure in SHARES:
            return Floor(self.floor.count, max(self.floor.share or Fraction(0), Fraction(count, n_baskets)))
        return Floor(max(self.floor.count, count), self.floor.share)

    def _confidence(self, score: float | None) -> Fraction:
        """A leverage of L needs a confidence of 4 L."""
        if self.measure != "leverage" or not score or score < 0:
            return Fraction(0)
        return Fraction(math.floor(4_000 * score * ROUNDING), 1_000)
