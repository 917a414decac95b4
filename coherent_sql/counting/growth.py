"""Level-wise growth, the one search under coherent mining, classic mining and hiding.

A *root* is an itemset with a need. A *node* adds items to a root, and lives while the whole is in at
least `need` baskets. That is anti-monotone, so each level comes from the one before.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import count, covers_of, intersect
from coherent_sql.engine.runner import Table

Partners = Literal["any", "later", "band", "earlier"]
"""Which items may join a root. For roots of one item, "later" takes only commoner ones, so that each itemset
arises once; "band" also keeps within a factor of two. "earlier" takes only ids below the root's last."""

BLOCKS_PER_LINE = 4  # a bitmap block is met about this much faster than a joined line
MEETINGS_PER_GROUP = 8  # most meetings are skipped or repeat a pair
FEW_BLOCKS = 1_000_000  # below this, the extra steps of a join cost more than they save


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


@dataclass(frozen=True)
class Level:
    nodes: Table  # (id, root, parent, item, items, n, need, head); `items` leaves out the root's
    added: int  # items added to the root
    exact: bool = True  # otherwise n is an upper bound


def item_roots(data: Encoded, floor: Floor, items: Table | None = None) -> Roots:
    singles = data.runner.query("counting/single_items", items=items or data.items)
    table = data.runner.table("counting/roots", itemsets=singles, floor=floor)
    return Roots(table, data.covers, 1, floor, are_items=True)


def itemset_roots(data: Encoded, floor: Floor, itemsets: Table, size: int) -> Roots:
    """From counted itemsets (id, items, n, grp, n_baskets), all of one size."""
    table = data.runner.table("counting/roots", itemsets=itemsets, floor=floor)
    covers = data.runner.store(covers_of(data, table, size))
    return Roots(table, covers, size, floor)


