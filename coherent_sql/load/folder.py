"""The files of a folder, a glob or a list as one table."""

import glob
import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import InputError
from coherent_sql.load.formats import PARQUET, open_file, open_parquet
from coherent_sql.load.inputs import existing, folder_values, patterns, visible_files
from coherent_sql.load.names import listed, matching
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.partitions import PathColumn, path_columns, wanted_files
from coherent_sql.load.rows import Rows, reading
from coherent_sql.load.stack import FILE, Part, StackedRows


def open_files(runner: DuckDBRunner, source: object, options: ReadOptions) -> Rows:
    paths, added = existing(source), path_columns(list(folder_values(source).values()))
    rows = _stacked(runner, paths, added, options) if paths[1:] or added else open_file(runner, paths[0], options)
    for folder in filter(os.path.isdir, patterns(source)):
        if others := sorted(set(visible_files(folder)).difference(paths)):
            rows.notes.append(f"Only Parquet and CSV files were read, and not {listed(path.name for path in others)}.")
    return rows


def _stacked(runner: DuckDBRunner, paths: list[Path], added: dict[str, PathColumn], options: ReadOptions) -> Rows:
    wanted, within = wanted_files(runner, len(paths), added, options), _without(options, [*added, FILE])
    parts = sorted(_parts(runner, [paths[at] for at in wanted or [0]], within), key=lambda part: part.numbers)
    own = [name for name in added if matching(name, parts[0].rows.columns)]
    if own and len(wanted) < len(paths):  # a file's own column wins, so its folder says nothing of its rows
        return _stacked(runner, paths, {name: added[name] for name in added if name not in own}, options)
    if not wanted:
        raise InputError(f"--where {options.where!r} keeps none of the {len(paths):,} files.")
    doubts_key = bool(added) and not options.tid  # `verify` keeps plain files apart by itself, but not partitions
    if FILE in f"{options.tid} {options.by} {options.carry} {options.where}":
        added = added | {FILE: PathColumn("VARCHAR", list(map(str, paths)))}
    rows = StackedRows(parts, {name: column.of(wanted) for name, column in added.items()}, doubts_key)
    if unread := len(paths) - len(wanted):
        rows.notes.append(f"--where rules out {unread:,} of {len(paths):,} files by their folders. They were not read.")
    return rows


def _parts(runner: DuckDBRunner, paths: list[Path], options: ReadOptions) -> Iterator[Part]:
    """A lake has thousands of Parquet files, which DuckDB scans best together."""
    if options.sheet or not all(path.suffix.lower() in PARQUET and path.is_file() for path in paths):
        yield from (Part(str(path), [n], open_file(runner, path, options)) for n, path in enumerate(paths, 1))
        return
    numbers = {str(path.absolute()): n for n, path in enumerate(paths, 1)}
    with reading("the Parquet files"):
        for (alike,) in runner.rows("load/stack.alike", patterns=list(map(glob.escape, numbers))):
            names = sorted(alike, key=numbers.__getitem__)
            rows = open_parquet(runner, list(map(glob.escape, names)))
            yield Part(str(paths[numbers[names[0]] - 1]), [numbers[name] for name in names], rows)


def _without(options: ReadOptions, added: Collection[str]) -> ReadOptions:
    """The options as one file sees them. It would take the name of a column for the sign of a header."""

    def own(*names: str | None) -> tuple[str, ...]:
        return tuple(name for name in names if name and not matching(name, added))

    by = next(iter(own(options.by)), None)
    return replace(options, tid=own(*options.tid), ignore=own(*options.ignore), carry=own(*options.carry), by=by)
