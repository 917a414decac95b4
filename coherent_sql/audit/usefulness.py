"""What the recipient keeps: lines, best sellers and recommendations."""

from collections.abc import Collection
from typing import NamedTuple

from coherent_sql.audit.recount import Recount
from coherent_sql.engine.runner import Row
from coherent_sql.syntax import Names

SELLERS = 50
DRIFTS = 10


class Unchanged(NamedTuple):
    unchanged: int
    of: int


class Drift(NamedTuple):
    item: str
    n_before: int
    n_after: int
    support_before: float
    support_after: float


class Lines(NamedTuple):
    """What became of the source's lines. A line that went to another basket is moved, and neither of the others."""

    before: int = 0
    added: int = 0
    removed: int = 0
    moved: int = 0
    gone: Names = ()  # the items that have no line left


def item_changes(before: Recount, after: Recount) -> tuple[Lines, list[Drift]]:
    """From the items' totals, in which moved lines do not show."""
    runner = before.runner
    with runner.scope():
        items = runner.table("audit/usefulness.items", before=before, after=after)
        ((n, added, removed, gone),) = runner.rows("audit/usefulness.net_lines", items=items)
        sizes = {"baskets_before": before.n_baskets, "baskets_after": max(1, after.n_baskets)}
        drift = runner.rows("audit/usefulness.drift", items=items, how_many=DRIFTS, **sizes)
    return Lines(int(n), int(added), int(removed), gone=tuple(gone or ())), [Drift(*row) for row in drift]


def moved_lines(before: Recount, after: Recount, names: Collection[str]) -> int:
    """The lines of these items that have other company now. A move between two alike baskets cannot be seen."""
    if not names:
        return 0
    runner, wanted = before.runner, sorted(map(before.spelling.key, names))
    was, now = (
        runner.query("audit/usefulness.company", lines=data.lines, names=data.names, wanted=wanted)
        for data in (before, after)
    )
    return int(runner.rows("audit/usefulness.moved", before=was, after=now)[0][0])


def best_sellers(before: Recount, after: Recount, changed: Collection[int] | None) -> tuple[Unchanged, Unchanged]:
    """How many of the best sellers still are, and how many keep their first recommendation among the others.

    `changed` are the only items whose lines differ, where that is known.
    """
    was, now = (
        data.runner.rows("audit/usefulness.sellers", totals=data.totals, names=data.names, how_many=SELLERS)
        for data in (before, after)
    )
    if changed is not None and not any(item in changed for item, *_ in was + now):
        return Unchanged(len(was), len(was)), Unchanged(len(was), len(was))
    old, new = _best_partners(before, was), _best_partners(after, now)
    return Unchanged(len(old.keys() & new.keys()), len(old)), Unchanged(len(old.items() & new.items()), len(old))


def _best_partners(data: Recount, sellers: list[Row]) -> dict[str, str | None]:
    runner = data.runner
    pairs = runner.query("audit/usefulness.seller_pairs", rows=sellers, lines=data.lines)
    ranked = runner.query("counting/ranked_partners", pairs=pairs)
    best: dict[str, str] = dict(runner.rows("audit/usefulness.best_partners", ranked=ranked))
    return {name: best.get(name) for _, name, _ in sellers}
