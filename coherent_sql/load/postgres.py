"""Tables and views of a PostgreSQL server, streamed by ADBC from one read-only snapshot."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

import adbc_driver_manager as adbc
import adbc_driver_postgresql

from coherent_sql.engine.arrow import stored
from coherent_sql.engine.duckdb_backend import DuckDBRunner, describe, reason
from coherent_sql.engine.runner import Row, Table, traced
from coherent_sql.errors import EngineError, InputError
from coherent_sql.load.columns import is_nested
from coherent_sql.load.names import column_names
from coherent_sql.load.options import Plan, ReadOptions
from coherent_sql.load.order_columns import order_columns
from coherent_sql.load.rows import SAMPLE_ROWS, Rows, Sample
from coherent_sql.load.tables import Entry, Tables

HEAD_ROWS = 50_000  # which decide whether a column is the order's, since the server filters before any row crosses
NATIVE = {  # the types that cross as they are, with their names in DuckDB
    "smallint": "SMALLINT",
    "integer": "INTEGER",
    "bigint": "BIGINT",
    "real": "FLOAT",
    "double precision": "DOUBLE",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "time without time zone": "TIME",
    "timestamp without time zone": "TIMESTAMP",
    "timestamp with time zone": "TIMESTAMP WITH TIME ZONE",
    "interval": "INTERVAL",
    "bytea": "BLOB",
    "smallint[]": "SMALLINT[]",
    "integer[]": "INTEGER[]",
    "bigint[]": "BIGINT[]",
}
NUMERIC = "NUMERIC"  # of no stated scale, so its values decide one
# What libpq says once it has understood a URL. Its other messages quote the URL, or pieces of it.
UNDERSTOOD = re.compile("connection to server|could not translate host name|definition of service")


class Postgres(Tables):
    def __init__(self, runner: DuckDBRunner, connection: adbc.AdbcConnection) -> None:
        self.runner, self.connection = runner, connection

    def entries(self) -> list[Entry]:
        return [Entry(path, is_view, bare) for *path, is_view, bare in self.fetch("tables")]

    def rows(self, entry: Entry) -> Rows:
        return PostgresRows(self, entry)

    def origin(self, entry: Entry, plan: Plan, options: ReadOptions, rows: Rows) -> str:
        return "it is in PostgreSQL, and the script of --emit-sql is in DuckDB's SQL. Write a release with --out"

    def begin(self) -> None:
        with self._statement("load/postgres.begin") as statement:
            statement.execute_update()

    def table(self, step: str, types: Mapping[str, str] | None = None, **params: object) -> Table:
        """Run a step on the server, and stream its rows into a work table. `types` are those to cast columns to."""
        backend, step = self.runner.backend, f"load/postgres.{step}"
        with self._statement(step, **params) as statement, backend.stopping(statement.cancel):
            stream, _ = backend.call(step, statement.execute_query)
            return stored(self.runner, stream.__arrow_c_stream__(), (), types or {})

    def fetch(self, step: str, **params: object) -> list[Row]:
        with self.runner.scope():
            return self.runner.fetch(self.table(step, None, **params))

    @contextmanager
    def _statement(self, step: str, **params: object) -> Iterator[adbc.AdbcStatement]:
        text = self.runner.render(step, **params)
        try:
            with traced(step, text), adbc.AdbcStatement(self.connection) as statement:
                statement.set_sql_query(text)
                yield statement
        except (adbc.Error, EngineError) as error:
            if isinstance(error, EngineError) and "Arrow" not in str(error):
                raise
            raise InputError(f"Cannot read from PostgreSQL: {_cause(error.__cause__ or error)}") from error


class PostgresRows(Rows):
    def __init__(self, server: Postgres, entry: Entry) -> None:
        self.server, self.name, runner = server, entry.path[2], server.runner
        table = Table(".".join(map(runner.sql.ident, entry.path[1:])))
        stated: dict[str, str] = dict(server.fetch("columns", table=table))
        if not stated:
            raise InputError(f"This user may read no column of the {entry.kind}. Ask for SELECT on it.")
        self.stored_as = dict(zip(column_names(list(stated)), stated, strict=True))
        self.crossings = {name: _crossing(stated[theirs]) for name, theirs in self.stored_as.items()}
        types = {name: kind for name, (_, kind) in self.crossings.items()}
        super().__init__(runner, f"PostgreSQL {entry.kind}", table, types)
        self.filling: list[str] = []

    @cached_property
    def sample(self) -> Sample:
        return _LazySample(self)

    def filter_at_source(self, plan: Plan, beside: Sequence[str], options: ReadOptions) -> bool:
        words = re.findall(r'"((?:[^"]|"")+)"|(\w+)', re.sub("'[^']*'", "", options.where or ""))
        mentioned = {quoted.replace('""', '"') or bare.lower() for quoted, bare in words}
        asked = [name for name, theirs in self.stored_as.items() if theirs in mentioned or name in beside]
        asked = [name for name in asked if name not in plan.tid and not is_nested(self.columns[name])]
        if asked and plan.layout == "long" and options.fill_down is not False:
            with self.runner.scope():
                head = self.select(dict.fromkeys([*plan.tid, *asked], "::text"), limit=HEAD_ROWS)
                texts = Rows(self.runner, self.kind, head)
                self.filling = order_columns(texts, head, plan, asked, options.fill_down)
            self.notes += texts.notes
        self.of_order.update(self.filling)
        self.condition = (options.where or "").rstrip("; \n")
        return True

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        casts, types = ({name: self.crossings[name][at] for name in names} for at in (0, 1))
        loose = [name for name in names if types[name] == NUMERIC]
        types |= dict.fromkeys(loose, "VARCHAR")
        table = self.select(casts, types, where=self.condition, key=key, of_order=self.filling)
        if loose:
            exact = dict(
                zip(loose, *self.runner.rows("load/postgres.decimal_types", table=table, names=loose), strict=True)
            )
            table = self.runner.table("load/rows.columns", table=table, names=names, casts=exact)
        if table.empty and self.condition:
            raise InputError(f"--where {self.condition!r} keeps none of the rows.")
        self.columns.update(describe(self.runner, table))
        return table

    def select(
        self,
        casts: Mapping[str, str],
        types: Mapping[str, str] | None = None,
        *,
        where: str | None = None,
        key: Sequence[str] = (),
        of_order: Sequence[str] = (),
        limit: int | None = None,
    ) -> Table:
        theirs = self.stored_as
        return self.server.table(
            "rows",
            types,
            table=self.table,
            alias=self.name,
            columns=list(theirs.values()),
            casts=[(name, theirs[name], cast) for name, cast in casts.items()],
            where=where,
            key=[theirs[name] for name in key],
            of_order=[theirs[name] for name in of_order],
            limit=limit,
        )


class _LazySample(Mapping[str, list[str]]):
    """A column crosses only when it is looked at: the others may be large, or costly to compute."""

    def __init__(self, rows: PostgresRows) -> None:
        self.rows = rows
        self.seen: dict[str, list[str]] = {}

    def __getitem__(self, name: str) -> list[str]:
        if name not in self.seen:
            runner = self.rows.runner
            with runner.scope():
                cells = runner.fetch(self.rows.select({name: "::text"}, limit=SAMPLE_ROWS))
            self.seen[name] = [(cell or "").strip() for (cell,) in cells]
        return self.seen[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows.columns)

    def __len__(self) -> int:
        return len(self.rows.columns)


def _crossing(stated: str) -> tuple[str, str]:
    """The cast on the server, and the type in DuckDB. The driver has no exact numbers, so those cross as text."""
    base = re.sub(r"\(.*\)", "", stated)
    if base in NATIVE:
        return "", NATIVE[base]
    if base in ("numeric", "money"):
        size = re.fullmatch(r"numeric\((\d+),(\d+)\)", stated)
        exact = size and 38 >= int(size[1]) >= int(size[2])
        return "::numeric::text", stated.replace("numeric", "DECIMAL") if exact else NUMERIC
    return ("::text[]", "VARCHAR[]") if base.endswith("[]") else ("::text", "UUID" if base == "uuid" else "VARCHAR")


def _cause(error: BaseException) -> str:
    """The server's words with its hint, and without the driver's wrapping."""
    said = re.findall(r"(?:ERROR|FATAL|HINT):  (.*)", str(error)) or [reason(error).rpartition("]")[2]]
    return " ".join(f"{line.strip(': .')}." for line in said)


@contextmanager
def connected(runner: DuckDBRunner, url: str) -> Iterator[Postgres]:
    url = re.sub(r"^(\w+)\+\w+", r"\1", url)  # SQLAlchemy names its driver there
    with ExitStack() as stack:
        try:
            database = stack.enter_context(adbc_driver_postgresql.connect(url))
            server = Postgres(runner, stack.enter_context(adbc.AdbcConnection(database)))
        except adbc.Error as error:
            refusal = _refusal(url, str(error))
        else:
            server.begin()
            yield server
            return
    raise InputError(f"Cannot connect to PostgreSQL: {refusal}")  # outside `except`: the cause may quote the password


def _refusal(url: str, message: str) -> str:
    """An @ or / in a password makes libpq take a piece of it for the host, the port or the database."""
    said = " ".join(message.partition("Failed to connect: ")[2].partition("\n")[0].split())
    misread = re.search("[@/].*@", url.partition("://")[2])
    if said and not misread and (UNDERSTOOD.match(said) or not re.search(":.*:.*@|password", url)):
        return f"{said.rstrip('.')}."
    return "check the URL. Percent-encode any @ / % & or ? in its password, or set PGPASSWORD instead."
