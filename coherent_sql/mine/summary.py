"""What a result is complete for, in words."""

from coherent_sql.counting.roots import Floor
from coherent_sql.mine.request import ItemsetSearch, RuleSearch
from coherent_sql.syntax import Names, show_itemset


def rules_scope(search: RuleSearch) -> str:
    criterion = search.criterion
    if criterion.by_chance:
        how = "more" if criterion.kind == "link" else "fewer"
        return (
            f"Complete: every pair that shares {how} baskets than chance allows, given their lengths"
            f"{_customers(search) and ','}{_customers(search)}{_containing(search.containing)}.{_top(search.top)}"
        )
    rests = f"on {_floor(criterion.floor)} or more{_customers(search)}"
    if search.near:
        return f"The pairs nearest to coherence, of those {rests}{_containing(search.containing)}."
    kind = {"coherent": "coherent rule", "negative": "rule X <=> not Y", "classic": "rule"}[criterion.kind]
    what = f"{kind} {_size(search.size_limit)} {rests}"
    if criterion.kind == "classic":
        least = {"confidence": criterion.confidence, "lift": criterion.lift}
        asked = " and ".join(f"a {name} of {float(value):g} or more" for name, value in least.items() if value)
        what += asked and f" with {asked}"
    if search.given:
        what += f", with {show_itemset(search.given)} in the antecedent"
    if search.target:
        what += f", with the consequent {show_itemset(search.target)}"
    what += _containing(search.containing)
    if search.minimal:
        what += ", that no shorter rule already states"
    if search.significant:
        what += f", significant at {search.significant:g} after correcting for the search space"
    start = (
        "Not complete: as far as the paper's level-wise search reaches, each" if search.levelwise else "Complete: every"
    )
    return f"{start} {what}.{_top(search.top, search.sort)}"


def itemsets_scope(search: ItemsetSearch) -> str:
    kind = f"{search.condense} itemset" if search.condense else "itemset"
    what = f"{kind} {_size(search.max_size)} in {_floor(search.floor)} or more{_containing(search.containing)}"
    return f"Complete: every {what}.{_top(search.top)}"


def _customers(search: RuleSearch) -> str:
    return f" from at least {search.min_customers:,} customers" if search.customer and search.min_customers > 1 else ""


def _floor(floor: Floor) -> str:
    return f"{float(floor.share):.6g} of the baskets" if floor.share else counted(floor.count, "basket")


def _size(max_size: int | None) -> str:
    return f"of up to {counted(max_size, 'item')}" if max_size else "of any size"


def _containing(itemsets: tuple[Names, ...]) -> str:
    return f", containing {' or '.join(map(show_itemset, itemsets))}" if itemsets else ""


def _top(top: int | None, sort: str | None = None) -> str:
    return f" Only the best {top:,}{f' by {sort}' if sort else ''} {'is' if top == 1 else 'are'} kept." if top else ""


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
