"""--roll-up, --names and --catalogue: what a column of the source, or another table, says of each item."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.columns import Types, is_nested, typed
from coherent_sql.load.names import choices, listed, matching
from coherent_sql.load.options import Catalogue, Loaded, ReadOptions

Opener = Callable[[str], Catalogue]  # opens the file or table of that name; its key is still to be found


def own_column(spec: str | None, columns: Types | None) -> str | None:
    """The source's column that --names or --roll-up means, unless it means LOOKUP:COLUMN."""
    return matching(spec or "", columns) if columns is not None else None if ":" in (spec or "") else spec


@dataclass
class Lookups:
    runner: AnyRunner
    options: ReadOptions
    opener: Opener
    loaded: Loaded

    def apply(self, table: Table, columns: Types | None, key: str) -> Loaded:
        """`table` and `columns` are the source's, if it is long. `key` names the column that the items came from."""
        names, roll_up, catalogue = self.options.names, self.options.roll_up, self.options.catalogue
        own_names, own_roll_up = own_column(names, columns), own_column(roll_up, columns)
        for option, spec, own in (("--names", names, own_names), ("--roll-up", roll_up, own_roll_up)):
            if spec and ":" not in spec and not own and not self.options.release_of:  # a release has lost its columns
                known = f" {choices(spec, list(columns), 'columns')}" if columns else ""
                raise OptionError(f"{option} takes a column of a long table, or FILE:COLUMN, not {spec!r}.{known}")
        if roll_up and ":" in roll_up and not own_roll_up:
            if own_names:
                raise OptionError("With a lookup for --roll-up, --names needs a lookup too: FILE:COLUMN.")
            self._roll_up(roll_up, key)
        key, labels = own_roll_up or (roll_up or "").rpartition(":")[2] or key, None
        if own_names:
            item, label = (typed(name, columns, "--names") for name in (key, own_names))
            labels = self.runner.table("load/lookups.labels", table=table, item=item, label=label)
        elif names and ":" in names:
            found = self._join(names, key, "--names", "keep their own names")
            labels = self.runner.query(
                "load/rows.columns", table=found, names=["item", "label"], where="label IS NOT NULL"
            )
        described = self._keyed(self._open(catalogue), catalogue, key) if catalogue else None
        return replace(self.loaded, labels=labels, catalogue=described)

    def _roll_up(self, spec: str, key: str) -> None:
        found = self._join(spec, key, "--roll-up", "are left out, though their baskets count")
        if not self.runner.live:
            self.runner.table("load/lookups.require_one_value", found=found)
        for item, one, other in self.runner.rows("load/lookups.clash", found=found) if self.runner.live else ():
            raise InputError(
                f"{spec.rstrip(':')} gives the item {item!r} both {one!r} and {other!r}. --roll-up needs one."
            )
        rest = ["grp"] * self.loaded.grouped + [f"c{n}" for n in range(len(self.loaded.carried))]
        lines = self.runner.table("load/lookups.rolled_up", lines=self.loaded.lines, found=found, rest=rest)
        self.loaded = replace(self.loaded, lines=lines)

    def _join(self, spec: str, key: str, option: str, fate: str) -> Table:
        """What LOOKUP:COLUMN says of each stored item. Items that are rolled up already are joined on themselves."""
        (place, _, wanted), loaded = spec.rpartition(":"), self.loaded
        lookup = self._open(place)
        if not wanted and place in self.options.frames:
            wanted = self._value_column(lookup, place, key, option)
        lookup = self._keyed(lookup, place, key, rolled=wanted if option == "--roll-up" else "")
        value = typed(wanted, lookup.columns, option)
        found = self.runner.table(
            "load/lookups.lookup", **vars(lookup), value=value, lines=loaded.lines, items_escaped=loaded.escaped
        )
        missing, example = self.runner.rows("load/lookups.missing", found=found)[0] if self.runner.live else (0, None)
        if missing:
            note = f"{missing:,} of {found.size:,} items, such as {example!r}, have no {value.name} in {place}"
            self.loaded = replace(loaded, notes=(*loaded.notes, f"{note}, and {fate}."))
        return found

    def _open(self, place: str) -> Catalogue:
        if isinstance(given := self.options.frames.get(place), Mapping):
            table = self.runner.values("lookup", {"item": "text", "value": "text"}, given.items())
            return Catalogue(table, {"item": "VARCHAR", "value": "VARCHAR"})
        if given is not None and not self.runner.live:
            raise OptionError(f"A script cannot read {place}. Name a table, or give a dict.")
        return self.opener(place)

    def _value_column(self, lookup: Catalogue, place: str, key: str, option: str) -> str:
        """Of two columns, the one that does not hold the items."""
        if len(names := list(lookup.columns or ())) != 2:
            raise OptionError(f"Give {place} as (frame, column), to choose among {listed(names)}.")
        if isinstance(self.options.frames[place], Mapping):
            return names[1]
        if option == "--names":
            return next(name for name in names if name != self._keyed(lookup, place, key).key.name)
        # The items of a release may be rolled up already, so matching them would not tell. The finer column does.
        (sizes,) = self.runner.rows("load/lookups.distinct", table=lookup.table, names=names)
        return names[0 if matching(key, names) == names[1] or sizes[0] < sizes[1] else 1]

    def _keyed(self, lookup: Catalogue, place: str, key: str, rolled: str = "") -> Catalogue:
        """The key is the column of the item column's name, or else the one whose values match the most items."""
        if lookup.columns is None:
            return replace(lookup, key=typed(key, None, ""))
        if not self.runner.live:  # a dict in a script
            return lookup
        named, rolled = matching(key, lookup.columns), matching(rolled, lookup.columns) or ""
        names = [named] if named and key != "item" else lookup.columns  # a release has lost its item column's name
        flat = {name: typed(name, lookup.columns, "") for name in names if not is_nested(lookup.columns[name])}
        sides = {
            **vars(lookup),
            "columns": flat.values(),
            "lines": self.loaded.lines,
            "items_escaped": self.loaded.escaped,
        }
        n_items, example, *counts = self.runner.rows("load/lookups.matches", **sides)[0]
        if n_items and not any(counts):
            raise InputError(f"{place} matches none of the items, such as {example!r}, in {listed(flat)}.")
        best = [name for name, n in zip(flat, counts, strict=True) if n == max(counts)]
        if self.options.release_of and rolled in best and max(counts) == n_items:
            best = [rolled]
        elif named in best or (rolled not in best and dict(zip(flat, counts, strict=True)).get(named or "")):
            best = [named or ""]
        if n_items and len(best) > 1:
            raise InputError(f"{place} has no column {key!r}, and {listed(best)} match the items equally. Rename one.")
        return replace(lookup, key=flat[best[0]])
