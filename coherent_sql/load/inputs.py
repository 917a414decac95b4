"""The files behind a source."""

import glob
import hashlib
import os
from pathlib import Path
from typing import Any

from coherent_sql.errors import InputError

STANDARD_INPUT = Path("-")


def patterns(source: object) -> list[str]:
    """The paths or globs that a source consists of; none if it is not made of files."""
    parts: Any = source if isinstance(source, list | tuple) else [source]
    return list(map(os.fsdecode, parts)) if all(isinstance(part, str | os.PathLike) for part in parts) else []


def expand(pattern: str) -> list[Path]:
    """A file's own name wins over its reading as a glob."""
    pattern = os.path.expanduser(pattern)
    names = [pattern] if pattern == "-" or os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
    return [Path(name) for name in names if not os.path.isdir(name)]


def named(source: object) -> list[Path]:
    return list(dict.fromkeys(path for pattern in patterns(source) for path in expand(pattern)))


def existing(source: object) -> list[Path]:
    """Each file once. Every pattern must name some."""
    for pattern in patterns(source):
        if os.path.isdir(pattern):
            raise InputError(f"{pattern} is a folder. Name its files, as in '{os.path.join(pattern, '*.csv')}'.")
        if not expand(pattern):
            hint = " A list must hold either paths or baskets, each a list of items." * isinstance(source, list)
            raise InputError(f"No file matches {pattern}." if "*" in pattern else f"There is no file {pattern}.{hint}")
    return named(source)


def files(source: object) -> list[Path]:
    return [path for path in named(source) if path != STANDARD_INPUT]


def spool(folder: str, pipe: Path) -> Path:
    """Where the copy of a pipe is kept, since a pipe can be read only once."""
    return Path(folder) / f"pipe-{hashlib.sha256(bytes(pipe)).hexdigest()[:16]}"
