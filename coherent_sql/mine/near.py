"""The pairs that come closest to being coherent."""

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.roots import Floor, item_roots
from coherent_sql.mine.found import Found, from_lists


def near_misses(data: Encoded, min_count: int, how_many: int, containing: Itemsets | None) -> Found:
    (pairs,) = Growth(data, item_roots(data, Floor(min_count)), 2, "later").levels()
    nearest = data.runner.table(
        "mine/nearest",
        items=data.items,
        grouped=data.grouped,
        pairs=pairs.nodes,
        how_many=how_many,
        containing=containing,
    )
    return from_lists(data, [nearest])
