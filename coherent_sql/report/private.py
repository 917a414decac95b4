"""Audit reports, which only their owner may read, and the certificate, which is for the recipient."""

import json
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from coherent_sql.report.files import REPORT_SUFFIXES, PathLike, check_output, staged, write_private


def write_report(report: Mapping[str, Any], path: PathLike, *, force: bool, sources: Sequence[Path]) -> None:
    target = check_output(path, force=force, sources=sources, suffixes=REPORT_SUFFIXES)
    write_private(target, _text(report, target, "audit_page"), force=force)


def write_certificate(paper: Mapping[str, Any], path: PathLike, *, force: bool, sources: Sequence[Path]) -> None:
    target = check_output(path, force=force, sources=sources, suffixes=REPORT_SUFFIXES)
    with staged(target, force=force) as draft:
        draft.write_text(_text(paper, target, "certificate_page"), encoding="utf-8", newline="")


def _text(report: Mapping[str, Any], target: Path, page: str) -> str:
    if target.suffix.lower() == ".html":
        return str(getattr(import_module("coherent_sql.report.html"), page)(report))
    return json.dumps(report, indent=1, ensure_ascii=False) + "\n"
