"""Rules about absence. X <=> not Y is a coherent rule between X and the baskets that lack Y.

The commoner side of such a rule is in over a third of the baskets, so there are few roots to try.
"""

from fractions import Fraction

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, frequent_itemsets
from coherent_sql.counting.itemsets import Itemsets, covers_of, largest, of_size
from coherent_sql.counting.roots import Floor, Roots
from coherent_sql.engine.runner import Table
from coherent_sql.mine.anchored import anchored_rules
from coherent_sql.mine.found import HALF, Criterion, Found, from_lists


def negative(
    data: Encoded, min_count: int, max_size: int | None, target: Itemsets | None, containing: Itemsets | None
) -> Found:
    """`max_size` may be None only with a target."""
    runner = data.runner
    if target:
        right_sides = target.counted(data)
    else:
        longest = (max_size or 2) - 1
        common = frequent_itemsets(data, Floor(share=Fraction(1, 3)), longest)
        right_sides = [
            (size, runner.query("counting/itemsets.sides", itemsets=of_size(data, size, common, counted=True)))
            for size in range(1, largest(data, common, longest) + 1)
        ]
    rules = []
    for size, itemsets in right_sides:
        roots = _absences(data, Floor(min_count, majority=True), itemsets, size)
        growth = Growth(data, roots, max_size, confidence=HALF)
        rules += [
            runner.query("mine/anchored.negate", rules=table, criterion=Criterion.negative(min_count), once=not target)
            for table in anchored_rules(growth, Criterion.coherent(min_count), containing=containing)
        ]
    return from_lists(data, rules)


def _absences(data: Encoded, floor: Floor, itemsets: Table, size: int) -> Roots:
    runner = data.runner
    absent = runner.query("mine/anchored.absent_roots", itemsets=itemsets)
    table = runner.table("counting/growth.roots", itemsets=absent, floor=floor)
    covers = runner.table(
        "mine/anchored.absent_covers", baskets=data.baskets, roots=table, covers=covers_of(data, table, size)
    )
    return Roots(table, covers, size, floor, absent=True)
