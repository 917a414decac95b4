"""The way in: choose the reader for a source, and give its lines."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from duckdb import DuckDBPyConnection

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import OptionError
from coherent_sql.load.database import Database
from coherent_sql.load.folder import open_files
from coherent_sql.load.formats import database_file
from coherent_sql.load.infer import infer
from coherent_sql.load.inputs import existing, expand, is_postgres, named, patterns
from coherent_sql.load.layouts import to_lines
from coherent_sql.load.objects import open_frame, open_object
from coherent_sql.load.options import Catalogue, Loaded, ReadOptions
from coherent_sql.load.rows import reading
from coherent_sql.load.tables import Tables


def read(runner: DuckDBRunner, source: object, options: ReadOptions) -> Loaded:
    if options.query and (options.table or not isinstance(source, DuckDBPyConnection)):
        raise OptionError("query needs a DuckDB connection as the source, and takes the place of table.")
    with runner.scope() as keep, _database(runner, source) as database:
        loaded = _read(runner, source, database, options)
        for table in filter(None, (loaded.lines, loaded.labels, loaded.catalogue.table if loaded.catalogue else None)):
            keep(table)
    return loaded


def open_lookup(runner: DuckDBRunner, database: Tables | None, options: ReadOptions, name: str) -> Catalogue:
    """A frame, a file, or else a table of the source's database. A release takes the tables of its original."""
    with ExitStack() as stack:
        # A folder may happen to have a table's name.
        may_be_table = "://" not in name and (not expand(name) or (os.path.isdir(name) and "/" not in name))
        original = options.release_of if name not in options.frames else None
        if may_be_table and (is_postgres(original) or named(original)):
            database = stack.enter_context(_database(runner, original)) or database
        if name in options.frames:
            rows = open_frame(runner, options.frames[name], name)
        elif database and may_be_table:
            rows = database.rows(database.find(name, "a lookup is a file, or a table beside the baskets"))
        else:
            rows = open_files(runner, (name,), ReadOptions(header=True, encoding=options.encoding))
        return Catalogue(rows.fetch(list(rows.columns), ()), rows.columns, rows.escaped)


@contextmanager
def _database(runner: DuckDBRunner, source: object) -> Iterator[Tables | None]:
    """The source as a database, if it is one."""
    if isinstance(source, DuckDBPyConnection):
        with reading("the connection"):
            yield Database(runner, source)
    elif is_postgres(source):
        try:
            from coherent_sql.load.postgres import connected
        except ModuleNotFoundError as error:
            raise OptionError("PostgreSQL needs its driver. Install this package with its `postgres` extra.") from error
        with connected(runner, source) as server:
            yield server
    elif len(paths := existing(source)) == 1:
        with database_file(runner, paths[0]) as database:
            yield database
    else:
        yield None


def _read(runner: DuckDBRunner, source: object, database: Tables | None, given: ReadOptions) -> Loaded:
    options, entry = given.for_source(), None
    if options.query and isinstance(database, Database):
        rows = database.query(options.query)
    elif database:
        rows = database.rows(entry := database.find(options.table))
    elif patterns(source):
        rows = open_files(runner, source, options)
    else:
        rows = open_object(runner, source, options)
    plan = infer(rows, options)
    loaded = to_lines(rows, plan, options, partial(open_lookup, runner, database, given))
    if database and entry:
        return replace(loaded, origin=database.origin(entry, plan, options, rows))
    return replace(loaded, origin=f"the source is a {rows.kind}") if rows.kind in ("query", "relation") else loaded
