"""Read a release, or several as the one pool of baskets that their recipient holds."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace

from coherent_sql.audit.recount import Recount
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.options import Loaded
from coherent_sql.mine.summary import counted
from coherent_sql.workspace.workspace import Workspace

log = logging.getLogger("coherent_sql")


@dataclass(frozen=True)
class Pool:
    parts: list[Workspace]  # that were read
    loaded: Loaded  # their lines together
    purchase: str | None = None  # where a basket is all that a customer bought, the field of the release's own tid

    @property
    def grouped_by(self) -> str:
        """What tells groups of baskets apart, so that their totals show; empty if nothing does."""
        by = self.parts[0].settings.read.by
        return " and ".join(filter(None, [by, "file" if self.parts[1:] else None]))

    def groups(self) -> Table:
        """(t, value): each basket's group."""
        columns = ["grp"] * self.loaded.grouped + ["part"] * (len(self.parts) > 1)
        return self.parts[0].runner.table("audit/pool.groups", lines=self.loaded.lines, columns=columns)

    def recount(self, *, sliced: bool = False) -> Recount:
        runner, lines = self.parts[0].runner, self.loaded.lines
        data = Recount.read(runner, lines, replace(self.parts[0].spelling, escaped=self.loaded.escaped), sliced=sliced)
        if not self.purchase:
            return data
        return data.alike(runner.query("audit/recount.visits", source=lines, purchase=self.purchase, sliced=sliced))


def pooled(space: Workspace) -> Pool:
    pool = _by_customer(space) if _is_regrouped(space) else _by_file(space)
    ((n_rows, n_keyless),) = space.runner.rows("audit/recount.size", source=pool.loaded.lines)
    if n_rows == n_keyless:
        raise InputError("The release holds no baskets.")
    log.info("Read as %s.", pool.loaded.description)
    for note in pool.loaded.notes:
        log.info("%s", note)
    if n_keyless:
        log.warning("%s lines with no tid were skipped.", f"{n_keyless:,}")
    return replace(pool, loaded=replace(pool.loaded, lines=replace(pool.loaded.lines, size=n_rows)))


def _is_regrouped(space: Workspace) -> bool:
    return [name.lower() for name in space.settings.read.for_source().tid] not in ([], ["tid"])


def _by_customer(space: Workspace) -> Pool:
    """Another --tid joins purchases into baskets. If the data has a column tid too, that counts those purchases."""
    read = space.settings.read
    with suppress(OptionError, InputError):
        whole = space.beside(space.source, replace(space.settings, read=replace(read, carry=(*read.carry, "tid"))))
        return Pool([whole], whole.loaded, f"c{len(whole.loaded.carried) - 1}")
    return Pool([space], space.loaded)


def _by_file(space: Workspace) -> Pool:
    """Releases that were numbered apart reuse ids for different baskets, and are kept apart. Ids that recur otherwise
    are the same basket: it went out twice, or one table was written in parts."""
    if len(space.files) < 2:
        return Pool([space], space.loaded)
    runner = space.runner
    parts = [space.beside(path, space.settings) for path in space.files]
    first = parts[0].loaded
    shape = {
        "parts": [(part.loaded.lines, part.loaded.escaped) for part in parts],
        "grouped": first.grouped,
        "fields": [f"c{k}" for k in range(len(first.carried))],
    }
    lines = runner.table("audit/pool.lines", apart=False, **shape)
    ((recurring, same, numbered),) = runner.rows("audit/pool.recurring", lines=lines)
    if numbered and 2 * same < recurring:
        log.info("The %s files use the same ids for different baskets, so each file's are kept apart.", len(parts))
        runner.drop(lines)
        lines = runner.table("audit/pool.lines", apart=True, **shape)
    elif recurring:
        log.info("An id in several files counts as one basket: %s.", counted(recurring, "such id"))
    description = f"{len(parts)} files, pooled; the first as {first.description}"
    return Pool(parts, replace(first, lines=lines, escaped=False, description=description))
