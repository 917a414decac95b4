"""From a request to a table of named, measured, ordered rules. The engine and the scripts both start here."""

import math
from dataclasses import dataclass, field
from typing import Literal, get_args

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lookup import named_itemsets
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.mine import coherent
from coherent_sql.mine.classic import Condense, classic_itemsets, classic_rules
from coherent_sql.mine.found import Criterion, Found
from coherent_sql.mine.levelwise import LevelCounts, levelwise
from coherent_sql.mine.minimal import minimal
from coherent_sql.mine.near import near_misses
from coherent_sql.mine.negative import negative
from coherent_sql.mine.target import targeted
from coherent_sql.syntax import Names

Measure = Literal[
    "scd", "n_both", "support", "confidence", "lift", "leverage", "conviction", "jaccard", "phi", "p_value"
]

DEFAULT_SIZE = 3
DEFAULT_MIN_COUNT = 2  # drops only one-basket coincidences
# ln(n!) - (n ln n - n) for small n, where Stirling's series is not exact enough.
SMALL_FACTORIALS = [0.0] + [math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, 16)]


@dataclass(frozen=True)
class RuleSearch:
    criterion: Criterion
    max_size: int | None = None
    levelwise: bool = False
    target: Names = ()
    containing: tuple[Names, ...] = ()
    near: int | None = None
    minimal: bool = False
    significant: float | None = None
    p_values: bool = False
    sort: Measure | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        for option, value, least in [
            ("max-size", self.max_size, 2),
            ("near", self.near, 1),
            ("top", self.top, 1),
        ]:
            if value is not None and value < least:
                raise OptionError(f"--{option} must be {least} or more, not {value}.")
        if self.target and self.max_size is not None and self.max_size <= len(self.target):
            raise OptionError("--max-size counts the target too, so it must be larger than the target.")
        if self.significant is not None and not 0 < self.significant < 1:
            raise OptionError(f"--significant takes a level between 0 and 1, such as 0.05, not {self.significant}.")
        if self.sort is not None and self.sort not in get_args(Measure):
            raise OptionError(f"--sort takes one of {', '.join(get_args(Measure))}, not {self.sort!r}.")
        others = self.target or self.criterion.kind == "negative"
        if self.levelwise and others:
            raise OptionError("--search levelwise cannot take --target or --negative: each is its own search.")
        if self.near and (others or self.levelwise or self.minimal):
            raise OptionError("--near lists pairs, so it takes no --target, --negative, --minimal or --search.")

    @property
    def size_limit(self) -> int | None:
        if self.near:
            return 2
        unbounded = self.levelwise or self.target or self.criterion.kind == "classic"
        return self.max_size or (None if unbounded else DEFAULT_SIZE)


@dataclass(frozen=True)
class ItemsetSearch:
    floor: Floor
    max_size: int | None = None
    containing: tuple[Names, ...] = ()
    condense: Condense | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        for option, value in [("max-size", self.max_size), ("top", self.top)]:
            if value is not None and value < 1:
                raise OptionError(f"--{option} must be 1 or more, not {value}.")


@dataclass(frozen=True)
class Mined:
    query: Table
    levels: list[LevelCounts] = field(default_factory=list)


def mine_rules(data: Encoded, search: RuleSearch, labels: Table | None = None) -> Mined:
    runner = data.runner
    found, levels = _find(data, search)
    if search.minimal:
        complete = not (search.levelwise or search.target or search.containing)
        found = minimal(data, found, search.criterion, search.size_limit, complete=complete)
    sides = runner.table("mine/name_sides", data=data, sides=found.sides, labels=labels)
    turned, negated = search.criterion.symmetric and not search.target, search.criterion.kind == "negative"
    cells = runner.query("mine/cells", splits=found.splits, sides=sides, turned=turned, negative=negated)
    p_values = None
    if search.p_values or search.significant or search.sort == "p_value":
        cells = runner.store(cells)
        p_values = runner.table("mine/fisher", cells=cells, small_factorials=SMALL_FACTORIALS)
    query = runner.query(
        "mine/rules", data=data, cells=cells, sides=sides, search=search, p_values=p_values, labels=labels
    )
    return Mined(query, levels)


def mine_itemsets(data: Encoded, search: ItemsetSearch, labels: Table | None = None) -> Table:
    containing = named_itemsets(data, search.containing) if search.containing else None
    found = classic_itemsets(data, search.floor, search.max_size, containing, search.condense)
    sides = data.runner.query("mine/name_sides", data=data, sides=found, labels=labels)
    return data.runner.query("mine/itemsets", data=data, sides=sides, top=search.top, labels=labels)


def _find(data: Encoded, search: RuleSearch) -> tuple[Found, list[LevelCounts]]:
    criterion, min_count, max_size = search.criterion, search.criterion.floor.count, search.size_limit
    target = named_itemsets(data, [search.target]) if search.target else None
    containing = named_itemsets(data, search.containing) if search.containing else None
    if search.levelwise:
        return levelwise(data, min_count, max_size, containing)
    if search.near:
        found = near_misses(data, min_count, search.near, containing)
    elif criterion.kind == "negative":
        found = negative(data, min_count, max_size, target, containing)
    elif target:
        found = targeted(data, criterion, target, max_size, containing)
    elif criterion.kind == "classic":
        found = classic_rules(data, criterion, max_size, containing)
    else:
        found = coherent.complete(data, min_count, max_size or DEFAULT_SIZE, containing)
    return found, []
