"""Audit reports. They name the secrets, so only their owner may read them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from coherent_sql.report.files import REPORT_SUFFIXES, PathLike, check_output, write_private


def write_report(report: Mapping[str, Any], path: PathLike, *, force: bool, sources: Sequence[Path]) -> None:
    target = check_output(path, force=force, sources=sources, suffixes=REPORT_SUFFIXES)
    if target.suffix.lower() == ".html":
        from coherent_sql.report.html import audit_page

        text = audit_page(report)
    else:
        text = json.dumps(report, indent=1, ensure_ascii=False) + "\n"
    write_private(target, text, force=force)
