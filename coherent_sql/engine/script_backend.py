"""A back end that runs nothing: it writes each step down, to make a standalone script."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from coherent_sql.engine.dialect import Dialect
from coherent_sql.engine.runner import Row, Runner

# Comments and quoted text are matched whole, so that what is inside them is left alone.
_TOKEN = re.compile(r"""--.*|[eE]'(?:\\.|[^'])*'|'[^']*'|"[^"]*"|`[^`]*`|(?s:\$(\w*)\$.*?\$\1\$)|[()]|\n *\)?""")


class ScriptBackend:
    prefix = "coherent_sql_"
    slice_rows: int | None = None

    def __init__(self, dialect: Dialect, depth: int) -> None:
        self.dialect = dialect
        self.depth: int | None = depth
        self._statements: list[str] = []

    def create(self, step: str, name: str, select: str) -> None:
        self.add(self.dialect.create_work_table(name, select))

    def fetch(self, step: str, select: str) -> list[Row]:
        raise AssertionError(f"step {step} reads a result, which a script cannot")

    def drop(self, names: Sequence[str]) -> None:
        self.add(";\n".join(map(self.dialect.drop_work_table, names)))

    def bounded(self, room: int) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        self._statements.clear()

    def add(self, statement: str) -> None:
        self._statements.append(statement)

    def text(self, header: str) -> str:
        comments = "".join(f"-- {line}".rstrip() + "\n" for line in header.splitlines())
        return comments + "".join(f"\n{_indented(statement)};\n" for statement in self._statements)


ScriptRunner = Runner[ScriptBackend]


def _indented(statement: str) -> str:
    """Shift each nested step to the right of the line that it is used in."""
    shifts, margin = [0], 0

    def shift(token: re.Match[str]) -> str:
        nonlocal margin
        text = token[0]
        if text == "(":
            shifts.append(margin + 4 if statement.startswith("\n--", token.end()) else shifts[-1])
        elif text[0] in "\n)":
            closed = shifts.pop() if text[-1] == ")" and len(shifts) > 1 else shifts[-1]
            if text[0] == "\n":
                extra = closed - 4 if closed != shifts[-1] else closed
                margin = extra + text.count(" ")
                return "\n" + " " * extra + text[1:]
        return text

    return _TOKEN.sub(shift, statement)
