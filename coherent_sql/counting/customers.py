"""Count the different customers behind rules. A rule on many baskets may be the habit of one."""

from dataclasses import dataclass

from coherent_sql.counting.by_size import by_size
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import covers_of
from coherent_sql.engine.runner import Table
from coherent_sql.load.words import MISSING


@dataclass(frozen=True)
class Customers:
    owners: Table  # (t, customer)
    least: int = 0  # rules of fewer customers are dropped

    @classmethod
    def of(cls, data: Encoded, carried: int, least: int = 0) -> "Customers":
        """From the source's carried column of that number."""
        inputs = {"source": data.source, "baskets": data.baskets, "grouped": data.grouped, "missing": MISSING}
        return cls(data.runner.table("counting/customers.owners", column=f"c{carried}", **inputs), least)

    def counted(self, data: Encoded, rules: Table, sides: Table, max_size: int | None, *, negative: bool) -> Table:
        """`rules` (x, y, ...) with n_customers. If some may be `negative`, their column of that name says which."""
        runner = data.runner
        with runner.scope() as keep:
            rules = runner.table("counting/customers.rules", rules=rules, sides=sides, negative=negative)
            itemsets = runner.table("counting/customers.itemsets", rules=rules)
            covers = _covers(data, itemsets, 1 if negative else 2, max_size)
            if negative:
                lacking = runner.table("counting/customers.lacking", sides=sides, itemsets=itemsets)
                tables = {"covers": covers, "itemsets": itemsets, "lacking": _covers(data, lacking, 1, max_size)}
                covers = runner.table("counting/customers.without", **tables)
            n_slices = runner.slices(int(data.peek("counting/customers.size", 0, covers=covers)))
            counts = runner.union([self._count(data, covers, (k, n_slices)) for k in range(n_slices)])
            tables = {"rules": rules, "itemsets": itemsets, "counts": counts}
            return keep(runner.table("counting/customers.counted", least=self.least, **tables))

    def _count(self, data: Encoded, covers: Table, part: tuple[int, int]) -> Table:
        runner = data.runner
        some = runner.query("counting/customers.slice", covers=covers, slice=part)
        holders = runner.query("counting/encode.occurrences", covers=some)
        return runner.table("counting/customers.counts", holders=holders, owners=self.owners)


def _covers(data: Encoded, itemsets: Table, smallest: int, max_size: int | None) -> Table:
    sizes = by_size(data, itemsets, smallest, max_size)
    return data.runner.union([data.runner.store(covers_of(data, some, size)) for size, some in sizes])
