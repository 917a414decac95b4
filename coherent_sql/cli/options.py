"""The options that say where baskets are and what to mine. Names match the API's keyword arguments."""

from typing import Annotated, Any, Literal

from typer import Argument, Option

from coherent_sql.api.baskets import Baskets, open_baskets
from coherent_sql.api.options import Engine
from coherent_sql.api.searches import Search
from coherent_sql.cli import console
from coherent_sql.cli.groups import Group
from coherent_sql.counting.encode import MAX_CANDIDATES, Strategy
from coherent_sql.load.options import Layout, ReadOptions
from coherent_sql.mine.search import DEFAULT_MIN_COUNT, Measure


def text(metavar: str, help: str, *flags: str) -> Any:
    return Option(*flags, metavar=metavar, help=help, show_default=False)


def switch(flag: str, help: str) -> Any:
    return Option(flag, help=help)


Source = Annotated[
    str, Argument(metavar="SOURCE", help="A .duckdb file, a data file, a glob, or - for standard input.")
]
ItemsetOption = Annotated[list[str], text("A,B", "An itemset, as one CSV record. May be repeated.", "--itemset")]
SummaryFormat = Annotated[Literal["table", "json"], Option("--format", help="How to print the result.")]
Force = Annotated[bool, switch("--force", "Replace an output that exists.")]


class TableGroup(Group):
    table: Annotated[str | None, text("NAME", "The table or view of a database; transactions by default.")] = None
    tid: Annotated[list[str] | None, text("COLUMN", "The basket's key. Repeat for a composite key.")] = None
    item_column: Annotated[str | None, text("COLUMN", "The column that holds the items.")] = None
    where: Annotated[str | None, text("SQL", "Read only the rows that meet this condition.")] = None
    exclude: Annotated[list[str] | None, text("ITEM", "Leave an item out; its baskets stay. May be repeated.")] = None
    ignore_case: Annotated[bool, switch("--ignore-case", "Items that differ only in case are one.")] = False
    names: Annotated[str | None, text("[LOOKUP:]COLUMN", "Label the items from this column.")] = None
    roll_up: Annotated[str | None, text("[LOOKUP:]COLUMN", "Replace the items by a coarser key.")] = None
    show_sql: Annotated[bool, switch("--show-sql", "Trace each step and its time on standard error.")] = False

    def arguments(self, *unused: str) -> dict[str, Any]:
        """For the API. --show-sql is not one of them, and takes effect here."""
        if self.show_sql:
            console.trace_sql()
        return self.given("show_sql", *unused)


class SourceGroup(TableGroup):
    layout: Annotated[Layout | None, Option(help="The shape of the data; inferred by default.")] = None
    ignore: Annotated[list[str] | None, text("COLUMN", "A column that holds no items. May be repeated.")] = None
    encoding: Annotated[str | None, text("NAME", "A text file's encoding; utf-8 by default.")] = None
    delimiter: Annotated[str | None, text("CHAR", "A text file's delimiter, or tab or space; inferred by default.")] = (
        None
    )
    sheet: Annotated[str | None, text("NAME", "The sheet of a workbook.")] = None
    memory_limit: Annotated[str | None, text("SIZE", "Spill to a private temporary folder past this, e.g. 4GB.")] = None
    threads: Annotated[int | None, text("N", "The most threads to use.")] = None
    max_candidates: Annotated[int, Option(metavar="N", help="Refuse a level with more, plus 100 a line.")] = (
        MAX_CANDIDATES
    )
    strategy: Annotated[Strategy, Option(help="How the first level is counted.")] = "auto"
    engine: Annotated[Engine | None, Option(help="Where the SQL runs; duckdb by default.")] = None
    master: Annotated[str | None, text("URL", "The Spark master, with --engine spark.")] = None

    def open(self, source: str, *unused: str) -> Baskets:
        return open_baskets(source, **self.arguments(*unused), progress=console.progress())

    def open_release(self, release: str) -> Baskets:
        """A release has one form, so it needs none of the options that describe its source."""
        return self.open(release, *vars(ReadOptions()))


class SupportGroup(Group):
    min_support: Annotated[str | None, text("FRACTION", "The least share of baskets, e.g. 0.01.")] = None
    min_count: Annotated[int | None, text("N", "The fewest baskets, in place of --min-support.")] = None


class ConfidenceGroup(SupportGroup):
    min_confidence: Annotated[str | None, text("FRACTION", "The least confidence, e.g. 0.5.")] = None


class ScopeGroup(Group):
    max_size: Annotated[
        int | None, text("N", "The most items, both sides together; 3 for a plain `mine`, else no limit.")
    ] = None
    containing: Annotated[
        list[str] | None,
        text("ITEM[,ITEM]", "Only what contains these items. Repeat for alternatives.", "--with"),
    ] = None
    top: Annotated[int | None, text("N", "Keep only the first N (of each group, with --by).")] = None
    by: Annotated[str | None, text("COLUMN", "Mine each value of this column apart, with its own N.")] = None


class ItemsetsGroup(ScopeGroup):
    closed: Annotated[bool, switch("--closed", "Only itemsets with no superset of the same count.")] = False
    maximal: Annotated[bool, switch("--maximal", "Only itemsets with no frequent superset.")] = False


class RulesGroup(ScopeGroup):
    target: Annotated[str | None, text("ITEM[,ITEM]", "Only rules with this consequent, of any size.")] = None
    minimal: Annotated[bool, switch("--minimal", "Drop rules that a shorter rule already states.")] = False
    sort: Annotated[Measure | None, Option(help="The measure to order by; scd or confidence by default.")] = None
    p_values: Annotated[bool, switch("--p-values", "Add the one-sided Fisher p-value.")] = False
    significant: Annotated[float | None, text("ALPHA", "Only rules significant in the whole search space.")] = None


class CoherentGroup(Group):
    search: Annotated[Search, Option(help="Every rule, or the paper's Algorithm 1.")] = "complete"
    min_count: Annotated[int, Option(metavar="N", help="The fewest baskets a rule rests on.")] = DEFAULT_MIN_COUNT
    negative: Annotated[bool, switch("--negative", "Mine rules X <=> not Y instead.")] = False
    near: Annotated[int | None, text("N", "List the N pairs that miss coherence most narrowly instead.")] = None


class SecretsGroup(Group):
    itemsets: Annotated[
        list[str] | None, text("A,B", "A secret itemset, as one CSV record. May be repeated.", "--itemset")
    ] = None
    rules: Annotated[list[str] | None, text("'A,B => C'", "A secret rule. May be repeated.", "--rule")] = None
    policy: Annotated[str | None, text("FILE", "A TOML file of these options; the command line adds to it.")] = None
    max_size: Annotated[int | None, text("N", "The longest rules that count as giving a secret away.")] = None


class ClassicSecretsGroup(ConfidenceGroup, SecretsGroup):
    items: Annotated[list[str] | None, text("ITEM", "No rule may have this item. May be repeated.", "--item")] = None
