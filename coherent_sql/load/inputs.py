"""The files behind a source."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeGuard
from urllib.parse import unquote

from coherent_sql.errors import InputError

STANDARD_INPUT = Path("-")
TABLE_FILE = re.compile(r"(?i).*\.(parquet|pq|[ct]sv(\.gz)?)")
NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")
TABLE_LOG = ("_delta_log", "metadata/*.metadata.json", ".hoodie")


def patterns(source: object) -> list[str]:
    """The paths or globs that a source consists of; none if it is not made of files."""
    parts: Any = source if isinstance(source, list | tuple) else [source]
    named = all(isinstance(part, str | os.PathLike) for part in parts) and not is_postgres(source)
    return list(map(os.fsdecode, parts)) if named else []


def is_postgres(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and bool(re.match(r"postgres(ql)?(\+\w+)?://", source))


def without_secrets(text: str) -> str:
    """A message that may quote a URL or a connection string. A password can hold any character, so much goes."""
    text = re.sub(r"(?s)(\w:/{1,2}[^:/@\s]*:).*@", r"\1***@", text)
    return re.sub(r"(?i)\b((?:ssl)?password|token)( ?= ?)('.*'|\S*)", r"\1\2***", text)


def expand(pattern: str) -> list[Path]:
    """A file's own name wins over its reading as a glob. A folder stands for the data files below it."""
    pattern = os.path.expanduser(pattern)
    if os.path.isdir(pattern):
        found = visible_files(pattern)
        return [path for path in found if TABLE_FILE.fullmatch(path.name)] or found
    names = [pattern] if pattern == "-" or os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
    return [Path(name) for name in names if not os.path.isdir(name)]


def visible_files(folder: str) -> list[Path]:
    """Writers of lakes leave empty parts, and markers, checksums and drafts whose names start with _ or a dot."""

    def below(place: str) -> Iterator[Path]:
        for entry in sorted(os.scandir(place), key=os.fspath):
            if not re.match(r"\.|_[^=]*$", entry.name):
                yield from below(entry.path) if entry.is_dir() else [Path(entry.path)] if entry.stat().st_size else ()

    try:
        return list(below(folder))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error


def folder_values(source: object) -> dict[Path, dict[str, str | None]]:
    """Each file, with its key=value folders. Only those count that lie below what the source itself names."""
    values: dict[Path, dict[str, str | None]] = {}
    for pattern in map(os.path.expanduser, patterns(source)):
        parts = Path(pattern).parts
        wild = (at for at, part in enumerate(parts) if glob.has_magic(part) and not os.path.exists(pattern))
        top = next(wild, len(parts))
        for path in expand(pattern):
            pairs = (part.split("=", 1) for part in path.parts[top:-1] if "=" in part[1:])
            values.setdefault(path, {unquote(key): None if text in NO_VALUE else unquote(text) for key, text in pairs})
    return values


def named(source: object) -> list[Path]:
    return list(dict.fromkeys(path for pattern in patterns(source) for path in expand(pattern)))


def existing(source: object) -> list[Path]:
    """Each file once. Every pattern must name some."""
    paths = []
    for pattern in patterns(source):
        if os.path.isdir(pattern) and any(any(Path(pattern).glob(log)) for log in TABLE_LOG):
            raise InputError(
                f"{pattern} is a Delta, Iceberg or Hudi table, whose files also hold deleted rows. "
                "Export it as Parquet, or read it as a table on Spark."
            )
        if not (found := expand(pattern)):
            raise InputError(_missing(pattern, isinstance(source, list)))
        paths += found
    return list(dict.fromkeys(paths))


def _missing(pattern: str, in_list: bool) -> str:
    if scheme := re.match(r"[\w+:]+://", pattern):
        return (
            f"Cannot read this {scheme[0]} URL. A postgresql:// URL may be the one source, with its tables as lookups."
        )
    if os.path.isdir(pattern):
        return f"The folder {pattern} holds no data files."
    shown, hint = without_secrets(pattern), " A list must hold either paths or baskets, each a list of items." * in_list
    return f"No file matches {shown}." if "*" in pattern else f"There is no file {shown}.{hint}"


def files(source: object) -> list[Path]:
    """A folder with key=value folders in it is one table, and stands for itself."""
    if len(given := patterns(source)) == 1 and (folder := Path(os.path.expanduser(given[0]))).is_dir():
        return [folder] if any(folder_values(source).values()) else named(source)
    return [path for path in named(source) if path != STANDARD_INPUT]


def spool(folder: str, pipe: Path) -> Path:
    """Where the copy of a pipe is kept, since a pipe can be read only once."""
    return Path(folder) / f"pipe-{hashlib.sha256(bytes(pipe)).hexdigest()[:16]}"
