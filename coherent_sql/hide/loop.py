"""The loop of every hider: recount, propose and solve, apply, and recount again.

Hiding has three parts. *What must hold* is in `conditions/`, *what may change* has a folder for each kind of
edit, and this loop joins one to the other. It ends only on a recount of the changed data, so a hider's own
arithmetic is never the proof.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError
from coherent_sql.hide.changes import Changes, applied, lines_table

State = TypeVar("State")
Unmet = TypeVar("Unmet")


def as_changed(data: Encoded, changes: Changes) -> Encoded:
    return data if changes.added.empty and changes.removed.empty and not changes.n_new else applied(data, changes)


def until_hidden(
    data: Encoded,
    recount: Callable[[State], Sequence[Unmet]],
    mend: Callable[[State, Sequence[Unmet], Changes], Changes],
    *,
    apply: Callable[[Encoded, Changes], State],
    start: Changes | None = None,
    most_rounds: int | None = None,
    give_up: Callable[[Sequence[Unmet]], CannotHideError] | None = None,
) -> Changes:
    """Mend the changes, from `start` or from none, until the recount finds nothing.

    `apply` gives the data as changed so far, and `recount(current)` lists what does not yet hold in it.
    `mend(current, unmet, changes)` returns all the changes to the source, with that mended. Only the work tables
    in those changes outlive the round. After `most_rounds` mends, `give_up(unmet)` is raised.
    """
    changes = start or Changes(lines_table(data), lines_table(data))
    for done in count():
        with data.runner.scope() as keep:
            unmet = recount(current := apply(data, changes))
            if not unmet:
                break
            if done == most_rounds:
                raise give_up(unmet) if give_up else CannotHideError(f"No plan was found in {done} rounds.")
            changes = mend(current, unmet, changes)
            keep_tables(changes, keep)
    return changes


def keep_tables(changes: Changes, keep: Callable[[Table], Table]) -> None:
    """Let the changes outlive the scope that `keep` belongs to."""
    for part in (*vars(changes).values(), *changes.mined):
        if isinstance(part, Table):
            keep(part)


def followed_by(data: Encoded, changes: Changes, added: Table, removed: Table) -> Changes:
    """The changes, and then more lines (t, i) added to and removed from their result."""
    runner = data.runner
    ins, outs = runner.union([changes.added, added]), runner.union([changes.removed, removed])
    return replace(
        changes,
        added=runner.table("hide/changes.net", done=ins, undone=outs),
        removed=runner.table("hide/changes.net", done=outs, undone=ins),
    )
