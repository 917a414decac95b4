"""From the named itemsets of finished rules back to the counting layer."""

from collections.abc import Iterator
from dataclasses import dataclass

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import largest
from coherent_sql.engine.runner import Table


@dataclass(frozen=True)
class NamedItemsets:
    data: Encoded
    named: Table  # (id, names, grp)
    encoded: Table  # (id, named, grp, items)

    @classmethod
    def of(cls, data: Encoded, named: Table, *, in_own_group: bool) -> "NamedItemsets":
        """Each is looked for in every group, unless `in_own_group`."""
        lookup = {"items": data.items, "spelling": data.spelling, "in_own_group": in_own_group}
        return cls(data, named, data.runner.table("analysis/itemset_ids", named=named, **lookup))

    def by_size(self, smallest: int, max_size: int | None = None) -> Iterator[tuple[int, Table]]:
        """Each size, and at least one, with a query for its rows of `encoded`. A script needs `max_size`."""
        for size in range(smallest, max(smallest, largest(self.data, self.encoded, max_size)) + 1):
            yield size, self.data.runner.query("analysis/itemsets_of_size", itemsets=self.encoded, size=size)
