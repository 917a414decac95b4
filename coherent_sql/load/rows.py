"""What every reader gives: named columns, a sample to infer from, and the chosen columns on demand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import duckdb

from coherent_sql.engine.duckdb_backend import DuckDBRunner, first_line
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError
from coherent_sql.load.options import Layout

SAMPLE_ROWS = 500

Sample = dict[str, list[str]]
"""The first values of each column, as trimmed text; a missing value is empty."""


class Rows:
    """A table that DuckDB can scan again and again. Readers of costlier sources override `fetch`."""

    layout: Layout | None = None  # what the format suggests when the column names do not decide
    textual = False  # every column is text, for want of types
    escaped = False
    condition: str | None = None  # --where, once it is typed

    def __init__(self, runner: DuckDBRunner, kind: str, table: Table, columns: dict[str, str] | None = None) -> None:
        self.runner = runner
        self.kind = kind  # such as "CSV" or "table sales"
        self.table = table
        self.columns = describe(runner, table) if columns is None else columns
        self.skipped: Counter[str] = Counter()
        self.notes: list[str] = []

    @cached_property
    def sample(self) -> Sample:
        rows = self.runner.rows("load/sample", table=self.table, columns=self.columns, limit=SAMPLE_ROWS)
        return by_column(list(self.columns), rows)

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        """A table with at least these columns. It may update their types in `columns`."""
        return self.table

    def require_all_columns(self) -> None:
        """Called when every column holds items. A reader that might lose a column stops here."""


def describe(runner: DuckDBRunner, table: Table) -> dict[str, str]:
    return {row[0]: row[1] for row in runner.backend.execute("load/describe", f"DESCRIBE FROM {table}")}


def by_column(names: Sequence[str], rows: Sequence[Sequence[str | None]]) -> Sample:
    return {name: [(row[at] or "").strip() if at < len(row) else "" for row in rows] for at, name in enumerate(names)}


@contextmanager
def reading(what: object) -> Iterator[None]:
    """Blame the source for what DuckDB or the system cannot read, though not for a lack of memory."""
    try:
        yield
    except (EngineError, duckdb.Error) as error:
        cause = error.__cause__ if isinstance(error, EngineError) else error
        if cause is None or isinstance(cause, duckdb.OutOfMemoryException):
            raise
        raise InputError(f"Cannot read {what}: {reason(cause)}") from error
    except OSError as error:
        raise InputError(f"Cannot read {what}: {error.strerror or error}.") from error


def reason(error: BaseException) -> str:
    """DuckDB's message without its class."""
    return first_line(error).split(" Error: ", 1)[-1]
