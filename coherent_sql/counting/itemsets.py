"""Count given itemsets. An itemset is a list of item ids in ascending order, so rarest first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table

ROWS_PER_WORD = 4  # a word of a bitmap takes the memory of this many plain rows when it is joined


def intersect(data: Encoded, candidates: Table, base_covers: Table | None, base: str, extras: Sequence[str]) -> Table:
    """(id, block, bits). `base` and `extras` are expressions on the candidates' columns.

    With no `base_covers`, the base is an item too.
    """
    slices = _intersections(data, candidates, base_covers, base, extras, to_count=False)
    return slices[0] if len(slices) == 1 else data.runner.stacked(slices)


def count_intersections(
    data: Encoded, candidates: Table, base_covers: Table | None, base: str, extras: Sequence[str]
) -> Table:
    """(id, n) for the same, without keeping them."""
    runner = data.runner
    first, *others = _intersections(data, candidates, base_covers, base, extras, to_count=True)
    counts = count(data, first)
    for words in others:
        so_far = runner.store(counts)
        counts = runner.table("counting/itemsets.total", counts=runner.union([so_far, count(data, words)]))
        runner.drop(so_far)
    return counts


def _intersections(
    data: Encoded, candidates: Table, base_covers: Table | None, base: str, extras: Sequence[str], *, to_count: bool
) -> list[Table]:
    """A query for each slice of the blocks. Empty words are kept `to_count`: testing for them costs a third more."""
    runner = data.runner
    used = extras if base_covers else [base, *extras]
    covers = data.covers_for(runner.query("counting/itemsets.used", candidates=candidates, expressions=used))
    inputs = {"candidates": candidates, "covers": covers, "base_covers": base_covers or covers, "base": base}
    return [
        runner.query(
            "counting/itemsets.intersect",
            extras=extras,
            to_count=to_count,
            n_blocks=data.n_blocks,
            slice=part,
            **inputs,
        )
        for part in runner.parts(covers.size and ROWS_PER_WORD * covers.size)
    ]


def count(data: Encoded, covers: Table) -> Table:
    """A query for (id, n)."""
    return data.runner.query("counting/itemsets.count", covers=covers)


def single_items(data: Encoded, items: Table | None = None) -> Table:
    """A query for some rows of `items`, or all, as itemsets (id, items, n, grp, n_baskets)."""
    return data.runner.query("counting/itemsets.single_items", items=items or data.items)


def members(data: Encoded, size: int) -> list[str]:
    """An expression for each element of the column `items`."""
    return [data.runner.sql.at("items", place) for place in range(1, size + 1)]


def covers_of(data: Encoded, itemsets: Table, size: int) -> Table:
    """The baskets of each (id, items), all of one size."""
    rarest, *others = members(data, size)
    return intersect(data, itemsets, None, rarest, others)


def counts_of(data: Encoded, itemsets: Table, size: int) -> Table:
    """(id, n) for the same."""
    rarest, *others = members(data, size)
    return count_intersections(data, itemsets, None, rarest, others)


def count_itemsets(data: Encoded, itemsets: Table, size: int, known: Table | None = None) -> Table:
    """A query for (id, items, n, grp, n_baskets), once for each distinct `items`, all of one size.

    Those that are among the `known` (items, n) are not counted again.
    """
    runner = data.runner
    columns = [f"i{place}" for place in range(1, size + 1)]
    distinct = runner.table("counting/itemsets.distinct_itemsets", itemsets=itemsets, columns=columns)
    if known:
        given = runner.table("counting/itemsets.known_counts", itemsets=distinct, known=known, size=size)
        others = runner.table("counting/itemsets.uncounted", itemsets=distinct, counts=given)
        counts = runner.union([given, counts_of(data, others, size)])
    else:
        counts = counts_of(data, distinct, size)
    return runner.query("counting/itemsets.counted_itemsets", items=data.items, itemsets=distinct, counts=counts)


def largest(data: Encoded, itemsets: Table, max_size: int | None) -> int:
    """The size of the largest itemset; in a script, the most that it could be."""
    return int(data.peek("counting/itemsets.largest", max_size or data.runner.backend.depth or 1, itemsets=itemsets))


def of_size(data: Encoded, size: int, *tables: Table, counted: bool = False) -> Table:
    """A query for the itemsets of one size: (items), or (items, n, grp, n_baskets) when `counted`."""
    return data.runner.query("counting/itemsets.of_size", tables=tables, size=size, counted=counted)


@dataclass(frozen=True)
class Itemsets:
    """A few itemsets chosen by the user."""

    table: Table  # (items)
    sizes: tuple[int, ...]  # each size once

    def __str__(self) -> str:
        """In a template, they stand for their table."""
        return str(self.table)

    @classmethod
    def of(cls, data: Encoded, itemsets: Iterable[Iterable[int]]) -> "Itemsets":
        lists = [sorted(items) for items in itemsets]
        table = data.runner.values("itemsets", {"items": "ints"}, ([items] for items in lists))
        return cls(table, tuple(sorted(set(map(len, lists)))))

    def counted(self, data: Encoded) -> list[tuple[int, Table]]:
        """Each size, with what `count_itemsets` gives for it."""
        return [(size, count_itemsets(data, of_size(data, size, self.table), size)) for size in self.sizes]
