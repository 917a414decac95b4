"""The files behind a source: which they are, and what they held when they were read."""

import glob
import hashlib
import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from coherent_sql.errors import InputError
from coherent_sql.load.options import ReadOptions

STANDARD_INPUT = Path("-")

Stamp = tuple[int, ...] | None  # changes whenever the file does; None for what is no plain file


def patterns(source: object) -> list[str]:
    """The paths or globs that a source consists of; none if it is not made of files."""
    parts: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    paths = [os.fsdecode(part) for part in takewhile(lambda part: isinstance(part, str | os.PathLike), parts)]
    return paths if len(paths) == len(parts) else []


def expand(pattern: str) -> list[Path]:
    """A file's own name wins over its reading as a glob."""
    pattern = os.path.expanduser(pattern)
    names = [pattern] if pattern == "-" or os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
    return [Path(name) for name in names if not os.path.isdir(name)]


def existing(source: object) -> list[Path]:
    """Each file once. Every pattern must name some."""
    for pattern in patterns(source):
        if os.path.isdir(pattern):
            raise InputError(f"{pattern} is a folder. Name its files, as in '{os.path.join(pattern, '*.csv')}'.")
        if not expand(pattern):
            hint = " A list must hold either paths or baskets, each a list of items." * isinstance(source, list)
            raise InputError(f"No file matches {pattern}." if "*" in pattern else f"There is no file {pattern}.{hint}")
    return _named(source)


def files(source: object) -> list[Path]:
    return [path for path in _named(source) if path != STANDARD_INPUT]


def inputs(source: object, options: ReadOptions) -> list[Path]:
    """Every file that the reading rests on, so that none is ever overwritten."""
    paths = [Path("/dev/stdin") if path == STANDARD_INPUT else path for path in _read_paths(source, options)]
    return [path for path in paths if path.is_file()]


def stamps(source: object, options: ReadOptions) -> dict[Path, Stamp]:
    return {path: _stamp(path) for path in _read_paths(source, options)}


def spool(folder: str, pipe: Path) -> Path:
    """Where the copy of a pipe is kept, since a pipe can be read only once."""
    return Path(folder) / f"pipe-{hashlib.sha256(bytes(pipe)).hexdigest()[:16]}"


def hashes(before: dict[Path, Stamp], folder: str) -> dict[Path, str]:
    """SHA-256 of each file, which must be as it was when it was stamped."""
    digests = {}
    for path, stamp in before.items():
        if (read := path if stamp else spool(folder, path)).is_file():
            with read.open("rb") as file:
                digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
        if _stamp(path) != stamp:
            raise InputError(f"{path} changed while it was being read. Run the command again, or on a copy.")
    return digests


def _named(source: object) -> list[Path]:
    return list(dict.fromkeys(path for pattern in patterns(source) for path in expand(pattern)))


def _read_paths(source: object, options: ReadOptions) -> list[Path]:
    """With each file, the write-ahead log that it has if it is a database."""
    places = [spec.rpartition(":")[0] for spec in (options.names, options.roll_up) if spec]
    paths = _named(source) + files([place for place in (*places, options.catalogue) if place])
    return list(dict.fromkeys([*paths, *(Path(f"{os.path.realpath(path)}.wal") for path in paths)]))


def _stamp(path: Path) -> Stamp:
    if path == STANDARD_INPUT or not path.is_file():
        return None
    found = path.stat()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
