"""The ledger's file: a private Parquet file that changes together with a release, or not at all.

The new ledger is written beside the old as `NAME.pending`, then the release takes its name, then the pending file
does. Whoever finds a pending file, after a crash, looks for the release's draft. If the draft is still there the
release never went out, and otherwise it did.
"""

import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, Protocol

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import EngineError, InputError, OutputError
from coherent_sql.release.header import VERSION, Header
from coherent_sql.report.files import blamed_on, rename, staged


class LedgerChangedError(OutputError):
    """Another run recorded a release after this one was planned."""


class Files(Protocol):
    """An engine that reads and writes Parquet."""

    runner: AnyRunner

    def parquet(self, path: Path) -> Table: ...
    def write_release(self, lines: Table, path: Path) -> None: ...


def ledger_items(path: str | Literal[False] | None, files: Files) -> set[str]:
    """The secret items that a ledger knows, if there is one."""
    return Ledger(Path(path), files, may_be_new=True).header.items if path else set()


class Ledger:
    def __init__(self, path: Path, files: Files, *, may_be_new: bool = False) -> None:
        self.path, self._files = path.resolve(), files
        self._pending = self.path.with_name(f"{self.path.name}.pending")
        self.header = self._read(self.path)  # before a lock file is made beside something that is no ledger
        self.rows: Table | None = None
        if self.path.exists() or self._pending.exists():
            with self._locked():
                self.header = self._read(self.path)
        if self.header.releases:
            self.rows = files.parquet(self.path)
            if self.header.version == 1:
                self.rows = files.runner.query("release/ledger.from_format_1", ledger=self.rows)
        elif not may_be_new:
            raise InputError(
                f"There is no ledger {path}. If nothing has gone to this recipient yet, give --new-ledger to start it."
            )

    def record(
        self, header: Header, rows: Callable[[str], Table], draft: Path | None, publish: Callable[[], None]
    ) -> None:
        """Replace the ledger by `rows(header as JSON)`, together with `publish()`, which renames the draft."""
        header = replace(header, token=secrets.token_hex(8), draft=str(draft) if draft else None)
        with self._locked():
            if self._read(self.path).token != self.header.token:
                raise LedgerChangedError(f"Another run added to the ledger {self.path} meanwhile. Plan again.")
            with staged(self._pending, force=True, private=True) as scratch:
                parquet = scratch.with_suffix(".parquet")
                self._files.write_release(rows(header.to_json()), parquet)
                parquet.rename(scratch)
            try:
                publish()
            except BaseException:
                self._settle(went_out=draft is not None and not draft.exists())
                raise
            self._settle(went_out=True)

    def _settle(self, *, went_out: bool) -> None:
        with blamed_on(self.path):
            if went_out:
                rename(self._pending, self.path)
            else:
                self._pending.unlink()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        with blamed_on(self.path):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(f"{self.path}.lock", mode=0o600).acquire()
        with lock:
            self._recover()
            yield

    def _recover(self) -> None:
        if self._pending.exists():
            draft = self._read(self._pending).draft
            unsent = draft is not None and Path(draft).exists()
            self._settle(went_out=not unsent)
            if draft and unsent:
                Path(draft).unlink()
                with suppress(OSError):
                    Path(draft).parent.rmdir()

    def _read(self, path: Path) -> Header:
        if not path.exists():
            return Header()
        try:
            ((text,),) = self._files.runner.rows("release/ledger.header", ledger=self._files.parquet(path))
            stored = json.loads(text)
            if stored["version"] <= VERSION:
                return Header.parse(stored)
        except (EngineError, InputError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a ledger, or is damaged. Restore it, or name another --ledger.") from error
        raise InputError(
            f"The ledger {path} has format {stored['version']}, and this version reads {VERSION}. Upgrade."
        )
