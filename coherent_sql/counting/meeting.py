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

# Measured costs, in the time that it takes to meet one block of a bitmap.
MEETING_COST = 4
WORD_COST = 4  # for each row, and each word of a sketch
STEPS_COST = 1_500_000  # of the extra statements that lists and sketches need

MEETINGS_PER_GROUP = 8  # most meetings repeat a pair
MOST_ROWS_PER_LINE = 1.25  # up to here, repeats cost a sketch less than removing them


class Density(NamedTuple):
    pairs: int  # of a root and a usable item
    blocks: float  # that counting all those on bitmaps would meet
    rows: int  # of a root and its basket
    length: float  # the usable items of a mean basket
    share: float  # of a root's baskets that it needs, in geometric mean over those rows


@dataclass(frozen=True)
class Meeting:
    data: Encoded
    roots: Roots
    partners: Partners
    universe: Table  # the rows of `items` that may be added
    within: Table | None  # (t): a hint that whatever is wanted lies in these baskets

    def nodes(self) -> tuple[Table, Accuracy]:
        runner = self.data.runner
        accuracy: Accuracy
        with runner.scope() as keep:
            if self._is_dense():
                met, accuracy = runner.query("counting/meet_by_support", meeting=self), "loose"
            elif self._words:
                met, accuracy = self._by_sketch(), "close"
            else:
                met, accuracy = self._by_lists(), "exact"
            return keep(runner.table("counting/first_nodes", meeting=self, met=met)), accuracy

    def _by_sketch(self) -> Table:
        data = self.data
        if data.runner.live and data.stats.n_item_rows <= MOST_ROWS_PER_LINE * data.stats.n_lines:
            lines = replace(data.rows, size=data.stats.n_item_rows)
        else:
            lines = data.runner.store(data.lines)
        occurrences = self._occurrences(lines)
        self._meetings(occurrences)
        return sketch.meet(self, lines, occurrences, self._words)

    def _by_lists(self) -> Table:
        runner = self.data.runner
        lines = runner.store(self.data.lines)
        occurrences = self._occurrences(lines)
        groups = self._meetings(occurrences) // MEETINGS_PER_GROUP
        lists = runner.sliced("counting/basket_lists", lines.size, meeting=self, lines=lines)
        # Stored, so that the planner knows its size and builds its hash table on the lists instead.
        searched = runner.sliced("counting/searched", occurrences.size, meeting=self, occurrences=occurrences)
        return runner.sliced("counting/meet_by_lists", groups, meeting=self, searched=searched, lists=lists)

    def _occurrences(self, lines: Table) -> Table:
        """(t, i), where i is a root."""
        if self.roots.are_items:
            return lines
        return self.data.runner.table("counting/occurrences", covers=self.roots.covers)

    @cached_property
    def _density(self) -> Density:
        return Density(*(value or 0 for value in self.data.runner.rows("counting/density", meeting=self)[0]))

    @cached_property
    def _words(self) -> int:
        """The width of a sketch, or 0 where lists are quicker."""
        data = self.data
        if not data.runner.live:
            return sketch.SCRIPT_WORDS if self.roots.floor.majority else 0
        stats, density = data.stats, self._density
        if density.share < sketch.LEAST_SHARE:
            return 0
        # A line is more likely to be in a long basket than a basket is to be long.
        bias = (1 + 2 * stats.n_pairs / stats.n_keyed_rows) / (stats.n_keyed_rows / stats.n_baskets)
        return sketch.words(density.length * bias, density.share)

    def _is_dense(self) -> bool:
        data = self.data
        if not data.runner.live or data.tuning.strategy == "joins":
            return data.tuning.strategy == "bitmaps"
        pairs = (self.roots.table.size or 0) * (self.universe.size or data.items.size or 0)
        if pairs * (data.stats.n_baskets // data.runner.sql.word_bits + 1) <= min(STEPS_COST, limits.allowance(data)):
            return True
        density = self._density
        by_sketch = WORD_COST * self._words * (density.rows + data.stats.n_lines)
        sparse = STEPS_COST + (by_sketch or MEETING_COST * density.rows * density.length)
        dense = data.tuning.strategy == "bitmaps" or density.blocks <= sparse
        if dense:
            limits.check_size(data, density.pairs // 2, "candidates at its first level")
        return dense

    def _meetings(self, occurrences: Table) -> int:
        """How often roots meet items in baskets, once that has passed the limit."""
        data = self.data
        if not data.runner.live:
            return 0
        if self.roots.are_items and data.stats.n_pairs <= limits.allowance(data):
            return 2 * data.stats.n_pairs
        return limits.check_first_level(data, self.roots.table, occurrences, self.universe)
