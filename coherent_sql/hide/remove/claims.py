"""What a plan must or should leave true, as arrays that are all checked at once against new counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coherent_sql.hide.remove.secrets import Claim
from coherent_sql.hide.request import Items

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]


def ints(values: Any) -> Ints:
    return np.asarray(values, dtype=np.int64)


def simplest(confidence: Fraction, n_baskets: int) -> Fraction:
    """A confidence that decides every rule of this data alike, and whose products fit in 64 bits."""
    near = confidence.limit_denominator(n_baskets)
    if near >= confidence:
        return near
    # The next fraction up among those with a small enough denominator: its Farey neighbour.
    top, bottom = near.numerator, near.denominator
    denominator = n_baskets - (n_baskets + pow(top, -1, bottom)) % bottom
    return Fraction((top * denominator + 1) // bottom, denominator)


@dataclass(frozen=True)
class Claims:
    """One entry for each `Claim`. `whole` and `left` are places in an array of itemset counts."""

    confidence: Fraction
    whole: Ints
    left: Ints
    floor: Ints
    margin: Ints
    sign: Ints  # 1 where the pattern should hold, -1 where it should not
    weight: Floats

    @classmethod
    def of(cls, claims: Sequence[Claim], places: Mapping[Items, int], confidence: Fraction) -> "Claims":
        return cls(
            confidence,
            ints([places[claim.pattern.whole] for claim in claims]),
            ints([places[claim.pattern.left] for claim in claims]),
            ints([claim.floor for claim in claims]),
            ints([claim.margin for claim in claims]),
            ints([1 if claim.should_hold else -1 for claim in claims]),
            np.array([claim.weight for claim in claims], dtype=np.float64),
        )

    def __len__(self) -> int:
        return len(self.whole)

    def __add__(self, other: "Claims") -> "Claims":
        joined = (np.concatenate(pair) for pair in zip(self._columns, other._columns, strict=True))
        return Claims(self.confidence, *joined)

    def only(self, claims: Ints) -> "Claims":
        return Claims(self.confidence, *(column[claims] for column in self._columns))

    @property
    def _columns(self) -> tuple[NDArray[Any], ...]:
        return self.whole, self.left, self.floor, self.margin, self.sign, self.weight

    def gaps(self, counts: Ints) -> tuple[Ints, Ints]:
        """How many baskets the whole must lose to fail by support, and to fail by confidence."""
        top, bottom = self.confidence.as_integer_ratio()
        confident = -(-counts * top // bottom)
        n_whole = counts[self.whole] + 1
        by_support = n_whole - self.floor
        by_confidence = n_whole + self.margin - confident[self.left]
        return by_support, np.where(self.whole == self.left, by_support, by_confidence)

    def slack(self, counts: Ints) -> Floats:
        """Baskets to spare, plus a half: negative where the claim is broken."""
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
        return self.spread(slope, slope * (by_confidence < by_support) * float(self.confidence), len(counts))

    def shortfall(self, counts: Ints) -> int:
        """By how many baskets the claims are broken, in all."""
        return int(np.maximum(0, 0.5 - self.slack(counts)).sum())

    def pressure(self, counts: Ints) -> Floats:
        """For each itemset, how much `shortfall` rises when it loses a basket. All should hold."""
        by_support, by_confidence = self.gaps(counts)
        on_whole = np.minimum(by_support, by_confidence) <= 1
        off_left = (by_confidence <= 1) & (by_support > 1)
        return self.spread(on_whole * 1.0, off_left * float(self.confidence), len(counts))

    def spread(self, on_whole: Floats, off_left: Floats, size: int) -> Floats:
        """From values for each claim to their sum for each itemset."""
        sums = np.bincount(self.whole, on_whole, size) - np.bincount(self.left, off_left, size)
        return sums.astype(np.float64)


GRAIN = 2.0**28


def fixed(values: Floats) -> Ints:
    """As whole numbers of grains, whose sums do not depend on the order that a processor adds them in."""
    return ints(np.rint(values * GRAIN))


def exact_sum(values: Floats) -> float:
    return int(fixed(values).sum()) / GRAIN
