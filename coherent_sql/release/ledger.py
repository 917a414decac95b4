"""The ledger's file: a private Parquet file that changes together with a release, or not at all.

The new ledger is written beside the old as `NAME.pending`, then the release takes its name, then the pending file
does. Whoever finds a pending file, after a crash, looks for the release's draft. If the draft is still there the
release never went out, and otherwise it did.
"""

import hashlib
import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from coherent_sql.audit.links import secret_pairs
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import EngineError, InputError, OutputError
from coherent_sql.policy import Policy
from coherent_sql.report.files import blamed_on, staged

VERSION = 1


class LedgerChangedError(OutputError):
    """Another run recorded a release after this one was planned."""


class Files(Protocol):
    """An engine that reads and writes Parquet."""

    runner: AnyRunner

    def parquet(self, path: Path) -> Table: ...
    def write_release(self, lines: Table, path: Path) -> None: ...


@dataclass(frozen=True)
class Header:
    version: int = VERSION
    private: str = "PRIVATE: this ledger names the secrets and undoes the hiding. Never hand it over."
    token: str = ""  # new with each write
    releases: list[dict[str, Any]] = field(default_factory=list)
    baskets: int = 0  # the highest number given out
    secrets: list[list[str]] = field(default_factory=list)  # see `secret_keys`
    treated: list[str] = field(default_factory=list)
    draft: str | None = None  # of the release that this write goes with

    @property
    def items(self) -> set[str]:
        return {name for secret in self.secrets for name in secret}


def secret_keys(policy: Policy) -> list[list[str]]:
    """Each secret pair or item, so that it does not matter how a secret was typed, or whether as a rule."""
    keys = {tuple(sorted(name for name in names if name is not None)) for _, *names in secret_pairs(policy)}
    return sorted(map(list, keys | {names for names in policy.itemsets if len(names) == 1}))


def ledger_path(policy: Policy) -> Path | None:
    """The ledger that a policy names, or for the goal link the user's own for this set of secrets."""
    if policy.ledger is not None or not policy.aim.unlinks:
        return Path(policy.ledger).resolve() if policy.ledger else None
    from platformdirs import user_state_path

    distinct = sorted({json.dumps(secret).lower() for secret in secret_keys(policy)})
    return (
        user_state_path("coherent-sql")
        / "ledgers"
        / f"{hashlib.sha256(str(distinct).encode()).hexdigest()[:24]}.ledger"
    )


class Ledger:
    def __init__(self, path: Path, files: Files) -> None:
        self.path, self._files = path, files
        self._pending = path.with_name(f"{path.name}.pending")
        self.header, self.rows = Header(), None
        self._read(path)  # before a lock file is made beside something that is no ledger
        if path.exists() or self._pending.exists():
            with self._locked():
                self.header = self._read(path)
            self.rows = files.parquet(path) if self.header.releases else None

    def relatives(self, policy: Policy) -> list[Path]:
        """The other ledgers of this folder that hold one of the policy's secrets."""
        others = (path for path in sorted(self.path.parent.glob("*.ledger")) if path != self.path)
        return [path for path in others if any(secret in self._read(path).secrets for secret in secret_keys(policy))]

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
                self._files.write_release(rows(json.dumps(asdict(header))), parquet)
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
                self._pending.replace(self.path)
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
            ((text,),) = self._files.runner.rows("release/ledger/header", ledger=self._files.parquet(path))
            header = json.loads(text)
            version = header["version"]
        except (EngineError, InputError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a ledger, or is damaged. Restore it, or name another --ledger.") from error
        if version > VERSION:
            raise InputError(f"The ledger {path} has format {version}, and this version reads {VERSION}. Upgrade.")
        return Header(**header)
