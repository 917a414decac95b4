"""A plan as statements that make the same change to the source table."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from coherent_sql.audit.audit import PRIVATE, Audit
from coherent_sql.audit.categories import Categories
from coherent_sql.audit.recount import Recount, fingerprint
from coherent_sql.audit.script import script_verdict
from coherent_sql.audit.secrets import only, secrets
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.duckdb_dialect import DuckDBDialect
from coherent_sql.engine.runner import AnyRunner, Runner, Table
from coherent_sql.engine.script_backend import ScriptBackend, ScriptRunner
from coherent_sql.hide.source import Source
from coherent_sql.load.long import read_in_place
from coherent_sql.load.options import Origin, ReadOptions
from coherent_sql.release.contents import edited
from coherent_sql.release.release import Release

HEADER = f"""{PRIVATE}

Makes one hiding plan's change to its source table, in one transaction. It stops, and changes nothing, if the
table is not the one it was planned for or if a secret is still exposed. Run it with: duckdb DATABASE -f FILE
The edited table shows which rows changed, so hand over a release, not this database."""


class SourceTable(NamedTuple):
    """The table that a script changes."""

    origin: Origin
    source: Source  # with all its columns beside tid and item
    tids: Table | None  # all that it uses, where a filter hid some


@dataclass(frozen=True)
class ChangeScript:
    release: Release
    audit: Audit
    categories: Categories | None
    table: SourceTable

    def text(self) -> str:
        audit = self.audit
        policy = only(audit.policy, {secret.shown for secret in secrets(audit.policy)} - audit.excused)
        script = Runner(ScriptBackend(DuckDBDialect(), audit.findings.depth))
        script.backend.add("BEGIN TRANSACTION")
        with script.scope():
            script.table("release/script.unchanged", fingerprint=self.fingerprint(script), expected=self.expected())
            for statement in self.edits(script):
                script.backend.add(statement)
            if policy.secret_items:
                script.table("audit/script.require_hidden", verdict=script_verdict(self._recount(script), policy))
        script.backend.add("COMMIT")
        return script.backend.text(HEADER)

    def fingerprint(self, runner: AnyRunner) -> Table:
        """A query for the table's fingerprint as it is now."""
        return fingerprint(runner, self._lines(runner), self._spelling)

    def expected(self) -> str:
        source = self.release.source
        tables = {"numbers": source.baskets, "lines": source.lines, "names": source.names}
        planned = source.runner.query("release/file.decoded", columns=[], **tables)
        return str(source.runner.fetch(fingerprint(source.runner, planned, self._spelling))[0][0])

    def edits(self, renderer: AnyRunner) -> list[str]:
        release, (origin, source, tids) = self.release, self.table
        runner, donors = source.runner, release.contents.donors
        if release.vacant_donors:
            donors = runner.query("hide/link/deal.script_donors", donors=release.vacant_donors)
        with runner.scope():
            # Without other columns, a line that replaces another of the same item changes nothing.
            changes = release.changes if source.columns else replace(release.changes, moves=None)
            contents = edited(source, changes, release.contents.baskets, release.salt, donors, None)
            numbers = release.source_tids(tids, origin.tid_type)
            cells = contents.cells(source, list(source.columns))
            edits = {
                "delete": release.named(contents.outgoing, numbers),
                "insert": runner.rows("release/script.rows", cells=cells, numbers=numbers, names=source.names),
            }
        return [
            renderer.render(f"release/script.{step}", origin=origin, rows=rows, spelling=self._spelling)
            for step, rows in edits.items()
            if rows
        ]

    @property
    def _spelling(self) -> Spelling:
        return replace(self.release.source.spelling, escaped=False)

    def _lines(self, runner: AnyRunner) -> Table:
        origin = self.table.origin
        options = ReadOptions(tid=(origin.tid,), item_column=origin.item, where=origin.where)
        return read_in_place(runner, Table(origin.table), None, options).lines

    def _recount(self, script: ScriptRunner) -> Recount:
        """The script brings the categories' items with it, since the catalogue may be a file."""
        data, categories = Recount.read(script, self._lines(script), self._spelling), self.categories
        if not categories:
            return data
        rows = sorted(row[:3] for row in self.release.source.runner.fetch(categories.members))
        members = script.values("members", dict.fromkeys(["category", "typed", "name"], "text"), rows)
        return replace(data, categories=replace(categories, members=members, peers=None))
