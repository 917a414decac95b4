"""Conditions as arrays that are all checked at once against new counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.conditions.confidence import Confidence
from coherent_sql.hide.request import Items

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]

GRAIN = 2.0**28


def ints(values: Any) -> Ints:
    return np.asarray(values, dtype=np.int64)


@dataclass(frozen=True)
class ConditionArrays:
    """`whole` and `left` are places in an array of itemset counts: of a rule's items, and of its left side."""

    confidence: Confidence
    rules: NDArray[np.object_]
    whole: Ints
    left: Ints
    floor: Ints
    margin: Ints
    sign: Ints  # 1 where the rule should hold, -1 where it should not
    weight: Floats

    @classmethod
    def of(cls, rules: Sequence[Condition], places: Mapping[Items, int], confidence: Confidence) -> "ConditionArrays":
        """Those of the conditions whose itemsets have a place."""
        rules = [rule for rule in rules if rule.items in places and rule.x in places]
        rows = [(places[r.items], places[r.x], r.floor, r.margin, 1 if r.should_hold else -1) for r in rules]
        weights = np.array([rule.weight for rule in rules], np.float64)
        whole, left, floor, margin, sign = ints(rows).reshape(-1, 5).T.copy()
        return cls(confidence, np.fromiter(rules, object, len(rules)), whole, left, floor, margin, sign, weights)

    @property
    def share(self) -> float:
        return self.confidence.top / self.confidence.bottom

    def __len__(self) -> int:
        return len(self.whole)

    def __add__(self, other: "ConditionArrays") -> "ConditionArrays":
        joined = (np.concatenate(pair) for pair in zip(self._columns, other._columns, strict=True))
        return ConditionArrays(self.confidence, *joined)

    def only(self, chosen: Ints) -> "ConditionArrays":
        return ConditionArrays(self.confidence, *(column[chosen] for column in self._columns))

    def nearest(self, counts: Ints, most: int) -> "ConditionArrays":
        """Those that the fewest baskets would break or mend, for their weight."""
        distance = np.abs(self.slack(counts)) / np.sqrt(self.weight)
        return self.only(np.sort(np.argsort(distance, kind="stable")[:most]))

    @property
    def _columns(self) -> tuple[NDArray[Any], ...]:
        return self.rules, self.whole, self.left, self.floor, self.margin, self.sign, self.weight

    def gaps(self, counts: Ints) -> tuple[Ints, Ints]:
        """How many baskets the whole must lose to fail by support, and to fail by confidence."""
        confident = -(-counts * self.confidence.top // self.confidence.bottom)
        n_whole = counts[self.whole] + 1
        by_support = n_whole - self.floor
        by_confidence = n_whole + self.margin - confident[self.left]
        return by_support, np.where(self.whole == self.left, by_support, by_confidence)

    def slack(self, counts: Ints) -> Floats:
        """Baskets to spare, plus a half: negative where the condition is broken."""
        return (np.minimum(*self.gaps(counts)) - 0.5) * self.sign

    def broken(self, counts: Ints) -> float:
        return exact_sum(self.weight[self.slack(counts) < 0])

    def strain(self, counts: Ints, blur: float) -> float:
        """`broken`, with each step blurred over about `blur` baskets, so that near misses count too."""
        slack = self.slack(counts)
        return exact_sum(self.weight * (0.5 - 0.5 * slack / (blur + np.abs(slack))))

    def prices(self, counts: Ints, blur: float) -> Floats:
        """For each itemset, how much `strain` rises when it loses a basket."""
        by_support, by_confidence = self.gaps(counts)
        distance = blur + np.abs(np.minimum(by_support, by_confidence) - 0.5)
        slope = self.sign * self.weight * (0.5 * blur) / (distance * distance)
        return self.spread(slope, slope * (by_confidence < by_support) * self.share, len(counts))

    def shortfall(self, counts: Ints) -> int:
        """By how many baskets the conditions are broken, in all."""
        return int(np.maximum(0, 0.5 - self.slack(counts)).sum())

    def pressure(self, counts: Ints) -> Floats:
        """For each itemset, how much `shortfall` rises when it loses a basket. All should hold."""
        by_support, by_confidence = self.gaps(counts)
        on_whole = np.minimum(by_support, by_confidence) <= 1
        off_left = (by_confidence <= 1) & (by_support > 1)
        return self.spread(on_whole * 1.0, off_left * self.share, len(counts))

    def spread(self, on_whole: Floats, off_left: Floats, size: int) -> Floats:
        """From values for each condition to their sum for each itemset."""
        sums = np.bincount(self.whole, on_whole, size) - np.bincount(self.left, off_left, size)
        return sums.astype(np.float64)


def fixed(values: Floats) -> Ints:
    """As whole numbers of grains, whose sums do not depend on the order that a processor adds them in."""
    return ints(np.rint(values * GRAIN))


def exact_sum(values: Floats) -> float:
    return int(fixed(values).sum()) / GRAIN
