"""The pairs of items that share more baskets than chance allows, or fewer. The test itself is in chance.sql.

A pair's exact figures need its shared baskets band by band, which is too dear for millions of pairs. So bounds that
come from each item alone screen the pairs first. The screen drops only pairs that the test would drop too.
"""

from functools import partial
from itertools import count
from math import comb

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.first_level import COOCCURRENCE_COST
from coherent_sql.counting.growth import Growth
from coherent_sql.counting.itemsets import Itemsets, intersect, single_items
from coherent_sql.counting.roots import Floor, item_roots
from coherent_sql.engine.runner import Table
from coherent_sql.mine.found import Found

FALSE_ALARMS = 0.05  # the most often that data with no link gives any row
LEAST_CHANCE = 5  # baskets; a pair that chance gives fewer is not called apart
SLACK = 20  # the screen lets a p-value be this many times too large, since its counts are not whole numbers
STRATA_PER_PAIR = 30  # a rough count, to size the slices of an aggregation
# Most pairs are seen once, so counting them is quicker in slices this many times smaller than memory calls for.
SMALL = 12
MOST_SMALL_SLICES = 24  # each reads all the lines


def links(data: Encoded, containing: Itemsets | None, *, apart: bool) -> Found:
    """The splits also have `chance` and `n_lines`, and the rarer item for x."""
    runner = data.runner
    ((n_pairs,),) = runner.rows("mine/links.n_pairs", items=data.items, containing=containing)
    threshold = FALSE_ALARMS / max(1, int(n_pairs))
    least = LEAST_CHANCE if apart else _least_count(threshold, data.stats.n_baskets)
    with runner.scope() as keep:
        test = LinkTest(data, runner.table("mine/links.common", items=data.items, least=least))
        pairs = test.screened(containing, least, SLACK * threshold, apart=apart)
        tested = test.tested(pairs, threshold, apart=apart)
        splits = keep(runner.table("mine/links.found", tested=tested, items=data.items, names=data.names))
    return Found(runner.table("mine/links.sides", items=single_items(data), splits=splits), splits)


def retested(data: Encoded, pairs: Table, *, apart: bool) -> Table:
    """`LinkTest.tested` for some chosen pairs, which share the false alarms among themselves."""
    test = LinkTest(data, data.runner.table("mine/links.involved", items=data.items, pairs=pairs))
    return test.tested(pairs, FALSE_ALARMS / max(1, pairs.size or 0), apart=apart)


class LinkTest:
    """For pairs among some rows of `items`."""

    def __init__(self, data: Encoded, items: Table) -> None:
        self._data, self._items, table = data, items, data.runner.table
        lines = data.runner.store(data.lines)
        self._lines = table("mine/links.lines", lines=lines, items=items)
        self._lengths = table("mine/links.lengths", lines=lines)
        self._classes = table("mine/links.classes", lengths=self._lengths, baskets=data.baskets)
        self._held = table("mine/links.held", lines=self._lines, lengths=self._lengths)
        self._strata = table("mine/links.strata", held=self._held, classes=self._classes, items=items)

    def tested(self, pairs: Table, threshold: float, *, apart: bool) -> Table:
        """From (id, x, y, n_both) to (x, y, n_both, chance, holds)."""
        data, runner = self._data, self._data.runner
        edges = runner.table("mine/links.edges", lengths=self._lengths)
        covers = runner.table("mine/links.edge_covers", covers=data.covers, edges=edges, pairs=pairs)
        test = {"strata": self._strata, "threshold": threshold, "apart": apart, "least": LEAST_CHANCE}
        n_slices, parts = runner.slices(STRATA_PER_PAIR * (pairs.size or 0)), []
        for k in range(n_slices):
            some = runner.query("mine/links.slice", pairs=pairs, slice=(k, n_slices))
            shifts = runner.table("mine/links.shifts", shared=intersect(data, some, covers, "x", ["y"]), edges=edges)
            parts.append(runner.table("mine/links.tested", pairs=some, shifts=shifts, **test))
            runner.drop(shifts)
        return runner.union(parts)

    def screened(self, containing: Itemsets | None, least: int, threshold: float, *, apart: bool) -> Table:
        """(id, x, y, n_both) for the pairs that may pass. `least` is of shared baskets, or for `apart` of chance."""
        runner = self._data.runner
        classes = sorted({(band, below) for _, band, below, _ in runner.fetch(self._classes)})
        step = partial(runner.table, classes=classes)
        profiles = step("mine/link_screen.profiles", held=self._held, strata=self._strata, items=self._items)
        if apart:  # such a pair may share no basket, so the candidates come from the items' own counts
            reach = step("mine/link_screen.reach", profiles=profiles, sizes=self._classes)
            expected = runner.table("mine/link_screen.expected", reach=reach, least=least, containing=containing)
            items = runner.table("mine/links.involved", items=self._items, pairs=expected)
            lines = runner.table("mine/links.lines", lines=self._lines, items=items)
            counted = self._counted(items, lines, containing, 1)
            pairs = runner.query("mine/link_screen.with_counts", candidates=expected, counted=counted)
        else:
            pairs = self._counted(self._items, self._lines, containing, least)
        bounded = step("mine/link_screen.bounded", pairs=pairs, profiles=profiles, threshold=threshold, apart=apart)
        return runner.table("mine/link_screen.screened", bounded=bounded, threshold=threshold)

    def _counted(self, items: Table, lines: Table, containing: Itemsets | None, least: int) -> Table:
        data, runner, n_slices = self._data, self._data.runner, 1
        if not containing:
            n_rows = int(runner.rows("counting/limits.self_join", table=lines, key="t")[0][0])
            if comb(items.size or 0, 2) * (data.n_blocks or 0) < COOCCURRENCE_COST * n_rows:
                (level,) = Growth(data, item_roots(data, Floor(least), items), 2, "later", items).levels()
                return runner.query("mine/link_screen.on_bitmaps", nodes=level.nodes)
            limits.check_size(data, n_rows, "pairs of items that share a basket")
            n_slices = max(min(MOST_SMALL_SLICES, runner.slices(SMALL * n_rows)), runner.slices(n_rows // 2))
        count_slice = partial(runner.table, "mine/link_screen.counted", lines=lines, least=least, containing=containing)
        return runner.union([count_slice(slice=(k, n_slices)) for k in range(n_slices)])


def _least_count(threshold: float, n_baskets: int) -> int:
    """The fewest shared baskets that could pass: no p-value for k of n baskets is under (k / n) ** k."""
    return next(k for k in count(2) if (k / n_baskets) ** k <= threshold or 3 * k > n_baskets)
