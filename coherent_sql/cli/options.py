"""The options that say where baskets are. Names match the API's keyword arguments."""

import os
from typing import Annotated, Any, Literal

from typer import Argument, Option

from coherent_sql.api.baskets import Baskets, open_baskets
from coherent_sql.cli import console
from coherent_sql.cli.groups import Group
from coherent_sql.counting.encode import MAX_CANDIDATES, Strategy
from coherent_sql.load.options import Decimal, Layout
from coherent_sql.workspace.options import Engine


def text(metavar: str, help: str, *flags: str) -> Any:
    return Option(*flags, metavar=metavar, help=help, show_default=False)


def switch(flag: str, help: str) -> Any:
    return Option(flag, help=help)


Source = Annotated[
    str,
    Argument(metavar="SOURCE", help="A data file, folder or glob, a DuckDB or SQLite file, a postgresql:// URL, or -."),
]
ItemsetOption = Annotated[list[str], text("A,B", "An itemset, as one CSV record. May be repeated.", "--itemset")]
SummaryFormat = Annotated[Literal["table", "json"], Option("--format", help="How to print the result.")]
Force = Annotated[bool, switch("--force", "Replace an output that exists.")]


class TableGroup(Group):
    table: Annotated[str | None, text("NAME", "The table or view of a database; transactions by default.")] = None
    tid: Annotated[list[str] | None, text("COLUMN", "The basket's key. Repeat for a composite key.")] = None
    item_column: Annotated[str | None, text("COLUMN", "The column that holds the items.")] = None
    where: Annotated[list[str] | None, text("SQL", "Read only the rows that meet this. Repeat to require several.")] = (
        None
    )
    decimal: Annotated[Decimal | None, text("MARK", "The decimal mark of numbers in text: a point or a comma.")] = None
    exclude: Annotated[list[str] | None, text("ITEM", "Leave an item out; its baskets stay. May be repeated.")] = None
    ignore_case: Annotated[bool, switch("--ignore-case", "Items that differ only in case are one.")] = False
    names: Annotated[str | None, text("[LOOKUP:]COLUMN", "Label the items from this column.")] = None
    roll_up: Annotated[str | None, text("[LOOKUP:]COLUMN", "Replace the items by a coarser key.")] = None
    catalogue: Annotated[str | None, text("LOOKUP", "A file or table of items, for COLUMN=VALUE in a secret.")] = None
    show_sql: Annotated[bool, switch("--show-sql", "Trace each step and its time on standard error.")] = False
    quiet: Annotated[bool, switch("--quiet", "Print results and errors only: no notes and no progress.")] = False

    def arguments(self) -> dict[str, Any]:
        """For the API. --show-sql and --quiet are not among them, and take effect here."""
        if self.quiet:
            console.silence_notes()
        if self.show_sql:
            console.trace_sql()
        return self.given("show_sql", "quiet")


class SourceGroup(TableGroup):
    layout: Annotated[
        Layout | None, text("NAME", "long, baskets, wide, attributes or quantities; inferred by default.")
    ] = None
    ignore: Annotated[list[str] | None, text("COLUMN", "A column that holds no items. May be repeated.")] = None
    encoding: Annotated[str | None, text("NAME", "A text file's encoding; utf-8 by default.")] = None
    delimiter: Annotated[str | None, text("TEXT", "What parts a text file's cells; also tab or space.")] = None
    header: Annotated[bool | None, Option(help="Whether a text file has a header; inferred by default.")] = None
    separator: Annotated[str | None, text("TEXT", "What parts the items of a list in one cell.")] = None
    strip: Annotated[str | None, text("REGEX", "Remove what matches from each item, such as a quantity.")] = None
    fill_down: Annotated[
        bool | None, Option(help="Whether an id or value on a basket's first line holds for the rest.")
    ] = None
    sheet: Annotated[str | None, text("NAME", "The sheet of a workbook.")] = None
    memory_limit: Annotated[str | None, text("SIZE", "Use a temporary folder past this, such as 4GB.")] = None
    threads: Annotated[int | None, text("N", "The most threads to use.")] = None
    max_candidates: Annotated[
        int, Option(metavar="N", help="The most candidates of one size, plus 100 for each line.")
    ] = MAX_CANDIDATES
    strategy: Annotated[Strategy, text("NAME", "Count pairs by joins or by bitmaps; auto by default.")] = "auto"
    engine: Annotated[Engine | None, Option(help="Where the SQL runs; duckdb by default.")] = None
    master: Annotated[str | None, text("URL", "With --engine spark, its master, or sc://HOST for Connect.")] = None

    def open(self, source: str | list[str], **more: Any) -> Baskets:
        return open_baskets(source, **self.arguments(), **more, progress=console.progress())

    def open_release(self, release: str | list[str], original: str | None = None) -> Baskets:
        """The options describe the original. Its release takes only the lookups, which may be the original's tables."""
        return self.open(release, release_of=original or os.devnull)
