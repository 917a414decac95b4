"""The mining calls, declared once for live data and for generated scripts."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Generic, Literal, TypedDict, TypeVar, Unpack, cast

from coherent_sql import syntax
from coherent_sql.analysis.amounts import Amounts
from coherent_sql.analysis.value import NOT_NEGATIVE, VALUES, with_values
from coherent_sql.counting.encode import Encoded
from coherent_sql.errors import OptionError
from coherent_sql.load.options import Loaded
from coherent_sql.mine.found import Criterion, least_lift, threshold, whole_number
from coherent_sql.mine.request import DEFAULT_MIN_COUNT, DEFAULT_MIN_CUSTOMERS, ItemsetSearch, Measure, RuleSearch
from coherent_sql.mine.search import Mined, mine_rules
from coherent_sql.mine.top import COUNTS, SHARES
from coherent_sql.syntax import ItemsetLike, Names, Number

Search = Literal["complete", "levelwise"]
Alternatives = str | int | Iterable[ItemsetLike] | None
R = TypeVar("R")
S = TypeVar("S")

OR_TOP = "Or ask for the best few with --top N."


class ScopeOptions(TypedDict, total=False):
    max_size: int | None
    containing: Alternatives
    top: int | None
    by: str | None


class RuleOptions(ScopeOptions, total=False):
    target: ItemsetLike | None
    minimal: bool
    significant: float | None
    p_values: bool
    sort: Measure | None
    value: str | None
    customer: str | None
    min_customers: int | None


class LinkOptions(TypedDict, total=False):
    containing: Alternatives
    top: int | None
    by: str | None
    customer: str | None
    min_customers: int | None


class Searches(ABC, Generic[R, S]):
    def mine(
        self,
        *,
        search: Search = "complete",
        min_count: int = DEFAULT_MIN_COUNT,
        negative: bool = False,
        near: int | None = None,
        **options: Unpack[RuleOptions],
    ) -> R:
        """Coherent rules; with `negative`, rules X <=> not Y; with `near`, that many closest misses."""
        check_keywords(self.mine, options, RuleOptions)
        if search not in ("complete", "levelwise"):
            raise OptionError(f"--search takes complete or levelwise, not {search!r}.")
        min_count = whole_number(min_count, "--min-count")
        criterion = Criterion.negative(min_count) if negative else Criterion.coherent(min_count)
        plain = _rule_search(criterion, options)
        return self._rules(replace(plain, levelwise=search == "levelwise", near=_count(near, "--near")), _by(options))

    def classic_rules(
        self,
        *,
        min_support: Number | None = None,
        min_count: int | None = None,
        min_confidence: Number | None = None,
        min_lift: Number | None = None,
        given: ItemsetLike | None = None,
        **options: Unpack[RuleOptions],
    ) -> R:
        """Rules that meet a support, or a count, and a confidence or a lift. `given` must be on their left side.

        With `top`, either threshold may be left out. The rules then come by leverage, unless `sort` says otherwise.
        """
        check_keywords(self.classic_rules, options, RuleOptions)
        no_floor, no_strength = min_support is None and min_count is None, min_confidence is None and min_lift is None
        if options.get("top") is None and no_floor:
            raise OptionError(f"Give either --min-support (a fraction of the baskets) or --min-count. {OR_TOP}")
        if options.get("top") is None and no_strength:
            raise OptionError(f"Give --min-confidence, such as 0.5, or --min-lift. {OR_TOP}")
        sort = options.get("sort") or ("leverage" if no_floor or no_strength else None)
        confidence = 0 if min_confidence is None else min_confidence
        criterion = Criterion.classic(1 if no_floor else min_count, min_support, confidence)
        criterion = replace(criterion, lift=None if min_lift is None else least_lift(min_lift), unbounded=no_floor)
        search = replace(_rule_search(criterion, options), sort=sort, given=_itemset(given))
        if no_floor and sort not in COUNTS + SHARES:
            raise OptionError(f"--sort {sort} would put one-basket coincidences first. Give --min-count too.")
        return self._rules(search, _by(options))

    def classic_itemsets(
        self,
        *,
        min_support: Number | None = None,
        min_count: int | None = None,
        closed: bool = False,
        maximal: bool = False,
        **options: Unpack[ScopeOptions],
    ) -> S:
        """Itemsets that meet a support or a count."""
        check_keywords(self.classic_itemsets, options, ScopeOptions)
        search = ItemsetSearch(
            threshold(min_count, min_support),
            max_size=_count(options.get("max_size"), "--max-size"),
            containing=several_itemsets(options.get("containing")),
            condense="maximal" if maximal else "closed" if closed else None,
            top=_count(options.get("top"), "--top"),
        )
        return self._itemsets(search, _by(options))

    @abstractmethod
    def _rules(self, search: RuleSearch, by: str | None) -> R: ...

    @abstractmethod
    def _itemsets(self, search: ItemsetSearch, by: str | None) -> S: ...


def find_rules(data: Encoded, search: RuleSearch, loaded: Loaded) -> Mined:
    """Run the search, and add the money in each rule's baskets if it asks for that."""
    if not search.value:
        return mine_rules(data, search, loaded.labels)
    if search.criterion.kind == "negative":
        raise OptionError(NOT_NEGATIVE)
    amounts = Amounts(data, loaded)
    # The best by money can be any of the rules, so all are found before they are sorted and cut.
    sort, top = (search.sort, search.top) if search.sort in VALUES else (None, None)
    mined = mine_rules(data, replace(search, sort=None, top=None) if sort else search, loaded.labels)
    return replace(mined, query=with_values(data, mined.query, amounts, search.size_limit, sort, top))


