"""load, info and explain."""

import json
import sys
from textwrap import indent
from typing import Annotated

from typer import Argument

from coherent_sql.api.inspect import ExplainedSplit
from coherent_sql.cli import console
from coherent_sql.cli.options import ItemsetOption, Source, SourceGroup, SummaryFormat, switch, text
from coherent_sql.report.text import GAP, line_width, printable, table
from coherent_sql.syntax import show_rule


def load(
    source: Source,
    database: Annotated[str, Argument(metavar="DB", help="The .duckdb file; it is made if it is missing.")],
    *,
    into: Annotated[str | None, text("TABLE", "The new table; by default --table, or else transactions.")] = None,
    replace: Annotated[bool, switch("--replace", "Overwrite the table if it exists.")] = False,
    reading: SourceGroup,
) -> None:
    """Put baskets into a .duckdb file, as a table (tid, item)."""
    stored = reading.open(source).load(database, table=into, replace=replace)
    console.note(f"Stored {stored.kept:,} lines in {database}.")


def info(source: Source, *, format: SummaryFormat = "table", reading: SourceGroup) -> None:
    """Show baskets, items, lengths, the commonest items, and how the source was read."""
    found = reading.open(source).info()
    if format == "json":
        console.raw_result(json.dumps(found.to_dict()) + "\n")
        return
    lengths = ", ".join(f"{name} {round(value, 1):,}" for name, value in found.lengths.items())
    console.result(
        f"Baskets  {found.baskets:,} ({found.empty_baskets:,} empty)\nItems    {found.items:,}\n"
        f"Lines    {found.lines:,}\nLengths  {lengths}\nRead as  {found.reading.description}"
    )
    if found.commonest:
        console.result("\n" + table(list(found.commonest[0]), [list(i.values()) for i in found.commonest]))


def explain(source: Source, itemsets: ItemsetOption, *, format: SummaryFormat = "table", reading: SourceGroup) -> None:
    """Show every split of an itemset: its cells, the four conditions, its SCD and sample baskets."""
    found = reading.open(source).explain(*itemsets)
    if format == "json":
        console.raw_result(json.dumps(found.to_dict()) + "\n")
    else:
        console.result("\n\n".join(map(_split_text, found.splits)))


def _split_text(s: ExplainedSplit) -> str:
    cells = {
        "both": s.n_both,
        "X only": s.n_antecedent_only,
        "Y only": s.n_consequent_only,
        "neither": s.n_neither,
    }
    samples = [[name, n, ", ".join(tids)] for (name, n), tids in zip(cells.items(), s.samples.values(), strict=True)]
    conditions = {
        ("both", "X only"): s.both_over_antecedent_only,
        ("both", "Y only"): s.both_over_consequent_only,
        ("neither", "X only"): s.neither_over_antecedent_only,
        ("neither", "Y only"): s.neither_over_consequent_only,
    }
    lines = [table(["cell", "baskets", "for example"], samples, line_width(sys.stdout) - len(GAP))]
    lines += [
        f"{a} > {b}: {cells[a]:,} > {cells[b]:,} {'holds' if met else 'FAILS'}" for (a, b), met in conditions.items()
    ]
    lines.append(
        f"SCD {s.scd:,}: {s.scd_antecedent_only:,} by X-only baskets, {s.scd_consequent_only:,} by Y-only baskets\n"
        f"The paper's formula gives {s.paper_scd_antecedent_only:,} and {s.paper_scd_consequent_only:,}"
    )
    title = printable(show_rule(s.antecedent_names or s.antecedent, s.consequent_names or s.consequent, "<=>"))
    return f"{title} is {'coherent' if s.coherent else 'not coherent'}\n" + indent("\n".join(lines), GAP)
