"""What a ledger records."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from coherent_sql.audit.verdict import some
from coherent_sql.errors import InputError
from coherent_sql.mine.summary import counted
from coherent_sql.release.ledger import Ledger
from coherent_sql.report.audit_tables import release_table
from coherent_sql.report.display import Display, Displayed
from coherent_sql.report.files import PathLike
from coherent_sql.syntax import show_itemset
from coherent_sql.workspace.engines import workspace
from coherent_sql.workspace.options import settings


@dataclass(frozen=True, repr=False)
class LedgerSummary(Displayed):
    path: str
    baskets: int  # that have gone out
    releases: list[dict[str, Any]]  # oldest first
    secrets: list[list[str]]  # pairs, and single items
    treated: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _display(self) -> Display:
        title = f"{counted(self.baskets, 'basket')} went out in {counted(len(self.releases), 'release')}."
        note = f"Secrets: {some(map(show_itemset, self.secrets), '; ')}\nTreated: {some(self.treated) or 'nothing'}"
        return Display(title, *release_table(self.releases), note=note)


def read_ledger(path: PathLike) -> LedgerSummary:
    """What was released under a ledger, and when. It names the secrets."""
    with workspace(path, settings()) as space:
        header = Ledger(Path(path), space, may_be_new=True).header
    if not header.releases:
        raise InputError(f"There is no ledger {path}.")
    return LedgerSummary(str(path), header.baskets, header.releases, header.secrets, list(header.treated))
