"""The typed rows of results."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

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

    def __str__(self) -> str:
        return show_rule(self.antecedent, self.consequent, "=> not" if self.negative else "=>")


@dataclass(frozen=True, slots=True)
class Itemset:
    items: Names
    count: int
    support: float
    group: str | None = None
    names: Names | None = None


T = TypeVar("T", Rule, Itemset)


def read_rules(path: str | os.PathLike[str]) -> list[Rule]:
    """Load a rule list that was written as .csv, .json or .parquet."""
    from coherent_sql.report.rule_files import rule_records

    return [typed(Rule, record) for record in rule_records(Path(path))]


def typed(row_type: type[T], record: Mapping[str, Any]) -> T:
    values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}
    return row_type(**values)
