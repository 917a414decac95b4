"""The file that the other party gets: fresh, shuffled, and read back before it takes its name."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from coherent_sql.audit.recount import Recount
from coherent_sql.audit.verdict import checks
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError, OptionError, OutputError
from coherent_sql.hide.changes import Changes, applied
from coherent_sql.policy import Family, Policy

NUMBERS = ("INT", "DECIMAL", "DOUBLE", "FLOAT")


@dataclass(frozen=True)
class Release:
    before: Encoded
    changes: Changes
    policy: Policy
    family: Family
    seed: int

    @cached_property
    def after(self) -> Encoded:
        return applied(self.before, self.changes)

    @cached_property
    def recount(self) -> Recount:
        """The changed baskets, for the plain recount."""
        runner = self.after.runner
        numbers = runner.query("hide/own_numbers", data=self.after)
        lines = runner.query("hide/decoded", data=self.after, numbers=numbers)
        return Recount(runner, lines, replace(self.after.spelling, escaped=False))

    def lines(self, *, keep_tids: bool) -> Table:
        """(tid, item), in order."""
        after, runner = self.after, self.after.runner
        with runner.scope() as keep:
            if keep_tids:
                numbers = runner.table("hide/placed", numbers=self.kept_tids())
            else:
                numbers = runner.table("hide/shuffled", data=after, salt=self._salt)
            return keep(runner.sliced("hide/release", after.stats.n_lines, data=after, placed=numbers))

    def kept_tids(self) -> Table:
        """A query for (t, tid)."""
        runner = self.before.runner
        ((kind,),) = runner.rows("hide/tid_type", data=self.before)
        kind = kind.upper()
        if (
            self.changes.n_new
            and kind not in ("UUID", runner.sql.types["text"])
            and not any(n in kind for n in NUMBERS)
        ):
            raise OptionError(f"New baskets cannot be given unused tids of type {kind}. Write a renumbered release.")
        return runner.query(
            "hide/kept_tids", data=self.before, n_new=self.changes.n_new, tid_type=kind, salt=self._salt
        )

    def confirm(self, written: Recount) -> None:
        """Recount what was written, and require the very cells that were planned."""
        found = checks(written, self.policy, self.family)
        if any(check.exposed for check in found):
            raise CannotHideError("The release exposed a secret when it was read back, so it was deleted.")
        same_size = written.runner.fetch(written.baskets) == [(self.after.stats.n_baskets, 0)]
        if not same_size or found != checks(self.recount, self.policy, self.family):
            raise OutputError("The release did not read back as it was written, so it was deleted.")

    @cached_property
    def _salt(self) -> str:
        """Mixed with the private data, so that guessing a small seed does not undo the shuffle."""
        digest = self.before.runner.rows("hide/digest", data=self.before)
        return hashlib.sha256(f"{self.seed} {digest}".encode()).hexdigest()
