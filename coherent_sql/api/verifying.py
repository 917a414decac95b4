"""Verify a release, and audit it against its original."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from coherent_sql.api.display import Display, Displayed
from coherent_sql.api.pooling import Pool, pooled
from coherent_sql.api.terms import (
    Terms,
    absent_items,
    described,
    lacking,
    money_categories,
    source_hashes,
    with_context,
)
from coherent_sql.api.workspace import Workspace
from coherent_sql.audit import totals
from coherent_sql.audit.audit import Audit
from coherent_sql.audit.categories import named_categories
from coherent_sql.audit.compare import Side, audit
from coherent_sql.audit.findings import findings
from coherent_sql.audit.named import Named
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.treated import Unit, treated_units
from coherent_sql.counting.encode import encode
from coherent_sql.errors import CannotHideError
from coherent_sql.policy import Policy
from coherent_sql.report.audit_tables import link_table
from coherent_sql.report.files import PathLike
from coherent_sql.report.private import write_report
from coherent_sql.syntax import Names

log = logging.getLogger("coherent_sql")

TAKEN_OUT = " If hiding took it out, give --original or --ledger."


@dataclass(frozen=True, repr=False)
class Verdict(Displayed, Audit):
    """The audit that `verify` makes. It is true when the goal is met."""

    inputs: list[Path] = field(default_factory=list)  # never to be overwritten

    def __bool__(self) -> bool:
        return self.hidden

    @property
    def audit(self) -> Audit | None:
        """The same, if there was an original to compare with."""
        return self if self.source else None

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """As .json or .html, readable by the owner only."""
        write_report(self.to_dict(), path, force=force, sources=self.inputs)

    def _display(self) -> Display:
        report = self.to_dict()
        return Display(f"{self.verdict}\n{report['advice']}", *link_table(report), note=report["sensitivity"] or "")


def verify(space: Workspace, terms: Terms, original: Workspace | None) -> Verdict:
    runner, pool = space.runner, pooled(space)
    release = pool.parts[0]
    terms = terms.by_ids(*filter(None, [original, release]))
    policy = terms.policy
    data = pool.recount()
    source = Recount.read(runner, original.loaded.lines, original.spelling) if original else None
    catalogue = release.loaded.catalogue or (original.loaded.catalogue if original else None)
    names = runner.union([data.names, source.names]) if source else data.names
    categories = named_categories(runner, catalogue, policy, data.spelling, names)
    data, source = replace(data, categories=categories), source and replace(source, categories=categories)
    absent = _check_names(release, data, source, policy)

    before = Side(source, findings(source, policy)) if source else None
    found = findings(data, policy, before.found.watched if before else ())
    if pool.loaded.grouped:
        found = found.joined(findings(replace(pool.recount(sliced=True), categories=categories), policy))
    report = _with_totals(audit(policy, Side(data, found), before), pool, data)
    treated = _treated(source or data, policy) if source or catalogue else []
    if original and source:
        report = _with_costs(report, original, source, pool, data, treated)

    hashes = terms.hashes()  # taken last: a file that changed while it was read is then an error
    for part in pool.parts:
        hashes |= source_hashes("release" if len(pool.parts) == 1 else f"release {part.files[0]}", part)
    files = {"release": described(space if len(pool.parts) > 1 else release)["source"]}
    if original:
        hashes, files = source_hashes("source", original) | hashes, described(original) | files
    report = replace(report, absent=absent, hashes=hashes, files=files)
    report = with_context(report, data, treated, *filter(None, [original, release]))
    inputs = space.inputs + terms.files + (original.inputs if original else [])
    return Verdict(**vars(replace(report, treated=[])), inputs=inputs)  # it cannot see what was really treated


def _check_names(release: Workspace, data: Recount, source: Recount | None, policy: Policy) -> Names:
    """Stop at a misspelt or doubtful name, and give those that are rightly absent."""
    wanted, absent = [name for name in policy.secret_items if name not in (data.categories or ())], Names()
    if missing := lacking(release, data.names, wanted):
        from coherent_sql.release.ledger import Ledger

        known = Ledger(Path(policy.ledger), release, may_be_new=True).header.items if policy.ledger else set()
        if source:
            known |= set(missing).difference(lacking(release, source.names, missing))
            absent = absent_items(release, source.names, missing, known, "the release or its original")
        else:
            absent = absent_items(release, data.names, missing, known, "the release", TAKEN_OUT)
    if not policy.match_case:
        data.refuse_twins(policy.secret_items, with_case=False)
    return absent


def _treated(data: Recount, policy: Policy) -> list[Unit]:
    """What `hide` would have treated under this policy."""
    with suppress(CannotHideError):
        return treated_units(Named(data, policy.named_items), policy, {}) if policy.aim.unlinks else []
    return []


def _with_totals(report: Audit, pool: Pool, data: Recount) -> Audit:
    """Check the totals of each file and slice. Once they are accepted, so is a link that they alone make."""
    policy, by = report.policy, pool.grouped_by
    if not (by and policy.aim.unlinks):
        return report
    groups = pool.groups()
    found = totals.by_baskets(data, policy, report.source.partners if report.source else (), groups, by)
    excused = set()
    if policy.accept_totals and report.findings.failing:
        in_slices = {link.pair.secret for link in report.findings.showing if link.group is not None}
        within = {link.pair.secret for link in findings(data.alike(groups), policy).showing}
        made = {k.pair.secret: k.pair for k in report.findings.showing if k.pair.secret not in in_slices | within}
        found += [totals.Disclosure(secret, " + ".join(x), " + ".join(y), by) for secret, x, y in made.values()]
        excused = set(made)
    return replace(report, totals=found, excused=frozenset(excused))


def _with_costs(
    report: Audit, original: Workspace, source: Recount, pool: Pool, data: Recount, treated: list[Unit]
) -> Audit:
    """Nothing is known of how the file was made, so all the rules of both are compared."""
    from coherent_sql.audit.damage import Mined, damage, with_members
    from coherent_sql.audit.usefulness import item_money, money_drift, moved_lines

    runner, policy, lines = data.runner, report.policy, pool.loaded.lines
    before, after = original.encode()[0], encode(runner, lines, data.spelling, original.settings.tuning)
    moved = moved_lines(source, data, [item.name for unit in treated for item in unit.items])
    report = replace(
        report,
        changed=source.digest() != data.digest(),
        damage=damage(before, after, with_members(policy, Named(source, policy.named_items)), Mined()),
        lines=report.lines._replace(moved=moved),
    )
    if not (policy.value and original.loaded.carried):
        return report
    was = item_money(runner, original.loaded.lines, "c0", original.spelling, policy.value)
    now = item_money(runner, lines, "c0", data.spelling, policy.value)
    categories = money_categories(original, data.categories)
    return replace(report, value=money_drift(runner, policy.value, was, now, categories))
