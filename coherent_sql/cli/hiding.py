"""hide and verify, for coherent and classic secrets, and ledger."""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from coherent_sql.api.baskets import Baskets
from coherent_sql.cli import console
from coherent_sql.cli.audit_text import hide_text, verify_text, whole_text
from coherent_sql.cli.groups import Group
from coherent_sql.cli.options import Force, Source, SourceGroup, SummaryFormat, switch, text
from coherent_sql.cli.secret_options import (
    ClassicHidingGroup,
    ClassicSecretsGroup,
    HidingGroup,
    LinkSecretsGroup,
    ValueGroup,
)
from coherent_sql.errors import OptionError
from coherent_sql.report.audit_tables import Report
from coherent_sql.report.files import RELEASE_SUFFIXES, REPORT_SUFFIXES, check_output

if TYPE_CHECKING:
    from coherent_sql.api.plan import Plan
    from coherent_sql.api.verdict import Verdict

REPLANS = 5  # when other runs keep adding to the ledger

Releases = Annotated[
    list[str], Argument(metavar="RELEASE...", help="The file that was, or will be, handed over. Several are pooled.")
]


class ReportGroup(Group):
    report: Annotated[str | None, text("FILE", "Save the private report as .json or .html.")] = None
    format: SummaryFormat = "table"
    verbose: Annotated[bool, switch("--verbose", "Print the whole audit.")] = False
    force: Force = False

    def show(self, report: dict[str, Any], short_text: Callable[[Report], str]) -> None:
        if self.format == "json":
            console.raw_result(json.dumps(report) + "\n")
        else:
            console.result(whole_text(report) if self.verbose else short_text(report))


class DeliveryGroup(ReportGroup):
    out: Annotated[str | None, text("FILE", "The release: a .csv, .parquet or .duckdb file.")] = None
    certificate: Annotated[str | None, text("FILE", "Save a certificate for the recipient, as .html or .json.")] = None
    emit_sql: Annotated[
        str | None, text("FILE", "Save a private script that makes the change in the source table.")
    ] = None
    dry_run: Annotated[bool, switch("--dry-run", "Plan and audit, but write no release and record nothing.")] = False
    keep_tids: Annotated[bool, switch("--keep-tids", "Keep the source's tids, which mark new baskets.")] = False


class VerifyingGroup(ValueGroup, ReportGroup):
    original: Annotated[
        str | None,
        text("SOURCE", "Also audit the release against its source, which the reading options then describe."),
    ] = None
    by: Annotated[str | None, text("COLUMN", "Also check each value of this column apart.")] = None
    ledger: Annotated[str | None, text("FILE", "A ledger that knows the secret items which the release lacks.")] = None


def hide(
    source: Source, secrets: LinkSecretsGroup, terms: HidingGroup, delivery: DeliveryGroup, reading: SourceGroup
) -> None:
    """Write a verified release that hides the secrets. The source is never changed."""
    _hide(Baskets.hide, reading.open(source), secrets.given() | terms.options(), delivery)


def classic_hide(
    source: Source,
    secrets: ClassicSecretsGroup,
    terms: ClassicHidingGroup,
    delivery: DeliveryGroup,
    reading: SourceGroup,
) -> None:
    """Hide classic rules, itemsets or items by editing baskets, and write a verified release."""
    _hide(Baskets.classic_hide, reading.open(source), secrets.given() | terms.options(), delivery)


def verify(releases: Releases, secrets: LinkSecretsGroup, checks: VerifyingGroup, reading: SourceGroup) -> int:
    """Recount a release. Exit 1 if a link or a coherent rule exposes a secret."""
    return _verify(Baskets.verify, releases, secrets.given(), checks, reading)


def classic_verify(
    releases: Releases, secrets: ClassicSecretsGroup, checks: VerifyingGroup, reading: SourceGroup
) -> int:
    """Recount a release. Exit 1 if a secret rule, itemset or item is exposed."""
    return _verify(Baskets.classic_verify, releases, secrets.given(), checks, reading)


