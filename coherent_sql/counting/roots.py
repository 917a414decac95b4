"""What a search starts from. A *root* is an itemset with a *need*: the baskets that all grown from it must keep."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import covers_of, single_items
from coherent_sql.engine.runner import Table

Partners = Literal["any", "later", "band", "earlier"]
"""Which items may join a root. For roots of one item, "later" takes only commoner ones, so that each itemset
arises once; "band" also keeps within a factor of two. "earlier" takes only ids below the root's last."""


@dataclass(frozen=True)
class Floor:
    """The fewest baskets to rest on: `count`, and `share` of all baskets or a majority of the root's."""

    count: int = 1
    share: Fraction | None = None
    majority: bool = False

    def baskets(self, n_baskets: int) -> int:
        return max(self.count, math.ceil((self.share or 0) * n_baskets))


@dataclass(frozen=True)
class Roots:
    table: Table  # (id, items, n, grp, n_baskets, need)
    own_covers: Table | None  # None for single items under their own ids
    size: int
    floor: Floor
    every_item: bool = False  # all the items that meet the floor
    absent: bool = False  # a root's baskets are those that lack it

    @property
    def are_items(self) -> bool:
        return self.own_covers is None

    def covers(self, data: Encoded) -> Table:
        return self.own_covers or data.covers


@dataclass(frozen=True)
class Pairing:
    """The question that starts a growth: which of these items share enough baskets with each of these roots?"""

    data: Encoded
    roots: Roots
    partners: Partners
    universe: Table  # the rows of `items` that may be added
    within: Table | None  # (t): a hint that whatever is wanted lies in these baskets

    @property
    def inputs(self) -> dict[str, object]:
        """The question as the tables and values that its templates take."""
        roots = self.roots.table
        return {
            "roots": roots,
            "min_count": self.roots.floor.count,
            "partners": self.partners,
            "usable": self.data.runner.query("counting/first_level.usable", items=self.universe, roots=roots),
            "within": self.within,
            "by_rank": self.partners == "later" and not self.roots.floor.majority,
            "n_baskets": self.data.baskets.size,
        }


def item_roots(data: Encoded, floor: Floor, items: Table | None = None) -> Roots:
    table = data.runner.table("counting/growth.roots", itemsets=single_items(data, items), floor=floor)
    return Roots(table, None, 1, floor, every_item=items is None)


def itemset_roots(data: Encoded, floor: Floor, itemsets: Table, size: int) -> Roots:
    """From counted itemsets (id, items, n, grp, n_baskets), all of one size."""
    return with_covers(data, floor, data.runner.table("counting/growth.roots", itemsets=itemsets, floor=floor), size)


def with_covers(data: Encoded, floor: Floor, table: Table, size: int) -> Roots:
    return Roots(table, data.runner.store(covers_of(data, table, size)), size, floor)
