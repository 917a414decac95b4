"""How SQL is spelt. The base holds standard SQL; each engine's file states only its differences."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

Value = str | int | float | bool | Sequence["Value"] | None


@dataclass(frozen=True)
class Dialect:
    """Quoting, plus a table of named spellings that templates call as `sql.name(arguments)`."""

    name: ClassVar[str]
    spellings: ClassVar[Mapping[str, str]]
    types: ClassVar[Mapping[str, str]]
    word_bits: ClassVar[int]  # the bits of a bitmap's word

    def __getattr__(self, name: str) -> Callable[..., str]:
        if name not in self.spellings:
            raise AttributeError(name)
        return lambda *parts: self.spellings[name].format(*parts, all=", ".join(map(str, parts)))

    def ident(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def string(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def literal(self, value: Value) -> str:
        if value is None:
            return "NULL"
        if hasattr(value, "tolist"):  # a NumPy number or array
            return self.literal(value.tolist())
        if isinstance(value, str):
            return self.string(value)
        if isinstance(value, float):
            return f"{value:.17e}"  # an exponent makes it a double, not a decimal
        if isinstance(value, int):
            return str(value).upper()
        return self.list(*map(self.literal, value))

    def cast(self, expression: str, kind: str) -> str:
        """Cast to a key of `types`: int, bigint, basket (its id), wide, double, boolean, text, ints or texts."""
        return f"CAST({expression} AS {self.types[kind]})"

    def values(self, columns: Mapping[str, str], rows: Iterable[Sequence[Value]]) -> str:
        """A SELECT of constant rows. One JSON literal parses far faster than a long VALUES list."""
        records = json.dumps([dict(zip(columns, row, strict=True)) for row in rows], ensure_ascii=False)
        fields = ", ".join(f"{self.ident(name)} {self.types[kind]}" for name, kind in columns.items())
        return self.records(self.string(records), self.records_type(fields))
