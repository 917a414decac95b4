"""mine, classic rules and classic itemsets."""

import sys
from collections.abc import Sequence
from typing import Annotated, Literal

from typer import Option

from coherent_sql.api.baskets import Baskets
from coherent_sql.api.results import Itemsets, Rules, check_result_path, source_database
from coherent_sql.api.rows import Itemset, Rule
from coherent_sql.cli import console
from coherent_sql.cli.groups import Group
from coherent_sql.cli.options import Force, Source, SourceGroup, text
from coherent_sql.cli.search_options import CoherentGroup, ConfidenceGroup, ItemsetsGroup, RulesGroup, SupportGroup
from coherent_sql.errors import LimitError
from coherent_sql.mine.summary import counted
from coherent_sql.report.files import check_output
from coherent_sql.syntax import show_itemset, show_rule

SHOWN = 20

Report = Annotated[str | None, text("FILE.html", "Also write an offline page to search, sort and plot the rules.")]


class OutputGroup(Group):
    format: Annotated[
        Literal["table", "json", "csv"] | None,
        Option(help="A table of the first rows (the default), or every row."),
    ] = None
    out: Annotated[str | None, text("FILE", "Write every row to a .csv, .json, .parquet or .duckdb file.")] = None
    into: Annotated[str | None, text("TABLE", "A new table in the --out database, or else in the source.")] = None
    force: Force = False

    def check(self, baskets: Baskets, report: str | None = None) -> None:
        """Before mining, so that no work is lost to a bad name."""
        if self.out:
            check_result_path(self.out, self.into, self.force, baskets.files)
        elif self.into:
            source_database(baskets.files)
        if report:
            check_output(report, force=self.force, sources=baskets.files, suffixes=[".html"])

    def deliver(self, found: Rules | Itemsets, top: int | None) -> None:
        total = f"{counted(len(found), found.key[:-1])} in {counted(found.baskets, 'basket')}"
        if self.out:
            found.write(self.out, table=self.into, force=self.force)
        elif self.into:
            found.to_table(self.into, replace=self.force)
        saved = " in ".join(filter(None, [self.into, self.out]))
        if self.format in ("json", "csv"):
            with console.writing():
                found.dump(sys.stdout.buffer, self.format)
        if self.format == "table" or not (self.format or saved):
            shown = len(found) if top else SHOWN
            more = f" These are the first {shown}; --format or --out gives all." if len(found) > shown else ""
            if found:
                rows = (
                    rules_table(found.head(shown), found)
                    if isinstance(found, Rules)
                    else itemsets_table(found.head(shown))
                )
                console.result(rows + "\n")
            console.result(f"{total}.{more}\n{found.scope}")
        else:
            console.note(f"{total}{saved and f', written to {saved}'}. {found.scope}")
        if not found:
            console.note(found.why_empty())


def mine(
    source: Source,
    search: CoherentGroup,
    rules: RulesGroup,
    output: OutputGroup,
    *,
    report: Report = None,
    reading: SourceGroup,
) -> None:
    """Find coherent rules: X <=> Y where min(both, neither) > max(X only, Y only)."""
    baskets = reading.open(source)
    output.check(baskets, report)
    with baskets.mine(**search.given(), **rules.given()) as found:
        if found.levels:
            console.note(console.table(found.levels[0]._fields, found.levels) + "\n")
        output.deliver(found, rules.top or search.near)
        if not (found or search.negative or search.near or rules.significant):
            _show_near_misses(found)
        if report:
            found.write_report(report, force=output.force)


def classic_rules(
    source: Source,
    thresholds: ConfidenceGroup,
    rules: RulesGroup,
    output: OutputGroup,
    *,
    report: Report = None,
    reading: SourceGroup,
) -> None:
    """Find rules X => Y that meet a support and a confidence."""
    baskets = reading.open(source)
    output.check(baskets, report)
    with baskets.classic_rules(**thresholds.given(), **rules.given()) as found:
        output.deliver(found, rules.top)
        if report:
            found.write_report(report, force=output.force)


def classic_itemsets(
    source: Source, support: SupportGroup, itemsets: ItemsetsGroup, output: OutputGroup, reading: SourceGroup
) -> None:
    """Find the itemsets that meet a support."""
    baskets = reading.open(source)
    output.check(baskets)
    with baskets.classic_itemsets(**support.given(), **itemsets.given()) as found:
        output.deliver(found, itemsets.top)


def rules_table(rules: Sequence[Rule], found: Rules) -> str:
    arrow = {"coherent": "<=>", "negative": "<=> not", "classic": "=>"}[found.kind]
    measures = ["support", "confidence", "lift"] if found.kind == "classic" else ["scd", "confidence", "lift"]
    extra = [found.sort, *(name for name in ("p_value", "closeness") if getattr(rules[0], name) is not None)]
    measures += [name for name in dict.fromkeys(extra) if name not in (None, "n_both", *measures) and name]
    rows = [
        [
            show_rule(r.antecedent_names or r.antecedent, r.consequent_names or r.consequent, arrow),
            *(r.n_both, r.n_antecedent_only, r.n_consequent_only, r.n_neither),
            *(getattr(r, name) for name in measures),
        ]
        for r in rules
    ]
    return _with_groups(["rule", "both", "X only", "Y only", "neither", *measures], rows, rules)


def itemsets_table(itemsets: Sequence[Itemset]) -> str:
    rows = [[show_itemset(found.names or found.items), found.count, found.support] for found in itemsets]
    return _with_groups(["itemset", "count", "support"], rows, itemsets)


def _with_groups(header: list[str], rows: list[list[object]], found: Sequence[Rule | Itemset]) -> str:
    if found[0].group is None:
        return console.table(header, rows)
    return console.table(["group", *header], [[one.group, *row] for one, row in zip(found, rows, strict=True)])


def _show_near_misses(found: Rules) -> None:
    try:
        near = found.near_misses()
    except LimitError:
        console.note("There are too many pairs to list the nearest misses; try --near 5 with a higher --min-count.")
        return
    if near:
        console.note("\nThe nearest misses; closeness would have to pass 1:\n" + rules_table(near, found))
