"""Move rows between two DuckDB connections through the Arrow C stream, which needs no pyarrow."""

from collections.abc import Mapping, Sequence
from typing import Protocol, runtime_checkable

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table


@runtime_checkable
class Streams(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


class _Stream:
    """Shows only the stream. DuckDB would treat a relation or a frame in its own way, through pyarrow."""

    def __init__(self, source: Streams) -> None:
        self._source = source

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._source.__arrow_c_stream__(requested_schema)


def transfer(relation: Streams, target: DuckDBPyConnection) -> DuckDBPyRelation:
    """The rows of `relation` as a relation of `target`. Read it once, for instance by `.create(name)`."""
    return target.from_arrow(_Stream(relation))


def stored(runner: DuckDBRunner, source: object, names: Sequence[str], casts: Mapping[str, str]) -> Table:
    """A stream as a work table. Its columns take `names`, if any, and the types that `casts` gives them.

    A stream that can be opened only once comes as its capsule.
    """
    connection = runner.backend.connection
    stream = transfer(source, connection) if isinstance(source, Streams) else connection.from_arrow(source)
    stream.create_view("cs_incoming")
    try:
        names = names or stream.columns
        return runner.table("load/rows.columns", table="cs_incoming", names=names, renamed=names, casts=casts)
    finally:
        runner.backend.execute("load/rows.columns", "DROP VIEW cs_incoming")
