"""The choices of the problem. A *removal* takes a set of items, its victims, from a basket of one group."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import and_, or_

import numpy as np
from numpy.typing import NDArray

from coherent_sql.hide import tuning
from coherent_sql.hide.bitmaps import Bitmaps
from coherent_sql.hide.remove.arrays import Floats, Ints, fixed, ints
from coherent_sql.hide.request import Items


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges laid end to end."""
    ends = np.cumsum(lengths)
    return ints(np.repeat(starts - ends + lengths, lengths) + np.arange(lengths.sum()))


def first_baskets(held: Ints, baskets: int) -> Ints:
    """How many each lot gives when so many baskets are taken from the front."""
    return ints(np.clip(baskets - np.cumsum(held) + held, 0, held))


def to_bits(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def set_bits(bits: int) -> Ints:
    octets = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
    filled = np.flatnonzero(octets)
    found = np.flatnonzero(np.unpackbits(octets[filled], bitorder="little"))
    return ints(filled[found >> 3] * 8 + (found & 7))


@dataclass(frozen=True)
class Hits:
    """A sparse table of the itemsets that each removal takes from its basket."""

    itemsets: Ints  # those of the first removal, then those of the second, and so on
    lengths: Ints
    starts: Ints

    @classmethod
    def of(cls, removals_by_itemset: Sequence[Ints], n_removals: int) -> "Hits":
        removals = np.concatenate(removals_by_itemset)
        itemsets = np.repeat(np.arange(len(removals_by_itemset)), list(map(len, removals_by_itemset)))
        order = np.argsort(removals.astype(np.min_scalar_type(n_removals)), kind="stable")  # narrow keys sort faster
        return cls.packed(itemsets[order], np.bincount(removals, minlength=n_removals))

    @classmethod
    def packed(cls, itemsets: Ints, lengths: Ints) -> "Hits":
        return cls(itemsets, lengths, np.cumsum(lengths) - lengths)

    def only(self, removals: Ints) -> "Hits":
        return self.packed(self.itemsets[ranges(self.starts[removals], self.lengths[removals])], self.lengths[removals])

    def among(self, wanted: NDArray[np.bool_]) -> "Hits":
        """Only the itemsets that are wanted."""
        entries = np.flatnonzero(wanted[self.itemsets])
        return self.packed(self.itemsets[entries], np.diff(np.searchsorted(entries, self.starts), append=len(entries)))

    def lists(self) -> Iterator[Items]:
        itemsets = self.itemsets.tolist()
        return (tuple(itemsets[start:stop]) for start, stop in pairwise([*self.starts.tolist(), len(itemsets)]))

    def totals(self, values: Floats) -> Ints:
        """For each removal, the sum of its itemsets' values, in grains."""
        sums, filled = np.zeros(len(self.lengths), np.int64), self.lengths > 0
        sums[filled] = np.add.reduceat(fixed(values).take(self.itemsets), self.starts[filled])
        return sums

    def losses(self, removals: Ints, baskets: Ints, size: int) -> Ints:
        """For each itemset, the baskets that it loses when each removal is made in so many."""
        lengths = self.lengths[removals]
        hit = self.itemsets[ranges(self.starts[removals], lengths)]
        return ints(np.bincount(hit, np.repeat(baskets, lengths), size))


def victim_sets(
    groups: Bitmaps, targets: Iterable[Items], editable: Iterable[int], most: int
) -> tuple[dict[Items, int], bool]:
    """Sets of items, each with the groups where every item of it breaks a target that the others do not.

    Any other removal only adds edits and lowers more counts. Single items are always listed, and larger
    sets until there are `most` removals. Also says whether that was all of them.
    """
    by_item: Mapping[int, list[tuple[frozenset[int], int]]] = {item: [] for item in sorted(editable)}
    for target in targets:
        cover = groups.cover(target)
        for item in by_item.keys() & target:
            by_item[item].append((frozenset(target).difference([item]), cover))

    def needed(item: int, items: Items) -> int:
        return reduce(or_, (cover for others, cover in by_item[item] if others.isdisjoint(items)), 0)

    singles = {item: cover for item in by_item if (cover := needed(item, ()))}
    found: dict[Items, int] = {(item,): cover for item, cover in singles.items()}
    n_removals, tries, queue = sum(cover.bit_count() for cover in found.values()), 0, list(found)
    for smaller in queue:
        for item, single in singles.items():
            tries += 1
            if item > smaller[-1] and (cover := found[smaller] & single):
                items = (*smaller, item)
                tries += sum(len(by_item[member]) for member in items)
                if cover := reduce(and_, (needed(member, items) for member in items), cover):
                    n_removals += cover.bit_count()
                    if n_removals > most:
                        return found, False
                    found[items] = cover
                    queue.append(items)
            if tries > tuning.MOST_VICTIM_TRIES:
                return found, False
    return found, True
