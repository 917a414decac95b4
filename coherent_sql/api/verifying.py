"""Verify a release, and audit it against its original."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coherent_sql.api.terms import Terms, file_hashes, source_hashes
from coherent_sql.api.workspace import Workspace
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.verdict import LIMITS, PRIVATE, Check, checks, scope
from coherent_sql.errors import InputError
from coherent_sql.policy import Family
from coherent_sql.report.files import PathLike
from coherent_sql.report.private import write_report

if TYPE_CHECKING:
    from coherent_sql.audit.audit import Audit

log = logging.getLogger("coherent_sql")


@dataclass(frozen=True)
class Verdict:
    """True when nothing is exposed."""

    family: Family
    baskets: int
    scope: str
    checks: list[Check]
    audit: "Audit | None"
    _hashes: Callable[[], dict[str, str]] = field(repr=False)  # hashing a large release costs more than checking it
    _inputs: list[Path] = field(repr=False)

    def __bool__(self) -> bool:
        return self.hidden

    @property
    def hidden(self) -> bool:
        return not self.exposed

    @property
    def exposed(self) -> list[Check]:
        return [check for check in self.checks if check.exposed]

    def to_dict(self) -> dict[str, Any]:
        report = {
            "private": PRIVATE,
            "family": self.family,
            "hidden": self.hidden,
            "baskets": self.baskets,
            "scope": {"hidden": self.scope},
            "limits": LIMITS[self.family],
            "exposed": [check.to_dict() for check in self.exposed],
            "checks": [check.to_dict() for check in self.checks],
        }
        return report | (self.audit.to_dict() if self.audit else {})

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """As .json or .html, readable by the owner only."""
        write_report({"hashes": self._hashes()} | self.to_dict(), path, force=force, sources=self._inputs)


def verify(release: Workspace, terms: Terms, original: Workspace | None) -> Verdict:
    policy, family = terms.policy, terms.family
    recount = _recount(release)
    ((n_baskets, n_keyless),) = release.runner.fetch(recount.baskets)
    if not n_baskets:
        raise InputError("The release holds no baskets.")
    recount.require_items(policy, "the release")
    report = None
    if original:
        from coherent_sql.audit.audit import Side, audit
        from coherent_sql.audit.damage import Mined

        before = Side(original.encode()[0], _recount(original))
        before.recount.require_items(policy, "the original")
        report = audit(before, Side(release.encode()[0], recount), policy, family, Mined())
        hashes = source_hashes("source", original) | terms.hashes() | source_hashes("release", release)
        report = replace(report, hashes=hashes)
    else:
        log.info("Read as %s.", release.loaded.description)
        if n_keyless:
            log.warning("%s lines with no tid were skipped.", f"{n_keyless:,}")
    inputs = release.files + terms.files + (original.files if original else [])
    found, files = checks(recount, policy, family), release.files
    return Verdict(
        family,
        n_baskets,
        scope(policy, family, n_baskets),
        found,
        report,
        lambda: file_hashes("release", files) | terms.hashes(),
        inputs,
    )


def _recount(space: Workspace) -> Recount:
    return Recount(space.runner, space.loaded.lines, space.spelling)
