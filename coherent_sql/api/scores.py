"""What `score` takes and gives."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import isnan
from numbers import Real
from typing import Any, NamedTuple

import duckdb

from coherent_sql import syntax
from coherent_sql.analysis.amounts import Amounts
from coherent_sql.analysis.score import ALPHA, Comparison, SavedRule, Standard, score
from coherent_sql.analysis.value import NOT_NEGATIVE, with_values
from coherent_sql.api import listings
from coherent_sql.api.result import Result
from coherent_sql.api.rows import Family, Rule, ScoredRule
from coherent_sql.counting.customers import Customers
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.mine.summary import counted
from coherent_sql.report.rule_files import LISTS, SIDES, relation_records, rule_records
from coherent_sql.syntax import Names, RuleLike
from coherent_sql.workspace.labels import Labels
from coherent_sql.workspace.workspace import Reading, Workspace

RulesLike = str | os.PathLike[str] | Rule | Iterable[Rule | Family | RuleLike]
Record = Mapping[str, Any]

OPTIONAL = ("p_value", "closeness", "negative")  # columns that the result has if the rules had them
NEEDED = (*LISTS, *OPTIONAL, "n_both")
HINTS = ("scd", "support", "confidence", "chance")  # at how the rules were chosen
READ = NEEDED + HINTS


class Asked(NamedTuple):
    labels: Labels
    n_rules: int
    standard: Standard
    comparison: Comparison


class Scores(Result[ScoredRule]):
    key, noun, marker, row_type, default_table = "rules", "rule", "antecedent", ScoredRule, "scored_rules"

    def __init__(self, space: Workspace, reading: Reading, baskets: int, table: Table, asked: Asked) -> None:
        super().__init__(space, reading, baskets, table)
        self._free_the_rest()
        self._labels, self._n_rules, self._standard, comparison = asked
        self._grouped = space.loaded.grouped
        ((holding, absent),) = space.runner.rows("analysis/results.scored", rules=self._table, standard=self._standard)
        self.n_holding: int = holding
        """The rows that still meet the standard of their list."""
        self.n_absent: int = absent
        """The rows that no basket bears out."""
        self.scope = f"Recounted: {counted(self._n_rules, 'rule')}"
        if self._grouped:
            baseline = "the other groups together" if comparison.baseline is None else comparison.baseline
            self.scope += (
                f" in each group. The change is in confidence, against {baseline}; "
                f"it is beyond chance at {ALPHA:.0%} after correcting for the number of comparisons"
            )
        self.scope += ". Only rules with such a change are kept." if comparison.changed_only else "."

    @property
    def size_text(self) -> str:
        return counted(len(self), "row" if self._grouped else "rule")

    @property
    def remark(self) -> str:
        kind, support, confidence = self._standard
        meaning = {
            "coherent": "as coherent",
            "link": "as linked",
            "apart": "as apart",
            "classic": f"at the list's lowest support and confidence ({support:.3g} and {confidence:.3g})",
        }
        holding = f"{self.n_holding:,} of {self.size_text} still hold{'s' * (self.n_holding == 1)} {meaning[kind]}"
        return f"{holding}, and {self.n_absent:,} never occur{'s' * (self.n_absent == 1)}."

    def listing(self, rows: Sequence[ScoredRule]) -> listings.Listing:
        return listings.scores(rows, self._labels)

    def why_empty(self) -> str:
        return "No rule changed beyond chance." if self._n_rules else "The list of rules is empty."

    def _summary(self) -> dict[str, Any]:
        return super()._summary() | {"n_holding": self.n_holding, "n_absent": self.n_absent}


def scores(
    space: Workspace, records: Sequence[Record], comparison: Comparison, *, valued: bool, with_customers: bool
) -> Scores:
    data, reading = space.encode()
    labels = space.labels if space.loaded.labels else _saved_labels(records)
    saved = _saved_rules(records, labels)
    columns = {name for name in OPTIONAL if any(record.get(name) not in (None, False) for record in records)}
    if valued and "negative" in columns:
        raise OptionError(NOT_NEGATIVE)
    standard = _standard(records, saved)
    customers = Customers.of(data, len(space.loaded.carried) - 1) if with_customers else None
    query = score(data, saved, labels.plain if labels.known else None, columns, comparison, customers, standard)
    if valued:
        query = with_values(data, query, Amounts(data, space.loaded))
    asked = Asked(labels, len(saved), standard, comparison)
    return Scores(space, reading, data.stats.n_baskets, space.runner.store(query), asked)


def given_records(rules: RulesLike) -> Sequence[Record]:
    """Rules in any form, as records with at least the two sides."""
    if isinstance(rules, Rule) or (isinstance(rules, str) and syntax.is_rule(rules)):
        return [_record(rules)]
    if isinstance(rules, str | os.PathLike):
        return rule_records(rules, NEEDED, HINTS)
    if hasattr(rules, "columns"):
        return _frame_records(rules)
    if not isinstance(rules, Iterable):
        raise OptionError(f"score() takes a file, a result, a frame or a list of rules, not {rules!r}.")
    return [_record(rule) for rule in rules]


def _record(rule: Rule | Family | RuleLike) -> Record:
    if isinstance(rule, Family):
        rule = rule.rule
    if isinstance(rule, Rule):
        return {name: getattr(rule, name) for name in READ}
    split, negative = syntax.signed_rule(rule) if isinstance(rule, str) else (syntax.rule(rule), False)
    return {**split._asdict(), "negative": negative}


def _frame_records(frame: Any) -> list[Record]:
    """From pandas, Polars, Arrow or a DuckDB relation."""
    arrow = type(frame).__module__.startswith("pyarrow")
    present = list(frame.column_names if arrow else frame.columns)
    columns = [name for name in READ if name in present]
    if not set(SIDES) <= set(columns):
        raise OptionError("A frame of rules needs the columns antecedent and consequent, as to_pandas() gives them.")
    if isinstance(frame, duckdb.DuckDBPyRelation):
        return list(relation_records(frame, columns))
    if arrow:
        return list(frame.select(columns).to_pylist())
    return [dict(zip(columns, row, strict=True)) for row in zip(*(frame[name] for name in columns), strict=True)]


def _standard(records: Sequence[Record], saved: Sequence[SavedRule]) -> Standard:
    """A file does not say how its rules were chosen, so that is read off their figures. Typed rules have none."""

    def figures(name: str) -> list[float]:
        given = (record.get(name) for record in records)
        return [float(value) for value in given if isinstance(value, Real) and not isnan(value)]

    if figures("chance") and all(len(x + y) == 2 and not negative for x, y, negative in saved):
        return Standard("link" if sum(figures("n_both")) > sum(figures("chance")) else "apart")
    if all(scd > 0 for scd in figures("scd")):
        return Standard("coherent")
    return Standard("classic", min(figures("support"), default=0.0), min(figures("confidence"), default=0.0))


def _saved_labels(records: Sequence[Record]) -> Labels:
    """Rules that were mined with --names keep their labels."""
    by_id: dict[str, str | None] = {}
    for record in records:
        for side in SIDES:
            if isinstance(names := record.get(f"{side}_names"), Iterable):
                by_id.update(zip(map(str, record[side]), names, strict=False))
    return Labels(by_id)


def _saved_rules(records: Sequence[Record], labels: Labels) -> list[SavedRule]:
    """Each rule once, though a list from --by repeats them. One without counts was typed, and may use labels."""
    cleaned = cache(syntax.itemset)

    def side(record: Record, name: str) -> Names:
        given = record[name]
        items = cleaned(given if isinstance(given, str) or not hasattr(given, "__iter__") else tuple(given))
        return items if "n_both" in record else labels.ids(items)

    rules = [SavedRule(side(r, "antecedent"), side(r, "consequent"), r.get("negative") == 1) for r in records]
    for x, y, _ in rules:
        if shared := set(x).intersection(y):
            raise OptionError(f"The rule {syntax.show_rule(x, y)!r} has {min(shared)!r} on both sides.")
    return list(dict.fromkeys(rules))
