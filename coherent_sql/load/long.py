"""The long layout as a subquery. Standalone scripts and Spark share it, so it runs nothing."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.load.names import column_named
from coherent_sql.load.options import ReadOptions

TRIMMED = "TRIMMED VARCHAR"
"""Stands for the type of a text column that its reader has already trimmed."""

Kind = Literal["exact", "fraction", "other"]


class Column(NamedTuple):
    name: str
    kind: Kind


def kind_of(sql_type: str) -> Kind:
    """Exact values need no cleaning; a fraction may hold a whole number; the rest are read as text."""
    sql_type = sql_type.upper()
    if sql_type == TRIMMED or re.fullmatch(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DECIMAL\(\d+, ?0\)", sql_type):
        return "exact"
    return "fraction" if re.fullmatch(r"FLOAT|DOUBLE|DECIMAL\(.*\)", sql_type) else "other"


def typed(name: str, columns: Mapping[str, str] | None, option: str) -> Column:
    if columns is None:
        return Column(name, "other")
    name = column_named(name, columns, option)
    return Column(name, kind_of(columns[name]))


def long_lines(runner: AnyRunner, table: Table, columns: Mapping[str, str] | None, options: ReadOptions) -> Table:
    """(tid, item[, grp]) of a long table. `columns` maps names to SQL types; without it, ids become text."""
    item = typed(options.item_column or "item", columns, "--item-column")
    return runner.query(
        "load/long",
        table=table,
        key=[typed(name, columns, "--tid") for name in options.tid or ("tid",)],
        item=typed(options.roll_up, columns, "--roll-up") if options.roll_up else item,
        by=typed(options.by, columns, "--by") if options.by else None,
        where=options.where,
    )
