"""What a search looks for, and the form in which every search returns rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lattice import Lattice
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.syntax import Number, fraction

Kind = Literal["coherent", "negative", "classic"]

HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Criterion:
    """When a rule holds; `holds` in macros.sql is the test. `confidence` is a least that it implies."""

    kind: Kind
    floor: Floor
    confidence: Fraction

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

    @property
    def symmetric(self) -> bool:
        return self.kind != "classic"


def threshold(min_count: int | None, min_support: Number | None) -> Floor:
    if (min_count is None) == (min_support is None):
        raise OptionError("Give either --min-support (a fraction of the baskets) or --min-count.")
    if min_support is not None:
        return Floor(share=fraction(min_support, "--min-support"))
    if not isinstance(min_count, int) or min_count < 1:
        raise OptionError(f"--min-count must be a whole number of 1 or more, not {min_count}.")
    return Floor(min_count)


@dataclass(frozen=True)
class Found:
    """Rules by number. A symmetric rule stands once, in either direction."""

    sides: Table  # (id, items, n, grp, n_baskets)
    splits: Table  # (x, y, n_both), where x and y are ids in `sides`


def from_lists(data: Encoded, rules: Sequence[Table]) -> Found:
    """From tables of (x, y, n_both, n_x, n_y, grp, n_baskets), where x and y are lists of items."""
    runner = data.runner
    listed = runner.union(rules or [runner.query("mine/no_rules")])
    sides = runner.table("counting/sides", itemsets=runner.query("mine/rule_sides", rules=listed))
    return Found(sides, runner.query("mine/number_rules", rules=listed, sides=sides))


def as_lists(data: Encoded, found: Found) -> Table:
    """A query for (x, y, n_both, n_x, n_y, grp, n_baskets, items), where `items` is x and y together."""
    return data.runner.query("mine/list_rules", found=found)


def rules_in(lattice: Lattice, criterion: Criterion, only: Table | None = None) -> Found:
    """The rules among a lattice's itemsets, or `only` those of some."""
    splits = lattice.splits(criterion.confidence, only)
    query = lattice.data.runner.query("mine/holding", splits=splits, sides=lattice.sides, criterion=criterion)
    return Found(lattice.sides, query)
