"""--roll-up, --names and --catalogue: what a column of the source, or another table, says of each item."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.columns import Column, Types, is_nested, typed
from coherent_sql.load.names import choices, listed, matching
from coherent_sql.load.options import Catalogue, Loaded, ReadOptions


class Lookup(NamedTuple):
    table: Table
    columns: Types | None  # None in a script
    escaped: bool = False


Opener = Callable[[str], Lookup]  # from the name of a file or table


def own_column(spec: str | None, columns: Types | None) -> str | None:
    """The source's column that --names or --roll-up means, unless it means LOOKUP:COLUMN."""
    if spec and columns is not None:
        return matching(spec, columns)
    return spec if spec and ":" not in spec else None


@dataclass(frozen=True)
class Lookups:
    runner: AnyRunner
    options: ReadOptions
    opener: Opener
    source: Lookup  # it has no columns to offer unless it is long

    def apply(self, loaded: Loaded, key: str) -> Loaded:
        """`key` is the name of the column that the items came from."""
        options, columns = self.options, self.source.columns
        own_names, own_roll_up = own_column(options.names, columns), own_column(options.roll_up, columns)
        if options.roll_up and self._is_lookup(options.roll_up, "--roll-up"):
            if own_names:
                raise OptionError("With a lookup for --roll-up, --names needs a lookup too: FILE:COLUMN.")
            loaded = self._rolled_up(loaded, options.roll_up, key)
        if options.roll_up:
            key = own_roll_up or options.roll_up.rpartition(":")[2]
        if own_names:
            item, label = (typed(name, columns, "--names") for name in (key, own_names))
            labels = self.runner.table("load/labels", table=self.source.table, item=item, label=label)
            loaded = replace(loaded, labels=labels)
        elif options.labels or (options.names and self._is_lookup(options.names, "--names")):
            loaded = self._labelled(loaded, key)
        if options.catalogue:
            lookup = self.opener(options.catalogue)
            column = self._key(loaded, lookup, options.catalogue, key)
            loaded = replace(loaded, catalogue=Catalogue(lookup.table, column, lookup.columns, lookup.escaped))
        return loaded

    def _is_lookup(self, spec: str, option: str) -> bool:
        if own_column(spec, self.source.columns):
            return False
        if ":" not in spec and not self.options.release_of:  # a release has left its source's columns behind
            known = f" {choices(spec, list(self.source.columns), 'columns')}" if self.source.columns else ""
            raise OptionError(f"{option} takes a column of a long table, or FILE:COLUMN, not {spec!r}.{known}")
        return ":" in spec

    def _labelled(self, loaded: Loaded, key: str) -> Loaded:
        place, _, wanted = (self.options.names or "the names given:name").rpartition(":")
        if self.options.labels:
            given = self.runner.values("names", {"item": "text", "name": "text"}, self.options.labels)
            lookup, key = Lookup(given, {"item": "VARCHAR", "name": "VARCHAR"}), "item"
        else:
            lookup = self.opener(place)
        value = typed(wanted, lookup.columns, "--names")
        found = self._join(loaded, lookup, self._key(loaded, lookup, place, key), value)
        loaded = self._noting_gaps(loaded, found, f"have no {value.name} in {place}, and keep their own names")
        return replace(
            loaded,
            labels=self.runner.query("load/columns", table=found, names=["item", "label"], where="label IS NOT NULL"),
        )

    def _rolled_up(self, loaded: Loaded, spec: str, key: str) -> Loaded:
        place, _, wanted = spec.rpartition(":")
        lookup = self.opener(place)
        value = typed(wanted, lookup.columns, "--roll-up")
        column = self._key(loaded, lookup, place, key, rolled=value.name)
        if self.runner.live and column == value:
            return replace(loaded, notes=(*loaded.notes, f"The items are values of {value.name} already."))
        found = self._join(loaded, lookup, column, value)
        if not self.runner.live:
            self.runner.table("load/require_one_value", found=found)
        elif clash := self.runner.rows("load/clash", found=found):
            item, one, other = clash[0]
            raise InputError(f"{spec} gives the item {item!r} both {one!r} and {other!r}. --roll-up needs one.")
        fate = f"have no {value.name} in {place}, and are left out, though their baskets count"
        rest = ["grp"] * loaded.grouped + [f"c{n}" for n in range(len(loaded.carried))]
        lines = self.runner.table("load/rolled_up", lines=loaded.lines, found=found, rest=rest)
        return replace(self._noting_gaps(loaded, found, fate), lines=lines)

    def _key(self, loaded: Loaded, lookup: Lookup, place: str, key: str, rolled: str | None = None) -> Column:
        """The lookup's column of the item column's name, or else the one whose values match the most items."""
        if lookup.columns is None:
            return Column(key, "other")
        flat = [typed(name, lookup.columns, "") for name, kind in lookup.columns.items() if not is_nested(kind)]
        named = matching(key, lookup.columns)
        if named and key != "item":  # only a release has lost the name of its item column
            flat = [column for column in flat if column.name == named]
        sides = {"lines": loaded.lines, "escaped": loaded.escaped, "table_escaped": lookup.escaped}
        n_items, example, *counts = self.runner.rows("load/matches", table=lookup.table, columns=flat, **sides)[0]
        matches = {column.name: n for column, n in zip(flat, counts, strict=True)}
        best = [name for name, n in matches.items() if n == max(counts)]
        if rolled and self.options.release_of and matches.get(rolled) == n_items:
            best = [rolled]
        elif named and (named in best or (matches.get(named) and rolled not in best)):
            best = [named]
        if n_items and not any(counts):
            raise InputError(
                f"{place} matches none of the items, such as {example!r}. It has {listed(lookup.columns)}."
            )
        if n_items and len(best) > 1:
            raise InputError(
                f"{place} has no column {key!r} to join on, and {listed(best)} match the items equally. "
                f"Rename the right one to {key!r}."
            )
        return typed(best[0], lookup.columns, "")

    def _join(self, loaded: Loaded, lookup: Lookup, key: Column, value: Column) -> Table:
        sides = {"lines": loaded.lines, "escaped": loaded.escaped, "table_escaped": lookup.escaped}
        return self.runner.table("load/lookup", table=lookup.table, key=key, value=value, **sides)

    def _noting_gaps(self, loaded: Loaded, found: Table, fate: str) -> Loaded:
        missing, example = self.runner.rows("load/missing", found=found)[0] if self.runner.live else (0, None)
        if not missing:
            return loaded
        return replace(
            loaded, notes=(*loaded.notes, f"{missing:,} of {found.size:,} items, such as {example!r}, {fate}.")
        )
