"""Read several files as the one pool of baskets that their recipient holds."""

import logging
from dataclasses import replace

from coherent_sql.api.workspace import Workspace
from coherent_sql.load.options import Loaded
from coherent_sql.mine.summary import counted

log = logging.getLogger("coherent_sql")


def pooled(space: Workspace) -> tuple[list[Workspace], Loaded]:
    """The parts that were read, and their lines together.

    Releases that were numbered apart reuse ids for different baskets, and are kept apart. Ids that recur otherwise
    are the same basket: it went out twice, or one table was written in parts. So are the ids of another --tid.
    """
    if len(space.files) < 2 or space.settings.read.tid not in ((), ("tid",)):
        return [space], space.loaded
    runner = space.runner
    parts = [space.beside(path, space.settings) for path in space.files]
    first = parts[0].loaded
    shape = {
        "parts": [(part.loaded.lines, part.loaded.escaped) for part in parts],
        "grouped": first.grouped,
        "fields": [f"c{k}" for k in range(len(first.carried))],
    }
    lines = runner.table("audit/pooled", apart=False, **shape)
    ((recurring, same, numbered),) = runner.rows("audit/recurring", lines=lines)
    if numbered and 2 * same < recurring:
        log.info("The %s files use the same ids for different baskets, so each file's are kept apart.", len(parts))
        runner.drop(lines)
        lines = runner.table("audit/pooled", apart=True, **shape)
    elif recurring:
        log.info("An id in several files counts as one basket: %s.", counted(recurring, "such id"))
    description = f"{len(parts)} files, pooled; the first as {first.description}"
    return parts, replace(first, lines=lines, escaped=False, description=description)
