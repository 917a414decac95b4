"""Table and column names as users type them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from coherent_sql.engine.dialect import Dialect
from coherent_sql.errors import InputError, OptionError

PART = r'"(?:[^"]|"")+"|[^."][^.]*'
LISTED = 12


def name_parts(name: str) -> list[str]:
    """Split at the dots that are outside double quotes."""
    if not re.fullmatch(rf"(?:{PART})(?:\.(?:{PART})){{0,2}}", name):
        raise OptionError(f'{name!r} is not a table name. Write table, schema.table or "odd.name".')
    return [p[1:-1].replace('""', '"') if p[0] == '"' else p for p in re.findall(PART, name)]


def qualified(dialect: Dialect, name: str) -> str:
    """`my table`, `sales.lines` or `"odd.name"`, quoted for SQL."""
    return ".".join(map(dialect.ident, name_parts(name)))


def plain(name: str) -> str:
    """`Invoice No.` and `invoice_no` are the same word."""
    return re.sub(r"[\W_]+", "", name.casefold())


def matching(name: str, columns: Iterable[str]) -> str | None:
    """The column meant: the exact name, or else the only one that differs in case or punctuation."""
    known = list(columns)
    if name in known:
        return name
    alike = [column for column in known if plain(column) == plain(name)]
    return alike[0] if len(alike) == 1 and plain(name) else None


def column_named(name: str, columns: Iterable[str], option: str) -> str:
    known = list(columns)
    found = matching(name, known)
    if found is None:
        raise InputError(f"There is no column {name!r} for {option}. {choices(name, known, 'columns')}")
    return found


def choices(name: str, known: list[str], plural: str) -> str:
    near = get_close_matches(name, known, 1)
    return (f"Did you mean {near[0]!r}? " if near else "") + f"The {plural} are {listed(known)}."


def listed(names: Iterable[str]) -> str:
    known = [" ".join(name.split())[:40] for name in names]
    more = f" and {len(known) - LISTED} more" if len(known) > LISTED else ""
    return ", ".join(known[:LISTED]) + more
