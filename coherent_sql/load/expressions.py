"""Parse the SQL that the user gives. A text column that it uses as a number or a date gets one exact type."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import Any

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import OptionError
from coherent_sql.load import words
from coherent_sql.load.columns import is_text
from coherent_sql.load.numbers import Survey, number, survey
from coherent_sql.load.options import Decimal
from coherent_sql.load.rows import Rows

Node = dict[str, Any]  # of DuckDB's parse tree

OPENING = "SELECT "
ORDERING = re.compile("COMPARE_(LESS|GREATER|(NOT_)?BETWEEN)")
VALUES = re.compile(  # the kinds of numeric literal, and the functions that take numbers or dates
    r"[-+*/%^]+|abs|round|floor|ceil|sign|sqrt|pow|ln|log|greatest|least|strftime|date_?(part|trunc|diff)|last_day"
    r"|(iso)?(year|dow)|quarter|(month|day)(name)?|(year)?week(day|ofyear)?|dayof\w+|hour|minute|epoch|age|INTEGER|NUMERIC"
)
NUMERIC_TYPE = re.compile(r"u?(tiny|small|big|huge)?int(eger|\d+)?|dec(imal)?|numeric|double.*|float\d?|real")
LOCAL_DATE = r"\d\d?[-/.]\d\d?[-/.]\d+.*"  # DuckDB would take the first number for the year
MEND = "Convert the column yourself, as in strptime(day, '%d/%m/%Y'), TRY_CAST(size AS DOUBLE) or CAST(code AS TEXT)."


def parse(runner: AnyRunner, text: str) -> Node:
    parsed = json.loads(runner.rows("load/expressions.parse", select=OPENING + text)[0][0])
    if parsed["error"] and parsed["error_type"] == "parser":
        raise OptionError(f"{text!r} is not valid SQL: {parsed['error_message'].splitlines()[0]}.")
    selects = [statement["node"].get("select_list", ()) for statement in parsed.get("statements", ())]
    if list(map(len, selects)) != [1]:
        raise OptionError(f"Give one condition or value, not {text!r}. Join conditions with AND.")
    return dict(selects[0][0])


def columns_in(tree: Node, columns: Iterable[str]) -> list[str]:
    nodes = _descend(tree)
    return [name for name in columns if any(node["class"] == "STAR" or _is_column(node, name) for node in nodes)]


def conditions_on(runner: AnyRunner, where: str, columns: Collection[str]) -> str | None:
    """The parts of `a AND b AND ...` that use these columns and no others."""

    def parts(node: Node) -> list[Node]:
        return [p for child in node["children"] for p in parts(child)] if node["type"] == "CONJUNCTION_AND" else [node]

    def is_on_them(part: Node) -> bool:
        used = [node for node in _descend(part) if node["class"] in ("COLUMN_REF", "STAR", "SUBQUERY")]
        return bool(used) and all(any(_is_column(node, name) for name in columns) for node in used)

    def text(part: Node) -> str:
        select = json.loads(runner.rows("load/expressions.parse", select=f"{OPENING}1")[0][0])
        select["statements"][0]["node"]["select_list"] = [part]
        return str(runner.rows("load/expressions.unparse", tree=json.dumps(select))[0][0]).removeprefix(OPENING)

    return " AND ".join(f"({text(part)})" for part in parts(parse(runner, where)) if is_on_them(part)) or None


class Typing:
    """Rewrites expressions on a table of these rows. `ids` are the columns of the basket and the item."""

    def __init__(self, rows: Rows, table: Table, ids: set[str], decimal: Decimal | None) -> None:
        self.rows, self.ids = rows, ids
        self.column = cache(lambda name: _TextColumn(rows.runner, table, name, decimal))

    def typed(self, expression: str, tree: Node) -> str:
        """The expression with columns and literals replaced, at the places that the parser gives."""
        text = (OPENING + expression.rstrip("; \n")).encode()
        edits = (edit for parent in _descend(tree) for edit in self._edits(parent))
        for start, (node, new) in sorted({edit[0]["query_location"]: edit for edit in edits}.items(), reverse=True):
            text = text[:start] + new.encode() + text[start + node["query_location_length"] :]
        return text.decode().removeprefix(OPENING)

    def _edits(self, parent: Node) -> Iterator[tuple[Node, str]]:
        rows, operands, ordered = self.rows, list(_children(parent)), ORDERING.match(parent["type"])
        columns = [(node, name) for node in operands for name in rows.columns if _is_column(node, name)]
        texts = [(node, self.column(name)) for node, name in columns if is_text(rows.columns[name])]
        literals = [(node, node["literal"].get("text", "")) for node in operands if "literal" in node]
        cast = parent.get("type_expr", {}).get("type_name", "").lower()
        dated = cast.startswith(("date", "timestamp"))
        for text in [text for _, text in literals] + [column.as_written[1] or "" for _, column in texts if dated]:
            if re.fullmatch(LOCAL_DATE, text) and (ordered or dated or len(columns) > len(texts)):
                raise OptionError(f"{text!r} is not an ISO date, such as 2026-01-31.\n{MEND}")
        if NUMERIC_TYPE.fullmatch(cast):
            yield from ((node, self._cast(column, parent["try_cast"])) for node, column in texts)
            return
        # Equality with text stays text, and so does an id: `item = 7` must not match 007, nor fail on 85123A.
        kinds = [node.get("function_name") or node.get("literal", {}).get("kind", "") for node in operands]
        equated = parent["type"].startswith("COMPARE_") and not ordered and any(map(VALUES.fullmatch, kinds))
        for node, column in texts:
            computed = ordered or VALUES.fullmatch(parent.get("function_name", ""))
            valued = computed or (equated and column.name not in self.ids)
            # Among words, 2 can be matched as text. It would miss 2.00.
            if valued and column.type is None and (computed or column.survey.marked):
                raise column.misfit()
            as_text = not valued or column.type in (None, "VARCHAR")
            if rows.textual or not as_text:
                yield node, column.trimmed if as_text else column.value
            for other, text in literals if equated or (ordered and not as_text) else ():
                if words.NUMBER.fullmatch(text):
                    yield other, rows.runner.sql.literal(text) if as_text else f"({text})"

    def _cast(self, column: "_TextColumn", lenient: bool) -> str:
        """DuckDB's own cast would take $3 for no number, and 2.850 for 2.85."""
        if odd := column.survey.odd:
            if not lenient:
                return column.trimmed  # it fails there, unless the expression guards it
            self.rows.notes.append(f"TRY_CAST gives NULL where {column.name!r} holds no number, as in {odd!r}.")
        return column.number


