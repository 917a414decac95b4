"""Turn lines of (tid, item) into integer ids and bitmaps, the form that every algorithm counts on.

docs/architecture.md describes the tables and their columns.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from coherent_sql.engine.runner import SPACES, AnyRunner, Table

Strategy = Literal["auto", "joins", "bitmaps"]
Accuracy = Literal["exact", "close", "loose"]
"""Whether a count is the true one, or an upper bound that is mostly true, or one that is mostly far too high."""

MAX_CANDIDATES = 50_000_000
STRETCH = 100_000  # baskets of a sliced source that are ordered together
FEWEST_NARROWED = 20_000  # rows; a smaller source is encoded sooner than its items are picked
# Making bitmaps is quicker in slices this many times smaller than memory calls for, since they stay in the cache.
SMALL = 10
FEW_ITEMS = 0.1  # of all; with fewer, rows are picked by item before their baskets are looked up


@dataclass(frozen=True)
class Spelling:
    """Which stored values are the same item, and which are none."""

    ignore_case: bool = False
    exclude: tuple[str, ...] = ()
    escaped: bool = False  # '=1+1 stands for =1+1

    def key(self, name: str) -> str:
        """Two names are one item when their keys are equal. The macro `item_key` is the same in SQL."""
        return re.sub(SPACES, " ", name).lower() if self.ignore_case else name


@dataclass(frozen=True)
class Tuning:
    strategy: Strategy = "auto"
    max_candidates: int = MAX_CANDIDATES
    thrift: int = 1  # divides the limit, for a search whose size the user did not choose


class Stats(NamedTuple):
    n_baskets: int
    n_items: int  # that are encoded
    n_lines: int  # distinct (basket, item) of those
    n_item_rows: int  # the same with repeats
    n_named_rows: int  # the same with the items that are not encoded
    n_keyed_rows: int  # the same with the rows that name no item
    n_pairs: int  # pairs of rows that share a basket


@dataclass(frozen=True)
class Numbered:
    """A source whose items and baskets have ids.

    When groups are mined apart, an item has a different id in each, so no algorithm needs to know about groups.
    """

    runner: AnyRunner
    spelling: Spelling
    tuning: Tuning
    grouped: bool
    source: Table  # (tid, item[, grp])
    names: Table  # (i, grp, name, n_rows, spellings)
    baskets: Table  # (t, tid, grp, n_rows)


Narrowing = Callable[[Numbered], Table]
"""Picks the rows of `names` that one question can involve. See narrowing.py."""


@dataclass(frozen=True)
class KeptPairs:
    """The pair counts that prepared baskets keep from one search for the next. See first_level.py."""

    runner: AnyRunner  # the one that owns the prepared tables
    tables: dict[Any, tuple[Table, Accuracy]] = field(default_factory=dict)  # by the search's partners and floor


@dataclass(frozen=True)
class Encoded(Numbered):
    """Baskets ready for counting."""

    rows: Table  # (t, i), with the source's repeats
    covers: Table  # (id, block, bits)
    items: Table  # (i, grp, name, n, first_word, n_baskets)
    narrowing: Narrowing | None = None  # if set, these three tables hold only the items that it picked
    kept_pairs: KeptPairs | None = None

    @cached_property
    def stats(self) -> Stats:
        """Not available in a script."""
        tables = {"names": self.names, "baskets": self.baskets, "rows": self.rows, "items": self.items}
        return Stats(*map(int, self.runner.rows("counting/encode.stats", **tables)[0]))

    @property
    def n_blocks(self) -> int | None:
        """The words of a full bitmap. A script does not know."""
        return self.stats.n_baskets // self.runner.sql.word_bits + 1 if self.runner.live else None

    @property
    def lines(self) -> Table:
        """(t, i), each once."""
        if self.runner.live and self.stats.n_lines == self.stats.n_item_rows:
            return self.rows
        return self.runner.query("counting/encode.occurrences", covers=self.covers)

    def peek(self, step: str, in_a_script: float, /, **params: object) -> float:
        """The one number that a step gives. A script cannot look, and goes on with `in_a_script`."""
        return float(self.runner.rows(step, **params)[0][0]) if self.runner.live else in_a_script

    def covering(self, narrowing: Narrowing | None) -> "Encoded":
        """These baskets with at least the items that `narrowing` picks; with None, every item."""
        return self if self.narrowing in (None, narrowing) else _with_bitmaps(self, narrowing)

    def with_covers(self, covers: Table) -> "Encoded":
        """For a search that will ask only about the items that these bitmaps cover."""
        fewer = replace(self, covers=covers)
        vars(fewer)["stats"] = self.stats
        return fewer

    def with_rows(self, baskets: Table, rows: Table, first_changed: int) -> "Encoded":
        """Other baskets of the same items, under the same ids. Those before `first_changed` are as they were."""
        runner = self.runner
        first = first_changed - first_changed % runner.sql.word_bits
        size = self.stats.n_item_rows * (self.stats.n_baskets - first) // self.stats.n_baskets
        covers = runner.sliced("counting/encode.covers", size, rows=rows, n_baskets=baskets.size, first=first)
        if first:
            covers = runner.union(
                [runner.query("counting/encode.earlier_covers", covers=self.covers, first=first), covers]
            )
        items = runner.table("counting/encode.items", names=self.names, baskets=baskets, covers=covers)
        return replace(self, baskets=baskets, rows=rows, covers=covers, items=items, kept_pairs=None)


def encode(
    runner: AnyRunner,
    source: Table,
    spelling: Spelling,
    tuning: Tuning,
    *,
    grouped: bool = False,
    narrowing: Narrowing | None = None,
) -> Encoded:
    """`source` has the columns tid and item, and grp when `grouped`."""
    names = item_names(runner, source, spelling, grouped=grouped)
    stretch = STRETCH if runner.slices(source.size) > 1 else None
    baskets = runner.table("counting/encode.baskets", source=source, grouped=grouped, stretch=stretch)
    return _with_bitmaps(Numbered(runner, spelling, tuning, grouped, source, names, baskets), narrowing)


def item_names(runner: AnyRunner, source: Table, spelling: Spelling, *, grouped: bool = False) -> Table:
    return runner.table("counting/encode.names", source=source, spelling=spelling, grouped=grouped)


def _with_bitmaps(data: Numbered, narrowing: Narrowing | None) -> Encoded:
    runner, baskets = data.runner, data.baskets
    names = narrowing(data) if narrowing and (data.source.size or 0) >= FEWEST_NARROWED else data.names
    narrowed = names.size != data.names.size
    few = (names.size or 0) < FEW_ITEMS * (data.names.size or 0)
    tables = {"source": data.source, "names": names, "baskets": baskets}
    rows = runner.table("counting/encode.rows", **tables, grouped=data.grouped, few=few)
    covers = runner.sliced(
        "counting/encode.covers", _weight(runner, rows, names, baskets), rows=rows, n_baskets=baskets.size, first=0
    )
    items = runner.table("counting/encode.items", names=names, baskets=baskets, covers=covers)
    numbered = {part.name: getattr(data, part.name) for part in fields(Numbered)}
    return Encoded(**numbered, rows=rows, covers=covers, items=items, narrowing=narrowing if narrowed else None)


def _weight(runner: AnyRunner, rows: Table, names: Table, baskets: Table) -> int | None:
    """The rows, counted many times over if small slices pay. Each slice reads all rows that are out of order."""
    size, limit = rows.size, runner.backend.slice_rows
    if not (size and limit) or SMALL * size < 2 * limit:
        return size
    words = min(size, (names.size or 0) * (baskets.size or 0) // runner.sql.word_bits)
    ((spread,),) = runner.rows("counting/encode.spread", rows=rows) if size > limit else ((0,),)
    return max(size, SMALL * (words if spread <= 2 * STRETCH else min(words, limit)))
