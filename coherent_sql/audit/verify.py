"""Verify a release, and audit it against its original."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from coherent_sql.audit import totals
from coherent_sql.audit.audit import Audit
from coherent_sql.audit.categories import named_categories
from coherent_sql.audit.compare import Side, audit
from coherent_sql.audit.damage import Mined, damage, with_members
from coherent_sql.audit.findings import findings
from coherent_sql.audit.money import item_money, money_drift
from coherent_sql.audit.named import Named
from coherent_sql.audit.pooling import Pool, pooled
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.terms import (
    Terms,
    absent_items,
    described,
    lacking,
    money_categories,
    source_hashes,
    with_context,
)
from coherent_sql.audit.treated import Unit, treated_units
from coherent_sql.audit.usefulness import moved_lines
from coherent_sql.counting.encode import encode
from coherent_sql.errors import CannotHideError
from coherent_sql.load.numbers import carried_numbers
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names
from coherent_sql.workspace.workspace import Workspace

TAKEN_OUT = " If hiding took it out, give --original or --ledger."


def verify(space: Workspace, terms: Terms, original: Workspace | None, sent: Callable[[], set[str]]) -> Audit:
    """`sent` gives the items that a ledger knows, which a release may rightly lack."""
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
    absent = _check_names(release, data, source, policy, sent)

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
    return replace(report, treated=[])  # it cannot see what was really treated


def _check_names(
    release: Workspace, data: Recount, source: Recount | None, policy: Policy, sent: Callable[[], set[str]]
) -> Names:
    """Stop at a misspelt or doubtful name, and give those that are rightly absent."""
    wanted, absent = [name for name in policy.secret_items if name not in (data.categories or ())], Names()
    if missing := lacking(release, data.names, wanted):
        known = sent()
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
    was, now = (
        item_money(runner, side.lines, "c0", carried_numbers(runner, side, policy.value), spelling, policy.value)
        for side, spelling in [(original.loaded, original.spelling), (pool.loaded, data.spelling)]
    )
    categories = money_categories(original, data.categories)
    return replace(report, value=money_drift(runner, policy.value, was, now, categories))
