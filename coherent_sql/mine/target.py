"""Every rule with a given right side, coherent or classic: the search of Sim et al."""

from dataclasses import replace

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.roots import itemset_roots
from coherent_sql.mine.anchored import anchored_rules
from coherent_sql.mine.found import Criterion, Found, from_lists


def targeted(
    data: Encoded, criterion: Criterion, target: Itemsets, max_size: int | None, containing: Itemsets | None
) -> Found:
    floor = replace(criterion.floor, majority=criterion.kind == "coherent")
    ((size, counted),) = target.counted(data)
    growth = Growth(data, itemset_roots(data, floor, counted, size), max_size, confidence=criterion.confidence)
    return from_lists(data, anchored_rules(growth, criterion, containing=containing))
