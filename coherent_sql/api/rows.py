"""The typed rows of results."""

import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

from coherent_sql.errors import InputError
from coherent_sql.syntax import Names, show_rule


@dataclass(frozen=True, slots=True)
class Rule:
    """The cells are those of the two sides as named. For a negative rule the measures are of X => not Y."""

    antecedent: Names
    consequent: Names
    n_both: int
    n_antecedent_only: int
    n_consequent_only: int
    n_neither: int
    scd: int
    support: float
    confidence: float
    lift: float
    leverage: float
    conviction: float
    jaccard: float
    phi: float
    p_value: float | None = None
    closeness: float | None = None
    negative: bool = False
    group: str | None = None
    antecedent_names: Names | None = None
    consequent_names: Names | None = None
    value: float | None = None  # of the whole baskets that hold both sides
    item_value: float | None = None  # of the rule's own items in those baskets
    # By keyword only, so that the fields of ScoredRule keep their places.
    _: KW_ONLY
    n_customers: int | None = None
    chance: float | None = None  # for a link: the shared baskets that chance would give
    n_lines: int | None = None  # for a link: the lines of the antecedent, which hiding it would move

    def __str__(self) -> str:
        return show_rule(self.antecedent, self.consequent, "=> not" if self.negative else "=>")


@dataclass(frozen=True, slots=True)
class ScoredRule(Rule):
    """A rule recounted. A measure is None where it would divide by zero, as when no basket holds the antecedent."""

    baseline_confidence: float | None = None
    change: float | None = None  # confidence - baseline_confidence
    change_p_value: float | None = None
    beyond_chance: bool | None = None
    holds: bool | None = None  # for a link: whether it passes its test on this data too


@dataclass(frozen=True, slots=True)
class Itemset:
    items: Names
    count: int
    support: float
    group: str | None = None
    names: Names | None = None


@dataclass(frozen=True, slots=True)
class Family:
    items: Names  # those of stronger rules first
    n_rules: int
    rule: Rule  # the strongest
    group: str | None = None
    names: Names | None = None


@dataclass(frozen=True, slots=True)
class Recommendation:
    """`antecedent => item` is the rule that speaks most for the item. A mere best seller has an empty antecedent."""

    item: str
    rank: int
    score: float
    antecedent: Names
    consequent: Names
    n_both: int
    support: float
    confidence: float
    lift: float
    cosine: float | None
    basket: int | None = None  # which of several baskets, from 1
    name: str | None = None
    antecedent_names: Names | None = None


T = TypeVar("T", bound=Rule | Itemset | Family | Recommendation)


def read_rules(path: str | os.PathLike[str]) -> list[Rule]:
    """Load a rule list that was written as .csv, .json, .parquet or .duckdb."""
    from coherent_sql.report.rule_files import rule_records

    records = rule_records(path, ScoredRule.__dataclass_fields__)
    try:
        return [typed(ScoredRule if "change" in record or "holds" in record else Rule, record) for record in records]
    except TypeError as error:
        raise InputError(f"{path} lacks the counts of its rules. `score` can count them.") from error


def typed(row_type: type[T], record: Mapping[str, Any]) -> T:
    """Columns that the type has no field for are left out."""
    fields = row_type.__dataclass_fields__
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in record.items() if k in fields}
    return row_type(**values)
