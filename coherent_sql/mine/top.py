"""Find the best N without finding all: search from a high minimum count down, until no rarer result could get in.

That is exact for a measure that the joint count bounds. An SCD is at most the joint count, and a rule with
support s has a leverage of at most s (1 - s).
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.limits import FilledError
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import LimitError

COUNTS = ("scd", "n_both", "count")
SHARES = ("support", "leverage")

FIRST_ITEMS = 128  # the first try takes about this many of the commonest items
FIRST_CLASSIC_ITEMS = 48  # or this many, where any two of them make a result
FALL = 4  # each further try divides the minimum count by this, or by twice this after one that fell far short
LOWEST_JUMP = 3  # rarer than this are the countless itemsets of two long baskets; try without them first
DENSE_ITEMS = 8  # with more items than this in most baskets, even the first try could find millions of itemsets
SHORT_SIZES = (2, 3)  # so there, the best short results set a score to beat before long ones are sought
ROUNDING = 1 - 1e-9  # scores are doubles, and a bound must err on the low side


class Try(NamedTuple):
    floor: Floor
    max_size: int | None
    confidence: Fraction  # that the score to beat implies


class Top:
    """`run` gives the best `top` by `measure` within a try's limits. No try goes under the user's `floor`."""

    def __init__(self, data: Encoded, top: int, measure: str, floor: Floor, run: Callable[[Try], Table]) -> None:
        self._data, self._top, self._measure, self._floor, self._run = data, top, measure, floor, run
        self._score: float | None = None  # some `top` results, in every group, are known to reach it

    def best(self, max_size: int | None, *, pairs_first: bool) -> Table:
        """`pairs_first` suits a search in which common items always make results, of any length."""
        runner, rank = self._data.runner, FIRST_CLASSIC_ITEMS if pairs_first else FIRST_ITEMS
        ((count, n_dense, self._n_baskets, self._n_groups),) = runner.rows(
            "mine/top.start", items=self._data.items, baskets=self._data.baskets, rank=rank
        )
        count += 1  # above any items that tie at that rank
        sizes = [size for size in SHORT_SIZES if pairs_first and size < (max_size or math.inf)]
        with runner.scope():
            if sizes and n_dense <= DENSE_ITEMS:
                self._try(count, 2)
                count = max(count // FALL, min(count, LOWEST_JUMP))
            else:
                for size in sizes:
                    self._descend(count, size)
                    count = count if self._score is None else 0
        return self._descend(count, max_size)

    def _descend(self, count: int, size: int | None) -> Table:
        """The best of up to `size` items. After a try that is refused as too large, those above it may still do."""
        too_high: int | None = None  # the last count that was tried in vain
        refused = 0
        refusal: LimitError | None = None
        while True:
            count = max(count, self._least_count())
            if refusal and too_high and count <= refused:
                count = (refused + too_high) // 2
                if count == refused:
                    raise refusal
            with self._data.runner.scope() as keep:
                try:
                    result = self._try(count, size)
                except LimitError as error:
                    if too_high is None or (isinstance(error, FilledError) and isinstance(refusal, FilledError)):
                        raise
                    refused, refusal = count, error
                    continue
                if count <= self._least_count():
                    return keep(result)
            too_high, count = count, count // (2 * FALL if FALL * (result.size or 0) < self._top else FALL)

    def _try(self, count: int, size: int | None) -> Table:
        """Search from `count` baskets up, and raise the score to beat if enough is found."""
        runner = self._data.runner
        result = runner.store(self._run(Try(self._raised_floor(count), size, self._least_confidence())))
        inputs = {"result": result, "measure": self._measure, "top": self._top, "grouped": self._data.grouped}
        ((last, full_groups),) = runner.rows("mine/top.last_place", **inputs)
        if full_groups and full_groups == self._n_groups and (self._score is None or last > self._score):
            self._score = last
        return result

    def _least_count(self) -> int:
        """The fewest baskets, in the largest group, of a result that can reach the score."""
        least = self._score or 0.0
        if self._measure == "leverage":
            least = 2 * least / (1 + math.sqrt(max(0, 1 - 4 * least * ROUNDING)))  # solves s (1 - s) = leverage
        if self._measure in SHARES:
            least *= self._n_baskets * ROUNDING
        if self._data.grouped:  # a share that rounds up to a count here may round to less in a smaller group
            return max(0, math.floor(least))
        return max(self._floor.baskets(self._n_baskets), math.ceil(least))

    def _raised_floor(self, count: int) -> Floor:
        floor = self._floor
        if self._data.grouped and self._measure in SHARES:
            return Floor(floor.count, max(floor.share or Fraction(0), Fraction(count, self._n_baskets)))
        return Floor(max(floor.count, count), floor.share)

    def _least_confidence(self) -> Fraction:
        """A leverage of L needs a confidence of 4 L."""
        if self._measure != "leverage" or not self._score or self._score < 0:
            return Fraction(0)
        return Fraction(math.floor(4_000 * self._score * ROUNDING), 1_000)
