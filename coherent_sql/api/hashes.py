"""Hash what was read. Files are stamped before they are opened, which is free, and hashed only on request."""

import hashlib
from pathlib import Path

from coherent_sql.errors import InputError
from coherent_sql.load.inputs import STANDARD_INPUT, spool

Stamp = tuple[int, ...] | None  # changes whenever the file does; None for what is no plain file


def stamp(path: Path) -> Stamp:
    if path == STANDARD_INPUT or not path.is_file():
        return None
    found = path.stat()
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
