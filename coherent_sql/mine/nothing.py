"""What the data does offer, for when a classic search finds nothing."""

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import frequent_itemsets
from coherent_sql.counting.lattice import lattice
from coherent_sql.counting.roots import Floor


def best_item_count(data: Encoded) -> int:
    return int(data.runner.rows("mine/result.best_item", items=data.covering(None).items)[0][0])


def best_rule(data: Encoded, floor: Floor, max_size: int | None) -> tuple[int, float | None]:
    """The best count of any rule, and the best confidence of those that meet the floor."""
    data, lowered, size = data.covering(None), floor, max_size
    while True:
        found = lattice(data, frequent_itemsets(data, lowered, size), size)
        ((count, confidence),) = data.runner.rows("mine/result.best_rule", sides=found.sides, links=found.links)
        least = min(lowered.baskets(data.stats.n_baskets), best_item_count(data))
        if count or lowered == Floor(1):
            return count or 0, confidence if lowered == floor else None
        lowered, size = Floor(max(1, least // 2)), 2
