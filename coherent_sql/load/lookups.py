"""--names and --roll-up from a lookup, spelt FILE:COLUMN or TABLE:COLUMN."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.long import typed
from coherent_sql.load.names import choices, column_named, listed, matching
from coherent_sql.load.options import Loaded
from coherent_sql.load.rows import Rows

Opener = Callable[[str], AbstractContextManager[Rows]]
"""Opens the file or table that a lookup names."""


@dataclass(frozen=True)
class Lookups:
    runner: DuckDBRunner
    opener: Opener
    own: Iterable[str]  # the source's columns that either option could have named instead

    def labelled(self, loaded: Loaded, spec: str, key: str) -> Loaded:
        found, notes = self._join(loaded, spec, key, "--names", "keep their own names")
        return replace(loaded, labels=self.runner.query("load/found", found=found), notes=notes)

    def rolled_up(self, loaded: Loaded, spec: str, key: str) -> Loaded:
        found, notes = self._join(loaded, spec, key, "--roll-up", "are left out, though their baskets count")
        for item, one, other in self.runner.rows("load/clash", found=found):
            raise InputError(f"{spec} gives the item {item!r} both {one!r} and {other!r}. --roll-up needs one.")
        lines = self.runner.table("load/rolled_up", lines=loaded.lines, found=found, grouped=loaded.grouped)
        return replace(loaded, lines=lines, notes=notes)

    def _join(self, loaded: Loaded, spec: str, key: str, option: str, fate: str) -> tuple[Table, tuple[str, ...]]:
        """What the lookup says of each stored item, and the notes with one on the items that it lacks."""
        place, _, wanted = spec.rpartition(":")
        if not place:
            known = f" {choices(spec, list(self.own), 'columns')}" if self.own else ""
            raise OptionError(f"{option} takes a column of a long table, or FILE:COLUMN, not {spec!r}.{known}")
        with self.opener(place) as rows:
            value = column_named(wanted, rows.columns, option)
            others = [name for name in rows.columns if name != value]
            joined = matching(key, others) or (others[0] if len(others) == 1 else None)
            if joined is None:
                raise InputError(f"{place} has no column {key!r} to join on. It has {listed(rows.columns)}.")
            table = rows.fetch([joined, value], ())
            found = self.runner.table(
                "load/lookup",
                lines=loaded.lines,
                escaped=loaded.escaped,
                table=table,
                table_escaped=rows.escaped,
                key=typed(joined, rows.columns, option),
                value=typed(value, rows.columns, option),
            )
        missing, example = self.runner.rows("load/missing", found=found)[0]
        if missing and missing == found.size:
            raise InputError(f"Column {joined!r} of {place} matches none of the items, such as {example!r}.")
        note = f"{missing:,} of {found.size:,} items, such as {example!r}, have no {value} in {place}"
        return found, (*loaded.notes, f"{note}, and {fate}.") if missing else loaded.notes
