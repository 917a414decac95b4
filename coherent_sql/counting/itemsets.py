"""Count given itemsets. An itemset is a list of item ids in ascending order, so rarest first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table


def intersect(
    data: Encoded, candidates: Table, base_covers: Table, base: str, extras: Sequence[str], *, to_count: bool = False
) -> Table:
    """A query for (id, block, bits). `base` and `extras` are expressions on the candidates' columns.

    Empty blocks are dropped, unless the result is only `to_count`: testing for them costs a third more.
    """
    inputs: dict[str, object] = {"candidates": candidates, "base_covers": base_covers, "base": base, "extras": extras}
    inputs |= {"covers": data.covers, "n_blocks": data.n_blocks}
    return data.runner.query("counting/itemsets.intersect", to_count=to_count, **inputs)


def count(data: Encoded, covers: Table) -> Table:
    """A query for (id, n)."""
    return data.runner.query("counting/itemsets.count", covers=covers)


def single_items(data: Encoded, items: Table | None = None) -> Table:
    """A query for some rows of `items`, or all, as itemsets (id, items, n, grp, n_baskets)."""
    return data.runner.query("counting/itemsets.single_items", items=items or data.items)


def members(data: Encoded, size: int) -> list[str]:
    """An expression for each element of the column `items`."""
    return [data.runner.sql.at("items", place) for place in range(1, size + 1)]


def covers_of(data: Encoded, itemsets: Table, size: int, *, to_count: bool = False) -> Table:
    """A query for the baskets of each (id, items), all of one size."""
    rarest, *others = members(data, size)
    return intersect(data, itemsets, data.covers, rarest, others, to_count=to_count)


def count_itemsets(data: Encoded, itemsets: Table, size: int) -> Table:
    """A query for (id, items, n, grp, n_baskets), once for each distinct `items`, all of one size."""
    runner = data.runner
    columns = [f"i{place}" for place in range(1, size + 1)]
    distinct = runner.table("counting/itemsets.distinct_itemsets", itemsets=itemsets, columns=columns)
    counts = count(data, covers_of(data, distinct, size, to_count=True))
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
