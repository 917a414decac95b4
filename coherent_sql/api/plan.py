"""A plan to hide some secrets: inspect it, write its release, or make its change."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from coherent_sql.api import borrowed
from coherent_sql.api.display import Display, Displayed
from coherent_sql.api.options import settings
from coherent_sql.api.planning import Planning
from coherent_sql.api.terms import Terms
from coherent_sql.api.workspace import Workspace
from coherent_sql.audit.recount import Recount
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.load.names import name_parts
from coherent_sql.release.certificate import certificate
from coherent_sql.release.record import record
from coherent_sql.release.statements import ChangeScript
from coherent_sql.report.audit_tables import link_table, size_text
from coherent_sql.report.files import RELEASE_SUFFIXES, PathLike, check_output, sha256, staged, write_private
from coherent_sql.report.private import write_certificate, write_report
from coherent_sql.report.tables import NewTable
from coherent_sql.syntax import Names

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SEED_BITS = 63


class Plan(Displayed):
    """Holds its own copy of the baskets, so what it writes is what it planned and audited."""

    def __init__(self, space: Workspace, terms: Terms, *, for_script: bool = False) -> None:
        self._space = space
        self._planning = planning = Planning(space, terms)
        self.reading = planning.reading
        if for_script:
            _ = planning.source_table
        seed = terms.policy.seed
        self._release, self.audit = planning.run(secrets.randbits(SEED_BITS) if seed is None else seed)
        self._inputs = space.inputs + terms.files + planning.ledger_files
        self._recorded = self._release.replay is None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the memory now. Optional."""
        self._space.close()

    def inserted(self) -> list[Names]:
        """The new baskets."""
        data, changes = self._release.job.data, self._release.changes
        filled: dict[int, list[str]] = dict(
            data.runner.rows("release/new_baskets", added=changes.added, names=data.names)
        )
        first = data.stats.n_baskets
        return [tuple(filled.get(t, ())) for t in range(first, first + changes.n_new)]

    def added(self) -> list[tuple[Any, str]]:
        """The new lines, as (tid, item); new baskets have unused tids."""
        return self._release.named(self._release.changes.added)

    def removed(self) -> list[tuple[Any, str]]:
        """The lines taken out, as (tid, item)."""
        return self._release.named(self._release.changes.removed)

    def write(self, path: PathLike, *, keep_tids: bool = False, force: bool = False) -> None:
        """Write the release (.csv, .parquet or .duckdb), record it in the ledger, and add its hash to the audit."""
        space, numbers = self._space, self._numbers
        target = check_output(path, force=force, sources=self._inputs, suffixes=RELEASE_SUFFIXES)
        with space.runner.scope(), ExitStack() as publishing:
            draft = publishing.enter_context(staged(target, force=force))
            self._write_and_confirm(self._release.rows(numbers, keep_tids=keep_tids), draft)
            digest = sha256(draft)
            check_output(target, force=force)
            self._publish({"name": target.name, "sha256": digest}, draft, publishing.close)
        self.audit.hashes["release"], self.audit.files["release"] = digest, str(target)

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """The audit as .json or .html, readable by the owner only."""
        write_report(self.audit.to_dict(), path, force=force, sources=[*self._inputs, *self._written])

    def write_certificate(self, path: PathLike, *, force: bool = False) -> None:
        """The recipient's certificate of the release that was written last, as .json or .html."""
        if not self._written:
            raise OptionError("A certificate holds the hash of a release. Write the release first.")
        paper = certificate(self.audit, self._release, self._written[0].name)
        write_certificate(paper, path, force=force, sources=[*self._inputs, *self._written])

    def to_sql(self) -> str:
        """A guarded script that makes the same change to the source table. It names the secrets."""
        return self._script_text

    def write_sql(self, path: PathLike, *, force: bool = False) -> None:
        write_private(check_output(path, force=force, sources=self._inputs), self.to_sql(), force=force)

    def to_table(
        self, name: str, connection: duckdb.DuckDBPyConnection | None = None, *, keep_tids: bool = False
    ) -> None:
        """Put the release in a new table on `connection`, or else on the source's, and record it in the ledger."""
        target = connection or self._space.connection
        if not target:
            raise OptionError("The source is not a connection, so give one: to_table(name, connection).")
        numbers, table = self._numbers, NewTable(name_parts(name), replace_option=None)
        with self._space.runner.scope():
            rows = self._space.export(self._release.rows(numbers, keep_tids=keep_tids))
            self._publish({"name": name}, None, lambda: borrowed.create_table(target, rows, table))
        self.audit.files["release"] = f"the table {name}"

    def to_spark(self, *, keep_tids: bool = False) -> "DataFrame":
        """The release as a Spark DataFrame, to write in as many parts as it needs. The ledger records it now."""
        frame = self._space.to_spark(self._release.rows(self._numbers, keep_tids=keep_tids))
        self._publish({"name": "a DataFrame"}, None, lambda: None)
        self.audit.files["release"] = "a DataFrame"
        return frame

    def apply_to_source(self) -> None:
        """Make the change to the source table itself, all or nothing, on the connection it was read from."""
        if not self._space.connection:
            raise OptionError("Only a table on a connection can be changed in place. For a file, use to_sql().")
        borrowed.change(self._space.connection, self._script())

    @cached_property
    def _script_text(self) -> str:
        return self._script().text()

    @cached_property
    def _numbers(self) -> Table:
        return self._release.numbers()

    @property
    def _written(self) -> list[Path]:
        return [Path(self.audit.files["release"])] if "release" in self.audit.hashes else []

    def _write_and_confirm(self, rows: Table, draft: Path) -> None:
        space, job = self._space, self._release.job
        space.write_release(rows, draft)
        space.runner.drop(rows)
        options = settings(ignore_case=space.spelling.ignore_case, tid="tid", item_column="item", layout="long")
        written = space.beside(draft, options)
        lines = replace(written.loaded.lines, size=rows.size)
        self._release.confirm(Recount.read(space.runner, lines, written.spelling, job.categories))

    def _publish(self, described: dict[str, str], draft: Path | None, publish: Callable[[], None]) -> None:
        """One plan is one entry in the ledger, in however many forms it is written."""
        if self._recorded:
            publish()
        else:
            record(self._release, self._numbers, described, draft, publish)
            self._recorded = True

    def _script(self) -> ChangeScript:
        return ChangeScript(self._release, self._planning.source_table)

    def _display(self) -> Display:
        report = self.audit.to_dict()
        return Display(self.audit.verdict, *link_table(report), note=size_text(report))
