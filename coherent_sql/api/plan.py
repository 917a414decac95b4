"""A plan to hide some secrets: inspect it, write and record its release, or make its change."""

import secrets
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import duckdb

from coherent_sql.audit.terms import Terms
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError, OutputError
from coherent_sql.load.names import name_parts
from coherent_sql.release.certificate import certificate
from coherent_sql.release.planning import Planning
from coherent_sql.release.record import record
from coherent_sql.release.statements import ChangeScript
from coherent_sql.release.writing import read_back, write_checked
from coherent_sql.report.audit_tables import link_table, size_text
from coherent_sql.report.display import Display, Displayed
from coherent_sql.report.files import (
    RELEASE_SUFFIXES,
    PathLike,
    check_output,
    drafted,
    put_in_place,
    sha256,
    write_private,
)
from coherent_sql.report.private import write_certificate, write_report
from coherent_sql.report.tables import NewTable
from coherent_sql.syntax import Names
from coherent_sql.workspace import borrowed
from coherent_sql.workspace.workspace import Workspace

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SEED_BITS = 63


class Written(NamedTuple):
    path: Path
    numbers: Table  # (t, tid): the tids that the baskets have there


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
        self._inputs = space.inputs + terms.files + ([planning.ledger.path] if planning.ledger else [])
        self._recorded = planning.ledger is None
        self._written: Written | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the memory now. Optional."""
        self._space.close()

    def inserted(self) -> list[Names]:
        """The new baskets."""
        source, changes = self._release.source, self._release.changes
        filled: dict[int, list[str]] = dict(
            source.runner.rows("release/file.named_baskets", lines=changes.added, names=source.names)
        )
        return [tuple(filled.get(t, ())) for t in range(source.n_baskets, source.n_baskets + changes.n_new)]

    def added(self) -> list[tuple[Any, str]]:
        """The new lines, as (tid, item); new baskets have unused tids."""
        return self._release.named(self._release.changes.added)

    def removed(self) -> list[tuple[Any, str]]:
        """The lines taken out, as (tid, item)."""
        return self._release.named(self._release.changes.removed)

    def write(self, path: PathLike, *, keep_tids: bool = False, force: bool = False) -> None:
        """Write the release (.csv, .parquet or .duckdb), record it in the ledger, and add its hash to the audit."""
        target = check_output(path, force=force, sources=self._inputs, suffixes=RELEASE_SUFFIXES)
        numbers = self._numbers(keep_tids)
        with self._space.runner.scope(), drafted(target) as draft:
            write_checked(self._space, self._release.rows(numbers), draft, numbered=not keep_tids)
            digest = sha256(draft)
            check_output(target, force=force)
            self._publish(
                {"name": target.name, "sha256": digest}, draft, partial(put_in_place, draft, target, force=force)
            )
        self.audit.hashes["release"], self.audit.files["release"] = digest, str(target)
        self._written = Written(target, numbers)

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """The audit as .json or .html, readable by the owner only."""
        write_report(self.audit.to_dict(), path, force=force, sources=self._spared)

    def write_certificate(self, path: PathLike, *, force: bool = False) -> None:
        """The recipient's certificate of the release that was written last, as .json or .html."""
        if not self._written:
            raise OptionError("A certificate holds the hash of a release. Write the release first.")
        space, (file, numbers) = self._space, self._written
        if not file.is_file() or sha256(file) != self.audit.hashes["release"]:
            raise OutputError(f"{file} has changed or gone since it was written, so it cannot be certified.")
        with space.runner.scope():
            written = read_back(space, file, [column.name for column in self._release.columns])
            paper = {"release": file.name} | certificate(self.audit, self._release, numbers, space.loaded, written)
        write_certificate(paper, path, force=force, sources=self._spared)

    def to_sql(self) -> str:
        """A guarded script that makes the same change to the source table. It names the secrets."""
        return self._script_text

    def write_sql(self, path: PathLike, *, force: bool = False) -> None:
        write_private(check_output(path, force=force, sources=self._spared), self.to_sql(), force=force)

    def to_table(
        self, name: str, connection: duckdb.DuckDBPyConnection | None = None, *, keep_tids: bool = False
    ) -> None:
        """Put the release in a new table on `connection`, or else on the source's, and record it in the ledger."""
        target = connection or self._space.connection
        if not target:
            raise OptionError("The source is not a connection, so give one: to_table(name, connection).")
        table = NewTable(name_parts(name), replace_option=None)
        with self._space.runner.scope():
            rows = self._space.export(self._release.rows(self._numbers(keep_tids)))
            self._publish({"name": name}, None, lambda: borrowed.create_table(target, rows, table))
        self.audit.files["release"] = f"the table {name}"

    def to_spark(self, *, keep_tids: bool = False) -> "DataFrame":
        """The release as a Spark DataFrame, to write in as many parts as it needs. The ledger records it now."""
        frame = self._space.to_spark(self._release.rows(self._numbers(keep_tids)))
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

    @property
    def _spared(self) -> list[Path]:
        return self._inputs + ([self._written.path] if self._written else [])

    def _numbers(self, keep_tids: bool) -> Table:
        return self._release.kept_tids() if keep_tids else self._release.numbers

    def _publish(self, described: dict[str, str], draft: Path | None, publish: Callable[[], None]) -> None:
        """One plan is one entry in the ledger, in however many forms it is written."""
        if self._recorded:
            publish()
        else:
            record(self._release, self.audit, self._planning.replay, described, draft, publish)
            self._recorded = True

    def _script(self) -> ChangeScript:
        return ChangeScript(self._release, self.audit, self._planning.categories, self._planning.source_table)

    def _display(self) -> Display:
        report = self.audit.to_dict()
        return Display(f"{self.audit.verdict}\n{report['advice']}", *link_table(report), note=size_text(report))
