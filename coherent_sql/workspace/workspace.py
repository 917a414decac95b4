"""One call's private engine, with the source read into it."""

import glob
import logging
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from coherent_sql.counting.encode import Encoded, KeptPairs, Narrowing, Spelling, encode
from coherent_sql.counting.lookup import case_twins
from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.inputs import files
from coherent_sql.load.options import DEFAULT_TABLE, Loaded
from coherent_sql.load.source import read
from coherent_sql.mine.summary import counted
from coherent_sql.report.export import Export
from coherent_sql.report.tables import NewTable
from coherent_sql.workspace.inputs import Stamp, hashes, inputs, read_paths, stamp
from coherent_sql.workspace.labels import Labels, read_labels
from coherent_sql.workspace.options import Settings

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

log = logging.getLogger("coherent_sql")


@dataclass(frozen=True)
class Reading:
    """How a source was read. lines = kept + repeats + the skipped ones."""

    description: str
    lines: int
    kept: int
    repeats: int | None  # not counted by `load`, nor by a search that encodes only some items
    skipped: dict[str, int]  # by reason

    def __str__(self) -> str:
        repeats = " (repeats and all)" if self.repeats is None else f" + {self.repeats:,} repeats"
        parts = [f"{self.kept:,} kept{repeats}", f"{sum(self.skipped.values()):,} skipped"]
        reasons = ", ".join(f"{n:,} {reason}" for reason, n in self.skipped.items())
        return f"Read as {self.description}. {self.lines:,} lines = {' + '.join(parts)}{reasons and f' ({reasons})'}."


class Workspace:
    """A source on DuckDB. `runner` does the work; `local` reads and writes files, and here is the same."""

    def __init__(self, source: object, settings: Settings, local: DuckDBRunner) -> None:
        self.source, self.settings, self.local = source, settings, local
        self.runner: AnyRunner = local
        self._stamps: dict[Path, Stamp] = {}
        self._held: tuple[Encoded, Reading] | None = None
        self._give_back: Callable[[Workspace], None] | None = None

    @cached_property
    def loaded(self) -> Loaded:
        self._stamps = {path: stamp(path) for path in read_paths(self.source, self.settings.read)}
        return self._read()

    def hashes(self) -> dict[Path, str]:
        """SHA-256 of the source's files, then of lookups and write-ahead logs. Standard input is `-`."""
        _ = self.loaded
        return hashes(self._stamps, self.local.backend.folder)

    def beside(self, source: object, settings: Settings) -> "Workspace":
        """A second source on the same engine, so that the two can be compared."""
        other = copy(self)
        other.source, other.settings, other._held = source, settings, None
        for cached in ("loaded", "labels", "counted_lines"):
            vars(other).pop(cached, None)
        return other

    def hold(self) -> None:
        """Copy the source and encode it, once for every workspace that `lend` gives."""
        loaded, store = self.loaded, self.runner.store
        self.loaded = replace(loaded, lines=store(loaded.lines), labels=loaded.labels and store(loaded.labels))
        data, reading = self.encode()
        self._held = replace(data, kept_pairs=KeptPairs(self.runner)), reading

    def lend(self, give_back: Callable[["Workspace"], None]) -> "Workspace":
        """The held source for one call. Closing it drops only that call's tables, and then calls `give_back`."""
        other = copy(self)
        other.local, other._give_back = self.local.branch(), give_back
        other.runner = other.local if self.runner is self.local else self.runner.branch()
        return other

    def parquet(self, path: Path) -> Table:
        """A Parquet file with all its columns, for `runner` to read."""
        return self.local.query("load/formats.parquet", pattern=glob.escape(str(path.absolute())))

    def export(self, table: Table) -> Export:
        return Export(self.local, table)

    def to_spark(self, table: Table) -> "DataFrame":
        raise OptionError("This result was not made on Spark. Use to_pandas() or to_arrow().")

    def write_release(self, lines: Table, path: Path) -> None:
        export = self.export(lines)
        if path.suffix == ".csv":
            export.csv(path)
        elif path.suffix == ".parquet":
            export.parquet(path)
        else:
            export.database_for_others(path, NewTable([DEFAULT_TABLE]))

    def close(self) -> None:
        if self._give_back:
            self.runner.drop_all_but()
            self.local.drop_all_but()
            self._give_back(self)
        else:
            self._close_engine()

    @property
    def spelling(self) -> Spelling:
        spelling = replace(self.settings.spelling, escaped=self.loaded.escaped)
        return replace(spelling, exclude=tuple(self.labels.ids(spelling.exclude))) if spelling.exclude else spelling

    @cached_property
    def labels(self) -> Labels:
        return read_labels(self.runner, self.loaded, replace(self.settings.spelling, escaped=self.loaded.escaped))

    @property
    def files(self) -> list[Path]:
        return files(self.source)

    @property
    def inputs(self) -> list[Path]:
        """Every file that must never be overwritten."""
        return inputs(self.source, self.settings.read)

    @property
    def connection(self) -> duckdb.DuckDBPyConnection | None:
        """The caller's, if that is the source."""
        return self.source if isinstance(self.source, duckdb.DuckDBPyConnection) else None

    def encode(self, narrowing: Narrowing | None = None) -> tuple[Encoded, Reading]:
        """With every item, or at least those that `narrowing` picks."""
        if self._held:
            return replace(self._held[0], runner=self.runner), self._held[1]
        lines, tuning, grouped = self.counted_lines, self.settings.tuning, self.loaded.grouped
        data = encode(self.runner, lines, self.spelling, tuning, grouped=grouped, narrowing=narrowing)
        stats = data.stats
        reading = self.reading(stats.n_keyed_rows, stats.n_named_rows, None if data.narrowing else stats.n_lines)
        noted = log.isEnabledFor(logging.INFO) and not data.spelling.ignore_case
        if noted and (twins := case_twins(data)):
            log.info(
                "Items that differ only in case count apart: %s (%s in all). --ignore-case merges them.",
                " and ".join(twins[0]),
                counted(len(twins), "such set"),
            )
        return data, reading

    def reading(self, with_tid: int, with_item: int, distinct: int | None) -> Reading:
        """Account for every line, and log it."""
        loaded, rows = self.loaded, self.counted_lines.size or 0
        no_item = "with no item or an excluded one" if self.spelling.exclude else "with no item"
        skipped = {**loaded.skipped, "with no tid": rows - with_tid, no_item: with_tid - with_item}
        skipped = {reason: int(n) for reason, n in skipped.items() if n}
        lines = rows + sum(loaded.skipped.values())
        kept, repeats = (with_item, None) if distinct is None else (distinct, with_item - distinct)
        reading = Reading(loaded.description, lines, kept, repeats, skipped)
        if not with_tid:
            raise InputError(f"The source holds no baskets. {reading}")
        log.log(logging.WARNING if rows > with_tid else logging.INFO, "%s", reading)
        for note in loaded.notes:
            log.info("%s", note)
        return reading

    def _close_engine(self) -> None:
        self.local.backend.close()

    def _read(self) -> Loaded:
        return read(self.local, self.source, self.settings.read)

    @cached_property
    def counted_lines(self) -> Table:
        lines = self.loaded.lines
        return replace(lines, size=lines.size or self.runner.rows("counting/encode.count_rows", table=lines)[0][0])
