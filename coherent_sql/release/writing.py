"""Write a release's rows to a file, and read them back."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from coherent_sql.engine.duckdb_backend import describe
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OutputError
from coherent_sql.load.options import Loaded
from coherent_sql.workspace.options import settings
from coherent_sql.workspace.workspace import Workspace


def write_checked(space: Workspace, rows: Table, draft: Path, *, numbered: bool) -> None:
    """The file must hold the very lines that were recounted, under the same tids, which are `numbered` or any text."""
    runner = space.runner
    planned = runner.rows("release/file.digest", rows=rows, numbered=numbered, escaped=False)
    is_parquet = draft.suffix == ".parquet"
    space.write_release(_for_parquet(space, rows) if is_parquet else rows, draft)
    runner.drop(rows)
    written = space.parquet(draft) if is_parquet else read_back(space, draft).lines
    if runner.rows("release/file.digest", rows=written, numbered=numbered, escaped=draft.suffix == ".csv") != planned:
        raise OutputError("The release did not read back as it was written, so it was deleted.")


def read_back(space: Workspace, file: Path, columns: Sequence[str] = ()) -> Loaded:
    options = settings(tid="tid", item_column="item", layout="long")
    return space.beside(file, replace(options, read=replace(options.read, carry=tuple(columns)))).loaded


def _for_parquet(space: Workspace, rows: Table) -> Table:
    """DuckDB would write an integer of 128 bits as a double, and lose its last digits. Spark has none."""
    types = describe(space.local, rows) if space.runner is space.local else {}
    if not (huge := [name for name, kind in types.items() if kind in ("HUGEINT", "UHUGEINT")]):
        return rows
    (too_wide,) = space.runner.rows("release/file.too_wide", rows=rows, columns=huge)
    exact = {name: "VARCHAR" if wide else "DECIMAL(38, 0)" for name, wide in zip(huge, too_wide, strict=True)}
    return space.runner.query("release/file.recast", rows=rows, types=exact)
