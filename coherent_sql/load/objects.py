"""Sources that are Python objects: relations, data frames, Arrow tables and lists of baskets."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from duckdb import DuckDBPyRelation

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load.arrow import transfer
from coherent_sql.load.database import AttachedRows, BorrowedRows, stored
from coherent_sql.load.formats import File, scratch
from coherent_sql.load.json_file import open_json
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import Rows, reading


def open_object(runner: DuckDBRunner, source: Any, options: ReadOptions) -> Rows:
    library, name = type(source).__module__.partition(".")[0], type(source).__name__
    if isinstance(source, DuckDBPyRelation):
        with reading("the relation"):
            return BorrowedRows(runner, "relation", source)
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return _pandas(runner, source)
    if library == "pandas":  # a Series of baskets, such as groupby(...).agg(list) gives
        return _baskets(runner, source.tolist(), options)
    if library == "polars" and name == "LazyFrame":
        source = source.collect()
    if hasattr(source, "__arrow_c_stream__") and name != "Series":
        with reading("the frame"):
            stream = transfer(source, runner.backend.connection)
            return Rows(runner, "frame", stored(runner, stream, stream.columns, {}))
    if isinstance(source, Iterable) and not isinstance(source, bytes) and not hasattr(source, "read"):
        return _baskets(runner, source, options)
    raise InputError(
        f"Cannot read baskets from a {name}. "
        "Give a path, a DuckDB connection or relation, a data frame, or a list of baskets."
    )


def _pandas(runner: DuckDBRunner, frame: Any) -> Rows:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()  # a named index is usually the basket id
    sparse = {name: kind.subtype for name, kind in frame.dtypes.items() if str(kind).startswith("Sparse")}
    with reading("the frame"):
        if sparse:
            frame = frame.assign(**{str(name): frame[name].sparse.to_dense() for name in sparse})
        runner.backend.connection.register("cs_frame", frame)
        return AttachedRows(runner, "frame", Table("cs_frame"))


def _baskets(runner: DuckDBRunner, source: Iterable[Any], options: ReadOptions) -> Rows:
    """Through JSON, whose encoder does the loop over the baskets in C."""
    baskets = source if isinstance(source, Mapping | list) else list(source)
    if not baskets:
        raise InputError("The list of baskets is empty.")
    kinds = set(map(type, baskets.values() if isinstance(baskets, Mapping) else baskets))
    for kind in kinds:
        if issubclass(kind, str | bytes) or not issubclass(kind, Iterable):
            raise InputError(f"Each basket must be a list of items, not a {kind.__name__}.")
    file = File("the list of baskets", ".json", scratch(runner))
    try:
        file.path.write_text(json.dumps(baskets, default=_plain), encoding="ascii")
    except (TypeError, ValueError) as error:
        raise InputError(f"Cannot read the list of baskets: {error}.") from error
    rows = open_json(runner, file, options)
    rows.kind = "list"
    return rows


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode()
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    return list(value) if isinstance(value, Iterable) else str(value)
