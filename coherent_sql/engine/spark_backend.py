"""Work tables as checkpointed DataFrames of a Spark session. Only `fetch` brings rows to the driver."""

import secrets
import weakref
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from pyspark.sql import DataFrame, SparkSession

from coherent_sql.engine.dialect import Dialect
from coherent_sql.engine.runner import Progress, Row
from coherent_sql.engine.spark_dialect import SparkDialect
from coherent_sql.errors import EngineError

# A work table has no statistics, so Spark is told which tables are small.
ONE_TASK_ROWS = 2_000
BROADCAST_ROWS = 200_000


class SparkBackend:
    depth: int | None = None
    slice_rows: int | None = None  # Spark partitions an aggregation by itself

    def __init__(self, session: SparkSession, progress: Progress | None = None) -> None:
        self.session, self._progress = session, progress
        self.remote = is_remote(session)
        self.dialect: Dialect = SparkDialect()
        self.prefix = f"coherent_sql_{secrets.token_hex(4)}_"  # the session may be shared
        self._views: dict[str, DataFrame | None] = {}  # each with the checkpoint to release, if any
        self._release_all = weakref.finalize(self, _release, session, self._views, None)
        self._release_all.atexit = False

    def create(self, step: str, name: str, select: str) -> int:
        with self.running(step):
            checkpoint = self._remote_checkpoint if self.remote else self._checkpoint
            frame, size = checkpoint(name, self.session.sql(select))
            if size <= ONE_TASK_ROWS:
                frame = frame.coalesce(1)
            elif size <= BROADCAST_ROWS:
                frame = frame.hint("broadcast")
            frame.createTempView(name)
        return size

    def _checkpoint(self, name: str, query: DataFrame) -> tuple[DataFrame, int]:
        """A checkpoint cuts the lineage, which would otherwise grow with every level.

        It keeps the size estimate, though, whose digits multiply with each join until planning stalls.
        """
        stored = self._views[name] = query.localCheckpoint(eager=False)
        size, java = int(stored.count()), stored._jdf
        plain = self.session._jsparkSession.internalCreateDataFrame(java.queryExecution().toRdd(), java.schema(), False)
        return DataFrame(plain, self.session), size

    def _remote_checkpoint(self, name: str, query: DataFrame) -> tuple[DataFrame, int]:
        """Without the JVM, the way to shed the estimate is a cache, which knows its true size."""
        query.persist()
        try:
            size = int(query.count())
            stored = self._views[name] = query.localCheckpoint()
        finally:
            query.unpersist()
        return stored, size

    def fetch(self, step: str, select: str) -> list[Row]:
        with self.running(step):
            return [tuple(row) for row in self.session.sql(select).collect()]

    def drop(self, names: Sequence[str]) -> None:
        _release(self.session, self._views, names)

    def bounded(self, room: int) -> AbstractContextManager[None]:
        return nullcontext()  # the cluster has its own limits

    def close(self) -> None:
        self._release_all()

    def view(self, frame: DataFrame) -> str:
        """A name by which SQL can read a DataFrame."""
        name = f"{self.prefix}source_{secrets.token_hex(4)}"
        frame.createTempView(name)
        self._views[name] = None
        return name

    def hand_over(self, name: str) -> DataFrame:
        """A work table for the caller to keep. Spark frees it when they let go of it."""
        if self.remote:  # a frame there would look its view up by name, after the view has gone
            return self._views[name]
        self._views[name] = None
        return self.session.table(name)

    @contextmanager
    def running(self, step: str) -> Iterator[None]:
        if self._progress:
            self._progress(step, None)
        try:
            yield
        except Exception as error:
            if not type(error).__module__.startswith(("pyspark", "py4j")):  # a Connect client may lack py4j
                raise
            cause = str(getattr(error, "java_exception", error)).strip().partition("\n")[0]
            raise EngineError(f"Step {step} failed on Spark: {cause[:400]}") from error


def is_remote(session: SparkSession) -> bool:
    """Whether it is a client of Spark Connect, which has no JVM and may share no disk with its server."""
    return type(session).__module__.startswith("pyspark.sql.connect")


def _release(session: SparkSession, views: dict[str, DataFrame | None], names: Sequence[str] | None) -> None:
    remote = is_remote(session)
    if session.is_stopped if remote else session.sparkContext._jsc is None:  # it has taken everything with it
        return
    for name in list(views if names is None else names):
        session.catalog.dropTempView(name)
        if (stored := views.pop(name)) is not None and not remote:  # Connect frees a checkpoint that is let go
            # DataFrame.unpersist does not reach the RDD behind a checkpoint.
            stored._jdf.queryExecution().analyzed().rdd().unpersist(False)
