"""From the named itemsets of finished rules back to the counting layer."""

from collections.abc import Iterator
from dataclasses import dataclass

from coherent_sql.counting.by_size import by_size
from coherent_sql.counting.encode import Encoded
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
        return cls(data, named, data.runner.table("analysis/score.itemset_ids", named=named, **lookup))

    def by_size(self, smallest: int, max_size: int | None = None) -> Iterator[tuple[int, Table]]:
        return by_size(self.data, self.encoded, smallest, max_size)
