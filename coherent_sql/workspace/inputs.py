"""The files that a call rests on. Each is stamped before it is opened, which is free, and hashed only on request."""

import hashlib
import os
from pathlib import Path

from duckdb import DuckDBPyConnection

from coherent_sql.errors import InputError
from coherent_sql.load.inputs import STANDARD_INPUT, TABLE_FILE, named, patterns, spool
from coherent_sql.load.options import ReadOptions

Stamp = tuple[int, ...] | None  # changes whenever the file does; None for what is no plain file


def inputs(source: object, options: ReadOptions) -> list[Path]:
    """Every file that the reading rests on, so that none is ever overwritten, and every folder that is read whole."""
    paths = [Path("/dev/stdin") if path == STANDARD_INPUT else path for path in read_paths(source, options)]
    if isinstance(source, DuckDBPyConnection):
        paths += [Path(path) for (path,) in source.execute("SELECT path FROM duckdb_databases()").fetchall() if path]
    return [path for path in paths if path.is_file()] + [Path(name) for name in patterns(source) if os.path.isdir(name)]


def read_paths(source: object, options: ReadOptions) -> list[Path]:
    """With each file, the write-ahead log that it has if it is a database."""
    places = [spec.rpartition(":")[0] for spec in (options.names, options.roll_up) if spec]
    paths = named(source) + named([place for place in (*places, options.catalogue) if place])
    databases = [os.path.realpath(path) for path in paths if not TABLE_FILE.fullmatch(path.name)]
    logs = [Path(path + ending) for path in databases for ending in (".wal", "-wal")]
    return list(dict.fromkeys([*paths, *logs]))


def stamp(path: Path) -> Stamp:
    if path == STANDARD_INPUT or not path.is_file():
        return None
    found = path.stat()
    if path.name.endswith("-wal"):  # SQLite's, which a mere reader creates, and whose owner it sets
        return (found.st_size, found.st_mtime_ns) if found.st_size else None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def hashes(stamps: dict[Path, Stamp], folder: str) -> dict[Path, str]:
    """SHA-256 of each file, which must be as it was when it was stamped. A pipe's copy lies in `folder`."""
    digests = {}
    for path, before in stamps.items():
        if (read := path if before else spool(folder, path)).is_file():
            with read.open("rb") as file:
                digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
        if stamp(path) != before:
            raise InputError(f"{path} changed while it was being read. Run the command again, or on a copy.")
    return digests