def ledger(
    file: Annotated[str, Argument(metavar="FILE", help="A ledger that `hide --ledger` wrote.")],
    *,
    format: SummaryFormat = "table",
) -> None:
    """Show what was released under a ledger, and when."""
    from coherent_sql.api.ledgers import read_ledger

    summary = read_ledger(file)
    if format == "json":
        console.raw_result(json.dumps(summary.to_dict()) + "\n")
    else:
        console.result(repr(summary))


def _hide(call: Callable[..., "Plan"], baskets: Baskets, options: dict[str, Any], delivery: DeliveryGroup) -> None:
    from coherent_sql.release.ledger import LedgerChangedError

    _check_outputs(baskets, options, delivery)
    for replans in count():
        try:
            with call(baskets, for_script=bool(delivery.emit_sql), **options) as plan:
                _deliver(plan, delivery)
            return
        except LedgerChangedError:
            if replans == REPLANS or not baskets.files:  # standard input cannot be read again
                raise


def _check_outputs(baskets: Baskets, options: dict[str, Any], delivery: DeliveryGroup) -> None:
    """Before any planning, which may take minutes."""
    if not (delivery.out or delivery.emit_sql or delivery.dry_run):
        raise OptionError("Give --out FILE for the release, --emit-sql FILE, or --dry-run to see the audit only.")
    if delivery.certificate and not (delivery.out or delivery.dry_run):
        raise OptionError("--certificate describes a release, so give --out FILE too.")
    outputs = [(delivery.emit_sql, ()), (delivery.report, REPORT_SUFFIXES)]
    outputs += [] if delivery.dry_run else [(delivery.out, RELEASE_SUFFIXES), (delivery.certificate, REPORT_SUFFIXES)]
    sources = baskets.inputs + [Path(path) for path in [options.get("policy")] if path]
    paths = [check_output(path, force=delivery.force, sources=sources, suffixes=ends) for path, ends in outputs if path]
    paths += [Path(path) for path in [options.get("ledger")] if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise OptionError(
            "Release, certificate, script, report and ledger must be separate files: the last three name the secrets."
        )


def _deliver(plan: "Plan", delivery: DeliveryGroup) -> None:
    out, force = None if delivery.dry_run else delivery.out, delivery.force
    if delivery.emit_sql:
        plan.to_sql()  # it may still be refused, and then nothing should have gone out
    if out:
        plan.write(out, keep_tids=delivery.keep_tids, force=force)
        if delivery.certificate:
            plan.write_certificate(delivery.certificate, force=force)
    if delivery.emit_sql:
        plan.write_sql(delivery.emit_sql, force=force)
    if delivery.report:
        plan.write_report(delivery.report, force=force)
    delivery.show(plan.audit.to_dict(), hide_text)
    private = [delivery.emit_sql, delivery.report]
    if out:
        certificate = f" and its certificate {delivery.certificate}" if delivery.certificate else ""
        console.note(f"Wrote the verified release {out}{certificate}.")
        private += [f"the ledger {plan.audit.ledger['path']}"] if plan.audit.ledger else []
    if any(private):
        console.note(f"Wrote {' and '.join(filter(None, private))}. Keep that private: it names the secrets.")


def _verify(
    call: Callable[..., "Verdict"],
    releases: list[str],
    secrets: dict[str, Any],
    checks: VerifyingGroup,
    reading: SourceGroup,
) -> int:
    release = releases[0] if len(releases) == 1 else releases
    original = reading.open(checks.original) if checks.original else None
    baskets = reading.open_release(release, checks.original) if original else reading.open(release)
    if checks.report:
        check_output(checks.report, force=checks.force, sources=baskets.inputs, suffixes=REPORT_SUFFIXES)
    verdict = call(baskets, original=original, by=checks.by, value=checks.value, ledger=checks.ledger, **secrets)
    if checks.report:
        verdict.write_report(checks.report, force=checks.force)
    checks.show(verdict.to_dict(), verify_text)
    return 0 if verdict.hidden else 1
