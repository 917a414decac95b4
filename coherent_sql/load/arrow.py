"""Move rows between two DuckDB connections through the Arrow C stream, which needs no pyarrow."""

from typing import Protocol

from duckdb import DuckDBPyConnection, DuckDBPyRelation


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
