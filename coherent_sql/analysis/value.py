"""The money in a rule's baskets."""

from coherent_sql.analysis.amounts import Amounts
from coherent_sql.analysis.itemsets import NamedItemsets
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table

VALUES = ("value", "item_value")
NOT_NEGATIVE = "--value adds up the baskets that hold both sides, so it does not fit rules X <=> not Y."


def with_values(
    data: Encoded,
    rules: Table,
    amounts: Amounts,
    max_size: int | None = None,
    sort: str | None = None,
    top: int | None = None,
) -> Table:
    """A query for named rules with `value` and `item_value`."""
    runner = data.runner
    ranked = runner.table("analysis/results.ranked_rules", rules=runner.store(rules))
    named = runner.table("analysis/value.rule_itemsets", rules=ranked, grouped=data.grouped)
    values = [
        amounts.of(of, size) for size, of in NamedItemsets.of(data, named, in_own_group=True).by_size(2, max_size)
    ]
    order = {"grouped": data.grouped, "sort": sort, "top": top}
    return runner.query("analysis/value.valued_rules", rules=ranked, named=named, values=runner.union(values), **order)
