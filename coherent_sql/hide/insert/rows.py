"""The inserted baskets as one bitmap for each item, and the rules that are counted on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coherent_sql.hide.request import Items

Basket = frozenset[int]


@dataclass
class Rows:
    size: int
    columns: dict[int, int]  # bit r is set when row r holds the item

    @classmethod
    def of(cls, baskets: Sequence[Iterable[int]]) -> "Rows":
        columns: dict[int, int] = {}
        for row, basket in enumerate(baskets):
            bit = 1 << row
            for item in basket:
                columns[item] = columns.get(item, 0) | bit
        return cls(len(baskets), columns)

    def cover(self, items: Iterable[int]) -> int:
        """The rows that hold all the items."""
        bits = -1
        for item in items:
            bits &= self.columns.get(item, 0)
        return bits if bits >= 0 else (1 << self.size) - 1

    def flip(self, item: int, bits: int) -> None:
        self.columns[item] = self.columns.get(item, 0) ^ bits

    def baskets(self) -> list[Basket]:
        baskets: list[list[int]] = [[] for _ in range(self.size)]
        for item, bits in self.columns.items():
            for row in places(bits):
                baskets[row].append(item)
        return list(map(frozenset, baskets))


def places(bits: int) -> Iterator[int]:
    while bits:
        place = bits.bit_length() - 1
        yield place
        bits ^= 1 << place


class Rule(NamedTuple):
    """A split, its counts in the source, and how it should end."""

    x: Items
    y: Items
    n_both: int
    n_x: int
    n_y: int
    n_baskets: int
    held: bool = False  # it should end coherent; otherwise its SCD should end at -margin or less
    margin: int = 0
    floor: int = 1  # on fewer baskets than this it is no rule

    @property
    def items(self) -> Items:
        return self.x + self.y

    @property
    def cells(self) -> tuple[int, int, int, int]:
        """Both, X only, Y only and neither."""
        x_only, y_only = self.n_x - self.n_both, self.n_y - self.n_both
        return self.n_both, x_only, y_only, self.n_baskets - self.n_x - y_only

    @property
    def scd(self) -> int:
        both, x_only, y_only, neither = self.cells
        return min(both, neither) - max(x_only, y_only)

    def gap(self, rows: Rows) -> int:
        """How many baskets short of its aim the rule is once the rows are in. This is the inner loop."""
        x, y, both, n_x, n_y, n_baskets, held, margin, floor = self
        in_x, in_y = rows.cover(x), rows.cover(y)
        both += (in_x & in_y).bit_count()
        n_x += in_x.bit_count()
        n_y += in_y.bit_count()
        neither = n_baskets + rows.size - n_x - n_y + both
        scd = (both if both < neither else neither) - (n_x if n_x > n_y else n_y) + both
        if held:
            return 0 if scd > 0 else 1 - scd
        return 0 if scd + margin <= 0 else max(0, min(scd + margin, both - floor + 1))

    def plus(self, rows: Rows, times: int = 1) -> "Rule":
        """The counts with the rows added, or with `times` -1, taken out."""
        in_x, in_y = rows.cover(self.x), rows.cover(self.y)
        return self._replace(
            n_both=self.n_both + times * (in_x & in_y).bit_count(),
            n_x=self.n_x + times * in_x.bit_count(),
            n_y=self.n_y + times * in_y.bit_count(),
            n_baskets=self.n_baskets + times * rows.size,
        )
