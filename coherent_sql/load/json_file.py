"""JSON and JSON Lines. Values are taken as text, since DuckDB's sniffer would retype ids."""

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.files import File
from coherent_sql.load.names import column_names, listed
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import FleetingRows, Rows

Field = tuple[str, str, bool, str | None]  # as load/json_file.columns takes it
MIN_OBJECT_BYTES = 1 << 24  # DuckDB's default


def open_json(runner: DuckDBRunner, file: File, options: ReadOptions) -> Rows:
    # A list of records is read one by one. Else one value may be the whole file, and DuckDB sets memory aside for it.
    streamed = b"".join(file.head.split()).startswith((b"[{", b"[["))
    size = 0 if streamed or file.suffix in (".jsonl", ".ndjson") else file.path.stat().st_size + 1
    values = file.read_by(runner.table, "load/json_file.values", streamed=streamed, size=max(size, MIN_OBJECT_BYTES))
    if values.size == 1 and not streamed:
        values = _records(runner, file, values)
    if values.empty:
        raise InputError(f"{file.name} has no records.")
    kinds, width, numbered, nested = runner.rows("load/json_file.arrays", values=values)[0]
    if nested or kinds not in (["ARRAY"], ["OBJECT"]):
        raise InputError(f"{file.name} must hold either objects or flat lists of items, one for each record.")
    columns = _places(file, width, numbered and values.size != 1, options) if kinds == ["ARRAY"] else []
    maps: dict[str, str] = {}
    fields = [] if columns else runner.rows("load/json_file.fields", values=values)
    for name, (key, is_list, inner, is_object) in zip(column_names([key for key, *_ in fields]), fields, strict=True):
        item = words.item_field(inner or [])  # where a list of objects keeps the item
        columns.append((name, _pointer(key), is_list, item and _pointer(item)))
        maps |= {name: "MAP"} if is_object or (inner and not item) else {}  # so that it is refused as an id or an item
    if not columns:
        raise InputError(f"{file.name} has no records.")
    rows = FleetingRows(runner, "JSON", runner.query("load/json_file.columns", values=values, columns=columns))
    rows.wide, rows.columns = bool(options.item_names), rows.columns | maps
    return rows


def _records(runner: DuckDBRunner, file: File, document: Table) -> Table:
    """The records of a single document: a list, bare or wrapped, an object of columns, or one of id: basket."""
    members = runner.rows("load/json_file.members", document=document)
    if not members:
        return runner.table("load/json_file.elements", document=document, pointer="")
    keys, kinds = [key for key, *_ in members], {kind for _, kind, _ in members}
    nested = [key for key, kind, inner in members if kind == "ARRAY" and inner in ("OBJECT", "ARRAY")]
    if len(nested) > 1 or (nested and "columns" in keys):
        raise InputError(f"Cannot tell which of {listed(keys)} in {file.name} holds the records. Save only those.")
    if nested:
        return runner.table("load/json_file.elements", document=document, pointer=_pointer(nested[0]))
    if kinds in ({"ARRAY"}, {"OBJECT"}) and words.key_columns(keys) and words.item_columns(keys):
        columns, each = [(key, _pointer(key)) for key in keys], "$[*]" if "ARRAY" in kinds else "$.*"
        return runner.table("load/json_file.entries", document=document, columns=columns, each=each)
    return runner.table("load/json_file.entries", document=document, columns=None) if kinds == {"ARRAY"} else document


def _places(file: File, width: int | None, numbered: bool, options: ReadOptions) -> list[Field]:
    """Each list is a basket, unless it is a pair of basket id and item, or a row of a matrix."""
    if options.layout is None and numbered:
        doubt = f"Cannot tell whether {file.name} holds baskets of two items or pairs of basket and item."
        raise InputError(f"{doubt} Give --layout baskets or --layout long.")
    if options.layout in (None, "baskets") and not options.item_names:
        return [("items", "", True, None)]
    names = ("tid", "item") if options.layout == "long" else options.item_names or list(map(str, range(width or 1)))
    if len(names) != width:
        raise InputError(f"That layout needs lists of {len(names)} values each, which {file.name} does not hold.")
    return [(name, f"/{place}", False, None) for place, name in enumerate(column_names(names))]


def _pointer(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")
