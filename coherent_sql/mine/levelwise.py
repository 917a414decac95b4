"""The paper's Algorithm 1. It builds on coherent itemsets only, so it misses some rules."""

from fractions import Fraction
from itertools import count
from typing import NamedTuple

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import closure
from coherent_sql.engine.runner import Table
from coherent_sql.mine.coherent import complete_lists
from coherent_sql.mine.found import Criterion, Found, as_lists, from_lists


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
    runner = data.runner
    rules = runner.union(complete_lists(data, min_count, 2) or [runner.query("mine/no_rules")])
    tried = runner.query("mine/pairs_tried", data=data)
    levels: list[Table] = []
    counts = []
    for size in count(2):
        coherent = runner.table("mine/rule_itemsets", rules=rules)
        if limits.past_depth(runner, size, max_size, coherent):
            break
        levels.append(runner.query("mine/containing", rules=rules, containing=containing))
        if runner.live:
            (row,) = runner.rows("mine/level_counts", tried=tried, coherent=coherent, rules=rules)
            counts.append(LevelCounts(size, *row))
        if coherent.empty or size == max_size:
            break
        candidates = _unions(data, coherent)
        if candidates.empty:
            break
        if candidates.size:
            limits.check_size(data, candidates.size * 2 ** (size + 1), f"splits of {size + 1} items")
        lattice = closure(data, candidates, size + 1)
        splits = lattice.splits(Fraction(0), only=candidates)
        tried = runner.query("mine/splits_tried", splits=splits, sides=lattice.sides)
        holding = runner.query(
            "mine/holding", splits=splits, sides=lattice.sides, criterion=Criterion.coherent(min_count)
        )
        rules = runner.table("mine/containing", rules=as_lists(data, Found(lattice.sides, holding)), containing=None)
    return from_lists(data, levels), counts


def _unions(data: Encoded, coherent: Table) -> Table:
    runner = data.runner
    subsets = runner.query("counting/subsets", itemsets=coherent)
    if runner.live:
        limits.check_size(data, runner.rows("mine/count_unions", subsets=subsets)[0][0], "candidates")
    return runner.table("mine/unions", subsets=subsets)
