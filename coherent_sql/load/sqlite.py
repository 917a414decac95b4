"""Tables and views of a SQLite file, which is only ever read."""

import csv
import glob
import re
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table, traced
from coherent_sql.errors import InputError
from coherent_sql.load.options import Plan, ReadOptions
from coherent_sql.load.rows import SAMPLE_ROWS, Rows, Sample, by_column
from coherent_sql.load.tables import Entry, Tables

BATCH_ROWS = 10_000  # between which Python can answer a Ctrl-C
TYPES = {  # to try, by the declared type
    "CHAR|CLOB|TEXT": [],
    "BOOL": ["BOOLEAN", "BIGINT"],
    "DATETIME|TIMESTAMP": ["TIMESTAMP", "BIGINT", "DOUBLE"],
    "DATE": ["DATE", "TIMESTAMP", "BIGINT", "DOUBLE"],
    "REAL|FLOA|DOUB": ["DOUBLE"],
    "": ["BIGINT", "DOUBLE"],
}


class SQLite(Tables):
    def __init__(self, runner: DuckDBRunner, connection: sqlite3.Connection) -> None:
        self.runner, self.connection = runner, connection

    def entries(self) -> list[Entry]:
        return [Entry(["main", "main", name], bool(is_view), True) for name, is_view in self.run("tables")]

    def rows(self, entry: Entry) -> Rows:
        return SQLiteRows(self, entry)

    def origin(self, entry: Entry, plan: Plan, options: ReadOptions, rows: Rows) -> str:
        return "it is in SQLite, and the script is in DuckDB's SQL. Write a release with --out, or `load` it first"

    def run(self, step: str, **params: object) -> sqlite3.Cursor:
        select = self.runner.render(f"load/sqlite.{step}", **params)
        with traced(f"load/sqlite.{step}", select):
            return self.connection.execute(select)


class SQLiteRows(Rows):
    """Every column counts as text until it is fetched."""

    def __init__(self, database: SQLite, entry: Entry) -> None:
        runner, name, self.database = database.runner, entry.path[2], database
        self.declared: dict[str, str] = dict(database.run("columns", table=name))
        columns = dict.fromkeys(self.declared, "VARCHAR")
        super().__init__(runner, f"SQLite {entry.kind}", Table(runner.sql.ident(name)), columns)

    @cached_property
    def sample(self) -> Sample:
        head = self.database.run("cells", table=self.table, names=self.columns, limit=SAMPLE_ROWS)
        return by_column(list(self.columns), [list(map(str, row)) for row in head])

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        runner, cells = self.runner, self.database.run("cells", table=self.table, names=names, limit=None)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", dir=runner.backend.folder) as file:
            while batch := cells.fetchmany(BATCH_ROWS):
                csv.writer(file).writerows(batch)
            file.flush()
            texts = runner.table("load/sqlite.texts", pattern=glob.escape(file.name), names=names)
        if not (candidates := {name: types for name in names if (types := _types(self.declared[name]))}):
            return texts
        casts = dict(
            zip(candidates, *runner.rows("load/sqlite.types", table=texts, candidates=candidates), strict=True)
        )
        self.columns.update(casts)
        typed = runner.table("load/rows.columns", table=texts, names=names, casts=casts)
        runner.drop(texts)
        return typed


def _types(declared: str) -> list[str]:
    exact = re.fullmatch(r"(?:DECIMAL|NUMERIC) ?\((\d+), ?(\d+)\)", declared)
    stated = [f"DECIMAL({exact[1]},{exact[2]})"] if exact and 38 >= int(exact[1]) > int(exact[2]) else []
    return stated + next(types for pattern, types in TYPES.items() if re.search(pattern, declared))


@contextmanager
def opened(runner: DuckDBRunner, path: Path) -> Iterator[SQLite]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=2)) as connection:
            connection.execute("BEGIN")  # the table and its lookups are read as of one moment
            yield SQLite(runner, connection)
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise InputError(f"{path} is locked: a program is writing to it. Wait, or read a copy.") from error
        raise InputError(f"Cannot read {path} as a SQLite database: {error}.") from error
