"""A small table of baskets as one bitmap for each item. The source's own baskets stay in SQL."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

Basket = frozenset[int]
NOTHING: Basket = frozenset()


@dataclass
class Bitmaps:
    size: int
    columns: dict[int, int]  # bit r is set when row r holds the item

    @classmethod
    def of(cls, baskets: Sequence[Iterable[int]]) -> "Bitmaps":
        octets: dict[int, bytearray] = defaultdict(lambda: bytearray(len(baskets) // 8 + 1))
        for row, basket in enumerate(baskets):
            for item in basket:
                octets[item][row >> 3] |= 1 << (row & 7)
        return cls(len(baskets), {item: int.from_bytes(column, "little") for item, column in octets.items()})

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
