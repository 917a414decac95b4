"""Rules whose right side is a root and whose left side is grown from it.

This is the tuned way to do Algorithm 1's prequalification, cardinality counts and filter, for any criterion.
"""

from collections.abc import Mapping

from coherent_sql.counting.growth import Growth, Level
from coherent_sql.counting.itemsets import Itemsets, count, count_itemsets, intersect, members, single_items
from coherent_sql.engine.runner import Table
from coherent_sql.mine.found import Criterion

Known = Mapping[int, Table]
"""By size: (items, n) for every left side that could be in a rule, so that none needs counting."""


def anchored_rules(
    growth: Growth,
    criterion: Criterion,
    *,
    once: bool = False,
    containing: Itemsets | None = None,
    known: Known | None = None,
) -> list[Table]:
    """Tables of (x, y, n_both, n_x, n_y, grp, n_baskets).

    With `once`, only rules whose root is the shorter side: other roots will find the rest.
    """
    growth = growth.started()
    known = {1: single_items(growth.data), **(known or {})}
    shortest = growth.roots.size if once else 1
    return [
        _test(
            growth,
            level,
            criterion,
            known.get(level.added),
            tied=once and level.added == shortest,
            containing=containing,
        )
        for level in growth.levels()
        if level.added >= shortest and not level.nodes.empty
    ]


def _test(
    growth: Growth, level: Level, criterion: Criterion, left: Table | None, *, tied: bool, containing: Itemsets | None
) -> Table:
    """Count the left side first: with an upper bound on *both*, that rules out most candidates."""
    data, runner, roots = growth.data, growth.data.runner, growth.roots
    with runner.scope() as keep:
        bounds = {"floor": roots.floor, "confidence": growth.confidence, "containing": containing}
        nodes = runner.query("mine/anchored.left_sides", nodes=level.nodes, roots=roots.table, **bounds)
        if left is None:
            nodes = runner.store(nodes)
            left = count_itemsets(data, nodes, level.added)
        sides = {"nodes": nodes, "left": left, "roots": roots.table, "size": level.added}
        rules = runner.query(
            "mine/anchored.bounded_rules", criterion=criterion, tied=tied and growth.partners == "any", **sides
        )
        counts = None
        if level.accuracy != "exact":
            rules = runner.store(rules)
            added = members(data, level.added)
            counts = count(data, intersect(data, rules, roots.covers, "root", added, to_count=True))
        return keep(runner.table("mine/anchored.counted_rules", rules=rules, counts=counts, criterion=criterion))
