"""Take itemsets of mixed sizes apart, since one intersection of bitmaps serves one size."""

from collections.abc import Iterator

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import largest
from coherent_sql.engine.runner import Table


def by_size(data: Encoded, itemsets: Table, smallest: int, max_size: int | None) -> Iterator[tuple[int, Table]]:
    """Each size, and at least one, with a query for its rows of `itemsets`. A script needs `max_size`."""
    for size in range(smallest, max(smallest, largest(data, itemsets, max_size)) + 1):
        yield size, data.runner.query("counting/itemsets.by_size", itemsets=itemsets, size=size)
