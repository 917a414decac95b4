"""The columns that key=value folders give, and the files that --where can rule out by those alone."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.load.expressions import Typing, conditions_on, parse
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import Rows
from coherent_sql.load.where import explained


class PathColumn(NamedTuple):
    type: str
    values: list[str | None]  # one for each file

    def of(self, places: Sequence[int]) -> "PathColumn":
        return self._replace(values=[self.values[at] for at in places])


def path_columns(files: Sequence[Mapping[str, str | None]]) -> dict[str, PathColumn]:
    columns = {name: [file.get(name) for file in files] for name in dict.fromkeys(n for file in files for n in file)}
    return {name: PathColumn(_type(set(filter(None, values))), values) for name, values in columns.items()}


def wanted_files(runner: DuckDBRunner, n: int, columns: Mapping[str, PathColumn], options: ReadOptions) -> list[int]:
    """The places of the files that may hold a row that meets --where."""
    if not (columns and options.where and (condition := conditions_on(runner, options.where, columns))):
        return list(range(n))
    paths = Rows(runner, "folder", runner.table("load/stack.paths", n_files=n, added=columns))
    typed = Typing(paths, paths.table, set(), options.decimal).typed(condition, parse(runner, condition))
    with explained(paths, [options.where]):
        kept = runner.rows("load/rows.columns", table=paths.table, names=["cs_file"], where=typed)
    return sorted(number - 1 for (number,) in kept)


def _type(values: set[str]) -> str:
    """Only a type that gives the text back: 007 is no number."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value) for value in values):
        return "BIGINT"
    with suppress(ValueError):
        if all(str(date.fromisoformat(value)) == value for value in values):
            return "DATE"
    return "VARCHAR"
