"""A plan as statements that make the same change to the source table."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from coherent_sql.audit.recount import Recount, fingerprint
from coherent_sql.audit.script import script_verdict
from coherent_sql.audit.verdict import PRIVATE
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.duckdb_dialect import DuckDBDialect
from coherent_sql.engine.runner import AnyRunner, Runner, Table
from coherent_sql.engine.script_backend import ScriptBackend, ScriptRunner
from coherent_sql.load.long import read_in_place
from coherent_sql.load.options import Origin, ReadOptions
from coherent_sql.release.carry import Carried
from coherent_sql.release.contents import Contents
from coherent_sql.release.release import Release

HEADER = f"""{PRIVATE}

Makes one hiding plan's change to its source table, in one transaction. It stops, and changes nothing, if the
table is not the one it was planned for or if a secret is still exposed. Run it with: duckdb DATABASE -f FILE
The edited table shows which rows changed, so hand over a release, not this database."""


class SourceTable(NamedTuple):
    """The table that a script changes."""

    origin: Origin
    others: Carried | None  # its columns beside tid and item
    tids: Table | None  # all that it uses, where a filter hid some


@dataclass(frozen=True)
class ChangeScript:
    release: Release
    table: SourceTable

    def text(self) -> str:
        job = self.release.job
        script = Runner(ScriptBackend(DuckDBDialect(), job.found(self.release.changes).depth))
        script.backend.add("BEGIN TRANSACTION")
        with script.scope():
            script.table("release/script/unchanged", fingerprint=self.fingerprint(script), expected=self.expected())
            for statement in self.edits(script):
                script.backend.add(statement)
            script.table("audit/require_hidden", verdict=script_verdict(self._recount(script), job.policy))
        script.backend.add("COMMIT")
        return script.backend.text(HEADER)

    def fingerprint(self, runner: AnyRunner) -> Table:
        """A query for the table's fingerprint as it is now."""
        return fingerprint(runner, self._lines(runner), self._spelling)

    def expected(self) -> str:
        job = self.release.job
        tables = {"numbers": job.data.baskets, "lines": job.lines, "names": job.data.names}
        planned = job.runner.query("release/decoded", carried=[], **tables)
        return str(job.runner.fetch(fingerprint(job.runner, planned, self._spelling))[0][0])

    def edits(self, renderer: AnyRunner) -> list[str]:
        release, (origin, others, tids) = self.release, self.table
        runner = release.runner
        with runner.scope():
            # Without other columns, a line that replaces another of the same item changes nothing.
            contents = Contents(
                release.job, release.changes if others else replace(release.changes, moves=None), others
            )
            numbers = release.kept_tids(tids, origin.tid_type)
            incoming = contents.incoming_rows(release.after.baskets)
            edits = {
                "delete": release.named(contents.outgoing, numbers),
                "insert": runner.rows(
                    "release/script/rows", incoming=incoming, numbers=numbers, names=release.after.names
                ),
            }
        return [
            renderer.render(f"release/script/{step}", origin=origin, rows=rows, spelling=self._spelling)
            for step, rows in edits.items()
            if rows
        ]

    @property
    def _spelling(self) -> Spelling:
        return replace(self.release.job.data.spelling, escaped=False)

    def _lines(self, runner: AnyRunner) -> Table:
        origin = self.table.origin
        options = ReadOptions(tid=(origin.tid,), item_column=origin.item, where=origin.where)
        return read_in_place(runner, Table(origin.table), None, options).lines

    def _recount(self, script: ScriptRunner) -> Recount:
        """The script brings the categories' items with it, since the catalogue may be a file."""
        job = self.release.job
        categories = job.categories and replace(
            job.categories,
            members=script.values(
                "members", {"category": "text", "name": "text"}, sorted(job.runner.fetch(job.categories.members))
            ),
        )
        return Recount.read(script, self._lines(script), self._spelling, categories)
