"""What every kind of database offers: its tables and views, found by the names that users type."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from coherent_sql.errors import InputError
from coherent_sql.load.names import choices, name_parts
from coherent_sql.load.options import DEFAULT_TABLE, Origin, Plan, ReadOptions
from coherent_sql.load.rows import Rows


class Entry(NamedTuple):
    path: list[str]  # database, schema, name
    is_view: bool
    bare: bool  # its name alone finds it

    @property
    def kind(self) -> str:
        return f"{'view' if self.is_view else 'table'} {self.path[2]}"

    def fit(self, wanted: str) -> int:
        """3 by the parts of the name, 2 by those in another case, 1 by the whole name with its dots, or else 0."""
        (database, schema, name), parts = self.path, name_parts(wanted)
        forms = [[name], [schema, name], [database, name], self.path]
        if [part.lower() for part in parts] in [[part.lower() for part in form] for form in forms]:
            return 2 + (self.bare and parts in forms)
        return int(wanted.lower() == name.lower())


class Tables(ABC):
    only_table_is_default = True

    @abstractmethod
    def entries(self) -> list[Entry]:
        """In the order in which a bare name finds them."""

    @abstractmethod
    def rows(self, entry: Entry) -> Rows: ...

    @abstractmethod
    def origin(self, entry: Entry, plan: Plan, options: ReadOptions, rows: Rows) -> Origin | str:
        """The table as a change script must address it, or why none can."""

    def find(self, name: str | None, mend: str = "give --table") -> Entry:
        wanted, entries = name or DEFAULT_TABLE, self.entries()
        if not entries:
            raise InputError(f"There is no table {wanted!r}: the database has no tables.")
        best = max(entry.fit(wanted) for entry in entries)
        found = [entry for entry in entries if entry.fit(wanted) == best > 0]
        if len(found) == 1 or (found and found[0].bare):
            return found[0]
        if name is None and self.only_table_is_default and len(entries) == 1:
            return entries[0]
        known = choices(wanted, [".".join(entry.path[1 + entry.bare :]) for entry in found or entries], "tables")
        raise InputError(f"There is {'more than one' if found else 'no'} table {wanted!r}; {mend}. {known}")
