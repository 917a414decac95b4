"""Turn lines of (tid, item) into integer ids and bitmaps, the form that every algorithm counts on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from coherent_sql.engine.runner import AnyRunner, Table

Strategy = Literal["auto", "joins", "bitmaps"]

MAX_CANDIDATES = 50_000_000
STRETCH = 100_000  # baskets of a sliced source that are ordered together


@dataclass(frozen=True)
class Spelling:
    """Which stored values are the same item, and which are none."""

    ignore_case: bool = False
    exclude: tuple[str, ...] = ()
    escaped: bool = False  # '=1+1 stands for =1+1


@dataclass(frozen=True)
class Tuning:
    strategy: Strategy = "auto"
    max_candidates: int = MAX_CANDIDATES


class Stats(NamedTuple):
    n_baskets: int
    n_items: int
    n_lines: int  # distinct (basket, item)
    n_item_rows: int  # the same with repeats
    n_keyed_rows: int  # the same with the rows that name no item
    n_pairs: int  # pairs of rows that share a basket


@dataclass(frozen=True)
class Encoded:
    """Baskets ready for counting.

    When groups are mined apart, an item has a different id in each, and `items` carries its group's N.
    So no algorithm needs to know about groups.
    """

    runner: AnyRunner
    spelling: Spelling
    tuning: Tuning
    grouped: bool
    names: Table
    """(i, grp, name, n_rows, spellings): ids from 0, rarest first; `spellings` lists the stored values."""
    baskets: Table
    """(t, tid, grp, n_rows): ids from 0, longest first (in a large source, within each stretch)."""
    rows: Table
    """(t, i), with the source's repeats."""
    covers: Table
    """(id, block, bits): basket t holds item `id` when bit t % w of block t // w is set, for w-bit words."""
    items: Table
    """(i, grp, name, n, head, n_baskets): n baskets hold the item; `head` is its block 0."""

    @cached_property
    def stats(self) -> Stats:
        """Not available in a script."""
        return Stats(*map(int, self.runner.rows("counting/stats", data=self)[0]))

    @property
    def n_blocks(self) -> int:
        """The words of a full bitmap. Not available in a script."""
        return self.stats.n_baskets // self.runner.sql.word_bits + 1

    @property
    def lines(self) -> Table:
        """(t, i), each once."""
        if self.runner.live and self.stats.n_lines == self.stats.n_item_rows:
            return self.rows
        return self.runner.query("counting/occurrences", covers=self.covers)

    def with_rows(self, baskets: Table, rows: Table, first_changed: int) -> "Encoded":
        """Other baskets of the same items, under the same ids. Those before `first_changed` are as they were."""
        runner = self.runner
        first = first_changed - first_changed % runner.sql.word_bits
        size = self.stats.n_item_rows * (self.stats.n_baskets - first) // self.stats.n_baskets
        covers = runner.sliced("counting/covers", size, rows=rows, n_baskets=baskets.size, first=first)
        if first:
            covers = runner.union([runner.query("counting/earlier_covers", covers=self.covers, first=first), covers])
        items = runner.table("counting/items", names=self.names, baskets=baskets, covers=covers)
        return replace(self, baskets=baskets, rows=rows, covers=covers, items=items)


def encode(runner: AnyRunner, source: Table, spelling: Spelling, tuning: Tuning, *, grouped: bool = False) -> Encoded:
    """`source` has the columns tid and item, and grp when `grouped`."""
    names = item_names(runner, source, spelling, grouped=grouped)
    stretch = STRETCH if runner.slices(source.size) > 1 else None
    baskets = runner.table("counting/baskets", source=source, grouped=grouped, stretch=stretch)
    rows = runner.table("counting/rows", source=source, names=names, baskets=baskets, grouped=grouped)
    covers = runner.sliced("counting/covers", rows.size, rows=rows, n_baskets=baskets.size, first=0)
    items = runner.table("counting/items", names=names, baskets=baskets, covers=covers)
    return Encoded(runner, spelling, tuning, grouped, names, baskets, rows, covers, items)


def item_names(runner: AnyRunner, source: Table, spelling: Spelling, *, grouped: bool = False) -> Table:
    return runner.table("counting/names", source=source, spelling=spelling, grouped=grouped)
