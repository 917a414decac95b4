"""Hand each file to the reader of its format."""

import codecs
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from coherent_sql.engine.duckdb_backend import DuckDBRunner, describe
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.arff import open_arff
from coherent_sql.load.database import NotDuckDBError, attached
from coherent_sql.load.files import SQLITE, ZIP, File
from coherent_sql.load.inputs import STANDARD_INPUT
from coherent_sql.load.json_file import open_json
from coherent_sql.load.names import column_names
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import Rows, reading
from coherent_sql.load.tables import Tables
from coherent_sql.load.text import TextRows

PARQUET = (".parquet", ".pq")
JSON = re.compile(rb'\s*(\{\s*"(?:[^"\\]|\\.)*"\s*:|\[\s*[{\["])')
ARFF = re.compile(rb"(\s*%[^\r\n]*[\r\n])*\s*@relation\s", re.IGNORECASE)
SPMF = re.compile(rb"(\s*[#%@][^\r\n]*[\r\n])*\s*@ITEM=\d+=")


def is_database(path: Path) -> bool:
    """Whether it is DuckDB's."""
    return path.suffix.lower() in (".duckdb", ".ddb") or bool(re.match(rb"(?s).{8}DUCK.?\0", _head(path)))


@contextmanager
def database_file(runner: DuckDBRunner, path: Path) -> Iterator[Tables | None]:
    """The file as a database, if it is one. Both DuckDB and SQLite files are often named .db."""
    with ExitStack() as stack:
        database: Tables | None = None
        try:
            # The suffix is asked first: opening and closing a database drops this process's lock on it.
            if path.suffix.lower() == ".db" or is_database(path):
                database = stack.enter_context(attached(runner, path))
        except NotDuckDBError:
            if not _head(path).startswith(SQLITE):
                File(str(path), "", path, "").refuse_unread()
                raise
        if not database and (_head(path).startswith(SQLITE) or path.suffix.lower() in (".sqlite", ".sqlite3")):
            from coherent_sql.load.sqlite import opened

            database = stack.enter_context(opened(runner, path))
        yield database


def _head(path: Path) -> bytes:
    with reading(path):
        return File("", "", path, "").head if path.is_file() else b""


def open_file(runner: DuckDBRunner, path: Path, options: ReadOptions) -> Rows:
    with database_file(runner, path) as database:
        if database:
            rows = database.rows(database.find(options.table))
            return Rows(runner, rows.kind, rows.fetch(list(rows.columns), ()))
    name = "standard input" if path == STANDARD_INPUT else str(path)
    with reading(name):
        file = File(name, Path(path.name.lower().removesuffix(".gz")).suffix, path, runner.backend.folder).unpacked()
        if not file.head:
            raise InputError(f"{name} is empty.")
        if file.head.startswith((ZIP, b"\xd0\xcf\x11\xe0")) or file.suffix == ".xlsx":
            from coherent_sql.load.workbook import open_workbook  # its library is slow to import

            return open_workbook(runner, file, options)
        if options.sheet:
            raise OptionError(f"--sheet needs a workbook, and {name} is not one.")
        if file.head.startswith(b"PAR1\x15") or file.suffix in PARQUET:
            return open_parquet(runner, [file.pattern])
        return _open_text(runner, file.decoded(options.encoding) if options.encoding else file, options)


def open_parquet(runner: DuckDBRunner, patterns: list[str]) -> Rows:
    """Files with the same columns. DuckDB adds _1 to a name that differs from another only in case. That is undone."""
    table = runner.query("load/formats.parquet", pattern=patterns if patterns[1:] else patterns[0])
    columns = {name: kind for name, kind in describe(runner, table).items() if name != "cs_place"}
    if not any(name.endswith("_1") for name in columns):
        return Rows(runner, "Parquet", table, columns)
    stored = {name for (name,) in runner.rows("load/formats.parquet_names", pattern=patterns[0])}
    names = column_names([name if name in stored else name.rpartition("_")[0] for name in columns])
    renamed = runner.query("load/rows.columns", table=table, names=None, renamed=names)
    return Rows(runner, "Parquet", renamed, dict(zip(names, columns.values(), strict=True)))


def _open_text(runner: DuckDBRunner, file: File, options: ReadOptions) -> Rows:
    head = file.head.removeprefix(codecs.BOM_UTF8)
    if b"\0" in head.partition(b"\n")[0][:4]:  # UTF-16 and UTF-32 can pass for UTF-8
        raise file.undecodable(options.encoding)
    if file.suffix in (".json", ".jsonl", ".ndjson") or (file.suffix not in (".csv", ".tsv") and JSON.match(head)):
        return open_json(runner, file.decoded("utf-8-sig") if head != file.head else file, options)
    if file.suffix == ".arff" or ARFF.match(head):
        return open_arff(runner, file)
    if not SPMF.match(head):
        return TextRows(runner, file, options)
    table = file.read_by(runner.table, "load/formats.spmf")  # numbered items, named in @ITEM lines
    for (line,) in runner.rows("load/text.first_line", table=table, flag="misfit"):
        raise InputError(f"Line {line:,} of {file.name} is not a plain transaction, as in a utility or sequence file.")
    return Rows(runner, "SPMF", table, {"items": "VARCHAR[]"})
