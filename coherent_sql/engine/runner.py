"""The one place that renders templates, runs them, traces them and drops their work tables."""

import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any, Generic, Protocol, TypeVar

from jinja2 import BytecodeCache, Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined, pass_context
from jinja2.bccache import Bucket

from coherent_sql.engine.dialect import Dialect, Value
from coherent_sql.errors import LimitError
from coherent_sql.syntax import CELL_START, FORMULA, HIDDEN_FORMULA, SIGN

trace = logging.getLogger("coherent_sql.sql")

SPACES = "[ \t\r\n\u00a0\u1680\u2000-\u200b\u202f\u205f\u3000]+"  # a run of anything that reads as one space

Row = tuple[Any, ...]
Progress = Callable[[str, float | None], None]
"""Called with the running step and, when the engine knows it, the share of that step done."""


@dataclass(frozen=True)
class Table:
    """Anything that can follow FROM: a work table's name or a bracketed query."""

    sql: str
    size: int | None = None  # unknown for a query, and in a script
    step: str | None = None  # the step that a query came from

    def __str__(self) -> str:
        return self.sql

    @property
    def select(self) -> str:
        return self.sql[1:-1].strip() if self.sql.startswith("(") else f"SELECT * FROM {self.sql}"

    @property
    def empty(self) -> bool:
        return self.size == 0


class OutOfRoomError(Exception):
    """A step needed more than `Backend.bounded` allows. Its text names the user's own limit, if that was reached."""


class Backend(Protocol):
    """Runs SQL on one engine, and knows nothing of the algorithms."""

    dialect: Dialect
    prefix: str  # starts every work table's name
    depth: int | None  # set only in a script, which cannot look at results and so unrolls this many levels
    slice_rows: int | None  # the most rows that one aggregation should take; None for no bound

    def create(self, step: str, name: str, select: str) -> int | None: ...
    def fetch(self, step: str, select: str) -> list[Row]: ...
    def drop(self, names: Sequence[str]) -> None: ...
    def close(self) -> None: ...

    def bounded(self, room: int) -> AbstractContextManager[None]:
        """In this block, work may take `room` more bytes of memory and half that of disk, if the engine can tell."""


B_co = TypeVar("B_co", bound=Backend, covariant=True)


