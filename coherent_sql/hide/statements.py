"""A plan as statements that make the same change to the source table."""

from dataclasses import dataclass, replace

from coherent_sql.audit.recount import Recount, fingerprint
from coherent_sql.audit.verdict import PRIVATE
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.duckdb_dialect import DuckDBDialect
from coherent_sql.engine.runner import AnyRunner, Row, Runner, Table
from coherent_sql.engine.script_backend import ScriptBackend
from coherent_sql.hide.release import Release
from coherent_sql.load.long import long_lines
from coherent_sql.load.options import Origin, ReadOptions

HEADER = f"""{PRIVATE}

Makes one hiding plan's change to its source table, in one transaction. It stops, and changes nothing, if the
table is not the one it was planned for or if a secret is still exposed. Run it with: duckdb DATABASE -f FILE
The edited table shows which rows changed, so hand over a release, not this database."""


@dataclass(frozen=True)
class ChangeScript:
    release: Release
    origin: Origin

    def text(self) -> str:
        release = self.release
        script = Runner(ScriptBackend(DuckDBDialect(), release.recount.depth))
        script.backend.add("BEGIN TRANSACTION")
        with script.scope():
            script.table("hide/unchanged", fingerprint=self.fingerprint(script), expected=self.expected())
            for statement in self.edits(script):
                script.backend.add(statement)
            verdict = Recount(script, self._lines(script), self._spelling).verdict(release.policy, release.family)
            script.table("audit/require_hidden", verdict=verdict)
        script.backend.add("COMMIT")
        return script.backend.text(HEADER)

    def fingerprint(self, runner: AnyRunner) -> Table:
        """A query for the table's fingerprint as it is now."""
        return fingerprint(runner, self._lines(runner), self._spelling)

    def expected(self) -> str:
        before = self.release.before
        planned = before.runner.query("hide/decoded", data=before, numbers=before.baskets)
        return str(before.runner.fetch(fingerprint(before.runner, planned, self._spelling))[0][0])

    def edits(self, renderer: AnyRunner) -> list[str]:
        release, runner = self.release, self.release.before.runner
        changes, numbers = release.changes, release.kept_tids()
        first = release.before.stats.n_baskets
        emptied = runner.rows("hide/emptied", after=release.after, changes=changes, numbers=numbers, first=first)
        edits = {
            "hide/delete": named(release, changes.removed),
            "hide/insert": named(release, changes.added) + [(tid, None) for (tid,) in emptied],
        }
        return [
            renderer.render(step, origin=self.origin, lines=lines, spelling=self._spelling)
            for step, lines in edits.items()
            if lines
        ]

    @property
    def _spelling(self) -> Spelling:
        return replace(self.release.before.spelling, escaped=False)

    def _lines(self, runner: AnyRunner) -> Table:
        options = ReadOptions(tid=(self.origin.tid,), item_column=self.origin.item)
        return long_lines(runner, Table(self.origin.table), None, options)


def named(release: Release, lines: Table) -> list[Row]:
    """Lines (t, i) as (tid, item)."""
    data = release.before
    return data.runner.rows("hide/named_changes", lines=lines, numbers=release.kept_tids(), data=data)
