"""Write to a caller's connection, when asked to, without disturbing it or its transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from coherent_sql.engine.arrow import transfer
from coherent_sql.engine.duckdb_backend import first_line
from coherent_sql.errors import InputError, OutputError
from coherent_sql.load.names import name_parts
from coherent_sql.report.export import Export
from coherent_sql.report.tables import NewTable

if TYPE_CHECKING:
    from coherent_sql.release.statements import ChangeScript

VIEW = "coherent_sql_incoming"


def create_table(connection: duckdb.DuckDBPyConnection, rows: Export, new: NewTable) -> None:
    """One statement, so the table is made whole or not at all."""
    runner = rows.runner
    with _refusals():
        new.check(runner, lambda select: connection.execute(select).fetchall())
        connection.register(VIEW, transfer(rows.relation(), connection))
        try:
            connection.execute(new.statement(runner.sql, f"SELECT * FROM {VIEW}")).fetchall()
        finally:
            connection.unregister(VIEW)


def change(connection: duckdb.DuckDBPyConnection, script: "ChangeScript") -> None:
    """The plan was verified on these very baskets, so a matching fingerprint is the only check needed."""
    runner = script.release.source.runner
    edits, expected = script.edits(runner), script.expected()
    with _refusals(), _transaction(connection):
        found = connection.execute(
            runner.render("report/tables.find", parts=name_parts(script.table.origin.table))
        ).fetchall()
        if found and found[0][0]:
            raise OutputError("The source cannot be changed: its database is open read-only.")
        if connection.execute(script.fingerprint(runner).select).fetchall() != [(expected,)]:
            raise InputError("The table has changed since this plan was made, or the plan was applied already.")
        for edit in edits:
            connection.execute(edit).fetchall()


@contextmanager
def _transaction(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Join the caller's transaction if one is open: a second BEGIN would abort it."""
    first, second = (connection.execute("SELECT txid_current()").fetchall() for _ in range(2))
    if first == second:
        yield
        return
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise OutputError(f"The database refused the change: {first_line(error)}") from error
