"""Weka's ARFF, dense or sparse."""

import re
from functools import partial
from typing import NamedTuple

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import InputError
from coherent_sql.load.formats import File
from coherent_sql.load.rows import Rows
from coherent_sql.load.text import column_names, read_text

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
LEVEL = re.compile(rf"{QUOTED}|[^\s,{{}}][^,}}]*")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Attribute(NamedTuple):
    name: str
    levels: list[str]  # empty unless nominal
    numeric: bool


def open_arff(runner: DuckDBRunner, file: File) -> Rows:
    attributes, skip = _header(file)
    records = read_text(file, partial(runner.table, "load/arff_records", file=file, skip=skip, quoted=QUOTED))
    for (line,) in runner.rows("load/arff_misfit", records=records, width=len(attributes)):
        raise InputError(f"Line {line:,} of {file.name} does not fit its {len(attributes)} attributes.")
    # Weka's basket files write t for a bought item. Beside other values, t is only a letter.
    all_flags = all(set(a.levels) <= {"t", "f"} for a in attributes if a.levels)
    columns = [
        (name, _omitted(attribute), attribute.levels == ["t"] or (all_flags and bool(attribute.levels)))
        for name, attribute in zip(column_names([a.name for a in attributes]), attributes, strict=True)
    ]
    rows = Rows(runner, "ARFF", runner.table("load/arff_columns", records=records, columns=columns))
    rows.layout = "wide"
    return rows


def _header(file: File) -> tuple[list[Attribute], int]:
    """The attributes, and the number of lines down to @data."""
    attributes = []
    try:
        with file.path.open(encoding="utf-8-sig") as text:
            for number, line in enumerate(map(str.strip, text), 1):
                if found := ATTRIBUTE.match(line):
                    attributes.append(_attribute(file, _unquoted(found[1]), found[2]))
                elif line.lower().startswith("@data") and attributes:
                    return attributes, number
    except UnicodeError as error:
        raise file.undecodable(None) from error
    raise InputError(f"{file.name} is not ARFF: it needs @attribute lines and then @data.")


def _attribute(file: File, name: str, kind: str) -> Attribute:
    if kind.lower().startswith("relational"):
        raise InputError(f"Attribute {name!r} of {file.name} is relational, which cannot be read as items.")
    nominal = re.match(rf"\{{((?:{QUOTED}|[^}}])*)\}}", kind)
    levels = [_unquoted(level.strip()) for level in LEVEL.findall(nominal[1])] if nominal else []
    return Attribute(name, levels, kind.lower().startswith(("numeric", "real", "integer")))


def _omitted(attribute: Attribute) -> str | None:
    """What a sparse row means by leaving an attribute out: zero, or the first of several values."""
    if len(attribute.levels) > 1:
        return attribute.levels[0]
    return "0" if attribute.numeric else None


def _unquoted(text: str) -> str:
    if not re.fullmatch(QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), text[1:-1])
