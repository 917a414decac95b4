"""A plan to hide some secrets: inspect it, write its release, or make its change."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from coherent_sql.api import borrowed
from coherent_sql.api.options import settings
from coherent_sql.api.terms import Terms, source_hashes
from coherent_sql.api.workspace import Workspace
from coherent_sql.audit.audit import Side, audit
from coherent_sql.audit.recount import Recount
from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide.methods import plan_changes
from coherent_sql.hide.release import Release
from coherent_sql.hide.statements import ChangeScript, named
from coherent_sql.load.names import name_parts
from coherent_sql.report.files import RELEASE_SUFFIXES, PathLike, check_output, sha256, staged, write_private
from coherent_sql.report.private import write_report
from coherent_sql.report.tables import NewTable
from coherent_sql.syntax import Names

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


class Plan:
    """Holds its own copy of the baskets, so what it writes is what it planned and audited."""

    def __init__(self, space: Workspace, terms: Terms) -> None:
        policy, family = terms.policy, terms.family
        data, self.reading = space.encode()
        seed = secrets.randbits(63) if policy.seed is None else policy.seed
        changes = plan_changes(data, policy, family, seed)
        self._space, self._inputs = space, space.files + terms.files
        self._release = release = Release(data, changes, policy, family, seed)
        before = Side(data, Recount(space.runner, space.loaded.lines, space.spelling))
        self.audit = replace(
            audit(before, Side(release.after, release.recount), policy, family, changes.mined),
            lines_added=changes.added.size or 0,
            lines_removed=changes.removed.size or 0,
            lower_bound=changes.least_size,
            damage_bound=changes.least_damage,
            seed=seed,
            notes=changes.notes,
            hashes=source_hashes("source", space) | terms.hashes(),
        )
        if not self.audit.hidden:
            raise CannotHideError("The recount found a secret still exposed, so the plan was dropped.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the memory now. Optional."""
        self._space.close()

    def inserted(self) -> list[Names]:
        """The new baskets."""
        data, changes = self._release.before, self._release.changes
        filled: dict[int, list[str]] = dict(data.runner.rows("hide/new_baskets", data=data, changes=changes))
        first = data.stats.n_baskets
        return [tuple(filled.get(t, ())) for t in range(first, first + changes.n_new)]

    def added(self) -> list[tuple[Any, str]]:
        """The new lines, as (tid, item); new baskets have the tids that `to_sql` gives them."""
        return named(self._release, self._release.changes.added)

    def removed(self) -> list[tuple[Any, str]]:
        """The lines taken out, as (tid, item)."""
        return named(self._release, self._release.changes.removed)

    def write(self, path: PathLike, *, keep_tids: bool = False, force: bool = False) -> None:
        """Write the release (.csv, .parquet or .duckdb), and add its hash to the audit."""
        space = self._space
        target = check_output(path, force=force, sources=self._inputs, suffixes=RELEASE_SUFFIXES)
        with space.runner.scope(), staged(target, force=force) as draft:
            space.write_release(self._release.lines(keep_tids=keep_tids), draft)
            written = space.beside(draft, settings(ignore_case=space.spelling.ignore_case))
            self._release.confirm(Recount(space.runner, written.loaded.lines, written.spelling))
            digest = sha256(draft)
            if draft.suffix == ".duckdb":  # DuckDB would replay the log of the file being replaced into the new one
                Path(f"{target}.wal").unlink(missing_ok=True)
        self.audit.hashes["release"] = digest

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """The audit as .json or .html, readable by the owner only."""
        write_report(self.audit.to_dict(), path, force=force, sources=self._inputs)

    def to_sql(self) -> str:
        """A guarded script that makes the same change to the source table. It names the secrets."""
        return self._script().text()

    def write_sql(self, path: PathLike, *, force: bool = False) -> None:
        write_private(check_output(path, force=force, sources=self._inputs), self.to_sql(), force=force)

    def to_table(
        self, name: str, connection: duckdb.DuckDBPyConnection | None = None, *, keep_tids: bool = False
    ) -> None:
        """Put the release in a new table on `connection`, or else on the source's."""
        connection = connection or self._space.connection
        if not connection:
            raise OptionError("The source is not a connection, so give one: to_table(name, connection).")
        with self._space.runner.scope():
            lines = self._release.lines(keep_tids=keep_tids)
            borrowed.create_table(
                connection, self._space.export(lines), NewTable(name_parts(name), replace_option=None)
            )

    def to_spark(self, *, keep_tids: bool = False) -> "DataFrame":
        """The release as a Spark DataFrame, to write in as many parts as it needs."""
        return self._space.to_spark(self._release.lines(keep_tids=keep_tids))

    def apply_to_source(self) -> None:
        """Make the change to the source table itself, all or nothing, on the connection it was read from."""
        if not self._space.connection:
            raise OptionError("Only a table on a connection can be changed in place. For a file, use to_sql().")
        borrowed.change(self._space.connection, self._script())

    def _script(self) -> ChangeScript:
        origin = self._space.loaded.origin
        if isinstance(origin, str):
            raise OptionError(f"No script can make this change to the source: {origin.rstrip('.')}.")
        return ChangeScript(self._release, origin)
