"""Write files so that nothing partial ever stands under a final name."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from coherent_sql.errors import EngineError, OutputError
from coherent_sql.load.inputs import TABLE_FILE

PathLike = str | os.PathLike[str]

RESULT_SUFFIXES = (".csv", ".json", ".parquet", ".duckdb")
RELEASE_SUFFIXES = (".csv", ".parquet", ".duckdb")
REPORT_SUFFIXES = (".json", ".html")

LOCK_TEST = """import fcntl, sys
try: fcntl.lockf(open(sys.argv[1], "rb+"), fcntl.LOCK_EX | fcntl.LOCK_NB)
except BlockingIOError: print("locked")"""


def check_output(path: PathLike, *, force: bool, sources: Sequence[Path] = (), suffixes: Collection[str] = ()) -> Path:
    """Refuse, before any work is done, what `staged` would refuse after it."""
    target = Path(path)
    if suffixes and target.suffix.lower() not in suffixes:
        raise OutputError(f"Cannot tell what to write to {target}. Give it one of the endings {', '.join(suffixes)}.")
    if not target.absolute().parent.is_dir():
        raise OutputError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    if TABLE_FILE.fullmatch(target.name) and set(target.resolve().parents) & set(map(Path.resolve, sources)):
        raise OutputError(f"{target} is in the source's folder, where it would be read as data. Choose another place.")
    if target.exists():
        if any(source.exists() and target.samefile(source) for source in sources):
            raise OutputError(
                f"{target} is the source or another input, which is never overwritten. Choose another name."
            )
        if not target.is_file():
            raise OutputError(f"{target} exists and is not a plain file. Choose another name.")
        if not force:
            raise OutputError(f"{target} exists. Give --force to replace it.")
        if target.suffix.lower() == ".duckdb" and _is_locked(target):
            raise OutputError(f"Cannot write {target}: a program has it open. Close that first.")
    return target


@contextmanager
def staged(target: Path, *, force: bool, private: bool = False) -> Iterator[Path]:
    """Yield a path for a draft, and move that into place if the block succeeds."""
    with drafted(target) as draft:
        yield draft
        put_in_place(draft, target, force=force, private=private)


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    """Yield a path in a private folder beside the target, which goes with all it holds after the block."""
    with (
        blamed_on(target),
        tempfile.TemporaryDirectory(prefix=".coherent-sql-", dir=target.absolute().parent) as folder,
    ):
        yield Path(folder) / f"draft{target.suffix.lower()}"


def put_in_place(draft: Path, target: Path, *, force: bool, private: bool = False) -> None:
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    check_output(target, force=force)
    if private:
        draft.chmod(0o600)
    elif target.exists():
        shutil.copymode(target, draft)
    if draft.suffix == ".duckdb":  # DuckDB would replay an earlier file's log into the new one
        Path(f"{target}.wal").unlink(missing_ok=True)
    rename(draft, target)


def rename(file: Path, target: Path) -> None:
    """A new name survives a power cut only once its folder has been synced."""
    file.replace(target)
    if os.name == "posix":
        folder = os.open(target.absolute().parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def blamed_on(target: Path) -> Iterator[None]:
    """Name the file in whatever goes wrong while writing it."""
    try:
        yield
    except OSError as error:
        raise OutputError(f"Cannot write {target}: {error.strerror or error}.") from error
    except EngineError as error:
        raise OutputError(f"Cannot write {target}. {error}") from error


def write_private(target: Path, text: str, *, force: bool) -> None:
    with staged(target, force=force, private=True) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def _is_locked(database: Path) -> bool:
    """Asked in another process: this one would not see a lock of its own, and would drop it by closing the file."""
    import subprocess

    return bool(subprocess.run([sys.executable, "-ISc", LOCK_TEST, database], capture_output=True, check=False).stdout)


def sha256(path: PathLike) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
