"""hide and verify, for both families."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from coherent_sql.api.baskets import Baskets
from coherent_sql.cli import console
from coherent_sql.cli.audit_text import audit_text, verdict_text
from coherent_sql.cli.groups import Group
from coherent_sql.cli.options import Force, Source, SourceGroup, SummaryFormat, switch, text
from coherent_sql.cli.secret_options import ClassicSecretsGroup, SecretsGroup
from coherent_sql.errors import OptionError
from coherent_sql.goals import Method
from coherent_sql.report.files import RELEASE_SUFFIXES, REPORT_SUFFIXES, check_output

if TYPE_CHECKING:
    from coherent_sql.api.plan import Plan
    from coherent_sql.api.verifying import Verdict

Release = Annotated[str, Argument(metavar="RELEASE", help="The file that was, or will be, handed over.")]


class TermsGroup(Group):
    method: Annotated[Method | None, Option(help="optimal by default; paper is the baseline.")] = None
    margin: Annotated[str | None, text("FRACTION", "How far past the boundary; a random 2-10% by default.")] = None
    seed: Annotated[int | None, text("N", "Repeat a run. Keep it private.")] = None
    keep: Annotated[list[str] | None, text("RULE", "A rule or itemset that must survive. May be repeated.")] = None
    protect: Annotated[list[str] | None, text("ITEM", "An item never to insert or remove. May be repeated.")] = None
    match_case: Annotated[bool | None, switch("--match-case", "Hide an item apart from its twin in another case.")] = (
        None
    )


class InsertionGroup(TermsGroup):
    fewest_rows: Annotated[bool | None, switch("--fewest-rows", "Any combination of items, and no margin.")] = None
    max_rows: Annotated[int | None, text("N", "The most baskets to insert.")] = None


class EditGroup(TermsGroup):
    max_edits: Annotated[int | None, text("N", "The most lines to change.")] = None


class ReportGroup(Group):
    report: Annotated[str | None, text("FILE", "Save the private report as .json or .html.")] = None
    format: SummaryFormat = "table"
    force: Force = False


class DeliveryGroup(ReportGroup):
    out: Annotated[str | None, text("FILE", "The release: a .csv, .parquet or .duckdb file.")] = None
    emit_sql: Annotated[
        str | None, text("FILE", "Save a private script that makes the change in the source table.")
    ] = None
    dry_run: Annotated[bool, switch("--dry-run", "Plan and audit, but write no release.")] = False
    keep_tids: Annotated[bool, switch("--keep-tids", "Keep the source's tids, which mark inserted baskets.")] = False


class OriginalGroup(ReportGroup):
    original: Annotated[
        str | None,
        text("SOURCE", "Also audit the release against its source, which the reading options then describe."),
    ] = None


def hide(
    source: Source,
    secrets: SecretsGroup,
    terms: InsertionGroup,
    delivery: DeliveryGroup,
    reading: SourceGroup,
) -> None:
    """Hide coherent rules by inserting baskets, and write a verified release."""
    _hide(Baskets.hide, reading.open(source), secrets.given() | terms.given(), delivery)


def classic_hide(
    source: Source,
    secrets: ClassicSecretsGroup,
    terms: EditGroup,
    delivery: DeliveryGroup,
    reading: SourceGroup,
) -> None:
    """Hide classic rules, itemsets or items by editing baskets, and write a verified release."""
    _hide(Baskets.classic_hide, reading.open(source), secrets.given() | terms.given(), delivery)


def verify(release: Release, secrets: SecretsGroup, audit: OriginalGroup, reading: SourceGroup) -> int:
    """Recount a release. Exit 1 if a coherent rule exposes a secret."""
    return _verify(Baskets.verify, release, secrets, audit, reading)


def classic_verify(release: Release, secrets: ClassicSecretsGroup, audit: OriginalGroup, reading: SourceGroup) -> int:
    """Recount a release. Exit 1 if a secret rule, itemset or item is exposed."""
    return _verify(Baskets.classic_verify, release, secrets, audit, reading)


def _hide(call: Callable[..., "Plan"], baskets: Baskets, policy: dict[str, Any], delivery: DeliveryGroup) -> None:
    if not (delivery.out or delivery.emit_sql or delivery.dry_run):
        raise OptionError("Give --out FILE for the release, --emit-sql FILE, or --dry-run to see the audit only.")
    out, force = None if delivery.dry_run else delivery.out, delivery.force
    outputs = [(out, RELEASE_SUFFIXES), (delivery.emit_sql, ()), (delivery.report, REPORT_SUFFIXES)]
    sources = baskets.files + [Path(path) for path in [policy.get("policy")] if path]
    paths = [
        check_output(path, force=force, sources=sources, suffixes=ends).resolve() for path, ends in outputs if path
    ]
    if len(set(paths)) < len(paths):
        raise OptionError(
            "The release, the script and the report must be separate files: the last two name the secrets."
        )
    with call(baskets, **policy) as plan:
        if delivery.emit_sql:  # first, because it may refuse the source
            plan.write_sql(delivery.emit_sql, force=force)
        if out:
            plan.write(out, keep_tids=delivery.keep_tids, force=force)
        if delivery.report:
            plan.write_report(delivery.report, force=force)
        if delivery.format == "json":
            console.raw_result(json.dumps(plan.audit.to_dict()) + "\n")
        else:
            console.result(audit_text(plan.audit))
    if out:
        console.note(f"Wrote the release {out}, read it back, and verified it.")
    for private in filter(None, [delivery.emit_sql, delivery.report]):
        console.note(f"Wrote {private}. It is private: it names the secrets.")


def _verify(
    call: Callable[..., "Verdict"],
    release: str,
    secrets: SecretsGroup,
    audit: OriginalGroup,
    reading: SourceGroup,
) -> int:
    original = reading.open(audit.original) if audit.original else None
    baskets = reading.open_release(release) if original else reading.open(release)
    if audit.report:
        check_output(audit.report, force=audit.force, suffixes=REPORT_SUFFIXES)
    verdict = call(baskets, original=original, **secrets.given())
    if audit.report:
        verdict.write_report(audit.report, force=audit.force)
    if audit.format == "json":
        console.raw_result(json.dumps(verdict.to_dict()) + "\n")
    else:
        console.result(audit_text(verdict.audit) if verdict.audit else verdict_text(verdict))
    return 0 if verdict.hidden else 1
