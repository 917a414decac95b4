"""Table and column names as users type them."""

import re
from collections.abc import Collection, Iterable, Sequence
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


def column_names(header: Sequence[str]) -> list[str]:
    """Name the unnamed by place. DuckDB ignores case, so a twin gains a blank, which an item's name loses again."""
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = cell or f"column{place}"
        while name.lower() in names:
            name += " "
        names[name.lower()] = name
    return list(names.values())


def plain(name: str) -> str:
    """`Invoice No.` and `invoice_no` are the same word."""
    return re.sub(r"[\W_]+", "", name.casefold())


def matching(name: str, columns: Collection[str]) -> str | None:
    """The column meant: the exact name, or else the only one that differs in case or punctuation."""
    alike = [name] if name in columns else [column for column in columns if column.rstrip() == name.rstrip()][:1]
    alike = alike or [column for column in columns if plain(column) == plain(name) != ""]
    return alike[0] if len(alike) == 1 else None


def column_named(name: str, columns: Collection[str], option: str) -> str:
    if found := matching(name, columns):
        return found
    raise InputError(f"There is no column {name!r} for {option}. {choices(name, list(columns), 'columns')}")


def choices(name: str, known: list[str], plural: str) -> str:
    near = get_close_matches(name, known, 1)
    return (f"Did you mean {near[0]!r}? " if near else "") + f"The {plural} are {listed(known)}."


def listed(names: Iterable[str]) -> str:
    known = [" ".join(name.split())[:40] for name in names]
    more = f" and {len(known) - LISTED} more" if len(known) > LISTED else ""
    return ", ".join(known[:LISTED]) + more
