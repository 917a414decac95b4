"""Weka's ARFF, dense or sparse."""

import re
from typing import NamedTuple

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import InputError
from coherent_sql.load.files import File
from coherent_sql.load.names import column_names
from coherent_sql.load.rows import Rows
from coherent_sql.load.words import QUOTED

ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
LEVEL = re.compile(rf"{QUOTED}|[^\s,{{}}][^,\t}}]*")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Attribute(NamedTuple):
    name: str
    omitted: str | None  # what a sparse row means by leaving it out: zero, or the first of several values
    flag: bool  # Weka's basket files declare {t} for an item


def open_arff(runner: DuckDBRunner, file: File) -> Rows:
    attributes, skip = _header(file)
    records = file.read_by(runner.table, "load/arff.records", skip=skip, quoted=QUOTED)
    for (line,) in runner.rows("load/arff.misfit", records=records, width=len(attributes)):
        raise InputError(f"Line {line:,} of {file.name} does not fit its {len(attributes)} attributes.")
    columns = [
        a._replace(name=name) for name, a in zip(column_names([a.name for a in attributes]), attributes, strict=True)
    ]
    rows = Rows(runner, "ARFF", runner.table("load/arff.columns", records=records, columns=columns))
    rows.wide = True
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
        raise file.undecodable() from error
    raise InputError(f"{file.name} is not ARFF: it needs @attribute lines and then @data.")


def _attribute(file: File, name: str, kind: str) -> Attribute:
    if kind.lower().startswith("relational"):
        raise InputError(f"Attribute {name!r} of {file.name} is relational, which cannot be read as items.")
    nominal = re.match(rf"\{{((?:{QUOTED}|[^}}])*)\}}", kind)
    levels = [_unquoted(level.strip()) for level in LEVEL.findall(nominal[1])] if nominal else []
    numeric = kind.lower().startswith(("numeric", "real", "integer"))
    return Attribute(name, levels[0] if len(levels) > 1 else "0" if numeric else None, levels == ["t"])


def _unquoted(text: str) -> str:
    inside = re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), text[1:-1])
    return inside if re.fullmatch(QUOTED, text) else text
