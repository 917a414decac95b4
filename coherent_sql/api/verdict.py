"""What `verify` gives."""

from dataclasses import dataclass, field
from pathlib import Path

from coherent_sql.audit.audit import Audit
from coherent_sql.report.audit_tables import link_table
from coherent_sql.report.display import Display, Displayed
from coherent_sql.report.files import PathLike
from coherent_sql.report.private import write_report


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
