"""A release: its baskets under their numbers, as the sorted rows that the other party gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.source import Column, Source
from coherent_sql.release.contents import Contents

NUMBERS = ("INT", "DECIMAL", "DOUBLE", "FLOAT")


@dataclass(frozen=True)
class Release:
    source: Source
    contents: Contents
    changes: Changes  # that would make the same of the source
    new_numbers: Table  # (t, tid)
    old_numbers: Table | None  # (t, tid): the baskets that went out before
    salt: int
    other_rows: Table | None = None  # (t): under the goal `link`, only a basket with one of these may show its tid
    groups: Table | None = None  # (t, value), for --within
    vacant_donors: Table | None = None  # (t, donor0)

    @property
    def columns(self) -> list[Column]:
        return [column for column in self.source.columns if column.released]

    @property
    def numbers(self) -> Table:
        """(t, tid). A basket that went out before keeps its number, and the others are shuffled after the last."""
        return self.source.runner.union([self.new_numbers, *filter(None, [self.old_numbers])])

    def rows(self, numbers: Table) -> Table:
        """(tid, item, the carried columns), in order, under `numbers` or the `kept_tids()`."""
        runner, parts = self.source.runner, self._parts(self.columns)
        if runner.slices(self.source.rows.size) == 1:
            return runner.table("release/file.sorted", numbers=numbers, **parts)
        return self._rows_by_piles(numbers, parts)

    def unsorted_rows(self, columns: Sequence[Column]) -> Table:
        """A query for (tid, item, the columns)."""
        return self.source.runner.query("release/file.decoded", numbers=self.numbers, **self._parts(columns))

    def kept_tids(self) -> Table:
        """(t, tid) for --keep-tids. The tid of a basket that held only treated lines would say so, and is not kept."""
        runner, source = self.source.runner, self.source
        own = runner.table(
            "release/tids.own", baskets=source.baskets, going=self.contents.baskets, rows=self.other_rows
        )
        return self._with_unused(own, own, None, "tid" if self.other_rows else "t")

    def source_tids(self, used: Table | None = None, stored_type: str | None = None) -> Table:
        """(t, tid): the source's tids, and for inserted baskets ones that fit `stored_type` and are not `used`."""
        baskets = self.source.baskets
        own = self.source.runner.query("release/tids.numbers", table=baskets)
        return self._with_unused(own, used or baskets, stored_type, "t") if self.changes.n_new else own

    def named(self, lines: Table, numbers: Table | None = None) -> list[tuple[object, str]]:
        """Lines (t, i) as (tid, item)."""
        runner = self.source.runner
        with runner.scope():
            tables = {"lines": lines, "numbers": numbers or self.source_tids(), "names": self.source.names}
            return runner.rows("release/file.named_lines", **tables)

    def _rows_by_piles(self, numbers: Table, parts: dict[str, object]) -> Table:
        """Too many rows to sort at once: deal each slice onto piles of neighbouring tids, and sort each pile."""
        runner = self.source.runner
        slices = runner.parts(self.source.rows.size)
        with runner.scope() as keep:
            piles = runner.table("release/tids.piles", numbers=numbers, n_piles=len(slices))
            ((end,),) = runner.rows("release/tids.end", numbers=piles)
            lines = runner.sliced(
                "release/file.piled", self.source.rows.size, lines=parts["lines"], piles=piles, end=end
            )

            def sorted_pile(pile: int) -> Table:
                own = partial(runner.query, "release/file.pile", pile=pile)
                return runner.query(
                    "release/file.sorted", **parts | {"numbers": own(table=piles), "lines": own(table=lines)}
                )

            return keep(runner.stacked(map(sorted_pile, range(len(slices)))))

    def _with_unused(self, own: Table, used: Table, stored_type: str | None, order: str) -> Table:
        runner = self.source.runner
        lacking = runner.table("release/tids.lacking", numbers=self.numbers, own=own, by=order)
        if not (n_new := lacking.size):
            return own
        ((tid_type, uuids),) = runner.rows("release/tids.type", baskets=self.source.baskets)
        stored_type = (stored_type or tid_type).upper()
        if not (uuids or stored_type.startswith(runner.sql.types["text"]) or any(n in stored_type for n in NUMBERS)):
            raise OptionError(
                f"New baskets cannot be given unused tids of type {stored_type}. Write a renumbered release instead."
            )
        types = {"tid_type": tid_type, "stored_type": stored_type, "uuids": uuids}
        unused = runner.table(
            "release/tids.unused", used=used, n_used=used.size, n_new=n_new, salt=str(self.salt), **types
        )
        if unused.size != n_new:
            raise OptionError(f"The type {stored_type} has too few unused tids for {n_new:,} new baskets. Widen it.")
        return runner.union([own, runner.table("release/tids.given", lacking=lacking, unused=unused)])

    def _parts(self, columns: Sequence[Column]) -> dict[str, object]:
        """With no further column to tell them apart, repeated lines go out once."""
        contents = self.contents
        lines = contents.rows if columns else contents.lines
        return {"lines": lines, "names": self.source.names, "columns": columns, "basket_values": contents.basket_values}
