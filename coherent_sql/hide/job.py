"""One job for the hiders that insert baskets or remove lines: the baskets, the policy and what went out before."""

from dataclasses import dataclass

from coherent_sql.audit.named import Named
from coherent_sql.audit.recount import Recount
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.history import History
from coherent_sql.policy import Policy


@dataclass(frozen=True)
class Job:
    data: Encoded
    lines: Table  # (t, i), each once
    source: Recount
    named: Named
    policy: Policy
    seed: int
    history: History | None

    def baskets(self, changes: Changes) -> Table:
        """(t): the source's baskets, then the new ones."""
        return self.data.runner.query("hide/changes.baskets", data=self.data, changes=changes)

    def release(self, changes: Changes) -> Recount:
        """The baskets as the changes leave them."""
        if not (changes.edits or changes.n_new):
            return self.source
        runner = self.data.runner
        lines = runner.table("hide/changes.rows", rows=self.lines, changes=changes)
        return self.source.with_lines(runner.query("hide/source.padded", lines=lines, baskets=self.baskets(changes)))
