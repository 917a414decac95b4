"""Rules whose right side is a root and whose left side is grown from it.

This is the tuned way to do Algorithm 1's prequalification, cardinality counts and filter, for any criterion.
"""

from collections.abc import Mapping

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, Level
from coherent_sql.counting.itemsets import Itemsets, count_intersections, count_itemsets, members, single_items
from coherent_sql.counting.roots import Roots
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
    data, roots = growth.data, growth.roots
    known = {1: single_items(data), **(known or {})}
    shortest = roots.size if once else 1
    rules, pairs = [], None
    for level in growth.levels():
        # Under `within`, a pair may have been counted in those baskets alone.
        if level.added == 1 and level.exact and roots.are_items and not growth.within:
            pairs = data.runner.query("mine/anchored.pairs", nodes=level.nodes)
        if level.added >= shortest and not level.nodes.empty:
            tied = once and level.added == shortest
            rules.append(
                _test(growth, level, criterion, known.get(level.added), pairs, tied=tied, containing=containing)
            )
    return rules


def _test(
    growth: Growth,
    level: Level,
    criterion: Criterion,
    left: Table | None,
    pairs: Table | None,
    *,
    tied: bool,
    containing: Itemsets | None,
) -> Table:
    """Count the left side first: with an upper bound on *both*, that rules out most candidates."""
    data, runner, roots = growth.data, growth.data.runner, growth.roots
    with runner.scope() as keep:
        bounds = {"floor": roots.floor, "confidence": growth.confidence, "containing": containing}
        nodes = runner.query("mine/anchored.left_sides", nodes=level.nodes, roots=roots.table, **bounds)
        if left is None:
            nodes = runner.store(nodes)
            left = count_itemsets(data, nodes, level.added, known=pairs if level.added == 2 else None)
        sides = {"nodes": nodes, "left": left, "roots": roots.table, "size": level.added}
        rules = runner.query(
            "mine/anchored.bounded_rules", criterion=criterion, tied=tied and growth.partners == "any", **sides
        )
        counts = None
        if not level.exact:
            rules = runner.store(rules)
            counts = _joint_counts(data, rules, roots, level.added)
        return keep(runner.table("mine/anchored.counted_rules", rules=rules, counts=counts, criterion=criterion))


def _joint_counts(data: Encoded, rules: Table, roots: Roots, added: int) -> Table:
    """A query for (id, n): the baskets that hold both sides."""
    if not (roots.are_items and added > 1):
        return count_intersections(data, rules, roots.own_covers, "root", members(data, added))
    # Any item of an itemset may be its root, and the count is the same.
    wholes = data.runner.query("mine/anchored.wholes", rules=rules)
    counted = count_itemsets(data, wholes, added + 1)
    return data.runner.query("counting/itemsets.known_counts", itemsets=wholes, known=counted, size=added + 1)
