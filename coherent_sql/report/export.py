"""A table as CSV, JSON, Parquet or a DuckDB table."""

import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import duckdb

from coherent_sql.engine.duckdb_backend import DuckDBRunner, describe
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, OutputError
from coherent_sql.report.files import blamed_on, staged
from coherent_sql.report.tables import NewTable

log = logging.getLogger("coherent_sql")

ESCAPED = "Text that a spreadsheet would run as a formula has a leading ' in the CSV; coherent-sql reads it back."


@dataclass(frozen=True)
class Export:
    runner: DuckDBRunner
    table: Table

    @property
    def columns(self) -> dict[str, str]:
        return describe(self.runner, self.table)

    def relation(self) -> duckdb.DuckDBPyRelation:
        return self.runner.backend.connection.sql(self.table.select)

    def csv(self, path: Path) -> None:
        runner, columns = self.runner, self.columns
        self._copy(runner.query("report/export.as_csv", table=self.table, columns=columns), path, "FORMAT csv, HEADER")
        texts = [name for name, kind in columns.items() if kind == "VARCHAR"]
        if texts and runner.rows("report/export.formulas", table=self.table, columns=texts)[0][0]:
            log.info(ESCAPED)

    def parquet(self, path: Path) -> None:
        self._copy(self.table, path, "FORMAT parquet")

    def json(self, out: BinaryIO, head: Mapping[str, object], key: str) -> None:
        """One object: `head`, then the rows under `key`. The rows never pass through Python objects."""
        rows = Path(self.runner.backend.folder) / "rows.json"
        query = self.runner.query("report/export.as_json", table=self.table, columns=self.columns)
        self._copy(query, rows, "FORMAT json, ARRAY")
        out.write(f'{json.dumps(head)[:-1]}, "{key}": '.encode())
        _pour(rows, out)
        out.write(b"}\n")

    def stream_csv(self, out: BinaryIO) -> None:
        rows = Path(self.runner.backend.folder) / "rows.csv"
        self.csv(rows)
        _pour(rows, out)

    def database(self, path: Path, new: NewTable) -> None:
        """Add the table to a database file, which is made if it is missing."""
        if path.exists():
            with blamed_on(path):
                self._add_table(path, new, "")
        else:
            with staged(path, force=False) as draft:
                self._add_table(draft, new, "")

    def database_for_others(self, path: Path, new: NewTable) -> None:
        """A new file in the format of DuckDB 1.0, which is slower to write but which any recipient can open."""
        self._add_table(path, new, ", STORAGE_VERSION 'v1.0.0'")

    def _add_table(self, path: Path, new: NewTable, options: str) -> None:
        with self._attached(path, options) as database:
            inside = new.within(database)
            inside.check(self.runner, lambda select: self.runner.backend.fetch("find_table", select))
            self.runner.backend.execute("write", inside.statement(self.runner.sql, self.table.select))

    @contextmanager
    def _attached(self, path: Path, options: str) -> Iterator[str]:
        backend, name = self.runner.backend, "db"  # the file keeps this name, so it says nothing of the tool
        try:
            backend.execute("open", f"ATTACH {self._path(path)} AS {name} (TYPE duckdb{options})")
        except EngineError as error:
            if "Could not set lock" in str(error):
                raise OutputError(f"Cannot write {path}: another program has it open. Close that first.") from error
            raise
        try:
            yield name
            backend.execute("close", f"CHECKPOINT {name}")
        finally:
            backend.execute("close", f"DETACH {name}")

    def _copy(self, table: Table, path: Path, options: str) -> None:
        self.runner.backend.execute("write", f"COPY (\n{table.select}\n) TO {self._path(path)} ({options})")

    def _path(self, path: Path) -> str:
        return self.runner.sql.literal(str(path.absolute()))


def _pour(path: Path, out: BinaryIO) -> None:
    with path.open("rb") as rows:
        shutil.copyfileobj(rows, out)
    path.unlink()