@dataclass(frozen=True)
class Growth:
    data: Encoded
    roots: Roots
    max_size: int | None  # root included
    partners: Partners = "any"
    universe: Table | None = None  # the rows of `items` that may be added; all by default
    within: Table | None = None  # (t): a hint that whatever is wanted lies in these baskets
    confidence: Fraction | None = None
    """Set when the added items will be a rule's left side. The last level is then left uncounted, less
    what cannot reach this confidence, because the caller can rule most of it out more cheaply."""

    def levels(self) -> Iterator[Level]:
        """Every level, up to the first empty one. Yields nothing only when `max_size` leaves no room."""
        if self._levels_left(0) == 0:
            return
        data, runner = self.data, self.data.runner
        level = self._first_level()
        parents, parent_covers, pairs = self.roots.table, self.roots.covers, None
        while True:
            left, covers = self._levels_left(level.added), None
            if not level.exact and not (left == 0 and self.confidence):
                if level.added > 1 and left != 0:  # by now most candidates pass, and will be parents
                    covers = runner.store(self._covers(level.nodes, parent_covers))
                level = self._counted(level, covers or self._covers(level.nodes, parent_covers, to_count=True))
            if limits.past_depth(runner, self.roots.size + level.added, self.max_size, level.nodes):
                return
            yield level
            if left == 0 or level.nodes.empty:
                return
            blocks = limits.check_growth(data, level.nodes, parents, left) if runner.live else None
            if level.added == 1:
                pairs = self._frequent_pairs(level.nodes, blocks)
            promising = self.confidence if left == 1 else None
            candidates = runner.table("counting/siblings", nodes=level.nodes, pairs=pairs, promising=promising)
            if candidates.empty:
                return
            if level.added == 1 and not promising:
                needed = runner.query("counting/parents", nodes=level.nodes, children=candidates)
                covers = runner.store(self._covers(needed, parent_covers))
            elif level.added > 1:
                runner.drop(parent_covers)
            parents, parent_covers = level.nodes, covers or parent_covers
            level = Level(candidates, level.added + 1, exact=False)

    def _levels_left(self, added: int) -> int | None:
        return None if self.max_size is None else max(0, self.max_size - self.roots.size - added)

    def _first_level(self) -> Level:
        data, runner, roots = self.data, self.data.runner, self.roots
        common: dict[str, object] = {
            "roots": roots.table,
            "universe": self.universe or data.items,
            "partners": self.partners,
            "floor": roots.floor,
        }
        if self._is_dense():
            met, exact = runner.query("counting/meet_by_support", **common), False
            return Level(runner.table("counting/first_nodes", data=data, roots=roots.table, met=met), 1, exact)
        with runner.scope() as keep:
            lines = runner.store(data.lines)
            occurrences = lines
            if not roots.are_items:
                occurrences = runner.table("counting/occurrences", covers=roots.covers)
            meetings = self._meetings(occurrences)
            lists = runner.sliced("counting/basket_lists", lines.size, lines=lines, within=self.within, **common)
            # Stored, so that the planner knows its size and builds its hash table on the lists instead.
            searched = runner.sliced("counting/searched", occurrences.size, occurrences=occurrences, **common)
            groups = meetings // MEETINGS_PER_GROUP
            met = runner.sliced("counting/meet_by_join", groups, searched=searched, lists=lists, **common)
            nodes = keep(runner.table("counting/first_nodes", data=data, roots=roots.table, met=met))
        return Level(nodes, 1, exact=not roots.floor.majority)

    def _is_dense(self) -> bool:
        data = self.data
        if not data.runner.live or data.tuning.strategy == "joins":
            return data.tuning.strategy == "bitmaps"
        if self.roots.table.empty:
            return True
        universe = self.universe or data.items
        pairs, blocks, lines = data.runner.rows("counting/density", roots=self.roots.table, universe=universe)[0]
        dense = data.tuning.strategy == "bitmaps" or blocks <= BLOCKS_PER_LINE * (lines or 0) + FEW_BLOCKS
        if dense:
            limits.check_size(data, pairs // 2, "candidates at its first level")
        return dense

    def _meetings(self, occurrences: Table) -> int:
        """The size of the first level's join, once it has passed the limit."""
        data = self.data
        if not data.runner.live:
            return 0
        if self.roots.are_items and data.stats.n_pairs <= limits.allowance(data):
            return 2 * data.stats.n_pairs
        return limits.check_first_level(data, self.roots.table, occurrences, self.universe or data.items)

    def _frequent_pairs(self, nodes: Table, blocks: int | None) -> Table | None:
        """Pairs (root, item) that every later candidate's last two items must be among, if worth having."""
        if self.partners == "later":
            return nodes
        data, runner, floor = self.data, self.data.runner, self.roots.floor
        if floor.majority or (blocks is not None and blocks < BLOCKS_PER_LINE * data.stats.n_lines):
            return None
        items = runner.table("counting/added_items", data=data, nodes=nodes)
        within = runner.query("counting/occurrences", covers=self.roots.covers)
        return next(Growth(data, item_roots(data, floor, items), 2, "later", items, within).levels()).nodes

    def _covers(self, nodes: Table, parent_covers: Table, *, to_count: bool = False) -> Table:
        return intersect(self.data, nodes, parent_covers, "parent", ["item"], to_count=to_count)

    def _counted(self, level: Level, covers: Table) -> Level:
        runner = self.data.runner
        nodes = runner.table("counting/counted_nodes", candidates=level.nodes, counts=count(self.data, covers))
        runner.drop(level.nodes)
        return replace(level, nodes=nodes, exact=True)


def supersets(growth: Growth) -> Table:
    """(items, n, grp, n_baskets) for the roots and all that grows from them."""
    runner, roots = growth.data.runner, growth.roots.table
    grown = [runner.query("counting/grown_itemsets", nodes=level.nodes, roots=roots) for level in growth.levels()]
    return runner.union([runner.query("counting/plain_itemsets", itemsets=roots), *grown])


def frequent_itemsets(data: Encoded, floor: Floor, max_size: int | None, items: Table | None = None) -> Table:
    """(items, n, grp, n_baskets) for every itemset of `items` that meets the floor."""
    return supersets(Growth(data, item_roots(data, floor, items), max_size, "later", items))
