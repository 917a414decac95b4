"""The paper's Algorithm 1. It builds on coherent itemsets only, so it misses some rules."""

from itertools import count
from typing import NamedTuple

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth
from coherent_sql.counting.itemsets import Itemsets, count_itemsets, of_size
from coherent_sql.counting.roots import Floor, item_roots
from coherent_sql.engine.runner import Table
from coherent_sql.mine.found import Found, from_lists


class LevelCounts(NamedTuple):
    """Itemsets tried, those with a split whose supports are within a factor of two, and those coherent."""

    size: int
    candidates: int
    prequalified: int
    coherent: int
    rules: int


def levelwise(
    data: Encoded, min_count: int, max_size: int | None, containing: Itemsets | None
) -> tuple[Found, list[LevelCounts]]:
    """Step 1, the support of each item, is `data.items`."""
    runner = data.runner
    found: list[Table] = []
    counts: list[LevelCounts] = []
    candidates = candidate_pairs(data, min_count)  # step 2
    for size in count(2):
        prequalified = prequalify(data, candidates, size)  # step 3
        cells = cardinality_counts(data, prequalified, size)  # step 4
        rules = runner.table("mine/levelwise.coherent_filter", cells=cells, min_count=min_count)
        coherent = runner.table("mine/levelwise.rule_itemsets", rules=rules)  # step 5
        if limits.past_depth(runner, size, max_size, coherent):
            break
        found.append(runner.query("mine/found.containing", rules=rules, containing=containing))
        if runner.live:
            tables = {"candidates": candidates, "prequalified": prequalified, "coherent": coherent, "rules": rules}
            counts.append(_level_counts(data, size, tables))
        if coherent.empty or size == max_size:
            break
        candidates = candidate_join(data, coherent)  # step 2 again
        if candidates.empty:
            break
    return from_lists(data, found), counts  # step 6


def candidate_pairs(data: Encoded, min_count: int) -> Table:
    """The paper lists all pairs of items, which are billions in a real shop. These are the ones that could pass.

    They share most of the rarer item's baskets; counting/first_level.py finds them without trying the others.
    """
    roots = item_roots(data, Floor(min_count, majority=True))
    (pairs,) = Growth(data, roots, 2, "band").levels()
    return of_size(
        data, 2, data.runner.query("counting/growth.grown_itemsets", roots=roots.table, levels=[pairs.nodes])
    )


def candidate_join(data: Encoded, coherent: Table) -> Table:
    subsets = data.runner.query("counting/itemsets.subsets", itemsets=coherent)
    limits.check_self_join(data, subsets, "items", "candidates", weight=limits.RULE_WEIGHT)
    return data.runner.table("mine/levelwise.candidate_join", subsets=subsets)


def prequalify(data: Encoded, candidates: Table, size: int) -> Table:
    """Count the sides of every split, and keep the splits whose sides are about equally common."""
    runner = data.runner
    limits.check_size(data, (candidates.size or 0) * 2**size, f"splits of {size} items")
    with runner.scope() as keep:
        splits = runner.table("mine/levelwise.candidate_splits", candidates=candidates, size=size)
        sides = runner.table("mine/levelwise.split_sides", splits=splits)
        supports = [count_itemsets(data, of_size(data, k, sides), k) for k in range(1, size)]
        return keep(
            runner.table("mine/levelwise.prequalify", splits=splits, supports=runner.store(runner.union(supports)))
        )


def cardinality_counts(data: Encoded, prequalified: Table, size: int) -> Table:
    """Only now are the candidates themselves counted."""
    joint = count_itemsets(data, prequalified, size)
    return data.runner.query("mine/levelwise.cardinality_counts", splits=prequalified, joint=joint)


def _level_counts(data: Encoded, size: int, tables: dict[str, Table]) -> LevelCounts:
    ((candidates, prequalified, coherent, rules),) = data.runner.rows("mine/levelwise.level_counts", **tables)
    if size == 2:  # as the paper counts them
        ((candidates, prequalified),) = data.runner.rows("mine/levelwise.pair_counts", items=data.items)
    return LevelCounts(size, candidates, prequalified, coherent, rules)
