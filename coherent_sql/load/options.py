"""What the user says about a source, and what reading it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from coherent_sql.engine.runner import Table

Layout = Literal["long", "baskets", "wide"]

DEFAULT_TABLE = "transactions"


@dataclass(frozen=True)
class ReadOptions:
    """How to find baskets and items in a source. What is left out is inferred, or asked for."""

    table: str | None = None  # may be qualified: schema.table
    query: str | None = None  # a SELECT to run on the caller's connection, in place of `table`
    tid: tuple[str, ...] = ()
    item_column: str | None = None
    layout: Layout | None = None
    ignore: tuple[str, ...] = ()
    where: str | None = None
    encoding: str | None = None
    delimiter: str | None = None  # one character, or "tab" or "space"
    sheet: str | None = None
    names: str | None = None  # a column, or a lookup, that labels the items
    roll_up: str | None = None  # a column, or a lookup, whose values replace the items
    by: str | None = None  # a column whose values are mined apart
    carry: tuple[str, ...] = ()  # further columns to read beside tid and item


@dataclass(frozen=True)
class Origin:
    """The long table that a change script edits, and the columns of it that hold tid and item."""

    table: str  # quoted, ready for SQL
    tid: str
    item: str


@dataclass(frozen=True)
class Loaded:
    """A source as a relation. Items are as stored: `counting.encode` cleans each distinct one once."""

    lines: Table
    """Columns tid (one scalar; NULL marks a line with no tid), item (NULL keeps an empty basket),
    and grp (text, never NULL) when `by` is set. Rows may repeat."""
    description: str  # how it was read, such as "long CSV: basket = InvoiceNo, item = StockCode"
    origin: Origin | str  # a string says why no change script can be faithful to this source
    skipped: Mapping[str, int] = field(default_factory=dict)  # reason -> lines that never reached `lines`
    labels: Table | None = None  # columns item (as in `lines`) and label; one row per stored item
    escaped: bool = False  # delimited text, where '=1+1 stands for the item =1+1
    grouped: bool = False
    notes: tuple[str, ...] = ()
