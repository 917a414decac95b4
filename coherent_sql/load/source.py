"""The way in: choose the reader for a source, and give its lines."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.formats import STANDARD_INPUT, expand, is_database, open_files
from coherent_sql.load.infer import infer
from coherent_sql.load.layouts import to_lines
from coherent_sql.load.options import Loaded, ReadOptions
from coherent_sql.load.rows import Rows, reading

if TYPE_CHECKING:
    from coherent_sql.load.database import Database


def files(source: object) -> list[Path]:
    """The files that a path or glob names; none for any other source."""
    if not isinstance(source, str | os.PathLike) or source == STANDARD_INPUT:
        return []
    return expand(os.fsdecode(source))


def read(runner: DuckDBRunner, source: object, options: ReadOptions) -> Loaded:
    if options.layout not in (None, "long", "baskets", "wide"):
        raise OptionError(f"--layout takes long, baskets or wide, not {options.layout!r}.")
    if options.query and (options.table or not isinstance(source, DuckDBPyConnection)):
        raise OptionError("query needs a DuckDB connection as the source, and takes the place of table.")
    with runner.scope() as keep:
        loaded = _read(runner, source, options)
        keep(loaded.lines)
        if loaded.labels:
            keep(loaded.labels)
    return loaded


def _read(runner: DuckDBRunner, source: object, options: ReadOptions) -> Loaded:
    if isinstance(source, DuckDBPyConnection):
        from coherent_sql.load.database import Database

        with reading("the connection"):
            return _from_database(Database(runner, source), options)
    if not isinstance(source, str | os.PathLike):
        from coherent_sql.load.objects import open_object

        rows = open_object(runner, source, options)
        loaded = _from_rows(rows, options)
        return replace(loaded, origin="the source is a relation") if rows.kind == "relation" else loaded
    paths = [Path(STANDARD_INPUT)] if source == STANDARD_INPUT else _existing(os.fsdecode(source))
    if len(paths) == 1 and is_database(paths[0]):
        from coherent_sql.load.database import attached

        with attached(runner, paths[0]) as database:
            return _from_database(database, options)
    return _from_rows(open_files(runner, paths, options), options)


def _existing(pattern: str) -> list[Path]:
    paths = expand(pattern)
    if paths:
        return paths
    if os.path.isdir(pattern):
        raise InputError(f"{pattern} is a folder. Name its files, as in '{os.path.join(pattern, '*.csv')}'.")
    raise InputError(f"No file matches {pattern}." if "*" in pattern else f"There is no file {pattern}.")


def _from_rows(rows: Rows, options: ReadOptions) -> Loaded:
    return to_lines(rows, infer(rows, options), options, partial(_lookup, rows.runner, None, options))


def _from_database(database: "Database", options: ReadOptions) -> Loaded:
    entry = None if options.query else database.find(options.table)
    rows = database.rows(entry) if entry else database.query(options.query or "")
    plan = infer(rows, options)
    loaded = to_lines(rows, plan, options, partial(_lookup, database.runner, database, options))
    return replace(loaded, origin=database.origin(entry, plan, options) if entry else "the source is a query")


@contextmanager
def _lookup(runner: DuckDBRunner, database: "Database | None", options: ReadOptions, name: str) -> Iterator[Rows]:
    """A file, or else a table of the source's database."""
    if database and not expand(name):
        yield database.rows(database.find(name))
        return
    paths = _existing(name)
    if is_database(paths[0]):
        from coherent_sql.load.database import attached

        with attached(runner, paths[0]) as other:
            yield other.rows(other.find(None))
    else:
        yield open_files(runner, paths, ReadOptions(layout="wide", encoding=options.encoding))
