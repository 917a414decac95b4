"""Read back the rule lists that `export` writes."""

import csv
import glob
import json
import math
import re
from pathlib import Path
from typing import Any

import duckdb

from coherent_sql.errors import InputError
from coherent_sql.syntax import FORMULA


def rule_records(path: Path) -> list[dict[str, Any]]:
    try:
        if path.suffix.lower() == ".json":
            rules = json.loads(path.read_bytes())["rules"]
            return [rule | {"conviction": math.inf} if rule["conviction"] is None else rule for rule in rules]
        if path.suffix.lower() == ".csv":
            with path.open(encoding="utf-8-sig", newline="") as file:
                return [{name: _value(name, text) for name, text in row.items()} for row in csv.DictReader(file)]
        with duckdb.connect() as connection:
            rows = connection.read_parquet(glob.escape(str(path)), hive_partitioning=False)
            return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]
    except (OSError, ValueError, KeyError, TypeError, duckdb.Error) as error:
        raise InputError(f"Cannot read {path} as a list of rules: {error}") from error


def _value(column: str, text: str) -> Any:
    if column == "group":
        return text[1:] if re.match(f"'{FORMULA}", text) else text
    return math.inf if text == "inf" else json.loads(text)
