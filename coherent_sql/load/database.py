"""Tables and views of a DuckDB file or of a caller's connection. Both are only ever read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from duckdb import DuckDBPyConnection, DuckDBPyRelation, StatementType

from coherent_sql.engine.arrow import stored
from coherent_sql.engine.duckdb_backend import DuckDBRunner, describe, reason
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError, OptionError
from coherent_sql.load.columns import kind_of
from coherent_sql.load.options import Origin, Plan, ReadOptions
from coherent_sql.load.rows import SAMPLE_ROWS, FleetingRows, Rows, Sample, by_column, reading
from coherent_sql.load.tables import Entry, Tables

NOT_IN_ARROW = re.compile("U?HUGEINT|UUID|JSON|BIT|BIGNUM|TIME WITH")  # these cross as text


class NotDuckDBError(InputError):
    """The file may still be another kind of database."""


class Database(Tables):
    """The catalogue is checked before each name is used: a failed statement can abort a transaction."""

    def __init__(self, runner: DuckDBRunner, connection: DuckDBPyConnection, alias: str | None = None) -> None:
        """`alias` is set for a file that is attached to our own connection."""
        self.runner, self.connection, self.alias = runner, connection, alias
        self.only_table_is_default = alias is not None

    def entries(self) -> list[Entry]:
        select = self.runner.render("load/database.tables", alias=self.alias)
        return [Entry(*row) for row in self.connection.execute(select).fetchall()]

    def rows(self, entry: Entry) -> Rows:
        table = Table(".".join(map(self.runner.sql.ident, entry.path)))
        with reading(entry.kind):
            if self.alias:
                return FleetingRows(self.runner, entry.kind, table)
            return BorrowedRows(self.runner, entry.kind, self.connection.sql(f"FROM {table}"))

    def query(self, select: str) -> Rows:
        with reading("the query"):
            # Parsed on our side, because a syntax error would abort the caller's transaction.
            statements = self.runner.backend.connection.extract_statements(select)
            if [statement.type for statement in statements] != [StatementType.SELECT]:
                raise OptionError("query takes one SELECT statement.")
            return BorrowedRows(self.runner, "query", self.connection.sql(select))

    def origin(self, entry: Entry, plan: Plan, options: ReadOptions, rows: Rows) -> Origin | str:
        types = dict(self.connection.execute(self.runner.render("load/database.writable", path=entry.path)).fetchall())
        tid, item = (*plan.tid, "")[0], plan.items[0]
        inexact = [name for name in (tid, item) if kind_of(types.get(name, "DOUBLE")) == "fraction"]
        obstacles = {
            "is a view": entry.is_view,
            "is a wide table": plan.layout == "wide",
            "holds a basket in each row": plan.layout == "baskets",
            "has a composite key": len(plan.tid) > 1,
            "is changed by --roll-up, --strip or --fill-down": options.roll_up or options.strip or options.fill_down,
            f"holds {min(rows.of_order, default='')} on one line of each basket only": rows.of_order,
            f"has a generated or fractional column, {', '.join(inexact)}, which cannot be matched exactly": inexact,
        }
        if obstacle := next(filter(obstacles.get, obstacles), None):
            return f"{entry.path[2]} {obstacle}"
        parts = entry.path[2 if entry.bare and entry.path[1] == "main" else 1 if self.alias else 0 :]
        table, others = ".".join(map(self.runner.sql.ident, parts)), tuple(c for c in types if c not in (tid, item))
        return Origin(table, tid, item, types[tid], others, rows.condition and f"(\n{rows.condition}\n)")


class BorrowedRows(Rows):
    """A relation of another connection."""

    def __init__(self, runner: DuckDBRunner, kind: str, relation: DuckDBPyRelation) -> None:
        if len(set(map(str.lower, relation.columns))) < len(relation.columns):
            raise InputError(f"Two columns of the {kind} have the same name, case aside. Rename one.")
        super().__init__(runner, kind, Table(kind), dict(zip(relation.columns, map(str, relation.types), strict=True)))
        self.relation = relation

    @cached_property
    def sample(self) -> Sample:
        with reading(self.kind):
            head = self.relation.limit(SAMPLE_ROWS).project("CAST(COLUMNS(*) AS VARCHAR)")
            return by_column(list(self.columns), self.runner.backend.call("load/rows.sample", head.fetchall))

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        casts = {name: self.columns[name] for name in names if NOT_IN_ARROW.match(self.columns[name])}
        crossing = ", ".join(self.runner.sql.ident(name) + "::VARCHAR" * (name in casts) for name in names)
        with reading(self.kind):
            table = stored(self.runner, self.relation.project(crossing), names, casts)
        self.columns.update(describe(self.runner, table))
        return table


@contextmanager
def attached(runner: DuckDBRunner, path: Path) -> Iterator[Database]:
    # A view may refer to its database by the name that DuckDB gives the file, so that name is tried first.
    taken = {row[0].casefold() for row in runner.backend.execute("load/attach", "SHOW DATABASES")}
    alias = path.name.strip(".").partition(".")[0]
    alias = f"source_{uuid4().hex}" if alias.casefold() in {*taken, "main", "system", "temp", ""} else alias
    file, name = runner.sql.literal(str(path.absolute())), runner.sql.ident(alias)
    try:
        runner.backend.execute("load/attach", f"ATTACH {file} AS {name} (TYPE duckdb, READ_ONLY)")
    except EngineError as error:
        if re.search("set lock|file handle conflict", cause := reason(error.__cause__ or error)):
            raise InputError(f"{path} is locked: a program has it open. Close that, or read a copy.") from error
        raise NotDuckDBError(f"{path} is damaged or is not a DuckDB database: {cause}") from error
    try:
        with reading(path):
            yield Database(runner, runner.backend.connection, alias)
    finally:
        runner.backend.execute("load/detach", f"DETACH {name}")
