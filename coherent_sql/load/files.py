"""A file, made ready to read: piped, unpacked or decoded into a private copy where it needs that."""

import glob
import gzip
import re
import shutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError, OptionError
from coherent_sql.load.inputs import STANDARD_INPUT, spool
from coherent_sql.load.rows import reading

ZIP, GZIP, SQLITE = b"PK\3\4", b"\x1f\x8b", b"SQLite format 3\0"
UNREAD = {
    SQLITE: "a SQLite database, which cannot be read from a pipe or an archive. Name the file itself",
    rb"BZh\d1AY": "compressed with bzip2. Unpack it first",
    rb"\xfd7zXZ": "compressed with xz. Unpack it first",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard (zstd). Unpack it first",
    rb"\x04\x22\x4d\x18|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": "an LZ4, 7z, RAR or tar archive. Unpack it first",
    rb"ARROW1\0|Obj\x01|ORC\n|\x80[\x02-\x05]|RDX\d\n": "Arrow, Avro, ORC, pickle or R data. Save it as Parquet",
    rb"%PDF-|\s*<(?i:!doctype|html|\?xml)": "a PDF, HTML or XML document. Save its table as CSV",
}


@dataclass(frozen=True)
class File:
    name: str  # as the user knows it
    suffix: str  # in lower case, without .gz
    path: Path  # the file, or a copy
    folder: str  # private, for copies; it goes when the engine does

    @property
    def pattern(self) -> str:
        """DuckDB takes every path for a glob."""
        return glob.escape(str(self.path.absolute()))

    @cached_property
    def head(self) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(4096)

    def holding(self, stream: Any, path: Path | None = None) -> "File":
        """This file with other content: bytes, or text to be saved as UTF-8."""
        copy = replace(self, path=path or Path(self.folder) / uuid4().hex)
        textual = isinstance(stream.read(0), str)
        with stream, copy.path.open("w", encoding="utf-8", newline="") if textual else copy.path.open("wb") as target:
            shutil.copyfileobj(stream, target)
        return copy

    def unpacked(self) -> "File":
        """Readers pass over a file more than once, which a pipe cannot bear and compression makes slow."""
        if self.path == STANDARD_INPUT or not self.path.is_file():
            copy, piped = spool(self.folder, self.path), self.path == STANDARD_INPUT
            if not copy.exists():
                self.holding(open(0 if piped else self.path, "rb", closefd=not piped), copy)  # noqa: SIM115
            return replace(self, path=copy).unpacked()
        try:
            file = self.holding(gzip.open(self.path)) if self.head.startswith(GZIP) else self  # noqa: SIM115
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.name} is a damaged gzip file: {error}.") from error
        file = file._unzipped() if file.head.startswith(ZIP) else file
        file.refuse_unread()
        return file

    def refuse_unread(self) -> None:
        for signature, what in UNREAD.items():
            if re.match(signature, self.head, re.DOTALL):
                raise InputError(f"{self.name} is {what}.")

    def decoded(self, encoding: str) -> "File":
        try:
            return self.holding(self.path.open(encoding=encoding, newline=""))
        except LookupError as error:
            raise OptionError(f"--encoding takes a name such as cp1252 or utf-16, not {encoding!r}.") from error
        except UnicodeError as error:
            raise self.undecodable(encoding) from error

    def undecodable(self, encoding: str | None = None) -> InputError:
        mend = "Name its encoding with --encoding, such as cp1252 or utf-16."
        return InputError(f"{self.name} is not {encoding or 'UTF-8'} text. {mend}")

    def read_by(self, step: Callable[..., Table], template: str, **params: object) -> Table:
        """Run a step that reads this file as text, and explain a failure."""
        with reading(self.name):
            try:
                return step(template, pattern=self.pattern, **params)
            except EngineError as error:
                if re.search("invalid unicode|utf-?8", str(error.__cause__), re.IGNORECASE):
                    raise self.undecodable() from error
                raise

    def _unzipped(self) -> "File":
        """The one file of an archive. A workbook is an archive too, and stays whole."""
        import zipfile

        try:
            with zipfile.ZipFile(self.path) as archive:
                names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
                if any(name.startswith("xl/") or name == "mimetype" for name in names):
                    return self
                if len(names) != 1:
                    raise InputError(f"{self.name} is a zip archive of {len(names)} files. Unpack it, and name one.")
                return replace(self.holding(archive.open(names[0])), suffix=Path(names[0].lower()).suffix)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(f"{self.name} is a damaged or protected zip archive or workbook: {error}.") from error
