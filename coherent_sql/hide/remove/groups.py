"""Baskets grouped by the items that matter, and edits to groups turned back into edits to baskets."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import covers_of
from coherent_sql.engine.runner import Table
from coherent_sql.hide import tuning
from coherent_sql.hide.request import Items


class Run(NamedTuple):
    """One item, in the baskets of a group from place `start` up to `stop`."""

    group: int
    start: int
    stop: int
    item: int


@dataclass(frozen=True)
class Groups:
    data: Encoded
    items: frozenset[int]  # baskets of a group agree on these
    contents: list[Items]
    sizes: list[int]
    members: Table  # (t, items, n_rows, tid, tid_order)

    def lines(self, runs: Iterable[Run], salt: int | None = None) -> Table:
        """The runs as (t, i)."""
        runner, columns = self.data.runner, {"items": "ints", "start": "bigint", "stop": "bigint", "i": "int"}
        table = runner.values("runs", columns, ((self.contents[group], *rest) for group, *rest in runs))
        return runner.table("hide/remove/groups.lines", members=self.members, runs=table, salt=salt)


def group(
    data: Encoded, needed: Iterable[int], wanted: Iterable[int], frozen: Table | None, within: Table | None = None
) -> Groups:
    """Group by the `needed` items, and by as many of the first `wanted` as keep the groups few.

    The baskets are those `within`, or else all, less the `frozen`. Both tables are (t).
    """
    runner, items = data.runner, list(dict.fromkeys(needed))
    fewest = len(items)
    items = list(dict.fromkeys([*items, *wanted]))[: max(fewest, tuning.MOST_GROUPING_ITEMS)]
    while True:
        chosen = runner.values("items", {"i": "int"}, ([item] for item in items))
        members = runner.table(
            "hide/remove/groups.members",
            lines=data.lines,
            baskets=data.baskets,
            items=chosen,
            within=within,
            frozen=frozen,
        )
        distinct = runner.table("hide/remove/groups.groups", members=members)
        found = distinct.size or 0
        if found <= tuning.MOST_GROUPS or len(items) == fewest:
            break
        runner.drop(members, distinct)
        # Each try reads all the data, so shrink faster the further there is to go.
        items = items[: max(fewest, len(items) // (2 if found < 4 * tuning.MOST_GROUPS else 4))]
    rows = sorted(runner.fetch(distinct))
    return Groups(data, frozenset(items), [tuple(row[1]) for row in rows], [row[2] for row in rows], members)


def holders(data: Encoded, itemsets: Iterable[Items]) -> Table:
    """(t): the baskets that hold any of the itemsets."""
    runner, smallest = data.runner, set[Items]()
    for items in sorted(itemsets, key=len):
        # A basket with a larger itemset is already found by a smaller one inside it.
        if not any(part in smallest for size in (1, 2, 3) for part in combinations(items, size)):
            smallest.add(items)
    covers = []
    for size in sorted(set(map(len, smallest))):
        table = runner.values(
            "targets", {"id": "int", "items": "ints"}, enumerate(s for s in smallest if len(s) == size)
        )
        covers.append(covers_of(data, table, size))
    return runner.table(
        "counting/encode.occurrences", covers=runner.table("hide/remove/groups.holders", covers=runner.union(covers))
    )
