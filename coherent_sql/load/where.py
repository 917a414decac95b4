"""Apply --where, and compute expressions. A text column that is used as a number or a date gets one exact type."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from duckdb import OutOfMemoryException

from coherent_sql.engine.duckdb_backend import describe, reason
from coherent_sql.engine.runner import Row, Table
from coherent_sql.errors import EngineError, InputError, OptionError
from coherent_sql.load import words
from coherent_sql.load.long import expressions
from coherent_sql.load.names import choices
from coherent_sql.load.options import Plan, ReadOptions
from coherent_sql.load.rows import Rows

Node = dict[str, Any]  # of DuckDB's parse tree

OPENING = "SELECT "
ORDERING = re.compile("COMPARE_(LESS|GREATER|(NOT_)?BETWEEN)")
VALUES = re.compile(  # the kinds of numeric literal, and the functions that take numbers or dates
    r"[-+*/%^]+|abs|round|floor|ceil|sign|sqrt|pow|ln|log|greatest|least|strftime|date_?(part|trunc|diff)|last_day"
    r"|(iso)?(year|dow)|quarter|(month|day)(name)?|(year)?week(day|ofyear)?|dayof\w+|hour|minute|epoch|age|INTEGER|NUMERIC"
)
LOCAL_DATE = r"\d\d?[-/.]\d\d?[-/.]\d+.*"  # DuckDB would take the first number for the year
MEND = "Convert the column yourself, as in strptime(day, '%d/%m/%Y'), TRY_CAST(size AS INT) or CAST(code AS TEXT)."


def kept_rows(rows: Rows, plan: Plan, needed: list[str], options: ReadOptions) -> Table:
    """The needed columns of the rows that meet --where, and a column for each expression."""
    runner, where, computed = rows.runner, options.where, expressions(options, rows.columns)
    trees = {text: _parse(rows, text) for text in filter(None, (where, *computed))}
    nodes = [node for tree in trees.values() for node in _descend(tree)]
    used = [name for name in rows.columns for node in nodes if node["class"] == "STAR" or _is_column(node, name)]
    table = rows.fetch(list(dict.fromkeys([*needed, *used])), plan.tid)
    if table.empty:
        raise InputError(f"The {rows.kind} has no rows.")
    if options.fill_down and plan.tid:
        table = runner.table("load/filled_down", table=table, key=plan.tid)
    if not trees:
        return table
    typed = {text: _typed(rows, table, plan, text, tree) for text, tree in trees.items()}
    rows.condition, added = where and typed[where], {text: typed[text] for text in computed}
    try:
        kept = runner.table("load/columns", table=table, names=sorted({*needed}), where=rows.condition, computed=added)
    except EngineError as error:
        cause = reason(error.__cause__ or error).partition(" when casting from")[0].rstrip(".")
        if missing := re.match(r'Referenced column "(.+)" (was )?not found', cause):
            known = choices(missing[1], list(rows.columns), "columns")
            raise OptionError(f"There is no column {missing[1]!r}; text goes in single quotes. {known}") from error
        if isinstance(error.__cause__, OutOfMemoryException):
            raise
        raise OptionError(f"{' or '.join(map(repr, trees))} failed: {cause}.\n{MEND}") from error
    size = runner.rows("load/size", table=table)[0][0] if table.size is None else table.size
    if size and kept.empty:
        raise InputError(f"--where {where!r} keeps none of the {size:,} rows.")
    rows.skipped["dropped by --where"] += size - (kept.size or 0)
    rows.columns.update({text: kind for text, kind in describe(runner, kept).items() if text in computed})
    return kept


def _parse(rows: Rows, text: str) -> Node:
    parsed = json.loads(rows.runner.rows("load/parse", select=OPENING + text)[0][0])
    if parsed["error"] and parsed["error_type"] == "parser":
        raise OptionError(f"{text!r} is not valid SQL: {parsed['error_message'].splitlines()[0]}.")
    selects = [statement["node"].get("select_list", ()) for statement in parsed.get("statements", ())]
    if list(map(len, selects)) != [1]:
        raise OptionError(f"Give one condition or value, not {text!r}. Join conditions with AND.")
    return dict(selects[0][0])


def _children(value: object) -> Iterator[Node]:
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from [child] if isinstance(child, dict) and "class" in child else _children(child)


def _descend(node: Node) -> list[Node]:
    return [node, *(below for child in _children(node) for below in _descend(child))]


def _is_column(node: Node, name: str) -> bool:
    return name.lower() in map(str.lower, node.get("column_names", ()))


def _typed(rows: Rows, table: Table, plan: Plan, expression: str, tree: Node) -> str:
    """The expression with columns and literals replaced, at the places that the parser gives."""
    text = (OPENING + expression.rstrip("; \n")).encode()
    exact = cache(lambda name: rows.runner.rows("load/exact_type", table=table, column=name, local=LOCAL_DATE)[0])
    edits = (edit for parent in _descend(tree) for edit in _edits(rows, exact, {*plan.tid, *plan.items}, parent))
    for start, (node, new) in sorted({edit[0]["query_location"]: edit for edit in edits}.items(), reverse=True):
        text = text[:start] + new.encode() + text[start + node["query_location_length"] :]
    return text.decode().removeprefix(OPENING)


def _edits(rows: Rows, exact_type: Callable[[str], Row], ids: set[str], parent: Node) -> Iterator[tuple[Node, str]]:
    sql, operands, ordered = rows.runner.sql, list(_children(parent)), ORDERING.match(parent["type"])
    columns = [(node, name) for node in operands for name in rows.columns if _is_column(node, name)]
    texts = [(node, name) for node, name in columns if rows.columns[name].endswith(("VARCHAR", "')"))]  # or ENUM
    literals = [(node, node["literal"].get("text", "")) for node in operands if "literal" in node]
    dated = parent.get("type_expr", {}).get("type_name", "").lower().startswith(("date", "timestamp"))
    for text in [text for _, text in literals] + [exact_type(name)[1] or "" for _, name in texts if dated]:
        if re.fullmatch(LOCAL_DATE, text) and (ordered or dated or len(columns) > len(texts)):
            raise OptionError(f"{text!r} is not an ISO date, such as 2026-01-31.\n{MEND}")
    # Equality with text stays text, and so does an id: `item = 7` must not match 007, nor fail on 85123A.
    kinds = [node.get("function_name") or node.get("literal", {}).get("kind", "") for node in operands]
    equated = parent["type"].startswith("COMPARE_") and not ordered and any(map(VALUES.fullmatch, kinds))
    for node, name in texts:
        valued = ordered or VALUES.fullmatch(parent.get("function_name", "")) or (equated and name not in ids)
        exact, odd = exact_type(name) if valued else ("VARCHAR", None)
        if exact is None and not equated:
            raise OptionError(f"Column {name!r} holds {odd!r}, so it is not all numbers or all ISO dates.\n{MEND}")
        value, as_text = f"trim({sql.ident(name)})", exact in (None, "VARCHAR")
        if rows.textual or not as_text:
            yield node, value if as_text else f"CAST(nullif({value}, '') AS {exact})"
        for other, text in literals if equated or (ordered and not as_text) else ():
            if words.NUMBER.fullmatch(text):
                yield other, sql.literal(text) if as_text else f"({text})"
