"""The items that the names of a policy stand for in one data set."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from coherent_sql.audit.recount import Recount
from coherent_sql.audit.things import column_of


class Item(NamedTuple):
    i: int
    name: str  # as the data spells it
    n: int  # baskets


class Named:
    def __init__(self, data: Recount, names: Iterable[str]) -> None:
        self.key = key = data.spelling.key
        self._categories = set(map(key, data.categories.columns if data.categories else ()))
        keys = set(map(key, names))
        columns = {column for name in keys - self._categories if (column := column_of(name))}
        tables = {"names": data.names, "totals": data.totals, "members": data.members}
        self._items: dict[str, set[Item]] = defaultdict(set)
        for term, i, name, spelt, n in data.runner.rows("audit/named.items", wanted=sorted(keys | columns), **tables):
            self._items[term].add(Item(i, spelt, n))
            self._items[name].add(Item(i, spelt, n))  # a recount may name one item of a category
        values = [(item.i, column) for column in columns for item in self._items[column]]
        several = data.runner.rows("audit/named.several_values", lines=data.lines, rows=values) if values else []
        self._attributes = columns.difference(column for (column,) in several)

    def is_category(self, name: str) -> bool:
        return self.key(name) in self._categories

    def items(self, name: str) -> list[Item]:
        """The item itself, or those of its category. The list is empty for an absent item."""
        return sorted(self._items.get(self.key(name), ()))

    def ids(self, *names: str) -> set[int]:
        return {item.i for name in names for item in self.items(name)}

    def whole(self, name: str) -> str:
        """What has to be treated as one with a name: its column, if no basket holds two of that column's values."""
        key = self.key(name)
        column = None if self.is_category(name) else column_of(key)
        return column if column and column in self._attributes else key
