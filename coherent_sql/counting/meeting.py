"""The first level of a growth: which items share enough baskets with each root. It is the costly one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from coherent_sql.counting import limits, sketch
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.roots import Roots
from coherent_sql.engine.runner import Table

Partners = Literal["any", "later", "band", "earlier"]
"""Which items may join a root. For roots of one item, "later" takes only commoner ones, so that each itemset
arises once; "band" also keeps within a factor of two. "earlier" takes only ids below the root's last."""

Accuracy = Literal["exact", "close", "loose"]
"""Whether a count is the true one, or an upper bound that is mostly true, or mostly far too high."""

Way = Literal["bitmaps", "join", "lists", "sketch"]

# Measured costs, in the time that it takes to meet one word of a bitmap.
MEETING_COST = 4  # of a root and an item in a basket
WORD_COST = 4  # of a line, for each word of a sketch
STEPS_COST = 1_500_000  # of the statements that lists and sketches need

FEW_MEETINGS = 2  # for each line; up to here, preparing the baskets costs more than it saves
MEETINGS_PER_GROUP = 8  # most meetings repeat a pair
MOST_ROWS_PER_LINE = 1.25  # up to here, repeats cost a sketch less than removing them


class Density(NamedTuple):
    pairs: int  # of a root and a usable item
    blocks: float  # that counting all those on bitmaps would meet
    rows: int  # of a root and its basket
    meetings: float  # of those rows with usable items
    share: float  # of its baskets that a root needs, in geometric mean over those rows
    words: int  # that a sketch should have


@dataclass(frozen=True)
class Meeting:
    data: Encoded
    roots: Roots
    partners: Partners
    universe: Table  # the rows of `items` that may be added
    within: Table | None  # (t): a hint that whatever is wanted lies in these baskets

    def nodes(self) -> tuple[Table, Accuracy]:
        runner = self.data.runner
        ways = {"bitmaps": self._by_bitmaps, "join": self._by_join, "lists": self._by_lists, "sketch": self._by_sketch}
        with runner.scope() as keep:
            met, accuracy = ways[self._way()]()
            return keep(runner.table("counting/first_nodes", meeting=self, met=met)), accuracy

    def _way(self) -> Way:
        data, strategy = self.data, self.data.tuning.strategy
        if not data.runner.live:
            return "bitmaps" if strategy == "bitmaps" else "sketch" if self.roots.floor.majority else "lists"
        if strategy != "joins" and self._is_small():
            return "bitmaps"
        density, n_lines = self._density, data.stats.n_lines
        way: Way
        if density.meetings <= FEW_MEETINGS * n_lines and not self.roots.are_items:
            way, cost = "join", n_lines + MEETING_COST * density.meetings
        elif density.share >= sketch.LEAST_SHARE:
            way, cost = "sketch", STEPS_COST + WORD_COST * density.words * (density.rows + n_lines)
        else:
            way, cost = "lists", STEPS_COST + MEETING_COST * density.meetings
        if strategy == "joins" or (strategy == "auto" and cost < density.blocks):
            return way
        limits.check_size(data, density.pairs // 2, "candidates at its first level")
        return "bitmaps"

    def _is_small(self) -> bool:
        """Whether every item can be tried with every root, without even asking what that costs."""
        data = self.data
        pairs = (self.roots.table.size or 0) * (self.universe.size or data.items.size or 0)
        return pairs * data.n_blocks <= min(STEPS_COST, limits.allowance(data))

    def _by_bitmaps(self) -> tuple[Table, Accuracy]:
        return self.data.runner.query("counting/meet_by_support", meeting=self), "loose"

    def _by_join(self) -> tuple[Table, Accuracy]:
        occurrences = self._occurrences(self.data.lines)
        return self.data.runner.table("counting/meet_by_join", meeting=self, occurrences=occurrences), "exact"

    def _by_lists(self) -> tuple[Table, Accuracy]:
        runner = self.data.runner
        lines = runner.store(self.data.lines)
        occurrences = self._occurrences(lines)
        lists = runner.sliced("counting/basket_lists", lines.size, meeting=self, lines=lines)
        # Stored, so that the planner knows its size and builds its hash table on the lists instead.
        searched = runner.sliced("counting/searched", occurrences.size, meeting=self, occurrences=occurrences)
        groups = int(self._density.meetings) // MEETINGS_PER_GROUP if runner.live else None
        return runner.sliced("counting/meet_by_lists", groups, meeting=self, searched=searched, lists=lists), "exact"

    def _by_sketch(self) -> tuple[Table, Accuracy]:
        data = self.data
        if data.runner.live and data.stats.n_item_rows <= MOST_ROWS_PER_LINE * data.stats.n_lines:
            lines = replace(data.rows, size=data.stats.n_item_rows)
        else:
            lines = data.runner.store(data.lines)
        occurrences = self._occurrences(lines)
        width = Table(f"(SELECT {self._density.words} AS words)") if data.runner.live else self._density_query
        return sketch.meet(self, lines, occurrences, width), "close"

    def _occurrences(self, lines: Table) -> Table:
        """(t, i), where i is a root, once the meetings in these baskets have passed the limit."""
        data, roots = self.data, self.roots
        occurrences = lines if roots.are_items else data.runner.table("counting/occurrences", covers=roots.covers)
        if data.runner.live:
            most = data.stats.n_pairs if roots.are_items else (roots.table.size or 0) * data.stats.n_lines // 2
            if most > limits.allowance(data):
                limits.check_first_level(data, roots.table, occurrences, self.universe)
        return occurrences

    @property
    def _density_query(self) -> Table:
        return self.data.runner.query("counting/density", meeting=self, layout=sketch.LAYOUT)

    @cached_property
    def _density(self) -> Density:
        return Density(*(value or 0 for value in self.data.runner.fetch(self._density_query)[0]))
