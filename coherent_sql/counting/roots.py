"""What a search starts from. A *root* is an itemset with a need: the baskets that all grown from it must keep."""

import math
from dataclasses import dataclass
from fractions import Fraction

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import covers_of
from coherent_sql.engine.runner import Table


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
    covers: Table
    size: int
    floor: Floor
    are_items: bool = False  # single items, under their own ids
    absent: bool = False  # a root's baskets are those that lack it


def item_roots(data: Encoded, floor: Floor, items: Table | None = None) -> Roots:
    singles = data.runner.query("counting/single_items", items=items or data.items)
    table = data.runner.table("counting/roots", itemsets=singles, floor=floor)
    return Roots(table, data.covers, 1, floor, are_items=True)


def itemset_roots(data: Encoded, floor: Floor, itemsets: Table, size: int) -> Roots:
    """From counted itemsets (id, items, n, grp, n_baskets), all of one size."""
    return with_covers(data, floor, data.runner.table("counting/roots", itemsets=itemsets, floor=floor), size)


def with_covers(data: Encoded, floor: Floor, table: Table, size: int) -> Roots:
    return Roots(table, data.runner.store(covers_of(data, table, size)), size, floor)
