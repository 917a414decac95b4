"""The first level of a growth: the pairs of a root and an item that share enough baskets.

It is the costly level, so there are four ways to find it, and the counts of single items say which is cheapest.
A *co-occurrence* is one root and one item in one basket.
"""

from functools import cached_property
from typing import Literal, NamedTuple

from coherent_sql.counting import limits, sketch
from coherent_sql.counting.roots import Floor, Pairing
from coherent_sql.engine.runner import Table

Way = Literal["bitmaps", "join", "lists", "sketch"]

# Measured costs, in the time that it takes to intersect one word of a bitmap.
COOCCURRENCE_COST = 4
WORD_COST = 4  # of a line, for each word of a sketch
STEPS_COST = 1_500_000  # of the statements that lists and sketches need

FEW_COOCCURRENCES = 2  # for each line; up to here, preparing the baskets costs more than it saves
COOCCURRENCES_PER_PAIR = 8  # a rough mean, to size the slices of an aggregation


class Pairs(NamedTuple):
    table: Table  # (root, item, n)
    exact: bool  # or else n is an upper bound


class Density(NamedTuple):
    pairs: int  # of a root and a usable item
    blocks: float  # that counting all those on bitmaps would intersect
    rows: int  # of a root and its basket
    cooccurrences: float
    share: float  # of its baskets that a root needs, in geometric mean over those rows
    words: int  # that a sketch should have
    scale: float  # of the shares that items take of its buckets


def first_level(pairing: Pairing) -> tuple[Table, bool]:
    """The nodes that add one item to a root, and whether their counts are exact."""
    data, roots = pairing.data, pairing.roots
    with data.runner.scope() as keep:
        pairs, exact = _kept_or_counted(pairing)
        tables = {"pairs": pairs, "roots": roots.table, "root_covers": roots.own_covers, "items": data.items}
        return keep(data.runner.table("counting/first_level.nodes", partners=pairing.partners, **tables)), exact


def _kept_or_counted(pairing: Pairing) -> Pairs:
    """Prepared baskets keep the pairs of all their items, which then serve any search with a floor no lower."""
    kept, floor = pairing.data.kept_pairs, pairing.roots.floor
    counter = (_Counter if pairing.data.runner.live else _ScriptCounter)(pairing)
    if not (kept and pairing.roots.every_item and pairing.universe == pairing.data.items and not pairing.within):
        return counter.pairs()
    for (partners, earlier), pairs in kept.tables.items():
        if partners in ("any", pairing.partners) and _no_higher(earlier, floor):
            return Pairs(pairs, exact=True)
    found = counter.pairs()
    if found.exact:
        copy = kept.runner.table("counting/first_level.kept", pairs=found.table, roots=pairing.roots.table)
        kept.tables[pairing.partners, floor] = copy
    return found


def _no_higher(low: Floor, high: Floor) -> bool:
    return low.count <= high.count and (low.share or 0) <= (high.share or 0) and low.majority <= high.majority


class _Counter:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing, self._inputs = pairing, pairing.inputs
        self._data, self._roots, self._runner = pairing.data, pairing.roots, pairing.data.runner

    def pairs(self) -> Pairs:
        ways = {"bitmaps": self._by_bitmaps, "join": self._by_join, "lists": self._by_lists, "sketch": self._by_sketch}
        return ways[self._way()]()

    def _way(self) -> Way:
        data, strategy = self._data, self._data.tuning.strategy
        if strategy != "joins" and self._is_small():
            return "bitmaps"
        density, n_lines = self._density, data.stats.n_lines
        way: Way
        if density.cooccurrences <= FEW_COOCCURRENCES * n_lines and not self._roots.are_items:
            way, cost = "join", n_lines + COOCCURRENCE_COST * density.cooccurrences
        elif density.share >= sketch.LEAST_SHARE or (data.by_item and density.words <= sketch.FEW_WORDS):
            way, cost = "sketch", STEPS_COST + WORD_COST * density.words * (density.rows + n_lines)
        else:
            way, cost = "lists", STEPS_COST + COOCCURRENCE_COST * density.cooccurrences
        if strategy == "joins" or (strategy == "auto" and cost < density.blocks):
            return way
        limits.check_size(data, density.pairs // 2, "candidates at its first level")
        return "bitmaps"

    def _is_small(self) -> bool:
        """Whether every item can be tried with every root, without even asking what that costs."""
        data = self._data
        pairs = (self._roots.table.size or 0) * (self._pairing.universe.size or data.items.size or 0)
        return pairs * (data.n_blocks or 0) <= min(STEPS_COST, limits.allowance(data))

    def _by_bitmaps(self) -> Pairs:
        return Pairs(self._runner.query("counting/first_level.by_support", **self._inputs), exact=False)

    def _by_join(self) -> Pairs:
        lines = self._data.lines
        occurrences = self._occurrences(lines, each_counted=True)
        pairs = self._runner.table("counting/first_level.by_join", lines=lines, occurrences=occurrences, **self._inputs)
        return Pairs(pairs, exact=True)

    def _by_lists(self) -> Pairs:
        runner, inputs = self._runner, self._inputs
        lines = self._stored_lines()
        occurrences = self._occurrences(lines, each_counted=True)
        lists = runner.sliced("counting/first_level.basket_lists", lines.size, lines=lines, **inputs)
        # Stored, so that the planner knows its size and builds its hash table on the lists instead.
        held = runner.sliced("counting/first_level.root_baskets", occurrences.size, occurrences=occurrences, **inputs)
        pairs = runner.sliced(
            "counting/first_level.by_lists", self._expected_pairs(), root_baskets=held, lists=lists, **inputs
        )
        return Pairs(pairs, exact=True)

    def _expected_pairs(self) -> int | None:
        return int(self._density.cooccurrences) // COOCCURRENCES_PER_PAIR

    def _by_sketch(self) -> Pairs:
        lines = self._stored_lines()
        words = self._density.words if self._runner.live else None
        occurrences = self._occurrences(lines, each_counted=False)
        return Pairs(sketch.pairs(self._pairing, lines, occurrences, self._width(), words), exact=True)

    def _width(self) -> Table:
        """(words, scale): how wide a sketch's signatures are."""
        density = self._density
        return self._runner.query("counting/sketch.width", words=density.words or 1, scale=float(density.scale))

    def _stored_lines(self) -> Table:
        return self._data.lines if self._data.by_item else self._runner.store(self._data.lines)

    def _occurrences(self, lines: Table, *, each_counted: bool) -> Table:
        """(t, i), where i is a root, once the co-occurrences in these baskets have passed the limit."""
        covers = self._roots.own_covers
        occurrences = self._runner.table("counting/encode.occurrences", covers=covers) if covers else lines
        limits.check_first_level(self._pairing, occurrences, each_counted=each_counted)
        return occurrences

    @property
    def _density_query(self) -> Table:
        inputs = {"baskets": self._data.baskets, "layout": sketch.LAYOUT, "size": min(2, self._roots.size)}
        return self._runner.query("counting/first_level.density", **inputs, **self._inputs)

    @cached_property
    def _density(self) -> Density:
        return Density(*(value or 0 for value in self._runner.fetch(self._density_query)[0]))


class _ScriptCounter(_Counter):
    """A script cannot look at the data, so it takes a way that is never very bad."""

    def _way(self) -> Way:
        if self._data.tuning.strategy == "bitmaps":
            return "bitmaps"
        return "sketch" if self._roots.floor.majority else "lists"

    def _expected_pairs(self) -> None:
        return None

    def _width(self) -> Table:
        return self._density_query
