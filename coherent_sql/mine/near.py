"""The pairs that come closest to being coherent."""

from functools import partial

from coherent_sql.counting.customers import Customers
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth
from coherent_sql.counting.itemsets import Itemsets, single_items
from coherent_sql.counting.roots import Floor, item_roots
from coherent_sql.mine.found import Found, from_lists

WIDER = 32  # times as many pairs have their customers counted, whenever too few have passed


def near_misses(
    data: Encoded, min_count: int, how_many: int, containing: Itemsets | None, customers: Customers | None
) -> Found:
    runner = data.runner
    (level,) = Growth(data, item_roots(data, Floor(min_count)), 2, "later").levels()
    nearest = partial(runner.table, "mine/near.nearest", items=data.items, grouped=data.grouped, containing=containing)
    pairs, tried = runner.query("mine/near.pairs", nodes=level.nodes), how_many
    while True:
        tried, passing = tried * WIDER, pairs
        if customers:
            first = nearest(pairs=pairs, how_many=tried) if runner.live else pairs  # a script cannot try again
            passing = customers.counted(data, first, single_items(data), 2, negative=False)
        best = nearest(pairs=passing, how_many=how_many)
        if not customers or not data.peek("mine/near.short", 0, first=first, tried=tried, best=best, wanted=how_many):
            return from_lists(data, [runner.query("mine/near.rules", pairs=best)])
