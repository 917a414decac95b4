"""What a search looks for, and the form in which every search returns rules."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, SupportsIndex

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lattice import Lattice
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.syntax import Number, fraction

Kind = Literal["coherent", "negative", "classic", "link", "apart"]

HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Criterion:
    """When a rule holds; `holds` in macros.sql is the test. `confidence` is a least that it implies."""

    kind: Kind
    floor: Floor
    confidence: Fraction
    lift: Fraction | None = None  # the least, for a classic rule
    unbounded: bool = False  # no floor was given, so only the best few can be asked for

    @classmethod
    def coherent(cls, min_count: int) -> "Criterion":
        return cls("coherent", threshold(min_count, None), HALF)

    @classmethod
    def negative(cls, min_count: int) -> "Criterion":
        return cls("negative", threshold(min_count, None), Fraction(0))

    @classmethod
    def classic(cls, min_count: int | None, min_support: Number | None, min_confidence: Number | None) -> "Criterion":
        floor = threshold(min_count, min_support)
        if min_confidence is None:
            raise OptionError("Give --min-confidence, such as 0.5.")
        return cls("classic", floor, fraction(min_confidence, "--min-confidence"))

    @classmethod
    def link(cls, *, apart: bool) -> "Criterion":
        """Its test is not `holds`, but that of mine/links.py."""
        return cls("apart" if apart else "link", Floor(), Fraction(0))

    @property
    def by_chance(self) -> bool:
        return self.kind in ("link", "apart")

    @property
    def symmetric(self) -> bool:
        return self.kind != "classic"


def threshold(min_count: int | None, min_support: Number | None) -> Floor:
    if (min_count is None) == (min_support is None):
        raise OptionError("Give either --min-support (a fraction of the baskets) or --min-count.")
    if min_support is not None:
        return Floor(share=fraction(min_support, "--min-support"))
    return Floor(whole_number(min_count, "--min-count"))


def least_lift(value: Number) -> Fraction:
    try:
        lift = Fraction(str(value).strip())
    except (ValueError, ZeroDivisionError):
        lift = Fraction(-1)
    if lift < 0 or max(lift.numerator, lift.denominator) > 10**18:  # its products with counts must fit 38 digits
        raise OptionError(f"--min-lift takes a number of 0 or more, such as 1.5, not {value!r}.")
    return lift


def whole_number(value: object, option: str, least: int = 1) -> int:
    """Takes any kind of integer, NumPy's too."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise OptionError(f"{option} must be a whole number, not {value!r}.")
    if operator.index(value) < least:
        raise OptionError(f"{option} must be {least} or more, not {value}.")
    return operator.index(value)


@dataclass(frozen=True)
class Found:
    """Rules by number. A symmetric rule stands once, in either direction."""

    sides: Table  # (id, items, n, grp, n_baskets)
    splits: Table  # (x, y, n_both), where x and y are ids in `sides`


def from_lists(data: Encoded, rules: Sequence[Table]) -> Found:
    """From tables of (x, y, n_both, n_x, n_y, grp, n_baskets), where x and y are lists of items."""
    runner = data.runner
    listed = runner.union(rules or [runner.query("mine/found.no_rules")])
    sides = runner.table("mine/found.rule_sides", rules=listed)
    return Found(sides, runner.query("mine/found.number_rules", rules=listed, sides=sides))


def as_lists(data: Encoded, found: Found) -> Table:
    """A query for (x, y, n_both, n_x, n_y, grp, n_baskets, items), where `items` is x and y together."""
    return data.runner.query("mine/found.list_rules", splits=found.splits, sides=found.sides)


def named_sides(data: Encoded, sides: Table, labels: Table | None = None) -> Table:
    """A query for (id, n, grp, n_baskets, names[, labels], place), where `place` ranks the sides."""
    return data.runner.query("mine/result.name_sides", sides=sides, names=data.names, labels=labels)


def rules_in(lattice: Lattice, criterion: Criterion, only: Table | None = None) -> Found:
    """The rules among a lattice's itemsets, or `only` those of some."""
    splits = lattice.splits(criterion.confidence, only)
    query = lattice.data.runner.query(
        "mine/found.holding_splits", splits=splits, sides=lattice.sides, criterion=criterion
    )
    return Found(lattice.sides, query)
