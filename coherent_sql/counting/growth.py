"""Level-wise growth, the one search under coherent mining, classic mining and hiding.

A *node* adds items to a root, and lives while the whole is in the baskets that the root needs. That is
anti-monotone, so each level comes from the one before: two nodes with one parent make a candidate, as in Eclat.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.first_level import first_level
from coherent_sql.counting.itemsets import count, count_intersections, intersect
from coherent_sql.counting.roots import Floor, Pairing, Partners, Roots, item_roots
from coherent_sql.engine.runner import Table

BLOCKS_PER_LINE = 4  # a bitmap block is intersected about this much faster than a line is joined
ROWS_PER_CANDIDATE = 3  # testing a candidate rule takes the memory of this many plain rows


@dataclass(frozen=True)
class Level:
    nodes: Table  # (id, root, parent, item, items, n, need, x_only); `items` leaves out the root's
    added: int  # items added to the root
    exact: bool  # or else n is an upper bound
    parents: Table  # (id, n): the roots, or the nodes of the level before
    parent_covers: Table | None = None  # unless they are the roots, or the level is left uncounted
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

    def levels(self) -> Iterator[Level]:
        """Every level, up to the first empty one. Yields nothing only when `max_size` leaves no room."""
        if self._levels_left(0) == 0:
            return
        nodes, exact = first_level(self._pairing)
        level = Level(nodes, 1, exact, self.roots.table)
        pairs, family = None, self.data.items.size or 0
        while True:
            if not (level.exact or self._caller_counts(level.added)):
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
            level = Level(candidates, level.added + 1, False, level.nodes, self._covers_to_extend(level, candidates))

    @property
    def _pairing(self) -> Pairing:
        return Pairing(self.data, self.roots, self.partners, self.universe or self.data.items, self.within)

    def _levels_left(self, added: int) -> int | None:
        return None if self.max_size is None else max(0, self.max_size - self.roots.size - added)

    def _caller_counts(self, added: int) -> bool:
        return self.confidence is not None and self._levels_left(added) == 0

    def _counted(self, level: Level) -> Level:
        """The level without the candidates that are in too few baskets."""
        runner = self.data.runner
        if self._levels_left(level.added) != 0 and level.added > 1:  # most will be parents
            covers = runner.store(intersect(self.data, level.nodes, self._above(level), "parent", ["item"]))
            counts = count(self.data, covers)
        else:
            covers, counts = None, count_intersections(self.data, level.nodes, self._above(level), "parent", ["item"])
        nodes = runner.table("counting/growth.counted_nodes", candidates=level.nodes, counts=counts)
        runner.drop(level.nodes)
        return replace(level, nodes=nodes, exact=True, covers=covers)

    def _candidates(
        self, level: Level, pairs: Table | None, confidence: Fraction | None = None, part: tuple[int, int] = (0, 1)
    ) -> Table:
        inputs = {"nodes": level.nodes, "pairs": pairs, "confidence": confidence, "floor": self.roots.floor}
        return self.data.runner.table("counting/growth.sibling_join", slice=part, **inputs)

    def _last_level(self, level: Level, pairs: Table | None, size: int | None) -> Iterator[Level]:
        """Uncounted. Nothing grows from it, so a large one comes in parts, and each is dropped after its turn."""
        runner = self.data.runner
        for part in runner.parts(size and ROWS_PER_CANDIDATE * size):
            candidates = self._candidates(level, pairs, self.confidence, part)
            yield Level(candidates, level.added + 1, False, level.nodes)
            runner.drop(candidates)

    def _covers_to_extend(self, level: Level, candidates: Table) -> Table:
        """The covers of the candidates' parents."""
        runner = self.data.runner
        if level.parent_covers:
            runner.drop(level.parent_covers)
        if level.covers:
            return level.covers
        parents = runner.query("counting/growth.parents", nodes=level.nodes, children=candidates)
        return runner.store(intersect(self.data, parents, self._above(level), "parent", ["item"]))

    def _above(self, level: Level) -> Table | None:
        """The covers of a level's parents; None if those are single items."""
        return level.parent_covers or self.roots.own_covers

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
        within = runner.query("counting/encode.occurrences", covers=self.roots.covers(data))
        return next(Growth(data, item_roots(data, floor, items), 2, "later", items, within).levels()).nodes


def supersets(growth: Growth) -> Table:
    """(items, n, grp, n_baskets) for the roots and all that grows from them."""
    levels = [level.nodes for level in growth.levels()]
    return growth.data.runner.query("counting/growth.grown_itemsets", roots=growth.roots.table, levels=levels)


def frequent_itemsets(data: Encoded, floor: Floor, max_size: int | None, items: Table | None = None) -> Table:
    """(items, n, grp, n_baskets) for every itemset of `items` that meets the floor."""
    return supersets(Growth(data, item_roots(data, floor, items), max_size, "later", items))
