"""The choices open to a plan. A cut removes a set of items from a basket of one group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import and_, or_

import numpy as np
from numpy.typing import NDArray

from coherent_sql.hide.remove.claims import Floats, Ints, fixed, ints
from coherent_sql.hide.request import Items

MOST_TRIES = 200_000  # of a target against a set of items, while looking for sets worth removing


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges laid end to end."""
    ends = np.cumsum(lengths)
    return ints(np.repeat(starts - ends + lengths, lengths) + np.arange(lengths.sum()))


def first_baskets(held: Ints, baskets: int) -> Ints:
    """How many each lot gives when so many baskets are taken from the front."""
    return ints(np.clip(baskets - np.cumsum(held) + held, 0, held))


def bitmap(places: Ints | Sequence[int]) -> int:
    flags = np.zeros(np.max(places, initial=0) + 1, bool)
    flags[places] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def set_bits(bits: int) -> Ints:
    octets = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
    filled = np.flatnonzero(octets)
    found = np.flatnonzero(np.unpackbits(octets[filled], bitorder="little"))
    return ints(filled[found >> 3] * 8 + (found & 7))


class Covers:
    """For each item, the sets that hold it, as the bits of one integer."""

    def __init__(self, sets: Iterable[Items]) -> None:
        places: defaultdict[int, list[int]] = defaultdict(list)
        for place, items in enumerate(sets):
            for item in items:
                places[item].append(place)
        self.bits = defaultdict(int, {item: bitmap(found) for item, found in places.items()})

    def all_of(self, items: Items) -> int:
        return reduce(and_, (self.bits[item] for item in items))

    def any_of(self, items: Items) -> int:
        return reduce(or_, (self.bits[item] for item in items))


@dataclass(frozen=True)
class Hits:
    """A sparse table of the itemsets that each cut takes from its basket."""

    itemsets: Ints  # those of the first cut, then those of the second, and so on
    lengths: Ints
    starts: Ints

    @classmethod
    def of(cls, cuts_by_itemset: Sequence[Ints], n_cuts: int) -> "Hits":
        cuts = np.concatenate(cuts_by_itemset)
        itemsets = np.repeat(np.arange(len(cuts_by_itemset)), list(map(len, cuts_by_itemset)))
        return cls.packed(itemsets[np.argsort(cuts, kind="stable")], np.bincount(cuts, minlength=n_cuts))

    @classmethod
    def packed(cls, itemsets: Ints, lengths: Ints) -> "Hits":
        return cls(itemsets, lengths, np.cumsum(lengths) - lengths)

    def only(self, cuts: Ints) -> "Hits":
        return self.packed(self.itemsets[ranges(self.starts[cuts], self.lengths[cuts])], self.lengths[cuts])

    def among(self, wanted: NDArray[np.bool_]) -> Iterator[Items]:
        """For each cut, those of its itemsets that are wanted."""
        entries = np.flatnonzero(wanted[self.itemsets])
        itemsets, starts = self.itemsets[entries].tolist(), np.searchsorted(entries, self.starts).tolist()
        return (tuple(itemsets[start:stop]) for start, stop in pairwise([*starts, len(entries)]))

    def totals(self, values: Floats) -> Ints:
        """For each cut, the sum of its itemsets' values, in grains."""
        sums, filled = np.zeros(len(self.lengths), np.int64), self.lengths > 0
        sums[filled] = np.add.reduceat(fixed(values).take(self.itemsets), self.starts[filled])
        return sums

    def losses(self, cuts: Ints, baskets: Ints, size: int) -> Ints:
        """For each itemset, the baskets that it loses when each cut is made in so many."""
        lengths = self.lengths[cuts]
        hit = self.itemsets[ranges(self.starts[cuts], lengths)]
        return ints(np.bincount(hit, np.repeat(baskets, lengths), size))


def worthwhile(
    groups: Covers, targets: Iterable[Items], editable: Iterable[int], most: int
) -> tuple[dict[Items, int], bool]:
    """Sets of items, each with the groups where every item of it breaks a target that the others do not.

    Any other removal only adds edits and lowers more counts. Single items are always listed, and larger
    sets until there are `most` cuts. Also says whether that was all of them.
    """
    by_item: Mapping[int, list[tuple[frozenset[int], int]]] = {item: [] for item in sorted(editable)}
    for target in targets:
        cover = groups.all_of(target)
        for item in by_item.keys() & target:
            by_item[item].append((frozenset(target).difference([item]), cover))

    def needed(item: int, items: Items) -> int:
        return reduce(or_, (cover for others, cover in by_item[item] if others.isdisjoint(items)), 0)

    singles = {item: cover for item in by_item if (cover := needed(item, ()))}
    found: dict[Items, int] = {(item,): cover for item, cover in singles.items()}
    n_cuts, tries, queue = sum(cover.bit_count() for cover in found.values()), 0, list(found)
    for smaller in queue:
        for item, single in singles.items():
            tries += 1
            if item > smaller[-1] and (cover := found[smaller] & single):
                items = (*smaller, item)
                tries += sum(len(by_item[member]) for member in items)
                if cover := reduce(and_, (needed(member, items) for member in items), cover):
                    n_cuts += cover.bit_count()
                    if n_cuts > most:
                        return found, False
                    found[items] = cover
                    queue.append(items)
            if tries > MOST_TRIES:
                return found, False
    return found, True
