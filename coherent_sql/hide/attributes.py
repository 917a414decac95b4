"""Tables of attributes: data whose items are `column=value`, with one value for each column in a basket."""

from collections.abc import Iterable

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table


def attributes(data: Encoded) -> Table | None:
    """(i, attribute, gaps): the items that are values of a column, or None if there are none.

    A column is recognised from the data alone: no basket holds two of its values, and most hold one.
    `attribute` is its id, and `gaps` counts the baskets that hold none.
    """
    runner = data.runner
    with runner.scope() as keep:
        named = runner.table("hide/attributes.named", items=data.items)
        if named.empty:
            return None
        found = runner.table("hide/attributes.single", named=named, covers=data.covers)
        return None if found.empty else keep(found)


class Columns:
    """The same in Python. Other data has no columns. A gap counts as a value, under a negative id."""

    def __init__(self, data: Encoded) -> None:
        self.table = attributes(data)
        self.values: dict[int, list[int]] = {}  # by column, commonest first
        for item, column, gaps in sorted(data.runner.fetch(self.table), reverse=True) if self.table else []:
            self.values.setdefault(column, []).append(item)
            self.values[column] += [-1 - column] * (gaps > 0 and item == column)
        self.of = {item: column for column, values in self.values.items() for item in values}
        self.gaps = [item for item in self.of if item < 0]

    def others(self, item: int) -> list[int]:
        """The values that could take this one's place."""
        return [other for other in self.values[self.of[item]] if other != item]

    def row(self, *offers: Iterable[int]) -> frozenset[int]:
        """The first value offered for each column, and every item that is no value."""
        first: dict[int, int] = {}
        for items in offers:
            for item in items:
                first.setdefault(self.of.get(item, item), item)
        return frozenset(first.values())
