"""The pairs of items that share more baskets than chance allows, or fewer. The test itself is in chance.sql.

A pair's exact figures need its shared baskets band by band, which is too dear for millions of pairs. So bounds that
come from each item alone screen the pairs first. The screen drops only pairs that the test would drop too.
"""

from dataclasses import replace
from functools import partial
from itertools import count

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth
from coherent_sql.counting.itemsets import Itemsets, intersect, single_items
from coherent_sql.counting.roots import Floor, item_roots
from coherent_sql.engine.runner import Table
from coherent_sql.mine.found import Found

FALSE_ALARMS = 0.05  # the most often that data with no link gives any row
LEAST_CHANCE = 5  # baskets; a pair that chance gives fewer is not called apart
SLACK = 100  # the screen lets a p-value be this many times too large, since its counts are not whole numbers
STRATA_PER_PAIR = 30  # a rough count, to size the slices of an aggregation


def links(data: Encoded, containing: Itemsets | None, *, apart: bool) -> Found:
    """The splits also have `chance` and `n_lines`, and the rarer item for x."""
    runner, data = data.runner, without_repeats(data)
    ((n_pairs,),) = runner.rows("mine/links.n_pairs", items=data.items, containing=containing)
    threshold = FALSE_ALARMS / max(1, int(n_pairs))
    floor = Floor(LEAST_CHANCE if apart else _least_count(threshold, data.stats.n_baskets))
    with runner.scope() as keep:
        test = LinkTest(data, runner.table("mine/links.common", items=data.items, least=floor.count))
        pairs = test.screened(containing, floor, SLACK * threshold, apart=apart)
        tables = {"tested": test.tested(pairs), "names": data.names}
        splits = keep(runner.table("mine/links.found", apart=apart, threshold=threshold, least=LEAST_CHANCE, **tables))
    return Found(runner.table("mine/links.sides", items=single_items(data), splits=splits), splits)


class LinkTest:
    """For pairs among some rows of `items`."""

    def __init__(self, data: Encoded, items: Table) -> None:
        self._data, self._items, table = data, items, data.runner.table
        self._lengths = table("mine/links.lengths", lines=data.lines)
        self._classes = table("mine/links.classes", lengths=self._lengths, baskets=data.baskets)
        self._held = table("mine/links.held", lines=data.lines, lengths=self._lengths, items=items)
        self._strata = table("mine/links.strata", held=self._held, classes=self._classes, items=items)

    def tested(self, pairs: Table) -> Table:
        """From (id, x, y, n_both), to (x, y, n_both, low, high, p_above, p_below): the two banded figures, and the
        p-values of the less striking one.
        """
        data, runner = self._data, self._data.runner
        edges = runner.table("mine/links.edges", lengths=self._lengths)
        covers = runner.table("mine/links.edge_covers", covers=data.covers, edges=edges, pairs=pairs)
        n_slices, parts = runner.slices(STRATA_PER_PAIR * (pairs.size or 0)), []
        for k in range(n_slices):
            some = runner.query("mine/links.slice", pairs=pairs, slice=(k, n_slices))
            shifts = runner.table("mine/links.shifts", shared=intersect(data, some, covers, "x", ["y"]), edges=edges)
            parts.append(runner.table("mine/links.tested", pairs=some, strata=self._strata, shifts=shifts))
            runner.drop(shifts)
        return runner.union(parts)

    def screened(self, containing: Itemsets | None, floor: Floor, threshold: float, *, apart: bool) -> Table:
        """(id, x, y, n_both) for the pairs that may pass, with the rarer item for x."""
        data, runner = self._data, self._data.runner
        classes = sorted({(band, below) for _, band, below, _ in runner.fetch(self._classes)})
        step = partial(runner.table, classes=classes, containing=containing)
        profiles = step("mine/links.profiles", held=self._held, strata=self._strata, items=self._items)
        if apart:  # such a pair may share no basket, so the candidates come from the items' own counts
            reach = step("mine/links.reach", profiles=profiles, sizes=self._classes)
            candidates = runner.query("mine/links.expected", reach=reach, least=floor.count, containing=containing)
            limits.check_size(data, runner.rows("counting/count_rows", table=candidates)[0][0], "pairs of items")
            items = runner.table(
                "mine/links.involved", items=self._items, pairs=(candidates := runner.store(candidates))
            )
            counted = self._counted(items, containing, Floor(1))
            pairs = runner.query("mine/links.with_counts", candidates=candidates, counted=counted)
        else:
            pairs = self._counted(self._items, containing, floor)
        return step("mine/links.screened", pairs=pairs, profiles=profiles, threshold=threshold, apart=apart)

    def _counted(self, items: Table, containing: Itemsets | None, floor: Floor) -> Table:
        data, runner = self._data, self._data.runner
        subjects = runner.query("mine/links.subjects", items=items, containing=containing) if containing else items
        (level,) = Growth(data, item_roots(data, floor, subjects), 2, "any" if containing else "later", items).levels()
        return runner.query("mine/links.counted", nodes=level.nodes, items=items, containing=containing)


def without_repeats(data: Encoded) -> Encoded:
    """The same baskets with `lines` stored, for work that reads them several times."""
    return replace(data, rows=data.runner.store(data.lines))


def _least_count(threshold: float, n_baskets: int) -> int:
    """The fewest shared baskets that could pass: no p-value for k of n baskets is under (k / n) ** k."""
    return next(k for k in count(2) if (k / n_baskets) ** k <= threshold or 3 * k > n_baskets)
