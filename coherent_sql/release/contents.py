"""The rows of a release, and the values of their further columns.

A row that stays keeps all its own values. One that arrives brings the line's columns, and takes the basket's.
"""

from dataclasses import dataclass, replace

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.link.unlink import Unlinked
from coherent_sql.hide.luck import salt
from coherent_sql.hide.source import Column, Source

OFFERS = 24  # real rows among which an invented line chooses


@dataclass(frozen=True)
class Contents:
    baskets: Table  # (t, ...)
    lines: Table  # (t, i), each once
    rows: Table  # (t, i, own, the fields), repeats and all
    basket_values: Table | None  # (t, the basket's fields), if there are further columns
    outgoing: Table  # (t, i): the source's lines that leave their basket
    incoming: Table  # (t, i, the line's fields): the rows that arrive
    donors: Table | None = None  # (t, donor0, ...), for inserted baskets

    def cells(self, source: Source, columns: list[Column]) -> Table:
        """A query for (t, i, cells): the rows to add to the source, with these columns as text."""
        return source.runner.query("release/contents.cells", contents=self, first=source.n_baskets, columns=columns)


def edited(
    source: Source, changes: Changes, baskets: Table, luck: int, donors: Table | None, stored: Table | None
) -> Contents:
    """The source with some changes. `stored` is (t, i, the fields): how the ledger's added lines went out."""
    runner, rows = source.runner, source.rows
    arrivals = runner.table("release/contents.arrivals", added=changes.added, moves=changes.moves)
    outgoing = runner.table(
        "release/contents.outgoing", added=changes.added, removed=changes.removed, arrivals=arrivals
    )
    lines = runner.query("hide/changes.rows", rows=source.lines, changes=changes)
    if not source.columns:
        return Contents(baskets, lines, lines, None, outgoing, arrivals, donors)

    of_line, of_basket = _fields(source.columns, of_basket=False), _fields(source.columns, of_basket=True)
    incoming = runner.table("release/contents.known", arrivals=arrivals, rows=rows, of_line=of_line, stored=stored)
    invented = runner.table("release/contents.unknown", arrivals=arrivals, known=incoming)
    if not invented.empty:
        draws = {"offers": OFFERS, "salt": salt(luck, "lines"), "donors": donors}
        borrowed = runner.table("release/invented.line_values", invented=invented, rows=rows, fields=of_line, **draws)
        incoming = runner.union([incoming, borrowed])

    values = runner.table("release/contents.own_values", rows=rows, outgoing=outgoing, of_basket=of_basket)
    if donors or stored:
        columns = [column for column in source.columns if column.of_basket]
        drawn = donors and runner.query(
            "release/invented.basket_values", donors=donors, basket_values=values, columns=columns
        )
        values = runner.table(
            "release/contents.basket_values", own=values, stored=stored, drawn=drawn, of_basket=of_basket
        )
    staying = runner.query("release/contents.staying", rows=rows, outgoing=outgoing)
    rows = runner.query("release/contents.rows", staying=staying, incoming=incoming, columns=source.columns)
    return Contents(baskets, lines, rows, values, outgoing, incoming, donors)


def dealt(new: Unlinked) -> Contents:
    """The new baskets of the goal `link`: the other lines, and the parcels where they fell."""
    others, runner = new.others, new.others.runner
    arrived = runner.query("hide/changes.lines", rows=new.dealt)
    lines = runner.union([runner.query("hide/source.lines", rows=others.distinct), arrived])
    rows = runner.query("release/contents.rows", staying=others.rows, incoming=new.dealt, columns=others.columns)
    of_basket = _fields(others.columns, of_basket=True)
    values = runner.query(
        "hide/link/deal.basket_values", baskets=others.baskets, donors=new.donors, of_basket=of_basket
    )
    # A line that fell into its own basket again went with the others, and may have brought other values.
    outgoing = runner.query(
        "release/contents.outgoing", added=new.changes.added, removed=new.changes.removed, arrivals=arrived
    )
    return Contents(new.baskets, lines, rows, values, outgoing, new.dealt)


def joined(runner: AnyRunner, new: Contents, repeated: Contents) -> Contents:
    """The new baskets and those that go out again."""

    def both(part: str) -> Table:
        again = runner.query("hide/changes.of_baskets", table=getattr(repeated, part), baskets=repeated.baskets)
        return runner.union([getattr(new, part), again])

    baskets = runner.union([runner.query("release/contents.handles", baskets=c.baskets) for c in (new, repeated)])
    whole = replace(new, baskets=baskets, lines=both("lines"), outgoing=runner.union([new.outgoing, repeated.outgoing]))
    if not repeated.basket_values:
        return whole
    return replace(whole, rows=both("rows"), basket_values=both("basket_values"))


def _fields(columns: tuple[Column, ...], *, of_basket: bool) -> list[str]:
    return [column.field for column in columns if column.of_basket == of_basket]
