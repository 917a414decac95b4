"""SPMF's transaction files whose numbered items are named in @ITEM lines."""

from functools import partial

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import InputError
from coherent_sql.load.formats import File
from coherent_sql.load.rows import Rows
from coherent_sql.load.text import read_text


def open_spmf(runner: DuckDBRunner, file: File) -> Rows:
    table = read_text(file, partial(runner.table, "load/spmf", file=file))
    for (line,) in runner.rows("load/spmf_misfit", table=table):
        raise InputError(f"Line {line:,} of {file.name} is not a plain transaction: item numbers and spaces.")
    return Rows(runner, "SPMF", table, {"items": "VARCHAR[]"})
