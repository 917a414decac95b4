"""The mining calls, declared once for live data and for generated scripts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Generic, Literal, TypedDict, TypeVar, Unpack

from coherent_sql import syntax
from coherent_sql.errors import OptionError
from coherent_sql.mine.found import Criterion, threshold
from coherent_sql.mine.search import DEFAULT_MIN_COUNT, ItemsetSearch, Measure, RuleSearch
from coherent_sql.syntax import ItemsetLike, Names, Number

Search = Literal["complete", "levelwise"]
R = TypeVar("R")
S = TypeVar("S")


class RuleOptions(TypedDict, total=False):
    max_size: int | None
    target: ItemsetLike | None
    containing: str | Iterable[ItemsetLike] | None
    minimal: bool
    significant: float | None
    p_values: bool
    sort: Measure | None
    top: int | None
    by: str | None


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
        if search not in ("complete", "levelwise"):
            raise OptionError(f"--search takes complete or levelwise, not {search!r}.")
        criterion = Criterion.negative(min_count) if negative else Criterion.coherent(min_count)
        return self._rules(_rule_search(criterion, search == "levelwise", near, options), options.get("by"))

    def classic_rules(
        self,
        *,
        min_support: Number | None = None,
        min_count: int | None = None,
        min_confidence: Number | None = None,
        **options: Unpack[RuleOptions],
    ) -> R:
        """Rules that meet a support, or a count, and a confidence."""
        criterion = Criterion.classic(min_count, min_support, min_confidence)
        return self._rules(_rule_search(criterion, False, None, options), options.get("by"))

    def classic_itemsets(
        self,
        *,
        min_support: Number | None = None,
        min_count: int | None = None,
        max_size: int | None = None,
        closed: bool = False,
        maximal: bool = False,
        containing: str | Iterable[ItemsetLike] | None = None,
        top: int | None = None,
        by: str | None = None,
    ) -> S:
        """Itemsets that meet a support or a count."""
        condense: Literal["closed", "maximal"] | None = "maximal" if maximal else "closed" if closed else None
        floor = threshold(min_count, min_support)
        return self._itemsets(ItemsetSearch(floor, max_size, several_itemsets(containing), condense, top), by)

    @abstractmethod
    def _rules(self, search: RuleSearch, by: str | None) -> R: ...

    @abstractmethod
    def _itemsets(self, search: ItemsetSearch, by: str | None) -> S: ...


def several_itemsets(value: str | Iterable[ItemsetLike] | None) -> tuple[Names, ...]:
    return tuple(dict.fromkeys(map(syntax.itemset, [value] if isinstance(value, str) else value or ())))


def _rule_search(criterion: Criterion, levelwise: bool, near: int | None, options: RuleOptions) -> RuleSearch:
    if unknown := options.keys() - RuleOptions.__annotations__.keys():
        raise OptionError(f"{min(unknown)!r} is not an option of this search.")
    target = options.get("target")
    return RuleSearch(
        criterion,
        max_size=options.get("max_size"),
        levelwise=levelwise,
        target=() if target is None else syntax.itemset(target),
        containing=several_itemsets(options.get("containing")),
        near=near,
        minimal=options.get("minimal", False),
        significant=options.get("significant"),
        p_values=options.get("p_values", False),
        sort=options.get("sort"),
        top=options.get("top"),
    )
