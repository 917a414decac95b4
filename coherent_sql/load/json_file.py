"""JSON and JSON Lines. Values are taken as text, since DuckDB's sniffer would retype ids."""

import codecs
import shutil
from dataclasses import replace
from functools import partial

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.formats import File, scratch
from coherent_sql.load.names import listed
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import Rows
from coherent_sql.load.text import column_names, read_text

MIN_OBJECT_BYTES = 1 << 24  # DuckDB's default


def open_json(runner: DuckDBRunner, file: File, options: ReadOptions) -> Rows:
    file = _without_bom(runner, file)
    # One value may be the whole file, and DuckDB sets memory aside for the largest that it allows.
    size = max(0 if file.suffix in (".jsonl", ".ndjson") else file.path.stat().st_size + 1, MIN_OBJECT_BYTES)
    values = read_text(file, partial(runner.table, "load/json_values", file=file, size=size))
    if values.size == 1:
        values = _records(runner, file, values)
    if values.empty:
        raise InputError(f"{file.name} has no records.")
    kinds = {kind for (kind,) in runner.rows("load/json_kinds", values=values)}
    if kinds == {"ARRAY"}:
        return _arrays(runner, file, values, options)
    if kinds != {"OBJECT"}:
        raise InputError(f"{file.name} must hold either objects or lists of items, one for each record.")
    fields = runner.rows("load/json_fields", values=values)
    if not fields:
        raise InputError(f"{file.name} has no records.")
    names = column_names([key for key, *_ in fields])
    columns = [
        (name, _pointer(key), is_list, _item_field(inner))
        for name, (key, is_list, inner, _) in zip(names, fields, strict=True)
    ]
    rows = Rows(runner, "JSON", runner.table("load/json_columns", values=values, columns=columns))
    for name, (_, _, inner, is_object) in zip(names, fields, strict=True):
        if is_object or (inner and not _item_field(inner)):
            rows.columns[name] = "MAP"  # so that it is refused as an id or an item
    return rows


def _without_bom(runner: DuckDBRunner, file: File) -> File:
    with file.path.open("rb") as stream:
        if stream.read(3) != codecs.BOM_UTF8:
            return file
        copy = scratch(runner)
        with copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
    return replace(file, path=copy)


def _records(runner: DuckDBRunner, file: File, document: Table) -> Table:
    """The records of a single document: a list, bare or wrapped, an object of columns, or one of id: basket."""
    members = runner.rows("load/json_members", document=document)
    if not members:
        return runner.table("load/json_elements", document=document, pointer="")
    keys, kinds = [key for key, *_ in members], {kind for _, kind, _ in members}
    nested = [key for key, kind, inner in members if kind == "ARRAY" and inner in ("OBJECT", "ARRAY")]
    if len(nested) > 1 or (nested and "columns" in keys):
        raise InputError(f"Cannot tell which of {listed(keys)} in {file.name} holds the records. Save only those.")
    if nested:
        return runner.table("load/json_elements", document=document, pointer=_pointer(nested[0]))
    if kinds in ({"ARRAY"}, {"OBJECT"}) and words.key_columns(keys) and words.item_columns(keys):
        columns, each = [(key, _pointer(key)) for key in keys], "$[*]" if "ARRAY" in kinds else "$.*"
        return runner.table("load/json_entries", document=document, columns=columns, each=each)
    return runner.table("load/json_entries", document=document, columns=None) if kinds == {"ARRAY"} else document


def _arrays(runner: DuckDBRunner, file: File, values: Table, options: ReadOptions) -> Rows:
    """Each record is a basket, unless it is a pair of basket id and item."""
    pairs, numbered, nested = runner.rows("load/json_arrays", values=values)[0]
    if nested:
        raise InputError(f"{file.name} holds nested values. A basket must be a flat list of items.")
    if options.layout == "long" and not pairs:
        raise InputError(f"The long layout needs pairs of basket and item, which {file.name} does not hold.")
    if options.layout is None and numbered and values.size != 1:
        raise InputError(
            f"Cannot tell whether {file.name} holds baskets of two items or pairs of basket and item. "
            "Give --layout baskets or --layout long."
        )
    pair = [("tid", "/0", False, None), ("item", "/1", False, None)]
    columns = pair if options.layout == "long" else [("items", "", True, None)]
    return Rows(runner, "JSON", runner.table("load/json_columns", values=values, columns=columns))


def _item_field(keys: list[str] | None) -> str | None:
    """Where the item is in a list of objects."""
    found = words.item_field(keys or [])
    return found and _pointer(found)


def _pointer(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")
