"""The secrets as counted patterns: what both classic hiders work from, and how they check their work."""

from collections.abc import Iterable
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, supersets
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import closure
from coherent_sql.counting.roots import itemset_roots
from coherent_sql.hide.request import Items, Request, Sides

MOST_ITEM_RULES = 60_000  # read at a time, the most confident first; any others wait for the next recount


class Pattern(NamedTuple):
    """A rule, as all its items and its left side. An itemset is its own left side."""

    whole: Items
    left: Items
    n_whole: int
    n_left: int

    @property
    def key(self) -> Sides:
        return self.whole, self.left

    @property
    def right(self) -> Items:
        return tuple(item for item in self.whole if item not in self.left)

    def confident_count(self, request: Request) -> int:
        """The fewest baskets in which the whole meets the confidence."""
        top, bottom = request.criterion.confidence.as_integer_ratio()
        return 0 if self.whole == self.left else -(-self.n_left * top // bottom)

    def holds(self, request: Request) -> bool:
        return self.n_whole >= max(request.criterion.floor.count, self.confident_count(request))


class Claim(NamedTuple):
    """That a pattern should hold, or should not, where holding takes `floor` baskets and the confidence."""

    pattern: Pattern
    should_hold: bool
    floor: int
    margin: int = 0  # baskets counted in the pattern's favour when testing its confidence
    weight: float = 1

    def gap(self, request: Request) -> int:
        """How many baskets the whole must lose for the pattern to fail."""
        pattern = self.pattern
        return pattern.n_whole + 1 - max(self.floor, pattern.confident_count(request) - self.margin)


def secret_patterns(data: Encoded, request: Request) -> list[Pattern]:
    """The named secrets, then each rule of a secret item that holds or that removals could make hold."""
    with data.runner.scope():
        patterns = counted(data, request.itemsets, request.rules) + _item_rules(data, request)
    return list(dict.fromkeys(patterns))


def counted(data: Encoded, itemsets: Iterable[Items], rules: Iterable[Sides]) -> list[Pattern]:
    keys = [(items, items) for items in itemsets] + [(tuple(sorted(x + y)), x) for x, y in rules]
    if not keys:
        return []
    tables = Itemsets.of(data, (items for key in keys for items in key)).counted(data)
    rows = data.runner.rows("hide/remove/counts", itemsets=data.runner.union([table for _, table in tables]))
    counts = {tuple(items): n for items, n in rows}
    return [Pattern(whole, left, counts[whole], counts[left]) for whole, left in keys]


def fewest_edits(secrets: Iterable[Claim], request: Request) -> int:
    """A lower bound: an edit narrows a gap by one at most, and never serves two secrets with no item in common."""
    total, taken = 0, set[int]()
    for gap, items in sorted(((claim.gap(request), claim.pattern.whole) for claim in secrets), reverse=True):
        if gap > 0 and taken.isdisjoint(items):
            total += gap
            taken.update(items)
    return total


def _item_rules(data: Encoded, request: Request) -> list[Pattern]:
    if not request.items:
        return []
    max_size = request.policy.max_size
    [(_, singles)] = Itemsets.of(data, ([item] for item in request.items)).counted(data)
    frequent = supersets(Growth(data, itemset_roots(data, request.criterion.floor, singles, 1), max_size))
    frequent = data.runner.store(frequent)
    if frequent.empty:
        return []
    rows = data.runner.rows(
        "hide/remove/item_rules",
        lattice=closure(data, frequent, max_size),
        items=request.items,
        most=MOST_ITEM_RULES,
    )
    return [
        Pattern(tuple(whole), tuple(item for item in whole if item != moved), n_whole, n_left)
        for whole, moved, n_whole, n_left in rows
    ]
