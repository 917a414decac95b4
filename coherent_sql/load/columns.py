"""Columns with their SQL types, as templates take them."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from coherent_sql.load.names import column_named

TRIMMED = "TRIMMED VARCHAR"  # stands for the type of a text column that its reader has already trimmed
CARRYING = "--carry, --within, --value or --customer"  # the options whose columns are read along with the lines

Kind = Literal["exact", "fraction", "other"]
Types = Mapping[str, str]  # by column name


class Column(NamedTuple):
    name: str
    kind: Kind


def kind_of(sql_type: str) -> Kind:
    """Exact values need no cleaning; a fraction may hold a whole number; the rest are read as text."""
    sql_type = sql_type.upper()
    if sql_type == TRIMMED or re.fullmatch(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DECIMAL\(\d+, ?0\)", sql_type):
        return "exact"
    return "fraction" if re.fullmatch(r"FLOAT|DOUBLE|DECIMAL\(.*\)", sql_type) else "other"


def typed(name: str, columns: Types | None, option: str) -> Column:
    """A script knows no columns, and reads each as text."""
    real = name if columns is None else column_named(name, columns, option)
    return Column(real, "other" if columns is None else kind_of(columns[real]))


def carried_types(names: tuple[str, ...], columns: Types | None) -> dict[str, str]:
    """Without the labels of an ENUM or a collation, which would travel into a release."""
    if columns is None:
        return dict.fromkeys(names, "")
    shed = rf"{TRIMMED}|ENUM\((?:'[^']*'|[^')])*\)"
    real = [column_named(name, columns, CARRYING) for name in names]
    return {name: re.sub(r"(?i) collate \w+", "", re.sub(shed, "VARCHAR", columns[name])) for name in real}


def is_text(sql_type: str) -> bool:
    return bool(re.fullmatch(r"(?is)((TRIMMED )?VARCHAR|STRING|(VAR)?CHAR\(\d+\))( COLLATE \w+)?|ENUM\(.*\)", sql_type))


def is_list(sql_type: str) -> bool:
    return sql_type.endswith("]")


def is_nested(sql_type: str) -> bool:
    return is_list(sql_type) or sql_type.upper().startswith(("STRUCT", "MAP", "ARRAY"))
