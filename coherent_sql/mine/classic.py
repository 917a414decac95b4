"""Frequent itemsets, and the rules among them that meet a confidence."""

from coherent_sql.counting.closed import Condense, condensed
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, frequent_itemsets, supersets
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import closure, lattice
from coherent_sql.counting.roots import Floor, Roots, item_roots, itemset_roots
from coherent_sql.engine.runner import Table
from coherent_sql.mine.found import Criterion, Found, rules_in


def classic_rules(
    data: Encoded, criterion: Criterion, max_size: int | None, containing: Itemsets | None = None
) -> Found:
    if containing:
        frequent = _frequent(data, criterion.floor, max_size, containing)
        return rules_in(closure(data, frequent, max_size), criterion, only=frequent)
    roots = item_roots(data, criterion.floor)
    frequent = supersets(Growth(data, roots, max_size, "later", all_rules_at=criterion.confidence))
    return rules_in(lattice(data, frequent, max_size), criterion)


def classic_itemsets(
    data: Encoded,
    floor: Floor,
    max_size: int | None,
    containing: Itemsets | None = None,
    condense: Condense | None = None,
) -> Table:
    """(id, items, n, grp, n_baskets)"""
    if condense:
        roots = _roots(data, floor, containing) if containing else [item_roots(data, floor)]
        found = condensed(data, roots, condense, max_size)
    else:
        found = _frequent(data, floor, max_size, containing)
    return data.runner.table("counting/itemsets.sides", itemsets=found)


def _frequent(data: Encoded, floor: Floor, max_size: int | None, containing: Itemsets | None) -> Table:
    if not containing:
        return frequent_itemsets(data, floor, max_size)
    grown = [supersets(Growth(data, roots, max_size)) for roots in _roots(data, floor, containing)]
    return data.runner.table("mine/found.each_once", itemsets=data.runner.union(grown), max_size=max_size)


def _roots(data: Encoded, floor: Floor, itemsets: Itemsets) -> list[Roots]:
    return [itemset_roots(data, floor, counted, size) for size, counted in itemsets.counted(data)]
