"""Read back the rule lists that `export` writes. Only the two sides must be there, so a list can be typed too."""

import csv
import glob
import json
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb

from coherent_sql.errors import InputError
from coherent_sql.syntax import itemset, unescaped

Record = dict[str, Any]

SIDES = ("antecedent", "consequent")
LISTS = (*SIDES, "antecedent_names", "consequent_names")
WORDS = {"": None, "inf": math.inf, "true": True, "false": False}


def rule_file(given: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """The file, and the table of FILE.duckdb:TABLE."""
    file, _, table = os.fspath(given).rpartition(":")
    return (Path(file), table) if file.lower().endswith(".duckdb") else (Path(given), None)


def rule_records(given: str | os.PathLike[str]) -> list[Record]:
    path, table = rule_file(given)
    readers: dict[str, Callable[[Path], list[Record]]] = {
        ".csv": _from_csv,
        ".json": _from_json,
        ".parquet": _from_parquet,
        ".duckdb": lambda path: _from_database(path, table),
    }
    if path.suffix.lower() not in readers:
        raise InputError(f"Rules are read from a {', '.join(readers)} file, as --out writes them, not from {path}.")
    if not path.is_file():
        raise InputError(f"There is no file {path}. Write the rules with `mine --out` first.")
    try:
        return readers[path.suffix.lower()](path)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, csv.Error, duckdb.Error) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Cannot read {path} as a list of rules: {cause}") from error


def _from_csv(path: Path) -> list[Record]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, restval="")
        _check_sides(rows.fieldnames or [])
        return [{name: _value(name, text) for name, text in row.items() if name} for row in rows]


def _value(column: str, text: str) -> Any:
    if column == "group":
        return unescaped(text)
    text = text.strip()
    if column in LISTS and text.startswith("["):
        return json.loads(text)
    if column in LISTS:
        return list(itemset(text))
    if text.lower() in WORDS:
        return WORDS[text.lower()]
    try:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    except ValueError:  # a column of the user's own
        return text


def _from_json(path: Path) -> list[Record]:
    document = json.loads(path.read_bytes())
    rules: list[Record] = document if isinstance(document, list) else document.get("rules", document.get("families"))
    if rules is None:
        raise ValueError('it has no "rules".')
    for rule in rules:
        _check_sides(rule)
        if rule.get("confidence") is not None and rule.get("conviction") is None:  # JSON has no infinity
            rule["conviction"] = math.inf
    return rules


def _from_parquet(path: Path) -> list[Record]:
    with duckdb.connect() as connection:
        return _records(connection.read_parquet(glob.escape(str(path)), hive_partitioning=False))


def _from_database(path: Path, table: str | None) -> list[Record]:
    with duckdb.connect(path, read_only=True, config={"autoinstall_known_extensions": False}) as connection:
        rows = connection.execute("SELECT table_name FROM duckdb_columns() WHERE column_name = 'antecedent'").fetchall()
        tables = sorted(name for (name,) in rows)
        wanted = [name for name in tables if table is None or name.casefold() == table.casefold()]
        if len(wanted) != 1:
            raise ValueError(f"write {path.name}:TABLE. Its tables of rules are: {', '.join(tables) or 'none'}.")
        return _records(connection.sql('FROM "{}"'.format(wanted[0].replace('"', '""'))))


def _records(rows: duckdb.DuckDBPyRelation) -> list[Record]:
    columns = rows.columns
    _check_sides(columns)
    return [dict(zip(columns, row, strict=True)) for row in rows.fetchall()]


def _check_sides(columns: Any) -> None:
    if missing := [side for side in SIDES if side not in columns]:
        raise ValueError(f"it has no column {missing[0]!r}. The rules come first, and the baskets second.")
