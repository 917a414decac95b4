"""A source on Spark. Baskets stay with the executors; results come to a local DuckDB to be written."""

import os
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pyspark
from pyspark.sql import DataFrame, SparkSession

from coherent_sql.engine.arrow import stored
from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Runner, Table
from coherent_sql.engine.spark_backend import SparkBackend
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.formats import PARQUET
from coherent_sql.load.inputs import existing, expand, named, patterns, without_secrets
from coherent_sql.load.long import read_in_place
from coherent_sql.load.names import column_named, matching, qualified
from coherent_sql.load.options import DEFAULT_TABLE, Catalogue, Loaded
from coherent_sql.load.source import open_lookup
from coherent_sql.report.export import Export
from coherent_sql.workspace.options import Settings
from coherent_sql.workspace.workspace import Workspace

NO_SCRIPT = "--emit-sql needs DELETE and transactions, which Spark's default catalogue lacks"
FOR_FILES = ("layout", "ignore", "encoding", "delimiter", "header", "separator", "strip", "fill_down", "sheet")
OLDEST = 4  # the SQL needs collations
LOCAL_TYPES = {
    "string": "VARCHAR",
    "array<string>": "VARCHAR[]",
    "timestamp_ntz": "TIMESTAMP",
}  # other names are the same in DuckDB


class SparkWorkspace(Workspace):
    def __init__(self, source: object, settings: Settings, local: DuckDBRunner) -> None:
        super().__init__(source, settings, local)
        for option in ("memory_limit", "threads"):
            if settings.options.get(option) is not None:
                raise OptionError(f"--{option.replace('_', '-')} is for DuckDB. Size Spark with its own settings.")
        _require_version(pyspark.__version__, "pyspark")
        self._spark = SparkBackend(_session(source, settings.options.get("master")), settings.options.get("progress"))
        with self._spark.running("connect"):
            _require_version(self._spark.session.version, "the Spark server")
        self.runner = Runner(self._spark)

    def _read(self) -> Loaded:
        with self._spark.running("read"):
            frame = self._frame()
            return replace(self._staged() if frame is None else self._in_place(frame), origin=NO_SCRIPT)

    def parquet(self, path: Path) -> Table:
        with self._spark.running("read"):
            if self._spark.remote:
                return Table(self._spark.view(self._stage(super().parquet(path))))
            return Table(self._spark.view(self._spark.session.read.parquet(_local_path(path))))

    def export(self, table: Table) -> Export:
        frame, rows = self._spark.session.sql(table.select), Path(self.local.backend.folder) / "result.jsonl"
        with self._spark.running("export"), rows.open("w", encoding="utf-8") as file:
            for (line,) in frame.selectExpr("to_json(struct(*))").toLocalIterator():
                file.write(line + "\n")
        columns = {name: LOCAL_TYPES.get(kind, kind) for name, kind in frame.dtypes}
        return Export(self.local, self.local.table("report/export.json_lines", path=str(rows), columns=columns))

    def to_spark(self, table: Table) -> DataFrame:
        return self._spark.hand_over(self.runner.store(table).sql)

    def write_release(self, lines: Table, path: Path) -> None:
        """One executor writes the file, in a folder that it can reach. Over Connect, the client writes it."""
        if path.suffix != ".parquet":
            raise OptionError("On Spark, --out must be a .parquet file: other formats would pass through the driver.")
        if self._spark.remote:
            with self._spark.running("write"):
                rows = self._spark.session.sql(lines.select).toArrow()
            Export(self.local, stored(self.local, rows, (), {})).parquet(path)
            return
        parts = path.with_name("parts")
        with self._spark.running("write"):
            self._spark.session.sql(lines.select).coalesce(1).write.parquet(f"file:{parts}")
        next(parts.glob("part-*.parquet")).rename(path)
        shutil.rmtree(parts)

    def _close_engine(self) -> None:
        self._spark.close()
        super()._close_engine()

    def _frame(self) -> DataFrame | None:
        """The source, if Spark can read it where it is."""
        source, options, session = self.source, self.settings.read.for_source(), self._spark.session
        if isinstance(source, DataFrame):
            return source
        if type(source).__name__ == "SparkSession":
            return session.sql(options.query) if options.query else self._table(options.table or DEFAULT_TABLE)
        if not patterns(source) or source == "-":
            return None
        name = patterns(source)[0]
        if "://" in name:
            return session.read.parquet(name)
        if self._can_reach(existing(source) if named(source) else []):
            return session.read.parquet(*map(_local_path, [Path(name)] if os.path.isdir(name) else self.files))
        return None if named(source) or re.search(r"[/*]", name) else self._table(name)

    def _can_reach(self, paths: list[Path]) -> bool:
        """Whether the executors can read these local files by themselves."""
        return bool(paths) and not self._spark.remote and all(path.suffix.lower() in PARQUET for path in paths)

    def _table(self, name: str) -> DataFrame:
        quoted = qualified(self.runner.sql, name)
        if not self._spark.session.catalog.tableExists(quoted):
            raise InputError(f"There is no file or Spark table {name!r}.")
        return self._spark.session.table(quoted)

    def _in_place(self, frame: DataFrame) -> Loaded:
        options = self.settings.read.for_source()
        if given := [name for name in FOR_FILES if getattr(options, name) not in (None, (), False, "long")]:
            raise OptionError(f"--{given[0]} cannot work on a Spark table. Name --tid and --item-column instead.")
        wanted = options.item_column or matching("item", frame.columns) or matching("items", frame.columns) or "item"
        item = column_named(wanted, frame.columns, "--item-column")
        if dict(frame.dtypes)[item].startswith("array"):  # a list per basket, as FPGrowth takes
            table = Table(self._spark.view(frame))
            numbered = not options.tid and not matching("tid", frame.columns)
            lines = self.runner.table("load/layouts.spark_lists", table=table, item=item, numbered=numbered)
            frame = self._spark.session.table(lines.sql)
        table = Table(self._spark.view(frame))
        options = replace(options, item_column=item)
        loaded = read_in_place(self.runner, table, dict(frame.dtypes), options, self._lookup)
        # Later steps scan the lines several times, and a source need not give the same rows twice.
        return replace(loaded, lines=self.runner.store(loaded.lines))

    def _lookup(self, name: str) -> Catalogue:
        """A frame, a file, or else a Spark table."""
        given, paths, escaped = self.settings.read.frames.get(name), expand(name), False
        if isinstance(given, DataFrame):
            frame = given
        elif self._can_reach(paths) and not os.path.isdir(name):
            frame = self._spark.session.read.parquet(*map(_local_path, paths))
        elif paths or given is not None:
            lookup = open_lookup(self.local, None, self.settings.read, name)
            frame, escaped = self._stage(lookup.table), lookup.escaped
        else:
            frame = self._table(name)
        return Catalogue(Table(self._spark.view(frame)), dict(frame.dtypes), escaped)

    def _staged(self) -> Loaded:
        """Read the source with DuckDB, and hand its tables to Spark."""
        loaded = super()._read()
        lines = self._stage(loaded.lines)
        carried = {name: dict(lines.dtypes)[f"c{n}"] for n, name in enumerate(loaded.carried)}
        loaded = replace(loaded, lines=Table(self._spark.view(lines), loaded.lines.size), carried=carried)
        if loaded.labels:
            loaded = replace(loaded, labels=Table(self._spark.view(self._stage(loaded.labels)), loaded.labels.size))
        if loaded.catalogue:
            frame = self._stage(loaded.catalogue.table)
            table, columns = Table(self._spark.view(frame)), dict(frame.dtypes)
            loaded = replace(loaded, catalogue=replace(loaded.catalogue, table=table, columns=columns))
        return loaded

    def _stage(self, table: Table) -> DataFrame:
        """A local table goes to the executors as Parquet, through this machine's disk; or over Connect as Arrow."""
        if self._spark.remote:
            from pyspark.sql.pandas.types import from_arrow_schema

            rows = Export(self.local, table).relation().to_arrow_table()
            return self._spark.session.createDataFrame(rows, from_arrow_schema(rows.schema, prefer_timestamp_ntz=True))
        if not self._spark.session.sparkContext.master.startswith("local"):
            raise OptionError("With a remote --master, the source and its lookups must be Spark tables or Parquet.")
        path = Path(tempfile.mkdtemp(dir=self.local.backend.folder)) / "lines.parquet"
        Export(self.local, table).parquet(path)
        return self._spark.session.read.parquet(_local_path(path))


