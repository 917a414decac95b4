"""Apply --where. Text columns act as numbers or dates where the condition uses them so, and only there."""

import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError, OptionError
from coherent_sql.load import words
from coherent_sql.load.infer import Plan
from coherent_sql.load.names import choices
from coherent_sql.load.rows import Rows, reason

Node = dict[str, Any]
"""A node of DuckDB's parse tree."""

OPENING = "SELECT "
EQUALITIES = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")
ARITHMETIC = ("+", "-", "*", "/", "//", "%", "abs", "round", "floor", "ceil")
CALENDAR = ("year", "quarter", "month", "week", "day", "dayofweek", "isodow", "hour", "minute", "date_part")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")


def filtered(rows: Rows, plan: Plan, needed: list[str], where: str | None, expressions: list[str]) -> Table:
    """The needed columns of the rows that meet the condition, and a column for each expression."""
    typist, used, typed = _Typist(rows, {*plan.tid, *plan.items}), [], {}
    given = dict.fromkeys(expressions, "the expression") | ({} if where is None else {where: "--where"})
    for text, option in given.items():
        bare = text.strip().rstrip(";")
        tree = _parse(rows, option, bare)
        typed[text] = typist.rewrite(bare, tree)
        used += [name for node in _descend(tree) if (name := typist.column(node))]
        if any(node["class"] == "STAR" for node in _descend(tree)):
            used = list(rows.columns)
    table = rows.fetch(list(dict.fromkeys([*needed, *used])), plan.tid)
    rows.condition, computed = where and typed[where], {text: typed[text] for text in expressions}
    try:
        kept = rows.runner.table("load/columns", table=table, names=needed, where=rows.condition, computed=computed)
    except EngineError as error:
        raise _explained(rows, " or ".join(f"{option} {text!r}" for text, option in given.items()), error) from error
    size = rows.runner.rows("load/size", table=table)[0][0] if table.size is None else table.size
    if size and kept.empty:
        raise InputError(f"--where {where!r} keeps none of the {size:,} rows.")
    rows.skipped["dropped by --where"] += size - (kept.size or 0)
    return kept


def _parse(rows: Rows, option: str, text: str) -> Node:
    parsed = json.loads(rows.runner.rows("load/parse", select=OPENING + text)[0][0])
    if parsed["error"] and parsed["error_type"] == "parser":
        raise OptionError(f"{option} is not valid SQL: {parsed['error_message'].splitlines()[0]}.")
    selects = [statement["node"] for statement in parsed.get("statements", ())]
    if len(selects) != 1 or len(selects[0].get("select_list", ())) != 1:
        raise OptionError(f'{option} takes one condition or value, such as "Quantity > 0". Join conditions with AND.')
    tree: Node = selects[0]["select_list"][0]
    return tree


def _explained(rows: Rows, given: str, error: EngineError) -> Exception:
    cause = error.__cause__
    if cause is None or isinstance(cause, duckdb.OutOfMemoryException):
        return error
    message = reason(cause).partition(" when casting from source column")[0]
    if missing := re.match(r'Referenced column "(.+)" (was )?not found', message):
        known = choices(missing[1], list(rows.columns), "columns")
        return OptionError(f"There is no column {missing[1]!r} for {given}; text goes in single quotes. {known}")
    if isinstance(cause, duckdb.ConversionException):
        message += ".\nConvert the column yourself, with TRY_CAST, replace or strptime"
    return OptionError(f"{given} failed: {message.rstrip('.')}.")


def _children(value: object) -> Iterator[Node]:
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(child, dict) and "class" in child:
            yield child
        else:
            yield from _children(child)


def _descend(node: Node) -> Iterator[Node]:
    yield node
    for child in _children(node):
        yield from _descend(child)


def _constant(node: Node) -> tuple[str, str] | None:
    """The kind and the text of a literal."""
    literal = node.get("literal") if node["class"] == "CONSTANT" else None
    return (literal["kind"], literal.get("text", "")) if literal else None


def _is_number(node: Node) -> bool:
    literal = _constant(node)
    return literal[0] in ("INTEGER", "NUMERIC") if literal else node.get("function_name") in ARITHMETIC


def _is_date(node: Node) -> bool:
    literal = _constant(node)
    if literal:
        return bool(ISO_DATE.fullmatch(literal[1]))
    return node["class"] == "CAST" and bool(re.search('"(date|timestamp)"', json.dumps(node).lower()))


class _Typist:
    """Replaces parts of the condition, at the places that the parser gives."""

    def __init__(self, rows: Rows, ids: set[str]) -> None:
        self.rows = rows
        self.ids = ids
        self.names = {name.lower(): name for name in rows.columns}

    def column(self, node: Node) -> str | None:
        parts = node.get("column_names", ()) if node["class"] == "COLUMN_REF" else ()
        return next((self.names[part.lower()] for part in parts if part.lower() in self.names), None)

    def rewrite(self, where: str, tree: Node) -> str:
        text = (OPENING + where).encode()
        edits = {node["query_location"]: (node, new) for parent in _descend(tree) for node, new in self._edits(parent)}
        for start, (node, new) in sorted(edits.items(), reverse=True):
            text = text[:start] + new.encode() + text[start + node["query_location_length"] :]
        return text.decode().removeprefix(OPENING)

    def _text_column(self, node: Node) -> str | None:
        name = self.column(node)
        return name if name and self.rows.columns[name] == "VARCHAR" else None

    def _edits(self, parent: Node) -> Iterator[tuple[Node, str]]:
        operands = list(_children(parent))
        texts = [(node, name) for node in operands if (name := self._text_column(node))]
        if not texts:
            return
        numeric = [words.are_numbers(self.rows.sample[name]) for _, name in texts]
        cast = None
        if parent["type"] in EQUALITIES:
            # An id is text: `item = 7` must not match 007, nor fail on 85123A.
            if all(numeric) and texts[0][1] not in self.ids and any(map(_is_number, operands)):
                cast = "DOUBLE"
            else:
                for node in filter(_is_number, operands):
                    if literal := _constant(node):
                        yield node, self.rows.runner.sql.literal(literal[1])
        elif parent["type"].startswith("COMPARE_"):
            if any(map(_is_date, operands)):
                cast = "TIMESTAMP"
            elif any(map(_is_number, operands)) or (all(numeric) and all(map(self.column, operands))):
                cast = "DOUBLE"
        elif parent.get("function_name") in ARITHMETIC:
            cast = "DOUBLE"
        elif parent.get("function_name") in CALENDAR:
            cast = "TIMESTAMP"
        for node, name in texts:
            if cast or self.rows.textual:
                value = f"trim({self.rows.runner.sql.ident(name)})"
                yield node, f"CAST(nullif({value}, '') AS {cast})" if cast else value
