"""What the user says about a source, and what reading it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from coherent_sql.engine.runner import Table
from coherent_sql.load.columns import Column
from coherent_sql.load.names import plain

Layout = Literal["long", "baskets", "wide", "attributes", "quantities"]  # the last two are kinds of wide
Decimal = Literal[".", ","]
DEFAULT_TABLE, ITEM = "transactions", Column("item", "other")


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
    delimiter: str | None = None  # any text, or "tab" or "space"
    header: bool | None = None
    separator: str | None = None  # between the items of a list in one cell
    strip: str | None = None  # a pattern to remove from each item
    fill_down: bool | None = None  # a blank id means the one above; an order's column holds for all its lines
    decimal: Decimal | None = None  # the decimal mark of numbers that are stored as text
    item_names: tuple[str, ...] = ()  # of a matrix's columns
    sheet: str | None = None
    names: str | None = None  # a column, or a lookup, that labels the items
    roll_up: str | None = None  # a column, or a lookup, whose values replace the items
    catalogue: str | None = None  # a file or table that describes the items
    frames: Mapping[str, object] = field(default_factory=dict, compare=False)  # lookups in memory, by their names
    by: str | None = None  # a column or expression whose values are mined apart
    carry: tuple[str, ...] = ()  # further columns to read beside tid and item
    release_of: str | None = None  # the path of the original, which the other options describe

    def for_source(self) -> "ReadOptions":
        """A release has one form, so it takes only the options that describe items."""
        kept = ("names", "roll_up", "frames", "catalogue", "by", "carry", "decimal", "release_of")
        return replace(ReadOptions(), **{name: getattr(self, name) for name in kept}) if self.release_of else self


class Plan(NamedTuple):
    """Which columns hold the baskets and items."""

    layout: Layout
    tid: tuple[str, ...]  # empty: each row is a basket
    items: tuple[str, ...]
    separator: str | None = None  # splits a list that is written as text
    bracketed: bool = False  # ['tea', 'jam'] or {tea,jam}
    flags_only: bool = False  # a wide table that the sample shows as flags or quantities: all rows must agree

    @property
    def is_release(self) -> bool:
        """The columns tid and item are read as they stand, whatever they hold."""
        return [plain(name) for name in (*self.tid, *self.items)] == ["tid", "item"]


@dataclass(frozen=True)
class Origin:
    """The long table that a change script edits, and the columns of it that hold tid and item."""

    table: str  # quoted, ready for SQL
    tid: str
    item: str
    tid_type: str = "VARCHAR"
    others: tuple[str, ...] = ()  # its other columns that can be written
    where: str | None = None  # the rows that were read, as a bracketed condition on that table


@dataclass(frozen=True)
class Catalogue:
    """A lookup of items, whole and as stored. It may list items that the data lacks."""

    table: Table
    columns: Mapping[str, str] | None  # name to SQL type; None in a script
    escaped: bool = False
    key: Column = ITEM  # holds the items


@dataclass(frozen=True)
class Loaded:
    """A source as a relation. Items are as stored: `counting.encode` cleans each distinct one once."""

    lines: Table
    """Columns tid (one scalar; NULL marks a line with no tid), item (NULL keeps an empty basket),
    and grp (text, never NULL) when `by` is set; then c0, c1, ... for the carried columns. Rows may repeat."""
    description: str  # how it was read, such as "long CSV: basket = InvoiceNo, item = StockCode"
    origin: Origin | str  # a string says why no change script can be faithful to this source
    skipped: Mapping[str, int] = field(default_factory=dict)  # reason -> lines that never reached `lines`
    labels: Table | None = None  # columns item (as in `lines`) and label; one row per stored item
    escaped: bool = False  # delimited text, where '=1+1 stands for the item =1+1
    grouped: bool = False
    notes: tuple[str, ...] = ()
    carried: dict[str, str] = field(default_factory=dict)  # the name and SQL type of c0, c1, ...
    catalogue: Catalogue | None = None
    decimal: Decimal | None = None  # as the user stated it
    of_order: frozenset[str] = frozenset()  # the carried columns that were filled from one line of each basket
    other_columns: tuple[str, ...] = ()  # of the source: those that are neither items nor the basket's whole key
