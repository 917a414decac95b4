"""Recount saved rules on other baskets, and compare their confidence between groups."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coherent_sql.analysis.itemsets import NamedItemsets
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import count, covers_of
from coherent_sql.engine.runner import Table
from coherent_sql.errors import LimitError, OptionError
from coherent_sql.mine.search import SMALL_FACTORIALS
from coherent_sql.syntax import Names

log = logging.getLogger("coherent_sql")

ALPHA = 0.05  # the chance that any change at all is wrongly called beyond chance
CANDIDATES_PER_ROW = 10  # a row of the result takes about as much memory as this many candidates of a search
MOST_LISTED = 12


class SavedRule(NamedTuple):
    antecedent: Names
    consequent: Names
    negative: bool
    antecedent_names: Names | None
    consequent_names: Names | None


@dataclass(frozen=True)
class Comparison:
    """How groups are compared."""

    baseline: str | None = None  # a group; by default, all the others together
    changed_only: bool = False


def score(data: Encoded, saved: Sequence[SavedRule], columns: Collection[str], comparison: Comparison) -> Table:
    """A query for the rules in their order. `columns` are the optional ones that the result should have."""
    runner = data.runner
    groups = runner.table("analysis/groups", baskets=data.baskets)
    _check(data, groups, len(saved), comparison.baseline)
    kinds = ["int", "texts", "texts", "boolean", "texts", "texts"]
    rows = ((place, *rule) for place, rule in enumerate(saved))
    rules = runner.values("saved_rules", dict(zip(["place", *SavedRule._fields], kinds, strict=True)), rows)
    cells = _cells(data, rules, groups)
    return runner.query(
        "analysis/scores",
        rules=rules,
        cells=cells,
        groups=groups,
        columns=columns,
        p_values=_fisher(data, cells) if "p_value" in columns else None,
        changes=_changes(data, cells, comparison.baseline) if data.grouped else None,
        changed_only=comparison.changed_only,
    )


def _check(data: Encoded, groups: Table, n_rules: int, baseline: str | None) -> None:
    n_groups, most = groups.size or 1, data.tuning.max_candidates // CANDIDATES_PER_ROW
    if n_groups > 1 and n_rules * n_groups > most:
        raise LimitError(
            f"{n_rules:,} rules in each of {n_groups:,} groups make more than {most:,} rows.\n"
            "Score fewer rules, keep fewer groups with --where, or raise --max-candidates."
        )
    if baseline is not None and baseline not in (names := sorted(row[0] for row in data.runner.fetch(groups))):
        listed = ", ".join(map(repr, names[:MOST_LISTED])) + (", ..." if len(names) > MOST_LISTED else "")
        raise OptionError(f"--baseline {baseline!r} is not one of the groups: {listed}.")


def _cells(data: Encoded, rules: Table, groups: Table) -> Table:
    runner = data.runner
    named = runner.table("analysis/rule_itemsets", rules=rules, grouped=False, sides=True)
    ((n_named, n_unknown, example),) = runner.rows(
        "analysis/unknown_names", named=named, items=data.items, spelling=data.spelling
    )
    if n_unknown:
        log.warning(
            "%s of the rules' %s items, such as %r, are not in this data, and count as never bought.",
            *(f"{n_unknown:,}", f"{n_named:,}", example),
        )
    itemsets = NamedItemsets.of(data, named, in_own_group=False)
    counts = [runner.store(count(data, covers_of(data, of, size, to_count=True))) for size, of in itemsets.by_size(1)]
    tables = {"named": named, "itemsets": itemsets.encoded, "counts": runner.union(counts), "groups": groups}
    return runner.table("analysis/saved_cells", rules=rules, **tables)


def _changes(data: Encoded, cells: Table, baseline: str | None) -> Table:
    comparisons = data.runner.table("analysis/comparisons", cells=cells, baseline=baseline)
    p_values = _fisher(data, comparisons)
    return data.runner.table(
        "analysis/changes", comparisons=comparisons, p_values=p_values, alpha=ALPHA, mutual=baseline is None
    )


def _fisher(data: Encoded, cells: Table) -> Table:
    return data.runner.table("mine/fisher", cells=cells, small_factorials=SMALL_FACTORIALS)
