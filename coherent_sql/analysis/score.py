"""Recount saved rules on other baskets, and compare their confidence between groups."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from coherent_sql.analysis.itemsets import NamedItemsets
from coherent_sql.counting.customers import Customers
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import counts_of
from coherent_sql.engine.dialect import Value
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import LimitError, OptionError
from coherent_sql.mine.links import retested
from coherent_sql.mine.search import SMALL_FACTORIALS
from coherent_sql.syntax import Names

log = logging.getLogger("coherent_sql")

ALPHA = 0.05  # the chance that any change at all is wrongly called beyond chance
CANDIDATES_PER_ROW = 10  # a row of the result takes about as much memory as this many candidates of a search
BATCH = 10_000  # rows in one statement, whose text takes far more memory than the rows do
MOST_LISTED = 12


class SavedRule(NamedTuple):
    antecedent: Names
    consequent: Names
    negative: bool


class Standard(NamedTuple):
    """What the rules of a list had in common, and so what it means that one of them still holds."""

    kind: Literal["coherent", "classic", "link", "apart"]
    support: float = 0.0  # the lowest in a classic list
    confidence: float = 0.0


@dataclass(frozen=True)
class Comparison:
    """How groups are compared."""

    baseline: str | None = None  # a group; by default, all the others together
    changed_only: bool = False


def score(
    data: Encoded,
    saved: Collection[SavedRule],
    labels: Callable[[Names], Names] | None,
    columns: Collection[str],
    comparison: Comparison,
    customers: Customers | None,
    standard: Standard,
) -> Table:
    """A query for the rules in their order. `columns` are the optional ones that the result should have."""
    runner = data.runner
    groups = runner.table("analysis/score.groups", baskets=data.baskets)
    _check(data, groups, len(saved), comparison.baseline)
    rules, named = _numbered(data.runner, saved, labels)
    itemsets = NamedItemsets.of(data, named, in_own_group=False)
    cells, counts, links = _cells(itemsets, rules, groups), None, None
    splits = runner.query("analysis/score.splits", rules=rules, itemsets=itemsets.encoded)
    if customers:
        counts = customers.counted(data, splits, itemsets.encoded, None, negative="negative" in columns)
    if standard.kind in ("link", "apart"):
        pairs = runner.table("analysis/score.pairs", splits=splits, itemsets=itemsets.encoded, cells=cells)
        links = runner.query(
            "analysis/score.links", pairs=pairs, tested=retested(data, pairs, apart=standard.kind == "apart")
        )
    return runner.query(
        "analysis/score.scores",
        rules=rules,
        named=named,
        labelled=labels is not None,
        cells=cells,
        groups=groups,
        columns=columns,
        customers=counts,
        links=links,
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


def _numbered(
    runner: AnyRunner, saved: Collection[SavedRule], labels: Callable[[Names], Names] | None
) -> tuple[Table, Table]:
    """The rules as numbers, and the itemsets that the numbers stand for. Many rules share few itemsets."""
    ids: dict[Names, int] = {}

    def number(names: Names) -> int:
        return ids.setdefault(names, len(ids))

    rows = (
        (place, number(x), number(y), number(tuple(sorted(x + y))), negative)
        for place, (x, y, negative) in enumerate(saved)
    )
    columns = {"place": "int", "x": "int", "y": "int", "xy": "int", "negative": "boolean"}
    rules = _in_batches(runner, "saved_rules", columns, rows)
    itemsets = ((number, names, labels(names) if labels else None) for names, number in ids.items())
    return rules, _in_batches(runner, "saved_itemsets", {"id": "int", "names": "texts", "labels": "texts"}, itemsets)


def _in_batches(runner: AnyRunner, name: str, columns: Mapping[str, str], rows: Iterator[Sequence[Value]]) -> Table:
    tables = [runner.values(name, columns, islice(rows, BATCH))]
    while tables[-1].size == BATCH:
        tables.append(runner.values(name, columns, islice(rows, BATCH)))
    return runner.union(tables)


def _cells(itemsets: NamedItemsets, rules: Table, groups: Table) -> Table:
    data, runner = itemsets.data, itemsets.data.runner
    ((n_named, n_unknown, example),) = runner.rows(
        "analysis/score.unknown_names", named=itemsets.named, items=data.items, spelling=data.spelling
    )
    if n_unknown:
        log.warning(
            "%s of the rules' %s items, such as %r, are not in this data, and count as never bought.",
            *(f"{n_unknown:,}", f"{n_named:,}", example),
        )
    counts = [runner.store(counts_of(data, of, size)) for size, of in itemsets.by_size(1)]
    tables = {"itemsets": itemsets.encoded, "counts": runner.union(counts), "groups": groups}
    return runner.table("analysis/score.cells", rules=rules, **tables)


def _changes(data: Encoded, cells: Table, baseline: str | None) -> Table:
    comparisons = data.runner.table("analysis/score.comparisons", cells=cells, baseline=baseline)
    p_values = _fisher(data, comparisons)
    return data.runner.table(
        "analysis/score.changes", comparisons=comparisons, p_values=p_values, alpha=ALPHA, mutual=baseline is None
    )


def _fisher(data: Encoded, cells: Table) -> Table:
    return data.runner.table("mine/fisher", cells=cells, small_factorials=SMALL_FACTORIALS)
