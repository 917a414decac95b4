"""What can be asked of a search, checked before any data is read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal, get_args

from coherent_sql.counting.closed import Condense
from coherent_sql.counting.encode import Narrowing
from coherent_sql.counting.narrowing import Commonest, Companions, Frequent
from coherent_sql.counting.roots import Floor
from coherent_sql.errors import OptionError
from coherent_sql.mine.found import Criterion
from coherent_sql.syntax import Names

Measure = Literal[
    "scd", "n_both", "support", "confidence", "lift", "leverage", "conviction", "jaccard", "phi", "p_value",
    "value", "item_value",
]  # fmt: skip

DEFAULT_SIZE = 3
DEFAULT_MIN_COUNT = 2  # drops only one-basket coincidences
DEFAULT_MIN_CUSTOMERS = 2  # drops only one customer's habits
COMMONEST = 500  # items that the best classic rules are first sought among

Rename = Callable[[Names], Names]


@dataclass(frozen=True)
class RuleSearch:
    criterion: Criterion
    max_size: int | None = None
    levelwise: bool = False
    target: Names = ()
    containing: tuple[Names, ...] = ()
    given: Names = ()
    near: int | None = None
    minimal: bool = False
    significant: float | None = None
    p_values: bool = False
    sort: Measure | None = None
    top: int | None = None
    value: str | None = None  # a column to total in each rule's baskets, once the rules are found
    customer: str | None = None  # the column that says whose basket it is
    min_customers: int = DEFAULT_MIN_CUSTOMERS

    def __post_init__(self) -> None:
        if self.target and self.max_size is not None and self.max_size <= len(self.target):
            raise OptionError("--max-size counts the target too, so it must be larger than the target.")
        if self.significant is not None and not (isinstance(self.significant, Real) and 0 < self.significant < 1):
            raise OptionError(f"--significant takes a level between 0 and 1, such as 0.05, not {self.significant!r}.")
        if self.sort is not None and self.sort not in get_args(Measure):
            raise OptionError(f"--sort takes one of {', '.join(get_args(Measure))}, not {self.sort!r}.")
        if self.sort in ("value", "item_value") and not self.value:
            raise OptionError(f"--sort {self.sort} needs --value COLUMN.")
        if shared := set(self.given) & set(self.target):
            raise OptionError(f"{min(shared)!r} cannot be on both sides: take it out of --given or --target.")
        if self.criterion.by_chance and any(len(names) > 2 for names in self.containing):
            raise OptionError("A link is a pair, so --with takes one item or two. Repeat it for alternatives.")
        if self.criterion.kind == "apart" and self.customer:
            raise OptionError("--customer counts those who buy both items, so it does not fit --apart.")
        others = self.target or self.criterion.kind == "negative"
        if self.levelwise and others:
            raise OptionError("--search levelwise cannot take --target or --negative: each is its own search.")
        if self.near and (others or self.levelwise or self.minimal):
            raise OptionError("--near lists pairs, so it takes no --target, --negative, --minimal or --search.")

    @property
    def size_limit(self) -> int | None:
        if self.near or self.criterion.by_chance:
            return 2
        unbounded = self.levelwise or self.target or self.criterion.kind == "classic"
        return self.max_size or (None if unbounded else DEFAULT_SIZE)

    @property
    def order(self) -> str:
        usual = {"classic": "confidence", "link": "strength", "apart": "strength"}.get(self.criterion.kind, "scd")
        return self.sort or ("closeness" if self.near else usual)

    @property
    def carry(self) -> tuple[str, ...]:
        return carried(self.value, self.customer)

    @property
    def required(self) -> tuple[Names, ...]:
        """Every rule contains one of these itemsets, if there are any."""
        if not self.given:
            return self.containing
        return tuple(tuple(dict.fromkeys(names + self.given)) for names in self.containing or [()])

    @property
    def narrowing(self) -> Narrowing | None:
        """The items that the search can involve."""
        kind, floor = self.criterion.kind, self.criterion.floor
        if self.levelwise or self.criterion.by_chance:  # one reports on all pairs, and the other needs whole baskets
            return None
        if kind != "negative" and self.target:
            return Companions((self.target,), replace(floor, majority=kind == "coherent"))
        if kind != "negative" and self.required:
            small = kind == "coherent" and not self.near and (self.size_limit or 0) <= 3
            return Companions(self.required, floor, small_coherent_rules=small)
        if self.criterion.unbounded and not self.value:  # totals go back to the bitmaps of whatever is found
            return Commonest(COMMONEST)
        return _frequent(floor)

    def renamed(self, ids: Rename) -> "RuleSearch":
        return replace(
            self, target=ids(self.target), containing=tuple(map(ids, self.containing)), given=ids(self.given)
        )


@dataclass(frozen=True)
class ItemsetSearch:
    floor: Floor
    max_size: int | None = None
    containing: tuple[Names, ...] = ()
    condense: Condense | None = None
    top: int | None = None

    @property
    def narrowing(self) -> Narrowing | None:
        return Companions(self.containing, self.floor) if self.containing else _frequent(self.floor)

    def renamed(self, ids: Rename) -> "ItemsetSearch":
        return replace(self, containing=tuple(map(ids, self.containing)))


def carried(value: str | None, customer: str | None) -> tuple[str, ...]:
    """The columns to read beside tid and item: the money is the first, and the customer the last."""
    return tuple(dict.fromkeys(filter(None, (value, customer))))


def _frequent(floor: Floor) -> Narrowing | None:
    """Leaving out only the items of a single row would save nothing."""
    return Frequent(floor) if floor.share or floor.count > DEFAULT_MIN_COUNT else None
