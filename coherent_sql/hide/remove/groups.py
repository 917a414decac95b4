"""Baskets grouped by the items that matter, and edits to groups turned back into edits to baskets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import covers_of
from coherent_sql.engine.runner import Table
from coherent_sql.hide.changes import Changes, applied, lines_table
from coherent_sql.hide.request import Items

MOST_GROUPS = 60_000
MOST_ITEMS = 2_500
ADD, REMOVE = 1, -1


class Run(NamedTuple):
    """One item added to, or removed from, the baskets of a group from place `start` up to `stop`."""

    group: int
    start: int
    stop: int
    item: int
    step: int


@dataclass(frozen=True)
class Groups:
    data: Encoded
    items: frozenset[int]  # baskets of a group agree on these
    contents: list[Items]
    sizes: list[int]
    members: Table  # (t, items)
    table: Table  # (g, items, n)

    def edits(self, runs: Iterable[Run], salt: int | None = None) -> Table:
        """(t, i, step)"""
        runner = self.data.runner
        columns = {"g": "bigint", "start": "bigint", "stop": "bigint", "i": "int", "step": "int"}
        return runner.table(
            "hide/remove/edits",
            data=self.data,
            members=self.members,
            groups=self.table,
            runs=runner.values("runs", columns, runs),
            salt=salt,
        )


def group(data: Encoded, needed: Iterable[int], wanted: Iterable[int], within: Table | None = None) -> Groups:
    """Group by the `needed` items, and by as many of the first `wanted` as keep the groups few.

    `within` is (t): the baskets to group, each of which holds a needed or wanted item. All by default.
    """
    runner, items = data.runner, list(dict.fromkeys(needed))
    fewest = len(items)
    items = list(dict.fromkeys([*items, *wanted]))[: max(fewest, MOST_ITEMS)]
    while True:
        chosen = runner.values("items", {"i": "int"}, ([item] for item in items))
        members = runner.table("hide/remove/members", data=data, items=chosen, within=within)
        distinct = runner.table("hide/remove/groups", data=data, members=members)
        found = distinct.size or 0
        if found <= MOST_GROUPS or len(items) == fewest:
            break
        runner.drop(members, distinct)
        # Each try reads all the data, so shrink faster the further there is to go.
        items = items[: max(fewest, len(items) // (2 if found < 4 * MOST_GROUPS else 4))]
    table = runner.table("hide/remove/numbered_groups", groups=distinct)
    rows = runner.rows("hide/remove/read_groups", groups=table)
    return Groups(data, frozenset(items), [tuple(r[0]) for r in rows], [r[1] for r in rows], members, table)


def holders(data: Encoded, itemsets: Iterable[Items]) -> Table:
    """(t): the baskets that hold any of the itemsets."""
    runner, smallest = data.runner, set[Items]()
    for items in sorted(itemsets, key=len):
        # A basket with a larger itemset is already found by a smaller one inside it.
        if not any(part in smallest for size in (1, 2, 3) for part in combinations(items, size)):
            smallest.add(items)
    sizes = sorted(set(map(len, smallest)))
    tables = [
        runner.values("targets", {"id": "int", "items": "ints"}, enumerate(s for s in smallest if len(s) == size))
        for size in sizes
    ]
    covers = runner.union([covers_of(data, table, size) for table, size in zip(tables, sizes, strict=True)])
    return runner.table("counting/occurrences", covers=runner.table("hide/remove/holders", covers=covers))


def in_rounds(data: Encoded, edit: Callable[[Encoded], Table | None]) -> Changes:
    """Call `edit` on the data as changed so far, until its recount finds nothing more to do."""
    edits: list[Table] = []
    while True:
        with data.runner.scope() as keep:
            changes = _net_changes(data, edits)
            more = edit(applied(data, changes) if edits else data)
            if more is None:
                return Changes(keep(changes.added), keep(changes.removed))
            edits.append(keep(more))


def _net_changes(data: Encoded, edits: Sequence[Table]) -> Changes:
    runner = data.runner
    if not edits:
        return Changes(lines_table(data), lines_table(data))
    added, removed = (
        runner.table("hide/remove/summed", edits=runner.union(edits), step=step) for step in (ADD, REMOVE)
    )
    return Changes(added, removed)
