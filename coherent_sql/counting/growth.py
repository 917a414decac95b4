"""Level-wise growth, the one search under coherent mining, classic mining and hiding.

A *node* adds items to a root, and lives while the whole is in the baskets that the root needs. That is
anti-monotone, so each level comes from the one before: two nodes with one parent make a candidate, as in Eclat.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Accuracy, Encoded
from coherent_sql.counting.first_level import first_level
from coherent_sql.counting.itemsets import count, intersect
from coherent_sql.counting.roots import Floor, Pairing, Partners, Roots, item_roots
from coherent_sql.engine.runner import Table

BLOCKS_PER_LINE = 4  # a bitmap block is intersected about this much faster than a line is joined
MANY_WORDS = 1_500_000  # of bitmaps; fewer fit in the cache as they are
ROWS_PER_CANDIDATE = 3  # testing a candidate rule takes the memory of this many plain rows


@dataclass(frozen=True)
class Level:
    nodes: Table  # (id, root, parent, item, items, n, need, x_only); `items` leaves out the root's
    added: int  # items added to the root
    accuracy: Accuracy  # of n
    parents: Table  # (id, n): the roots, or the nodes of the level before
    parent_covers: Table
    covers: Table | None = None  # of the nodes, if counting them has left these behind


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
    all_rules_at: Fraction | None = None  # the confidence, when every itemset will be split into its rules
    first: Level | None = None  # set by `started`

    def started(self) -> "Growth":
        """With its first level found, and without the bitmaps of the items that are not in that level."""
        if self.first or self._levels_left(0) == 0:
            return self
        data, roots = self.data, self.roots
        nodes, accuracy = first_level(self._pairing)
        if accuracy != "loose" and self._levels_left(1) != 0 and (data.covers.size or 0) > MANY_WORDS:
            inputs = {"covers": data.covers, "nodes": nodes, "with_roots": roots.are_items}
            data = data.with_covers(data.runner.table("counting/growth.covers_in_use", **inputs))
            roots = replace(roots, covers=data.covers) if roots.are_items else roots
        return replace(self, data=data, roots=roots, first=Level(nodes, 1, accuracy, roots.table, roots.covers))

    def levels(self) -> Iterator[Level]:
        """Every level, up to the first empty one. Yields nothing only when `max_size` leaves no room."""
        growth = self.started()
        if growth.first:
            yield from growth._levels(growth.first)

    def _levels(self, level: Level) -> Iterator[Level]:
        pairs, family = None, self.data.items.size or 0
        while True:
            if self._must_count(level):
                level = self._counted(level)
            if limits.past_depth(self.data.runner, self.roots.size + level.added, self.max_size, level.nodes):
                return
            yield level
            left = self._levels_left(level.added)
            if left == 0 or level.nodes.empty:
                return
            if self.all_rules_at is not None and left is None:
                limits.check_certain_rules(self.data, level.nodes, level.parents, self.all_rules_at)
            family, size = limits.check_growth(self._pairing, level.nodes, level.parents, left, family)
            if level.added == 1:
                pairs = self._frequent_pairs(level.nodes)
            if self._caller_counts(level.added + 1):
                yield from self._last_level(level, pairs, size)
                return
            candidates = self._candidates(level, pairs)
            if candidates.empty:
                return
            level = Level(candidates, level.added + 1, "loose", level.nodes, self._covers_to_extend(level, candidates))

    @property
    def _pairing(self) -> Pairing:
        return Pairing(self.data, self.roots, self.partners, self.universe or self.data.items, self.within)

    def _levels_left(self, added: int) -> int | None:
        return None if self.max_size is None else max(0, self.max_size - self.roots.size - added)

    def _caller_counts(self, added: int) -> bool:
        return self.confidence is not None and self._levels_left(added) == 0

    def _must_count(self, level: Level) -> bool:
        """Close bounds will do for the level before the one that the caller counts."""
        if level.accuracy == "exact" or self._caller_counts(level.added):
            return False
        return not (level.accuracy == "close" and self._caller_counts(level.added + 1))

    def _counted(self, level: Level) -> Level:
        """The level without the candidates that are in too few baskets."""
        runner = self.data.runner
        most_will_be_parents = self._levels_left(level.added) != 0 and (level.added > 1 or level.accuracy == "close")
        covers = runner.store(self._covers(level, level.nodes)) if most_will_be_parents else None
        counts = count(self.data, covers or self._covers(level, level.nodes, to_count=True))
        nodes = runner.table("counting/growth.counted_nodes", candidates=level.nodes, counts=counts)
        runner.drop(level.nodes)
        return replace(level, nodes=nodes, accuracy="exact", covers=covers)

    def _candidates(
        self, level: Level, pairs: Table | None, confidence: Fraction | None = None, part: tuple[int, int] = (0, 1)
    ) -> Table:
        inputs = {"nodes": level.nodes, "pairs": pairs, "confidence": confidence, "floor": self.roots.floor}
        return self.data.runner.table("counting/growth.sibling_join", slice=part, **inputs)

    def _last_level(self, level: Level, pairs: Table | None, size: int | None) -> Iterator[Level]:
        """Uncounted. Nothing grows from it, so a large one comes in parts, and each is dropped after its turn."""
        runner = self.data.runner
        parts = runner.slices(size and ROWS_PER_CANDIDATE * size)
        for k in range(parts):
            candidates = self._candidates(level, pairs, self.confidence, (k, parts))
            yield Level(candidates, level.added + 1, "loose", level.nodes, self.roots.covers)
            runner.drop(candidates)

    def _covers_to_extend(self, level: Level, candidates: Table) -> Table:
        """The covers of the candidates' parents."""
        runner = self.data.runner
        if level.added > 1:
            runner.drop(level.parent_covers)
        if level.covers:
            return level.covers
        parents = runner.query("counting/growth.parents", nodes=level.nodes, children=candidates)
        return runner.store(self._covers(level, parents))

    def _covers(self, level: Level, nodes: Table, *, to_count: bool = False) -> Table:
        return intersect(self.data, nodes, level.parent_covers, "parent", ["item"], to_count=to_count)

    def _frequent_pairs(self, nodes: Table) -> Table | None:
        """Pairs (root, item) that every later candidate's last two items must be among, if worth having."""
        if self.partners == "later":
            return nodes
        data, runner, floor = self.data, self.data.runner, self.roots.floor
        if (
            floor.majority
            or data.peek("counting/growth.sibling_blocks", inf, nodes=nodes, items=data.items) < BLOCKS_PER_LINE
        ):
            return None
        items = runner.table("counting/growth.added_items", items=data.items, nodes=nodes)
        within = runner.query("counting/encode.occurrences", covers=self.roots.covers)
        return next(Growth(data, item_roots(data, floor, items), 2, "later", items, within).levels()).nodes


def supersets(growth: Growth) -> Table:
    """(items, n, grp, n_baskets) for the roots and all that grows from them."""
    levels = [level.nodes for level in growth.levels()]
    return growth.data.runner.query("counting/growth.grown_itemsets", roots=growth.roots.table, levels=levels)


def frequent_itemsets(data: Encoded, floor: Floor, max_size: int | None, items: Table | None = None) -> Table:
    """(items, n, grp, n_baskets) for every itemset of `items` that meets the floor."""
    return supersets(Growth(data, item_roots(data, floor, items), max_size, "later", items))
