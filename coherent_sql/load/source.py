"""The way in: choose the reader for a source, and give its lines."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from duckdb import DuckDBPyConnection

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import OptionError
from coherent_sql.load.database import Database, attached
from coherent_sql.load.formats import is_database, open_files
from coherent_sql.load.infer import infer
from coherent_sql.load.inputs import existing, expand, files, patterns
from coherent_sql.load.layouts import to_lines
from coherent_sql.load.objects import open_object
from coherent_sql.load.options import Catalogue, Loaded, ReadOptions
from coherent_sql.load.rows import reading


def read(runner: DuckDBRunner, source: object, options: ReadOptions) -> Loaded:
    if options.query and (options.table or not isinstance(source, DuckDBPyConnection)):
        raise OptionError("query needs a DuckDB connection as the source, and takes the place of table.")
    with runner.scope() as keep, ExitStack() as stack:
        loaded = _read(runner, source, _database(runner, source, stack), options)
        for table in filter(None, (loaded.lines, loaded.labels, loaded.catalogue.table if loaded.catalogue else None)):
            keep(table)
    return loaded


def open_lookup(runner: DuckDBRunner, database: Database | None, options: ReadOptions, name: str) -> Catalogue:
    """A file, or else a table of the source's database. A release takes the tables of its original."""
    with ExitStack() as stack:
        if not expand(name) and (original := files(options.release_of)):
            database = _database(runner, original, stack) or database
        if database and not expand(name):
            rows = database.rows(database.find(name))
        else:
            rows = open_files(runner, existing(name), ReadOptions(header=True, encoding=options.encoding))
        return Catalogue(rows.fetch(list(rows.columns), ()), rows.columns, rows.escaped)


def _database(runner: DuckDBRunner, source: object, stack: ExitStack) -> Database | None:
    """The source as a database, if it is one. A file stays attached until the stack closes."""
    if isinstance(source, DuckDBPyConnection):
        stack.enter_context(reading("the connection"))
        return Database(runner, source)
    paths = existing(source)
    return stack.enter_context(attached(runner, paths[0])) if len(paths) == 1 and is_database(paths[0]) else None


def _read(runner: DuckDBRunner, source: object, database: Database | None, given: ReadOptions) -> Loaded:
    options, entry = given.for_source(), None
    if database:
        entry = None if options.query else database.find(options.table)
        rows = database.rows(entry) if entry else database.query(options.query or "")
    elif patterns(source):
        rows = open_files(runner, existing(source), options)
    else:
        rows = open_object(runner, source, options)
    plan = infer(rows, options)
    loaded = to_lines(rows, plan, options, partial(open_lookup, runner, database, given))
    if database and entry:
        return replace(loaded, origin=database.origin(entry, plan, options, rows.condition))
    return replace(loaded, origin=f"the source is a {rows.kind}") if rows.kind in ("query", "relation") else loaded