class _TextColumn:
    """What all the values of a text column are. Each question is asked of the data only when it is needed."""

    def __init__(self, runner: AnyRunner, table: Table, name: str, decimal: Decimal | None) -> None:
        self.runner, self.table, self.name, self.stated = runner, table, name, decimal
        self.trimmed = f"trim({runner.sql.ident(name)})"

    @cached_property
    def values(self) -> Table:
        return self.runner.table("load/numbers.values", table=self.table, column=self.name)

    @cached_property
    def survey(self) -> Survey:
        return survey(self.runner, self.values)

    @cached_property
    def as_written(self) -> tuple[str | None, str | None]:
        return exact_type(self.runner, self.values)

    @cached_property
    def number_type(self) -> str | None:
        """Of those values that are numbers."""
        decimal = self.survey.decimal(self.name, self.stated)
        bare = self.runner.query("load/numbers.bare_values", values=self.values, decimal=decimal)
        return exact_type(self.runner, bare)[0]

    @property
    def holds_numbers(self) -> bool:
        return self.as_written[0] not in ("TIMESTAMP", "TIME") and not self.survey.odd  # times are many to survey

    @property
    def type(self) -> str | None:
        return self.number_type if self.holds_numbers else self.as_written[0]

    @property
    def number(self) -> str:
        kind = "DOUBLE" if self.number_type in (None, "VARCHAR") else self.number_type or ""
        return number(self.runner, self.runner.sql.ident(self.name), self.survey.decimal(self.name, self.stated), kind)

    @property
    def value(self) -> str:
        return self.number if self.holds_numbers else f"CAST(nullif({self.trimmed}, '') AS {self.type})"

    def misfit(self) -> OptionError:
        odd = self.survey.odd if self.survey.marked and self.survey.odd else self.as_written[1]
        return OptionError(f"Column {self.name!r} holds {odd!r}, so it is not all numbers or all ISO dates.\n{MEND}")


def exact_type(runner: AnyRunner, values: Table) -> tuple[str | None, str | None]:
    """The one type that holds all these texts, if there is one, and the value that is most in the way."""
    ((kind, odd),) = runner.rows("load/expressions.exact_type", values=values, local=LOCAL_DATE)
    return kind, odd


def _children(value: object) -> Iterator[Node]:
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from [child] if isinstance(child, dict) and "class" in child else _children(child)


def _descend(node: Node) -> list[Node]:
    return [node, *(below for child in _children(node) for below in _descend(child))]


def _is_column(node: Node, name: str) -> bool:
    return name.lower() in map(str.lower, node.get("column_names", ()))
