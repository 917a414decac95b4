"""Tables and views of a DuckDB file or of a caller's connection. Both are only ever read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from duckdb import DuckDBPyConnection, DuckDBPyRelation, StatementType

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError, OptionError
from coherent_sql.load.arrow import transfer
from coherent_sql.load.columns import kind_of
from coherent_sql.load.infer import Plan
from coherent_sql.load.names import choices, name_parts
from coherent_sql.load.options import DEFAULT_TABLE, Origin, ReadOptions
from coherent_sql.load.rows import SAMPLE_ROWS, Rows, Sample, by_column, describe, reading, reason

NOT_IN_ARROW = re.compile("U?HUGEINT|UUID|JSON|BIT|BIGNUM|TIME WITH")


@dataclass(frozen=True)
class Entry:
    """A table or view in the catalogue."""

    path: tuple[str, str, str]  # database, schema, name
    is_view: bool
    rank: int | None  # its place in the search path, when a bare name finds it


class Database:
    """The catalogue is checked before each name is used: a failed statement can abort a transaction."""

    def __init__(
        self, runner: DuckDBRunner, connection: DuckDBPyConnection, alias: str | None = None, path: Path | None = None
    ):
        self.runner = runner
        self.connection = connection
        self.path = path
        self.alias = alias  # set for a file that is attached to our own connection

    def find(self, name: str | None) -> Entry:
        select = self.runner.render("load/catalogue", alias=self.alias)
        entries = [Entry(row[:3], *row[3:]) for row in self.connection.execute(select).fetchall()]
        wanted = name or DEFAULT_TABLE
        found = [entry for entry in entries if _answers_to(entry, [wanted])]
        found = [entry for entry in entries if _answers_to(entry, name_parts(wanted))] or found
        if name is None and not found and self.alias and len(entries) == 1:
            found = entries
        if len(found) == 1 or (found and found[0].rank is not None):
            return found[0]
        if not entries:
            raise InputError(f"There is no table {wanted!r}: the database has no tables.")
        known = [".".join(entry.path[2 if entry.rank is not None else 1 :]) for entry in found or entries]
        count = "more than one" if found else "no"
        raise InputError(f"There is {count} table {wanted!r}; give --table. {choices(wanted, known, 'tables')}")

    def rows(self, entry: Entry) -> Rows:
        kind = f"{'view' if entry.is_view else 'table'} {entry.path[2]}"
        table = Table(".".join(map(self.runner.sql.ident, entry.path)))
        with reading(kind):
            if self.alias:
                return AttachedRows(self.runner, kind, table)
            return BorrowedRows(self.runner, kind, self.connection.sql(f"FROM {table}"))

    def query(self, select: str) -> Rows:
        with reading("the query"):
            # Parsed on our side, because a syntax error would abort the caller's transaction.
            statements = self.runner.backend.connection.extract_statements(select)
            if [statement.type for statement in statements] != [StatementType.SELECT]:
                raise OptionError("query takes one SELECT statement.")
            return BorrowedRows(self.runner, "query", self.connection.sql(select))

    def origin(self, entry: Entry, plan: Plan, options: ReadOptions, where: str | None) -> Origin | str:
        """The table as a change script must address it, or why none can."""
        name = entry.path[2]
        if entry.is_view:
            return f"{name} is a view"
        if plan.layout != "long":
            return f"{name} is a wide table" if plan.layout == "wide" else f"{name} holds a basket in each row"
        if len(plan.tid) > 1:
            return f"{name} has a composite key"
        if options.roll_up:
            return f"--roll-up makes the baskets differ from {name}"
        writable = dict(self.connection.execute(self.runner.render("load/writable", path=entry.path)).fetchall())
        tid, item = plan.tid[0], plan.items[0]
        for column in (tid, item):
            if column not in writable:
                return f"column {column} of {name} is generated"
            if kind_of(writable[column]) == "fraction":
                return f"column {column} of {name} is {writable[column]}, which cannot be matched exactly"
        bare = entry.path[1] == "main" and entry.rank is not None
        table = ".".join(map(self.runner.sql.ident, entry.path[2 if bare else 1 if self.alias else 0 :]))
        others = tuple(column for column in writable if column not in (tid, item))
        return Origin(table, tid, item, writable[tid], others, where and f"(\n{where}\n)")


def _answers_to(entry: Entry, parts: list[str]) -> bool:
    database, schema, name = (part.casefold() for part in entry.path)
    spellings = ([name], [schema, name], [database, name], [database, schema, name])
    return [part.casefold() for part in parts] in spellings


class AttachedRows(Rows):
    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        """A copy, so that the file can be let go."""
        with reading(self.kind):
            return self.runner.table("load/columns", table=self.table, names=names)


class BorrowedRows(Rows):
    """A relation of another connection."""

    def __init__(self, runner: DuckDBRunner, kind: str, relation: DuckDBPyRelation) -> None:
        columns = dict(zip(relation.columns, map(str, relation.types), strict=True))
        if len(columns) < len(relation.columns):
            raise InputError(f"Two columns of the {kind} have the same name. Rename one.")
        super().__init__(runner, kind, Table(kind), columns)
        self.relation = relation

    @cached_property
    def sample(self) -> Sample:
        with reading(self.kind):
            head = self.relation.limit(SAMPLE_ROWS).project("CAST(COLUMNS(*) AS VARCHAR)")
            return by_column(list(self.columns), self.runner.backend.call("load/sample", head.fetchall))

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        # Arrow would lose these types, so they cross as text.
        huge = {name: self.columns[name] for name in names if NOT_IN_ARROW.match(self.columns[name])}
        crossing = self.relation.project(
            ", ".join(
                f"CAST({quoted} AS VARCHAR) AS {quoted}" if name in huge else quoted
                for name, quoted in zip(names, map(self.runner.sql.ident, names), strict=True)
            )
        )
        with reading(self.kind):
            stream = transfer(crossing, self.runner.backend.connection)
            table = stored(self.runner, stream, names, huge)
        self.columns.update(describe(self.runner, table))
        return table


def stored(runner: DuckDBRunner, relation: DuckDBPyRelation, names: Sequence[str], casts: dict[str, str]) -> Table:
    """A relation of our own connection as a work table."""
    relation.create_view("cs_incoming")
    try:
        return runner.table("load/columns", table="cs_incoming", names=names, casts=casts)
    finally:
        runner.backend.execute("load/columns", "DROP VIEW cs_incoming")


@contextmanager
def attached(runner: DuckDBRunner, path: Path) -> Iterator[Database]:
    # A view may refer to its database by the name that DuckDB gives the file, so that name is tried first.
    taken = {row[0].casefold() for row in runner.backend.execute("load/attach", "SHOW DATABASES")}
    alias = path.name.strip(".").partition(".")[0]
    if alias.casefold() in {*taken, "main", "system", "temp", ""}:
        alias = f"source_{uuid4().hex}"
    file, name = runner.sql.literal(str(path.absolute())), runner.sql.ident(alias)
    try:
        runner.backend.execute("load/attach", f"ATTACH {file} AS {name} (TYPE duckdb, READ_ONLY)")
    except EngineError as error:
        cause = reason(error.__cause__ or error)
        if "set lock" in cause or "file handle conflict" in cause:
            raise InputError(
                f"{path} is locked by a program that has it open for writing. Close that, or read a copy."
            ) from error
        raise InputError(f"{path} is damaged or is not a DuckDB database: {cause}") from error
    try:
        with reading(path):
            yield Database(runner, runner.backend.connection, alias, path)
    finally:
        runner.backend.execute("load/detach", f"DETACH {name}")
