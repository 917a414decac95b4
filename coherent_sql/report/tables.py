"""Name a new table safely. The catalogue is asked first: a failed statement would end a caller's transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from coherent_sql.engine.dialect import Dialect
from coherent_sql.engine.runner import AnyRunner, Row
from coherent_sql.errors import OutputError


@dataclass(frozen=True)
class NewTable:
    parts: Sequence[str]  # [[database,] schema,] table
    replace: bool = False
    replace_option: str | None = "--force"
    marker: str | None = None  # if set, only a table with this column may be replaced: never someone's data

    def within(self, database: str) -> "NewTable":
        return replace(self, parts=(database, *("main", *self.parts)[-2:]))

    def check(self, runner: AnyRunner, fetch: Callable[[str], list[Row]]) -> None:
        name = self.parts[-1]
        found = fetch(runner.render("report/tables.find", parts=self.parts))
        if not found:
            raise OutputError(f"Cannot make the table {name!r}: there is no schema {self.parts[-2]!r}.")
        read_only, columns = found[0]
        if read_only:
            raise OutputError(f"Cannot make the table {name!r}: the database is open read-only.")
        if columns and self.marker and self.marker not in columns:
            raise OutputError(f"The table {name!r} exists and holds other data. Choose another name.")
        if columns and not self.replace:
            mend = f"Give {self.replace_option} to overwrite it" if self.replace_option else "Choose another name"
            raise OutputError(f"The table {name!r} exists. {mend}.")

    def statement(self, sql: Dialect, select: str) -> str:
        name = ".".join(map(sql.ident, self.parts))
        return f"CREATE {'OR REPLACE ' if self.replace else ''}TABLE {name} AS\n{select}"
