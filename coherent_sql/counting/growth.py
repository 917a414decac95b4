"""Level-wise growth, the one search under coherent mining, classic mining and hiding.

A *node* adds items to a root, and lives while the whole is in the baskets that the root needs. That is
anti-monotone, so each level comes from the one before.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import count, intersect
from coherent_sql.counting.meeting import Accuracy, Meeting, Partners
from coherent_sql.counting.roots import Floor, Roots, item_roots
from coherent_sql.engine.runner import Table

BLOCKS_PER_LINE = 4  # a bitmap block is met about this much faster than a joined line


@dataclass(frozen=True)
class Level:
    nodes: Table  # (id, root, parent, item, items, n, need, strays); `items` leaves out the root's
    added: int  # items added to the root
    accuracy: Accuracy  # of n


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
        nodes, accuracy = Meeting(data, self.roots, self.partners, self.universe or data.items, self.within).nodes()
        level = Level(nodes, 1, accuracy)
        parents, parent_covers, pairs = self.roots.table, self.roots.covers, None
        family = data.items.size or 0
        while True:
            left, covers = self._levels_left(level.added), None
            if self._must_count(level):
                if left != 0 and (level.added > 1 or level.accuracy == "close"):  # most will pass, and be parents
                    covers = runner.store(self._covers(level.nodes, parent_covers))
                level = self._counted(level, covers or self._covers(level.nodes, parent_covers, to_count=True))
            if limits.past_depth(runner, self.roots.size + level.added, self.max_size, level.nodes):
                return
            yield level
            if left == 0 or level.nodes.empty:
                return
            if runner.live:
                family = limits.check_growth(data, level.nodes, parents, left, family)
            if level.added == 1:
                pairs = self._frequent_pairs(level.nodes)
            promising = self.confidence is not None and left == 1
            candidates = runner.table(
                "counting/siblings", growth=self, nodes=level.nodes, pairs=pairs, promising=promising
            )
            if candidates.empty:
                return
            if level.added == 1 and not (promising or covers):
                needed = runner.query("counting/parents", nodes=level.nodes, children=candidates)
                covers = runner.store(self._covers(needed, parent_covers))
            elif level.added > 1:
                runner.drop(parent_covers)
            parents, parent_covers = level.nodes, covers or parent_covers
            level = Level(candidates, level.added + 1, "loose")

    def _levels_left(self, added: int) -> int | None:
        return None if self.max_size is None else max(0, self.max_size - self.roots.size - added)

    def _must_count(self, level: Level) -> bool:
        """A caller with a confidence counts the last level itself, and close bounds will do for the one before."""
        uncounted = [] if self.confidence is None else [0, 1] if level.accuracy == "close" else [0]
        return level.accuracy != "exact" and self._levels_left(level.added) not in uncounted

    def _frequent_pairs(self, nodes: Table) -> Table | None:
        """Pairs (root, item) that every later candidate's last two items must be among, if worth having."""
        if self.partners == "later":
            return nodes
        data, runner, floor = self.data, self.data.runner, self.roots.floor
        if floor.majority or (
            runner.live
            and runner.rows("counting/sibling_blocks", nodes=nodes)[0][0] < BLOCKS_PER_LINE * data.stats.n_lines
        ):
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
        return replace(level, nodes=nodes, accuracy="exact")


def supersets(growth: Growth) -> Table:
    """(items, n, grp, n_baskets) for the roots and all that grows from them."""
    runner, roots = growth.data.runner, growth.roots.table
    grown = [runner.query("counting/grown_itemsets", nodes=level.nodes, roots=roots) for level in growth.levels()]
    return runner.union([runner.query("counting/plain_itemsets", itemsets=roots), *grown])


def frequent_itemsets(data: Encoded, floor: Floor, max_size: int | None, items: Table | None = None) -> Table:
    """(items, n, grp, n_baskets) for every itemset of `items` that meets the floor."""
    return supersets(Growth(data, item_roots(data, floor, items), max_size, "later", items))
