"""Itemsets closed under subsets, and the splits that can be read off them without counting again."""

from dataclasses import dataclass
from fractions import Fraction

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import count_itemsets, largest, of_size
from coherent_sql.engine.runner import Table


@dataclass(frozen=True)
class Lattice:
    data: Encoded
    sides: Table  # (id, items, n, grp, n_baskets)
    links: Table  # (id, item, rest, n_rest)
    max_size: int

    def splits(self, confidence: Fraction, only: Table | None = None) -> Table:
        """(whole, x, y, moved, n_both): each X => Y that reaches the confidence, of all itemsets or `only`."""
        runner = self.data.runner
        rounds = [runner.query("counting/lattice.unsplit", sides=self.sides, only=only)]
        while len(rounds) < max(2, self.max_size) and not rounds[-1].empty:
            if rounds[-1].size:
                # A split of k items with r on the right has at most k - r children, and r + 1 splits share each.
                children = rounds[-1].size * (self.max_size - len(rounds) + 1) // len(rounds)
                limits.check_size(self.data, children, "rules")
            rounds.append(
                runner.table("counting/lattice.splits", splits=rounds[-1], links=self.links, confidence=confidence)
            )
        return runner.union(rounds[1:])


def lattice(data: Encoded, itemsets: Table, max_size: int | None) -> Lattice:
    """From counted itemsets that already include all their subsets."""
    sides = data.runner.table("counting/itemsets.sides", itemsets=itemsets)
    return Lattice(
        data, sides, data.runner.table("counting/lattice.links", sides=sides), _largest(data, sides, max_size)
    )


def closure(data: Encoded, itemsets: Table, max_size: int | None) -> Lattice:
    """From any itemsets: count them and all their subsets."""
    runner = data.runner
    itemsets = runner.store(itemsets)
    longest = _largest(data, itemsets, max_size)
    levels: list[Table] = []
    for size in range(longest, 0, -1):
        above = [runner.query("counting/itemsets.subsets", itemsets=level) for level in levels[-1:]]
        if levels and levels[-1].size:
            limits.check_size(data, levels[-1].size * (size + 1), "subsets")
        counted = count_itemsets(data, of_size(data, size, itemsets, *above), size)
        levels.append(runner.store(of_size(data, size, counted, counted=True)))
    return lattice(data, runner.union(levels), longest)


def _largest(data: Encoded, itemsets: Table, max_size: int | None) -> int:
    size = largest(data, itemsets, max_size)
    limits.check_size(data, 2**size, f"subsets of an itemset of {size} items")
    return size
