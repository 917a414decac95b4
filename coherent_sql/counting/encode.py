"""Turn lines of (tid, item) into integer ids and bitmaps, the form that every algorithm counts on.

docs/architecture.md describes the tables and their columns.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from coherent_sql.counting.by_item import ByItem
from coherent_sql.counting.runs import Run, in_slices, number_baskets, stored_rows
from coherent_sql.engine.runner import SPACES, AnyRunner, Table

Strategy = Literal["auto", "joins", "bitmaps"]

MAX_CANDIDATES = 50_000_000
FEWEST_NARROWED = 20_000  # rows; a smaller source is encoded sooner than its items are picked
MANY_ROWS = 2_000_000  # from here on, the work no longer fits in the cache
SPARSE = 3  # baskets to a word of the bitmaps, at most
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
    runs: Sequence[Run]


Narrowing = Callable[[Numbered], Table]
"""Picks the rows of `names` that one question can involve. See narrowing.py."""


@dataclass(frozen=True)
class KeptPairs:
    """The pair counts that prepared baskets keep from one search for the next. See first_level.py."""

    runner: AnyRunner  # the one that owns the prepared tables
    tables: dict[Any, Table] = field(default_factory=dict)  # by the search's partners and floor


@dataclass(frozen=True)
class Encoded(Numbered):
    """Baskets ready for counting."""

    rows: Table  # (t, i), with the source's repeats
    items: Table  # (i, grp, name, n, first_word, n_baskets)
    index: Table | ByItem  # every item's bitmap, or the lines from which to make those that are asked for
    narrowing: Narrowing | None = None  # if set, these tables hold only the items that it picked
    kept_pairs: KeptPairs | None = None

    @property
    def by_item(self) -> ByItem | None:
        return self.index if isinstance(self.index, ByItem) else None

    @property
    def covers(self) -> Table:
        """(id, block, bits) for every item."""
        return self.covers_for(self.items)

    def covers_for(self, items: Table) -> Table:
        """The same for at least some items (i)."""
        return self.index.covers(items) if isinstance(self.index, ByItem) else self.index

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
        if self.by_item:
            return self.by_item.lines
        return self.runner.query("counting/encode.occurrences", covers=self.covers)

    @property
    def is_large(self) -> bool:
        return self.runner.live and self.stats.n_item_rows >= MANY_ROWS

    def sliced(self, table: Table) -> list[Table]:
        """A table (t, ...) in the slices of the baskets that these rows are worked through in."""
        return in_slices(self.runner, table, self.stats.n_item_rows if self.runner.live else None, self.baskets)

    def peek(self, step: str, in_a_script: float, /, **params: object) -> float:
        """The one number that a step gives. A script cannot look, and goes on with `in_a_script`."""
        return float(self.runner.rows(step, **params)[0][0]) if self.runner.live else in_a_script

    def covering(self, narrowing: Narrowing | None) -> "Encoded":
        """These baskets with at least the items that `narrowing` picks; with None, every item."""
        return self if self.narrowing in (None, narrowing) else _encoded(self, narrowing)

    def with_rows(self, baskets: Table, rows: Table, first_changed: int) -> "Encoded":
        """Other baskets of the same items, under the same ids. Those before `first_changed` are as they were."""
        runner = self.runner
        first = first_changed - first_changed % runner.sql.word_bits
        if self.by_item and first < self.stats.n_baskets // 2:  # few bitmaps would stay as they are
            rows = stored_rows(runner, [rows])
            items, index = _indexed(runner, self.names, baskets, rows)
            return replace(self, baskets=baskets, rows=rows, items=items, index=index, kept_pairs=None)
        size = self.stats.n_item_rows * (self.stats.n_baskets - first) // self.stats.n_baskets
        covers = runner.sliced("counting/encode.covers", size, rows=rows, n_baskets=baskets.size, first=first)
        if first:
            covers = runner.union(
                [runner.query("counting/encode.earlier_covers", covers=self.covers, first=first), covers]
            )
        items = runner.table("counting/encode.items", names=self.names, baskets=baskets, covers=covers, lines=None)
        return replace(self, baskets=baskets, rows=rows, items=items, index=covers, kept_pairs=None)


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
    large = (source.size or 0) >= MANY_ROWS

    def number(rows: Table, first: int) -> Table:
        return runner.query("counting/encode.baskets", source=rows, grouped=grouped, large=large, first=first)

    baskets, runs = number_baskets(runner, source, number)
    return _encoded(Numbered(runner, spelling, tuning, grouped, source, names, baskets, runs), narrowing)


def item_names(runner: AnyRunner, source: Table, spelling: Spelling, *, grouped: bool = False) -> Table:
    return runner.table("counting/encode.names", source=source, spelling=spelling, grouped=grouped)


def _encoded(data: Numbered, narrowing: Narrowing | None) -> Encoded:
    runner = data.runner
    names = narrowing(data) if narrowing and (data.source.size or 0) >= FEWEST_NARROWED else data.names
    rows = _rows(data, names)
    items, index = _indexed(runner, names, data.baskets, rows)
    numbered = {part.name: getattr(data, part.name) for part in fields(Numbered)}
    narrowed = names.size != data.names.size
    return Encoded(**numbered, rows=rows, items=items, index=index, narrowing=narrowing if narrowed else None)


def _rows(data: Numbered, names: Table) -> Table:
    runner = data.runner
    inputs = {"names": names, "grouped": data.grouped, "few": (names.size or 0) < FEW_ITEMS * (data.names.size or 0)}
    runs = [runner.query("counting/encode.rows", source=run.source, baskets=run.baskets, **inputs) for run in data.runs]
    return stored_rows(runner, runs)


def _indexed(runner: AnyRunner, names: Table, baskets: Table, rows: Table) -> tuple[Table, Table | ByItem]:
    """The `items` and the `index` of some stored rows."""
    tables = {"names": names, "baskets": baskets}
    if _is_large_and_sparse(runner, names, baskets, rows):
        by_item = ByItem(runner, names, in_slices(runner, rows, rows.size, baskets))
        return runner.table("counting/encode.items", covers=None, lines=by_item.lines, **tables), by_item
    covers = runner.sliced("counting/encode.covers", rows.size, rows=rows, n_baskets=baskets.size, first=0)
    return runner.table("counting/encode.items", covers=covers, lines=None, **tables), covers


def _is_large_and_sparse(runner: AnyRunner, names: Table, baskets: Table, rows: Table) -> bool:
    """Only an engine that slices keeps its rows in the order that they were stored in."""
    if not runner.backend.slice_rows or not rows.size or rows.size < MANY_ROWS:
        return False
    ((words,),) = runner.rows("counting/encode.words", names=names, n_baskets=baskets.size)
    return bool(rows.size <= SPARSE * words)