class Runner(Generic[B_co]):
    """A step is `folder/file.name`, or `folder/file` for a template of one step. Keyword arguments fill it."""

    def __init__(self, backend: B_co) -> None:
        self.backend = backend
        self.sql = backend.dialect
        self._numbers = count(1)
        self._tables: list[str] = []
        self._lasting: set[str] = set()

    @property
    def live(self) -> bool:
        """Whether results can be read. A script's cannot."""
        return self.backend.depth is None

    def branch(self) -> "Runner[B_co]":
        """A runner on the same engine, which can read this one's work tables but drops only its own."""
        other = Runner(self.backend)
        other._numbers = self._numbers
        return other

    def render(self, step: str, /, **params: object) -> str:
        template = _templates(self.sql).get_template(f"{step}.sql")
        # Macros leave reference cycles behind. Emptying what those share lets a dropped result go at once.
        shared = {**template.globals, **params}
        text = "".join(template.root_render_func(template.new_context(shared, shared=True)))
        shared.clear()
        return text.strip()

    def query(self, step: str, /, **params: object) -> Table:
        """The step as a subquery, run by whichever step reads it."""
        return Table("(\n" + self.render(step, **params) + "\n)", step=step)

    def table(self, step: str, /, **params: object) -> Table:
        """Run the step into a work table."""
        return self._create(step, self.render(step, **params))

    def sliced(self, step: str, rows: int | None, /, **params: object) -> Table:
        """Run an aggregation of about `rows` rows in slices that fit in memory; the template takes `slice`."""
        return self.stacked(self.query(step, slice=part, **params) for part in self.parts(rows))

    def stacked(self, queries: Iterable[Table]) -> Table:
        """Run queries into one work table, one after another."""
        table = None
        for query in queries:
            table = self.append(table, query)
        assert table
        return table

    def append(self, table: Table | None, query: Table) -> Table:
        """Add a query's rows to a work table, or start one. Only an engine that slices is asked to add."""
        if table is None:
            return self._create(query.step or "union", query.select)
        statement = f"INSERT INTO {table}\n{query.select}"
        with traced(query.step or "union", statement):
            ((added,),) = self.backend.fetch(query.step or "union", statement)
        return Table(table.sql, table.size + added)

    def parts(self, rows: int | None) -> list[tuple[int, int]]:
        """Each slice, as its number and how many there are."""
        slices = self.slices(rows)
        return [(k, slices) for k in range(slices)]

    def slices(self, rows: int | None) -> int:
        limit = self.backend.slice_rows
        return 1 + rows // limit if rows and limit else 1

    def store(self, table: Table) -> Table:
        """Run a query into a work table. A work table is returned as it is."""
        return self.append(None, table) if table.sql.startswith("(") else table

    def lasting(self, table: Table) -> Table:
        """Let a work table outlive the scopes that are open."""
        self._lasting.add(table.sql)
        return table

    def rows(self, step: str, /, **params: object) -> list[Row]:
        """Run the step and bring its (small) result into Python."""
        return self.fetch(self.query(step, **params))

    def fetch(self, table: Table) -> list[Row]:
        """The rows of a query or work table."""
        step = table.step or "fetch"
        with traced(step, table.select):
            return self.backend.fetch(step, table.select)

    def values(self, name: str, columns: Mapping[str, str], rows: Iterable[Sequence[Value]]) -> Table:
        """A work table of rows from Python; `columns` maps names to keys of `Dialect.types`."""
        return self._create(name, self.sql.values(columns, rows))

    def union(self, tables: Sequence[Table]) -> Table:
        """Tables with the same columns, as one."""
        filled = [table for table in tables if not table.empty] or tables[:1]
        if len(filled) == 1:
            return filled[0]
        sizes = [table.size for table in filled if table.size is not None]
        stacked = " UNION ALL ".join(f"SELECT * FROM {table}" for table in filled)
        return Table(f"({stacked})", sum(sizes) if len(sizes) == len(filled) else None)

    def drop(self, *tables: Table) -> None:
        self._drop([table.sql for table in tables if table.sql in self._tables])

    def drop_all_but(self, *kept: Table) -> None:
        self._drop([name for name in self._tables if not any(name in table.sql for table in kept)])

    @contextmanager
    def scope(self) -> Iterator[Callable[[Table], Table]]:
        """Drop the work tables made inside the block, except those passed to the function it yields."""
        before, spared = set(self._tables), set(self._tables)

        def keep(table: Table) -> Table:
            spared.update(name for name in self._tables if name in table.sql)
            return table

        try:
            yield keep
        except (LimitError, OutOfRoomError):  # the caller may try something smaller
            self._drop([name for name in self._tables if name not in before | self._lasting])
            raise
        self._drop([name for name in self._tables if name not in spared | self._lasting])

    def _create(self, step: str, select: str) -> Table:
        name = f"{self.backend.prefix}{next(self._numbers):03}_{re.split('[/.]', step)[-1]}"
        with traced(step, f"-- into {name}\n{select}"):
            size = self.backend.create(step, name, select)
        self._tables.append(name)
        return Table(name, size)

    def _drop(self, names: list[str]) -> None:
        if names:
            self._tables = [name for name in self._tables if name not in names]
            self.backend.drop(names)


AnyRunner = Runner[Backend]


@contextmanager
def traced(step: str, statement: str) -> Iterator[None]:
    """Log a statement with its time, also when it fails."""
    start = time.perf_counter()
    try:
        yield
    finally:
        trace.debug("-- %s: %.1f ms\n%s;", step, (time.perf_counter() - start) * 1000, statement)


class _Steps(PackageLoader):
    """In a template of several steps, each follows a line `-- name: STEP`. All share what stands above the first."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool] | None]:
        file, _, step = template.removesuffix(".sql").partition(".")
        source, path, is_current = super().get_source(environment, f"{file}.sql")
        if step:
            shared, *parts = re.split(r"^-- name: (\w+)\n", source, flags=re.MULTILINE)
            source = shared + dict(zip(parts[::2], parts[1::2], strict=True))[step]
        return source, path, is_current


class _TemplateCache(BytecodeCache):
    """Compiled templates, in the temporary folder. A cleaner may remove it at any time, so each use opens it anew."""

    PATTERN = "coherent-sql-%s.bytecode"

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, RuntimeError):
            FileSystemBytecodeCache(pattern=self.PATTERN).load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, RuntimeError):
            FileSystemBytecodeCache(pattern=self.PATTERN).dump_bytecode(bucket)


@cache
def _templates(sql: Dialect) -> Environment:
    environment = Environment(
        loader=_Steps("coherent_sql.sql_templates", ""),
        bytecode_cache=_TemplateCache(),  # compiling the templates would otherwise be a fifth of a small run
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        sql=sql, FORMULA=FORMULA, HIDDEN_FORMULA=HIDDEN_FORMULA, CELL_START=CELL_START, SIGN=SIGN, SPACES=SPACES
    )
    # Jinja would run a plain filter on constants while compiling, and the cache would keep that quoting for good.
    environment.filters["ident"] = pass_context(lambda _, name: sql.ident(name))
    environment.filters["literal"] = pass_context(lambda _, value: sql.literal(value))
    return environment