def link_search(apart: bool, options: LinkOptions) -> tuple[RuleSearch, str | None]:
    """The search, and its --by."""
    given = cast(RuleOptions, options)
    return _rule_search(Criterion.link(apart=apart), given), _by(given)


def several_itemsets(value: Alternatives) -> tuple[Names, ...]:
    """One itemset as text, one item as a number, or any number of itemsets."""
    if value is None:
        return ()
    several = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(dict.fromkeys(map(syntax.itemset, several)))


def _rule_search(criterion: Criterion, options: RuleOptions) -> RuleSearch:
    min_customers = _count(options.get("min_customers"), "--min-customers")
    if min_customers and not options.get("customer"):
        raise OptionError("--min-customers needs --customer COLUMN.")
    return RuleSearch(
        criterion,
        max_size=_count(options.get("max_size"), "--max-size", least=2),
        target=_itemset(options.get("target")),
        containing=several_itemsets(options.get("containing")),
        minimal=options.get("minimal", False),
        significant=options.get("significant"),
        p_values=options.get("p_values", False),
        sort=options.get("sort"),
        top=_count(options.get("top"), "--top"),
        value=_column(options.get("value"), "--value"),
        customer=_column(options.get("customer"), "--customer"),
        min_customers=min_customers or DEFAULT_MIN_CUSTOMERS,
    )


def check_keywords(method: Callable[..., object], given: Mapping[str, object], options: type) -> None:
    if unknown := given.keys() - options.__annotations__.keys():
        own = [name for name in inspect.signature(method).parameters if name != "options"]
        known = ", ".join([*own, *options.__annotations__])
        raise OptionError(f"{min(unknown)!r} is not an option of {method.__name__}(). Its options are {known}.")


def _count(value: object, option: str, least: int = 1) -> int | None:
    return None if value is None else whole_number(value, option, least)


def _itemset(value: ItemsetLike | None) -> Names:
    return () if value is None else syntax.itemset(value)


def _by(options: ScopeOptions) -> str | None:
    return _column(options.get("by"), "--by")


def _column(value: object, option: str) -> str | None:
    if value is not None and not isinstance(value, str):
        raise OptionError(f"{option} takes one column or expression, as text, not {value!r}.")
    return value
