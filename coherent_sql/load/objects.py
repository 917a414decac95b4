"""Sources that are Python objects: relations, data frames, Arrow tables, matrices and lists of baskets."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyRelation

from coherent_sql.engine.arrow import stored
from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.database import BorrowedRows
from coherent_sql.load.files import File
from coherent_sql.load.json_file import open_json
from coherent_sql.load.names import column_names
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import FleetingRows, Rows, reading

NOT_IN_DUCKDB = re.compile(r"Int128|decimal256|halffloat|Float16|Null|Object")  # types of Arrow and Polars


def open_object(runner: DuckDBRunner, source: Any, options: ReadOptions) -> Rows:
    name = type(source).__name__
    source = source.collect() if name == "LazyFrame" else list(source) if name == "Series" else source
    if isinstance(source, list) and source and type(source[0]).__name__ == "RecordBatch":  # all that a reader gave
        from pyarrow import Table as ArrowTable

        source = ArrowTable.from_batches(source)
    with reading(f"the {name}"):
        if isinstance(source, DuckDBPyRelation):
            return BorrowedRows(runner, "relation", source)
        if hasattr(source, "iloc"):
            return _pandas(runner, source)
        if hasattr(source, "__arrow_c_stream__"):
            return _arrow(runner, source)
        numbers = getattr(source, "ndim", 0) == 2 and source.dtype.kind in "biuf"
        if numbers and (options.item_names or hasattr(source, "tocsr") or not ((source < 0) | (source > 1)).any()):
            return _matrix(runner, source, options.item_names)
    if isinstance(source, Iterable) and not isinstance(source, bytes) and not hasattr(source, "read"):
        return _baskets(runner, source, options)
    kinds = "a path, a DuckDB connection or relation, a data frame, a matrix, or a list of baskets"
    raise InputError(f"Cannot read baskets from a {name}. Give {kinds}.")


def open_frame(runner: DuckDBRunner, lookup: Any, name: str) -> Rows:
    """A lookup in memory. An index holds the items, unless it only numbers the rows of several columns."""
    if hasattr(lookup, "iloc"):
        frame = lookup.to_frame("value" if lookup.name is None else lookup.name) if lookup.ndim == 1 else lookup
        keyed = frame.index.names == [None] and (frame.shape[1] == 1 or frame.index.dtype.kind not in "iu")
        lookup = frame.rename_axis("index") if keyed else frame
    elif not hasattr(type(lookup), "columns"):
        raise OptionError(
            f"Cannot read {name} from a {type(lookup).__name__}. Give a frame, a pandas Series or a dict."
        )
    return open_object(runner, lookup, ReadOptions())


def _pandas(runner: DuckDBRunner, frame: Any) -> Rows:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()  # a named index is usually the basket id
    # A pivot table names its columns by pairs, such as (Quantity, tea) and (InvoiceNo, "").
    parts = [name if isinstance(name, tuple) else (name,) for name in frame.columns]
    names = column_names([next(filter(None, map(str, name[::-1])), "") for name in parts])
    columns = {name: _by_type(column) for name, (_, column) in zip(names, frame.items(), strict=True)}
    if any(column.dtype == object and not isinstance(next(iter(column), ""), str) for column in columns.values()):
        runner.backend.execute("load/frame", f"SET pandas_analyze_sample = {len(frame)}")  # a sample would miss a type
    runner.backend.connection.register("cs_frame", type(frame)(columns, copy=False))
    return FleetingRows(runner, "frame", Table("cs_frame"))


def _by_type(column: Any) -> Any:
    """Objects as text, or as lists of text. DuckDB would convert them all to one type, or print them."""
    from pandas.api.types import infer_dtype

    column = (column.sparse.to_dense() if hasattr(column, "sparse") else column).reset_index(drop=True)
    kind = infer_dtype(getattr(column.dtype, "categories", column))
    if (column.dtype.kind in "biufMm" and column.dtype != "float16") or kind in ("string", "date", "decimal"):
        return column
    cells = list(map(_cell, column.tolist()))
    listed = list in set(map(type, cells))  # then a lone value is a list of one
    return type(column)([[cell] if listed and not isinstance(cell, list) else cell for cell in cells], dtype=object)


def _arrow(runner: DuckDBRunner, frame: Any) -> Rows:
    schema = getattr(frame, "schema", ())
    fields = list(schema.items()) if isinstance(schema, Mapping) else [(field.name, field.type) for field in schema]
    odd = [name for name, kind in fields if NOT_IN_DUCKDB.search(str(kind))]
    names = [name for name, _ in fields if name not in odd]
    # DuckDB refuses a whole frame for one column of a type that it lacks.
    return Rows(runner, "frame", stored(runner, frame.select(names) if odd else frame, column_names(names), {}))


def _matrix(runner: DuckDBRunner, matrix: Any, names: tuple[str, ...]) -> Rows:
    """A row per basket and a column per item, where above 0 is present. Items without names are numbered from 0."""
    if names and len(names) != matrix.shape[1]:
        raise OptionError(f"item_names has {len(names):,} names, and the matrix has {matrix.shape[1]:,} columns.")
    baskets, items = (matrix > 0).nonzero()
    runner.backend.connection.register("cs_matrix", {"tid": baskets.copy(), "place": items.copy()})
    return Rows(
        runner, "matrix", runner.table("load/layouts.matrix", present="cs_matrix", height=matrix.shape[0], names=names)
    )


def _baskets(runner: DuckDBRunner, source: Iterable[Any], options: ReadOptions) -> Rows:
    """Through JSON, whose encoder does the loop over the baskets in C."""
    baskets = source if isinstance(source, Mapping | list) else list(source)
    if not baskets:
        raise InputError("The list of baskets is empty.")
    for kind in set(map(type, baskets.values() if isinstance(baskets, Mapping) else baskets)):
        if issubclass(kind, str | bytes) or not issubclass(kind, Iterable):
            raise InputError(f"Each basket must be a list of items, not a {kind.__name__}.")
    try:
        text = io.BytesIO(json.dumps(baskets, default=_plain).encode())
    except (TypeError, ValueError) as error:
        raise InputError(f"Cannot read the list of baskets: {error}.") from error
    rows = open_json(runner, File("the list of baskets", ".json", Path(), runner.backend.folder).holding(text), options)
    rows.kind = "list"
    return rows


def _cell(value: Any) -> object:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list):
        return value if set(map(type, value)) <= {str} else list(map(_cell, value))
    if isinstance(value, dict):
        return {str(key): _cell(inner) for key, inner in value.items()}
    if isinstance(value, float):
        return None if value != value else f"{value:.0f}" if value.is_integer() else str(value)
    return str(value) if isinstance(value, int) else _cell(_plain(value))


def _plain(value: Any) -> object:
    """One step nearer to what JSON holds."""
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return value.tolist()
    if isinstance(value, Mapping | bytes):
        return dict(value) if isinstance(value, Mapping) else value.decode(errors="backslashreplace")
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    return list(value) if isinstance(value, Iterable) else str(value)