def _session(source: object, master: str | None) -> SparkSession:
    if isinstance(source, DataFrame):
        return source.sparkSession
    if type(source).__name__ == "SparkSession":  # Connect's is no subclass
        return source
    if (master or "").startswith("sc://"):
        return _connect(master or "")
    if session := SparkSession.getActiveSession():
        return session
    builder = SparkSession.builder.appName("coherent-sql").config("spark.log.level", "ERROR")
    builder = builder.config("spark.ui.showConsoleProgress", "false")
    if master:
        builder = builder.master(master)
    if (master or "").startswith("local"):  # nothing on this machine alone needs an open port
        loopback = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1"}
        builder = builder.config(map=loopback | {"spark.ui.enabled": "false"})
    try:
        return builder.getOrCreate()
    except Exception as error:  # a missing Java and a bad master fail in unrelated ways
        raise OptionError(
            f"Spark did not start. It needs Java 17 and a valid --master: {str(error)[:200]!r}"
        ) from error


def _connect(url: str) -> SparkSession:
    try:
        from pyspark.sql.connect.client.retries import DefaultPolicy
        from pyspark.sql.connect.session import SparkSession as RemoteSession
    except ImportError as error:
        raise OptionError("Spark Connect needs its client. Install the `spark-connect` extra.") from error
    try:
        session = RemoteSession.builder.remote(url).getOrCreate()
        patient = session.client.get_retry_policies()
        session.client.set_retry_policies([DefaultPolicy(max_retries=3)])  # or a wrong address costs ten minutes
        try:
            _ = session.version
        finally:
            session.client.set_retry_policies(patient)
    except Exception:  # its messages quote the URL, which may hold a token
        raise OptionError(f"No Spark Connect server answers at {without_secrets(url)}. Check --master.") from None
    return session


def _require_version(version: str, what: str) -> None:
    if int(version.partition(".")[0]) < OLDEST:
        raise OptionError(f"--engine spark needs Spark {OLDEST}.0 or later, and {what} is {version}. Upgrade it.")


def _local_path(path: Path) -> str:
    """Spark reads every path as a glob."""
    return "file:" + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", str(path.absolute()))
