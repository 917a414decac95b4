"""A private, in-memory DuckDB. All work happens here, so a caller's database is only ever read."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import TypeVar

import duckdb

from coherent_sql.engine.dialect import Dialect
from coherent_sql.engine.duckdb_dialect import DuckDBDialect
from coherent_sql.engine.runner import OutOfRoomError, Progress, Row, Runner, Table, traced
from coherent_sql.errors import EngineError, OptionError

T = TypeVar("T")

POLL_SECONDS = 0.1
MOST_OF_DISK = 0.9  # as DuckDB itself allows
_HELD = "SELECT sum(memory_usage_bytes), sum(temporary_storage_bytes) FROM duckdb_memory()"


class DuckDBBackend:
    prefix = "cs_"
    depth: int | None = None
    slice_rows: int | None = 12_000_000

    def __init__(
        self, memory_limit: str | None = None, threads: int | None = None, progress: Progress | None = None
    ) -> None:
        self.dialect: Dialect = DuckDBDialect()
        self.folder = tempfile.mkdtemp(prefix="coherent-sql-")  # mode 700: spilled data stays private
        self._progress, self._memory_limit = progress, memory_limit
        self._bounds = 0  # blocks of `bounded` that are open
        self._stops: list[Callable[[], None]] = []
        self._worker = ThreadPoolExecutor(1)
        self._connecting = self._worker.submit(self._connect)  # meanwhile, Python can get its first step ready
        self._set("memory_limit", memory_limit, "a size such as 4GB")
        self._set("threads", threads, "a whole number of 1 or more")

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        return self._connecting.result()

    def create(self, step: str, name: str, select: str) -> int:
        return int(self.fetch(step, f"CREATE TABLE {name} AS\n{select}")[0][0])

    def fetch(self, step: str, select: str) -> list[Row]:
        return self.call(step, lambda: self.connection.execute(select).fetchall())

    def execute(self, step: str, statement: str) -> list[Row]:
        """Run and trace a statement that only DuckDB has, such as ATTACH or COPY."""
        with traced(step, statement):
            return self.fetch(step, statement)

    def drop(self, names: Sequence[str]) -> None:
        self.fetch("drop", ";".join(f"DROP TABLE {name}" for name in names))

    def call(self, step: str, work: Callable[[], T]) -> T:
        """Run `work` on another thread, because DuckDB often misses a Ctrl-C on its own."""
        # A Ctrl-C inside `futures.wait` can leave the future locked for good. A bare lock has no such moment.
        running = threading.Lock()
        running.acquire()
        future = self._worker.submit(work)
        self._worker.submit(running.release)
        try:
            self._report(step, None)
            while not running.acquire(timeout=POLL_SECONDS):
                percent = self.connection.query_progress()
                self._report(step, percent / 100 if percent >= 0 else None)
        except BaseException:
            while not future.done():
                for stop in (self.connection.interrupt, *self._stops):
                    stop()
                running.acquire(timeout=POLL_SECONDS)
            raise
        try:
            return future.result()
        except (duckdb.OutOfMemoryException, MemoryError) as error:
            if self._bounds:
                given = self._memory_limit and "max_temp_directory_size" not in str(error)
                raise OutOfRoomError(f"--memory-limit {self._memory_limit}" if given else "") from error
            raise EngineError(
                f"Out of memory or temporary disk space in step {step}. "
                "Raise --memory-limit, lower --threads, or point TMPDIR at a larger disk."
            ) from error
        except duckdb.Error as error:
            raise EngineError(f"Step {step} failed: {first_line(error)}") from error

    @contextmanager
    def bounded(self, room: int) -> Iterator[None]:
        """A memory limit that the user gave stands as it is, and none is ever raised."""
        usual = self._usual_limit
        self._bounds += 1
        try:
            ((in_memory, on_disk),) = self.fetch("bound", _HELD)
            most_disk = on_disk + int(MOST_OF_DISK * shutil.disk_usage(self.folder).free)
            self._limit(min(in_memory + room, usual), min(in_memory + on_disk + room // 2, most_disk))
            yield
        finally:
            self._bounds -= 1
            if not self._bounds:
                self._limit(usual, None)

    @contextmanager
    def stopping(self, stop: Callable[[], None]) -> Iterator[None]:
        """In this block, a Ctrl-C also calls `stop`: DuckDB cannot interrupt a source that it waits for."""
        self._stops.append(stop)
        try:
            yield
        finally:
            self._stops.pop()

    def close(self) -> None:
        self._worker.shutdown()
        self.connection.close()
        self._remove_folder()

    def _connect(self) -> duckdb.DuckDBPyConnection:
        connection = duckdb.connect(
            config={
                "temp_directory": self.folder,
                "autoinstall_known_extensions": False,
                "python_enable_replacements": False,
                "async_threads": 0,  # they are for remote files, and cost every call some milliseconds
            }
        )
        # The connection is not closed on collection: a relation handed to the caller may outlive us.
        self._remove_folder = weakref.finalize(connection, shutil.rmtree, self.folder, True)
        connection.execute(
            f"SET enable_progress_bar = {self._progress is not None}; SET enable_progress_bar_print = false"
        ).fetchall()
        return connection

    @cached_property
    def _usual_limit(self) -> int:
        return int(self.fetch("bound", "SELECT parse_formatted_bytes(current_setting('memory_limit'))")[0][0])

    def _limit(self, memory: int, disk: int | None) -> None:
        of_disk = "RESET max_temp_directory_size" if disk is None else f"SET max_temp_directory_size = '{disk}B'"
        self.fetch("bound", of_disk if self._memory_limit else f"{of_disk}; SET memory_limit = '{memory}B'")

    def _report(self, step: str, done: float | None) -> None:
        if self._progress:
            self._progress(step, done)

    def _set(self, setting: str, value: str | int | None, wanted: str) -> None:
        if value is None:
            return
        try:
            self.connection.execute(f"SET {setting} = {self.dialect.literal(value)}").fetchall()
        except duckdb.Error as error:
            self.close()
            raise OptionError(f"--{setting.replace('_', '-')} takes {wanted}, not {value!r}.") from error


DuckDBRunner = Runner[DuckDBBackend]


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


def reason(error: BaseException) -> str:
    """DuckDB's message without its class."""
    return first_line(error).split(" Error: ", 1)[-1]


def describe(runner: DuckDBRunner, table: Table) -> dict[str, str]:
    """The SQL type of each column."""
    return {name: kind for name, kind, *_ in runner.backend.execute("describe", f"DESCRIBE {table.select}")}
