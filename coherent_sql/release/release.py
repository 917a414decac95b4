"""The file that the other party gets: fresh, shuffled, and read back before it takes its name."""

from coherent_sql.audit.recount import Recount
from coherent_sql.audit.verdict import Findings, findings
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError, OptionError, OutputError
from coherent_sql.hide.changes import Changes, applied
from coherent_sql.hide.job import Job
from coherent_sql.release.carry import Carried
from coherent_sql.release.columns import Column
from coherent_sql.release.contents import Contents
from coherent_sql.release.replay import Replay

NUMBERS = ("INT", "DECIMAL", "DOUBLE", "FLOAT")


class Release:
    def __init__(self, job: Job, changes: Changes, carried: Carried | None, replay: Replay | None) -> None:
        self.job, self.changes, self.replay, self.runner = job, changes, replay, job.runner
        self.after = applied(job.data, changes) if changes.edits or changes.n_new else job.data
        self.contents = Contents(job, changes, carried, replay.stored if replay else None)
        self.columns = carried.released if carried else []

    def rows(self, numbers: Table, *, keep_tids: bool) -> Table:
        """(tid, item, the carried columns), in order. `numbers` are those that `numbers()` gave."""
        runner, stats = self.runner, self.after.stats
        with runner.scope() as keep:
            if keep_tids or (self.replay and self.replay.n_repeated):
                numbers = runner.table("release/placed", numbers=self.kept_tids() if keep_tids else numbers)
            decoded = self._decoded(self.columns)
            return keep(
                runner.sliced("release/sorted", stats.n_lines, placed=numbers, n_baskets=stats.n_baskets, **decoded)
            )

    def unsorted_rows(self, columns: list[Column]) -> Table:
        """A query for (tid, item, the columns), under the encoded basket numbers."""
        numbers = Table(f"(SELECT t, t AS tid FROM {self.after.baskets} AS b)")
        return self.runner.query("release/decoded", numbers=numbers, **self._decoded(columns))

    def numbers(self) -> Table:
        """(t, tid). A basket that went out before keeps its number, and the others are shuffled after the last."""
        runner, replay = self.runner, self.replay
        known = replay.repeated if replay and replay.n_repeated else None
        first = 1 + (replay.ledger.header.baskets if replay else 0)
        new = runner.table("release/shuffled", baskets=self.after.baskets, salt=self.job.salt, first=first, known=known)
        return Table(f"(SELECT t, tid FROM {new} UNION ALL SELECT t, id FROM {known})") if known else new

    def kept_tids(self, used: Table | None = None, stored_type: str | None = None) -> Table:
        """(t, tid): the source's tids, and for new baskets ones that fit `stored_type` and are not among the `used`."""
        runner, data, n_new = self.runner, self.job.data, self.changes.n_new
        own = Table(f"(SELECT t, tid FROM {data.baskets})")
        if not n_new:
            return own
        ((tid_type, uuids),) = runner.rows("release/tid_type", baskets=data.baskets)
        stored_type = (stored_type or tid_type).upper()
        if not (uuids or stored_type.startswith(runner.sql.types["text"]) or any(n in stored_type for n in NUMBERS)):
            raise OptionError(
                f"New baskets cannot be given unused tids of type {stored_type}. Write a release instead."
            )
        used = used or data.baskets
        types = {"tid_type": tid_type, "stored_type": stored_type, "uuids": uuids}
        sizes = {"first": data.stats.n_baskets, "n_new": n_new, "n_used": used.size}
        new = runner.table("release/unused_tids", used=used, salt=self.job.salt, **types, **sizes)
        if new.size != n_new:
            raise OptionError(f"The type {stored_type} has too few unused tids for {n_new:,} new baskets. Widen it.")
        return runner.union([own, new])

    def named(self, lines: Table, numbers: Table | None = None) -> list[tuple[object, str]]:
        """Lines (t, i) as (tid, item)."""
        with self.runner.scope():
            numbers = numbers or self.kept_tids()
            return self.runner.rows("release/named_changes", lines=lines, numbers=numbers, names=self.job.data.names)

    def confirm(self, written: Recount) -> None:
        """Recount what was written, and require the very counts that were planned."""
        found, planned = findings(written, self.job.policy, self.job.before.watched), self.job.found(self.changes)
        if not found.hidden:
            raise CannotHideError("The release exposed a secret when it was read back, so it was deleted.")
        if _counts(found) != _counts(planned):
            raise OutputError("The release did not read back as it was written, so it was deleted.")

    def _decoded(self, columns: list[Column]) -> dict[str, object]:
        """With no further column to tell them apart, repeated lines go out once."""
        contents = self.contents
        plain = self.runner.query("hide/changed_rows", rows=self.job.lines, changes=self.changes)
        return {
            "lines": contents.lines if columns else plain,
            "names": self.job.data.names,
            "carried": contents.values(columns),
            "basket_values": contents.basket_values,
        }


def _counts(found: Findings) -> object:
    return (
        found.baskets,
        found.checks,
        {link.pair: link.view[:3] for link in found.links if link.own and link.view.n_both},
    )
