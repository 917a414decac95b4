"""The complete search for coherent rules.

In a coherent rule, X is in more than half of Y's baskets. That is anti-monotone in X although coherence
is not, so X is grown among the *majority companions* of Y, the shorter side.
"""

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, frequent_itemsets
from coherent_sql.counting.itemsets import Itemsets, largest, of_size
from coherent_sql.counting.roots import Floor, Partners, Roots, item_roots, itemset_roots, with_covers
from coherent_sql.engine.runner import Table
from coherent_sql.mine import rare
from coherent_sql.mine.anchored import anchored_rules
from coherent_sql.mine.found import HALF, Criterion, Found, from_lists


def complete(data: Encoded, min_count: int, max_size: int, containing: Itemsets | None = None) -> Found:
    """Every coherent rule of up to `max_size` items, or every one that contains one of some itemsets."""
    return from_lists(data, complete_lists(data, min_count, max_size, containing))


def complete_lists(data: Encoded, min_count: int, max_size: int, containing: Itemsets | None = None) -> list[Table]:
    floor, criterion = Floor(min_count, majority=True), Criterion.coherent(min_count)
    universe, single_sides, within = _neighbourhood(data, min_count, containing) if containing else (None, None, None)
    known = _shorter_sides(data, floor, max_size // 2, universe)
    rules: list[Table] = []

    def grow(roots: Roots, partners: Partners) -> None:
        growth = Growth(data, roots, max_size, partners, universe, within, HALF)
        rules.extend(anchored_rules(growth, criterion, once=True, containing=containing, known=known))

    # When the sides can only be equally long, either could be the root, so half the partners will do.
    grow(item_roots(data, floor, single_sides), "band" if max_size == 2 else "any")
    for size, sides in known.items():
        if max_size == 4 and rare.worthwhile(data, sides, min_count):
            among_rare, common = rare.split_off(data, floor, sides, containing)
            rules.append(among_rare)
            grow(common, "any")
        else:
            grow(with_covers(data, floor, sides, size), "earlier" if max_size == 2 * size else "any")
    return rules


def _shorter_sides(data: Encoded, floor: Floor, longest: int, universe: Table | None) -> dict[int, Table]:
    """By size from two items, the roots table of all that is in enough baskets."""
    if longest < 2:
        return {}
    runner = data.runner
    frequent = runner.store(frequent_itemsets(data, Floor(floor.count), longest, universe))
    sides = {
        size: runner.query("counting/itemsets.sides", itemsets=of_size(data, size, frequent, counted=True))
        for size in range(2, largest(data, frequent, longest) + 1)
    }
    return {size: runner.table("counting/growth.roots", itemsets=query, floor=floor) for size, query in sides.items()}


def _neighbourhood(data: Encoded, min_count: int, itemsets: Itemsets) -> tuple[Table, Table, Table]:
    """For rules that contain one of the itemsets: the possible items, those that can be a side, and the baskets."""
    growths = [
        Growth(data, itemset_roots(data, Floor(min_count), counted, size), size + 1)
        for size, counted in itemsets.counted(data)
    ]
    inputs = {
        "items": data.items,
        "roots": [growth.roots.table for growth in growths],
        "nodes": [level.nodes for growth in growths for level in growth.levels()],
    }
    items = data.runner.table("mine/anchored.neighbours", as_sides=False, **inputs)
    sides = data.runner.query("mine/anchored.neighbours", as_sides=True, **inputs)
    covers = data.runner.union([growth.roots.covers(data) for growth in growths])
    return items, sides, data.runner.query("counting/encode.occurrences", covers=covers)
