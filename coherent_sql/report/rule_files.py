"""Read back the rule lists that `export` writes. Only the two sides must be there, so a list can be typed too."""

import csv
import glob
import json
import math
import os
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from coherent_sql.engine.duckdb_dialect import DuckDBDialect
from coherent_sql.errors import InputError
from coherent_sql.syntax import itemset, unescaped

Record = dict[str, Any]

SIDES = ("antecedent", "consequent")
LISTS = (*SIDES, "antecedent_names", "consequent_names")
KEYS = ("rules", "links", "families")  # of the list in a JSON file
WORDS = {"": None, "inf": math.inf, "true": True, "false": False}


def rule_file(given: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """The file, and the table of FILE.duckdb:TABLE."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Rules are read from a path, not from {given!r}.")
    file, _, table = os.fspath(given).rpartition(":")
    return (Path(file), table) if file.lower().endswith(".duckdb") else (Path(given), None)


def rule_records(given: str | os.PathLike[str], needed: Collection[str], hints: Collection[str] = ()) -> list[Record]:
    """A record for each rule, with at least those of these columns that the file has.

    `hints` are figures that a spreadsheet may have reformatted. One that is no number is None.
    """
    (path, table), wanted = rule_file(given), [*needed, *hints]
    readers: dict[str, Callable[[], list[Record]]] = {
        ".csv": lambda: _from_csv(path, wanted, hints),
        ".json": lambda: _from_json(path),
        ".parquet": lambda: _from_parquet(path, wanted),
        ".duckdb": lambda: _from_database(path, table, wanted),
    }
    if path.suffix.lower() not in readers:
        raise InputError(f"Rules are read from a {', '.join(readers)} file, as --out writes them, not from {path}.")
    if not path.is_file():
        raise InputError(f"There is no file {path}. Write the rules with `mine --out` first.")
    try:
        return readers[path.suffix.lower()]()
    except (OSError, ValueError, KeyError, TypeError, AttributeError, csv.Error, duckdb.Error) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Cannot read {path} as a list of rules: {cause}") from error


def _from_csv(path: Path, wanted: Collection[str], hints: Collection[str]) -> list[Record]:
    @cache  # sides and counts repeat
    def value(column: str, text: str) -> Any:
        return _figure(text) if column in hints else _value(column, text)

    with path.open(encoding="utf-8-sig", newline="") as file:
        first = file.readline()
        delimiter = max(",;\t", key=first.count)  # a spreadsheet may have saved the file again
        header = [name.strip().lower() for name in next(csv.reader([first], delimiter=delimiter), [])]
        places = {name: header.index(name) for name in _columns(header, wanted)}
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        try:
            return [{name: value(name, row[k]) for name, k in places.items()} for row in rows if "".join(row).strip()]
        except (ValueError, IndexError) as error:
            raise ValueError(f"line {rows.line_num + 1} is not a rule ({error}).") from error


def _figure(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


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
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _from_json(path: Path) -> list[Record]:
    document = json.loads(path.read_bytes())
    lists = [document] if isinstance(document, list) else [document[key] for key in KEYS if key in document]
    if not lists:
        raise ValueError('it has no "rules".')
    rules: list[Record] = lists[0]
    for rule in rules:
        _columns(rule, SIDES)
        if rule.get("confidence") is not None and rule.get("conviction") is None:  # JSON has no infinity
            rule["conviction"] = math.inf
    return rules


def _from_parquet(path: Path, wanted: Collection[str]) -> list[Record]:
    with duckdb.connect() as connection:
        return relation_records(connection.read_parquet(glob.escape(str(path)), hive_partitioning=False), wanted)


def _from_database(path: Path, table: str | None, wanted: Collection[str]) -> list[Record]:
    with duckdb.connect(path, read_only=True, config={"autoinstall_known_extensions": False}) as connection:
        columns = connection.table_function("duckdb_columns").select("table_name", "column_name").fetchall()
        tables = sorted(name for name, column in columns if column == SIDES[0])
        fitting = [name for name in tables if table is None or name.casefold() == table.casefold()]
        if len(fitting) != 1:
            raise ValueError(f"write {path.name}:TABLE. Its tables of rules are: {', '.join(tables) or 'none'}.")
        return relation_records(connection.sql(f"FROM {DuckDBDialect().ident(fitting[0])}"), wanted)


def relation_records(rows: duckdb.DuckDBPyRelation, wanted: Collection[str]) -> list[Record]:
    columns = _columns(rows.columns, wanted)
    return [dict(zip(columns, row, strict=True)) for row in rows.select(*(f'"{name}"' for name in columns)).fetchall()]


def _columns(present: Collection[str], wanted: Collection[str]) -> list[str]:
    if missing := [side for side in SIDES if side not in present]:
        raise ValueError(f"it has no column {missing[0]!r}. Give a file as `mine --out` writes it.")
    return [name for name in wanted if name in present]
