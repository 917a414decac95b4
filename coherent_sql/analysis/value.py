"""The money in a rule's baskets."""

from dataclasses import replace

from coherent_sql.analysis.amounts import Amounts
from coherent_sql.analysis.itemsets import NamedItemsets
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.load.options import Loaded
from coherent_sql.mine.request import RuleSearch
from coherent_sql.mine.search import Mined, mine_rules

VALUES = ("value", "item_value")
NOT_NEGATIVE = "--value adds up the baskets that hold both sides, so it does not fit rules X <=> not Y."


def mine_with_values(data: Encoded, search: RuleSearch, loaded: Loaded) -> Mined:
    """`mine_rules`, with the two columns of money if the search asks for them."""
    if not search.value:
        return mine_rules(data, search, loaded.labels)
    if search.criterion.kind == "negative":
        raise OptionError(NOT_NEGATIVE)
    amounts = Amounts(data, loaded)
    # The best by money can be any of the rules, so all are found before they are sorted and cut.
    sort, top = (search.sort, search.top) if search.sort in VALUES else (None, None)
    mined = mine_rules(data, replace(search, sort=None, top=None) if sort else search, loaded.labels)
    return replace(mined, query=with_values(data, mined.query, amounts, search.size_limit, sort, top))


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
