"""The money in a rule's baskets. It comes from the first carried column of the source's lines."""


from coherent_sql.analysis.itemsets import NamedItemsets
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import covers_of
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError

VALUES = ("value", "item_value")
NOT_NEGATIVE = "--value adds up the baskets that hold both sides, so it does not fit rules X <=> not Y."


def line_amounts(data: Encoded, lines: Table) -> Table:
    """(t, i, amount)."""
    runner = data.runner
    odd = runner.table("analysis/odd_amount", lines=lines, loud=not runner.live)
    if odd.size:
        raise InputError(
            f"--value needs plain numbers below 10^12, not {runner.fetch(odd)[0][0]!r}. "
            "Name another column, or give an SQL expression that converts this one."
        )
    return runner.table("analysis/amounts", lines=lines, names=data.names, baskets=data.baskets, grouped=data.grouped)


def with_values(
    data: Encoded,
    rules: Table,
    amounts: Table,
    max_size: int | None = None,
    sort: str | None = None,
    top: int | None = None,
) -> Table:
    """A query for named rules with `value` and `item_value`."""
    runner = data.runner
    ranked = runner.table("analysis/ranked_rules", rules=runner.store(rules))
    named = runner.table("analysis/rule_itemsets", rules=ranked, grouped=data.grouped, sides=False)
    values = []
    for size, itemsets in NamedItemsets.of(data, named, in_own_group=True).by_size(2, max_size):
        holders = runner.query("counting/occurrences", covers=runner.store(covers_of(data, itemsets, size)))
        values.append(
            runner.table("analysis/itemset_values", itemsets=itemsets, size=size, holders=holders, amounts=amounts)
        )
    order = {"grouped": data.grouped, "sort": sort, "top": top}
    return runner.query("analysis/valued_rules", rules=ranked, named=named, values=runner.union(values), **order)
