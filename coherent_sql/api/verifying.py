"""Verify a release, and audit it against its original."""

import logging
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coherent_sql.api.display import Display, Displayed
from coherent_sql.api.pooling import pooled
from coherent_sql.api.terms import (
    Terms,
    absent_items,
    lacking,
    money_categories,
    shown_labels,
    source_hashes,
    source_name,
)
from coherent_sql.api.workspace import Workspace
from coherent_sql.audit.categories import named_categories
from coherent_sql.audit.links import TEST, Link
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import Check
from coherent_sql.audit.verdict import PRIVATE, Findings, findings, scope
from coherent_sql.counting.encode import encode
from coherent_sql.errors import InputError
from coherent_sql.goals import Family
from coherent_sql.load.options import Loaded
from coherent_sql.policy import Policy
from coherent_sql.report.audit_tables import link_table
from coherent_sql.report.files import PathLike
from coherent_sql.report.private import write_report
from coherent_sql.syntax import Names

if TYPE_CHECKING:
    from coherent_sql.audit.audit import Audit

log = logging.getLogger("coherent_sql")

TAKEN_OUT = " If hiding took it out, give --original."


@dataclass(frozen=True, repr=False)
class Verdict(Displayed):
    """True when the goal is met."""

    findings: Findings
    scope: str
    audit: "Audit | None"
    absent: Names
    labels: dict[str, str]
    hashes: dict[str, str]  # of the very bytes that were recounted
    release: str
    _inputs: list[Path] = field(repr=False)

    def __bool__(self) -> bool:
        return self.hidden

    @property
    def family(self) -> Family:
        return self.findings.goal.family

    @property
    def baskets(self) -> int:
        return self.findings.baskets

    @property
    def hidden(self) -> bool:
        return self.findings.hidden

    @property
    def linked(self) -> bool:
        """Whether a link shows."""
        return bool(self.findings.showing)

    @property
    def checks(self) -> list[Check]:
        return self.findings.checks

    @property
    def exposed(self) -> list[Check]:
        """The rules that still hold."""
        return self.findings.holding

    @property
    def links(self) -> list[Link]:
        return self.findings.links

    @property
    def verdict(self) -> str:
        return self.findings.headline(lambda name: self.labels.get(name, name))

    def to_dict(self) -> dict[str, Any]:
        goal = self.findings.goal
        report = {"private": PRIVATE, "goal": goal.name, "arrow": goal.arrow, "test": TEST, "limits": list(goal.limits)}
        facts = "family hidden linked verdict baskets absent labels hashes release"
        dated: dict[str, Any] = {"source": None, "dry_run": False, "date": date.today().isoformat(), "notes": []}
        lists = {key: [entry.to_dict() for entry in getattr(self, key)] for key in ("exposed", "checks", "links")}
        whole = report | {key: getattr(self, key) for key in facts.split()} | dated | lists
        return whole | {"scope": {"hidden": self.scope}} | (self.audit.to_dict() if self.audit else {})

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """As .json or .html, readable by the owner only."""
        write_report(self.to_dict(), path, force=force, sources=self._inputs)

    def _display(self) -> Display:
        return Display(self.verdict, *link_table(self.to_dict()), note=f"Scope: {self.scope}.")


def verify(space: Workspace, terms: Terms, original: Workspace | None) -> Verdict:
    runner = space.runner
    parts, loaded = pooled(space)
    release, spelling = parts[0], replace(parts[0].spelling, escaped=loaded.escaped)
    terms = terms.by_ids(*filter(None, [original, release]))
    policy = terms.policy
    ((n_rows, n_keyless),) = runner.rows("audit/recount/keyless", source=loaded.lines)
    if n_rows == n_keyless:
        raise InputError("The release holds no baskets.")
    log.info("Read as %s.", loaded.description)
    for note in loaded.notes:
        log.info("%s", note)
    if n_keyless:
        log.warning("%s lines with no tid were skipped.", f"{n_keyless:,}")
    lines = replace(loaded.lines, size=n_rows)
    categories = named_categories(
        runner, loaded.catalogue or (original.loaded.catalogue if original else None), policy, spelling
    )
    recount = Recount.read(runner, lines, spelling, categories)
    source = Recount.read(runner, original.loaded.lines, original.spelling, categories) if original else None
    absent = _absent(release, recount, source, policy)
    before = source and findings(source, policy)
    found = findings(recount, policy, before.watched if before else ())
    if loaded.grouped:
        found = found.joined(findings(Recount.read(runner, lines, spelling, categories, sliced=True), policy))
    report, name = None, source_name(space if len(parts) > 1 else release)
    if original and source and before:
        report = _audit(original, release, replace(loaded, lines=lines), (source, before), (recount, found), policy)
    hashes = terms.hashes()  # taken last: a file that changed while it was read is then an error
    for part in parts:
        hashes |= source_hashes("release" if len(parts) == 1 else f"release {part.files[0]}", part)
    labelled = original if original and original.loaded.labels else release
    labels = shown_labels(labelled, found.named_items() | (report.named_items() if report else set()))
    if report and original:
        hashes = source_hashes("source", original) | hashes
        files = {"source": source_name(original), "release": name}
        report = replace(report, hashes=hashes, files=files, absent=absent, labels=labels)
    inputs = space.inputs + terms.files + (original.inputs if original else [])
    return Verdict(found, scope(policy, found.baskets), report, absent, labels, hashes, name, inputs)


def _absent(release: Workspace, recount: Recount, source: Recount | None, policy: Policy) -> Names:
    wanted = [name for name in policy.secret_items if name not in (recount.categories or ())]
    if not (missing := lacking(release, recount.names, wanted)):
        return ()
    from coherent_sql.release.ledger import Ledger, ledger_path

    path = ledger_path(policy)
    known = Ledger(path, release).header.items if path else set()
    if source:
        known |= set(missing).difference(lacking(release, source.names, missing))
        return absent_items(release, source.names, missing, known, "the release or its original")
    return absent_items(release, recount.names, missing, known, "the release", TAKEN_OUT)


def _audit(
    original: Workspace,
    release: Workspace,
    loaded: Loaded,
    before: tuple[Recount, Findings],
    after: tuple[Recount, Findings],
    policy: Policy,
) -> "Audit":
    from coherent_sql.audit.audit import Side, audit
    from coherent_sql.audit.damage import Mined
    from coherent_sql.audit.usefulness import item_money, money_drift

    runner, spelling, categories = release.runner, after[0].spelling, after[0].categories
    old = Side(original.encode()[0], lambda: before[0], before[1])
    new = Side(encode(runner, loaded.lines, spelling, release.settings.tuning), lambda: after[0], after[1])
    members = categories.items_of(runner, policy.items, spelling) if categories else ()
    report = audit(old, new, policy, Mined(), members, changed=before[0].digest() != after[0].digest())
    if not (policy.value and loaded.carried):
        return report
    was = item_money(runner, original.loaded.lines, "c0", original.spelling, policy.value)
    now = item_money(runner, loaded.lines, "c0", spelling, policy.value)
    return replace(report, value=money_drift(runner, policy.value, was, now, money_categories(original, categories)))
