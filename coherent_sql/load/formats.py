"""Find files, unpack them, and hand each to the reader of its format. Rare readers are imported late."""

import codecs
import glob
import os
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.inputs import STANDARD_INPUT, spool
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import Rows, reading

DATABASE_SUFFIXES = (".duckdb", ".ddb", ".db")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_STARTS = (b'{"', b"[{", b"[[", b'["')
ARFF = re.compile(rb"(\s*%[^\r\n]*[\r\n])*\s*@relation\s", re.IGNORECASE)
SPMF = re.compile(rb"(\s*[#%@][^\r\n]*[\r\n])*\s*@ITEM=\d+=")


@dataclass(frozen=True)
class File:
    name: str  # as the user knows it
    suffix: str  # in lower case, without .gz
    path: Path  # the file, or an unpacked copy

    @property
    def pattern(self) -> str:
        """DuckDB takes every path for a glob."""
        return glob.escape(str(self.path.absolute()))

    def undecodable(self, encoding: str | None) -> InputError:
        return InputError(
            f"{self.name} is not {encoding or 'UTF-8'} text. "
            "Name its encoding with --encoding, such as cp1252 or utf-16."
        )


def is_database(path: Path) -> bool:
    # The suffix is asked first: opening and closing a database drops this process's lock on it.
    if path.suffix.lower() in DATABASE_SUFFIXES:
        return True
    with reading(path):
        return path.is_file() and _head(path)[8:12] == b"DUCK" and b"\0" in _head(path)[12:20]


def scratch(runner: DuckDBRunner, suffix: str = "") -> Path:
    """A new file in the back end's private folder, which goes when the back end does."""
    handle, name = tempfile.mkstemp(suffix, dir=runner.backend.folder)
    os.close(handle)
    return Path(name)


def open_files(runner: DuckDBRunner, paths: list[Path], options: ReadOptions) -> Rows:
    if len(paths) == 1:
        return _open(runner, paths[0], options)
    from coherent_sql.load.stack import StackedRows

    return StackedRows({str(path): _open(runner, path, options) for path in paths}, options)


def _open(runner: DuckDBRunner, path: Path, options: ReadOptions) -> Rows:
    name = "standard input" if path == STANDARD_INPUT else str(path)
    if is_database(path):  # one of several
        from coherent_sql.load.database import attached

        with attached(runner, path) as database:
            rows = database.rows(database.find(options.table))
            return Rows(runner, rows.kind, rows.fetch(list(rows.columns), ()))
    with reading(name):
        file = _unpacked(runner, File(name, Path(path.name.lower().removesuffix(".gz")).suffix, path))
        head = _head(file.path)
        if not head:
            raise InputError(f"{name} is empty.")
        if head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or file.suffix == ".xlsx":
            from coherent_sql.load.workbook import open_workbook

            return open_workbook(runner, file, options)
        if options.sheet:
            raise OptionError(f"--sheet needs a workbook, and {name} is not one.")
        if head.startswith(b"PAR1\x15") or file.suffix in (".parquet", ".pq"):
            return Rows(runner, "Parquet", runner.query("load/parquet", pattern=file.pattern))
        return _open_text(runner, _as_utf8(runner, file, options.encoding), options)


def _open_text(runner: DuckDBRunner, file: File, options: ReadOptions) -> Rows:
    head = _head(file.path).removeprefix(codecs.BOM_UTF8)
    if b"\0" in head.partition(b"\n")[0][:4]:  # UTF-16 and UTF-32 can pass for UTF-8
        raise file.undecodable(options.encoding)
    if file.suffix in JSON_SUFFIXES or (
        file.suffix not in (".csv", ".tsv") and b"".join(head.split()).startswith(JSON_STARTS)
    ):
        from coherent_sql.load.json_file import open_json

        return open_json(runner, file, options)
    if file.suffix == ".arff" or ARFF.match(head):
        from coherent_sql.load.arff import open_arff

        return open_arff(runner, file)
    if SPMF.match(head):
        from coherent_sql.load.spmf import open_spmf

        return open_spmf(runner, file)
    from coherent_sql.load.text import TextRows

    return TextRows(runner, file, options)


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4096)


def _unpacked(runner: DuckDBRunner, file: File) -> File:
    """Readers pass over a file more than once, which a pipe cannot bear and gzip makes slow."""
    if file.path == STANDARD_INPUT or not file.path.is_file():
        copy = spool(runner.backend.folder, file.path)
        if not copy.exists():
            with (
                open(0, "rb", closefd=False) if file.path == STANDARD_INPUT else file.path.open("rb") as pipe,
                copy.open("wb") as target,
            ):
                shutil.copyfileobj(pipe, target)
        file = replace(file, path=copy)
    if not _head(file.path).startswith(b"\x1f\x8b"):
        return file
    import gzip
    import zlib

    copy = scratch(runner)
    try:
        with gzip.open(file.path) as packed, copy.open("wb") as target:
            shutil.copyfileobj(packed, target)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{file.name} is a damaged gzip file: {error}.") from error
    return replace(file, path=copy)


def _as_utf8(runner: DuckDBRunner, file: File, encoding: str | None) -> File:
    if encoding is None:
        return file
    copy = scratch(runner)
    try:
        with (
            file.path.open(encoding=encoding, newline="") as text,
            copy.open("w", encoding="utf-8", newline="") as target,
        ):
            shutil.copyfileobj(text, target)
    except LookupError as error:
        raise OptionError(f"--encoding takes a name such as cp1252 or utf-16, not {encoding!r}.") from error
    except UnicodeError as error:
        raise file.undecodable(encoding) from error
    return replace(file, path=copy)
