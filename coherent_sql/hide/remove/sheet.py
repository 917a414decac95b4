"""Groups of baskets as a table of ticks that the paper's method edits, one rule at a time."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from coherent_sql.hide.remove.groups import ADD, REMOVE, Groups, Run
from coherent_sql.hide.remove.secrets import Pattern
from coherent_sql.hide.request import Items, Request


class Sheet:
    """A lot is a run of one group's baskets that are still alike. Each edit splits at most one lot."""

    def __init__(self, groups: Groups, request: Request, most_edits: int) -> None:
        self.request, self.contents, self.used = request, groups.contents, len(groups.sizes)
        room = self.used + most_edits
        self.group, self.start = np.arange(room), np.zeros(room, np.int64)
        self.size = np.array(groups.sizes + [0] * most_edits)
        self.row = {item: row for row, item in enumerate(sorted(groups.items))}
        self.ticks = np.zeros((len(self.row), room), bool)
        rows = [self.row[item] for items in groups.contents for item in items]
        self.ticks[rows, np.repeat(np.arange(self.used), list(map(len, groups.contents)))] = True
        self.edited: set[int] = set()

    def recounted(self, pattern: Pattern) -> Pattern:
        n_whole, n_left = (int(self.size[self._holding(items)].sum()) for items in pattern.key)
        return pattern._replace(n_whole=n_whole, n_left=n_left)

    def remove(self, pattern: Pattern, item: int) -> None:
        """Take the item from the first baskets that support the pattern, until it drops below a threshold."""
        confidence = self.request.criterion.confidence
        spare = pattern.n_whole - confidence * pattern.n_left
        fall = 1 - confidence if item in pattern.left else 1
        needed = pattern.n_whole - self.request.criterion.floor.count + 1
        if fall:
            needed = min(needed, math.floor(spare / fall) + 1)
        self._set(np.flatnonzero(self._holding(pattern.whole)), needed, (item,), False)

    def add(self, pattern: Pattern) -> bool:
        """Add the left side's secret items to the first baskets that then support it, but not the rule.

        Returns False, with nothing changed, where there are too few such baskets to hide the rule.
        """
        confidence = self.request.criterion.confidence
        secret = tuple(item for item in pattern.left if item in self.request.items)
        rest = self._holding(tuple(item for item in pattern.left if item not in secret))
        lots = np.flatnonzero(rest & ~self._holding(secret) & ~self._holding(pattern.right))
        if pattern.n_whole >= confidence * (pattern.n_left + int(self.size[lots].sum())):
            return False
        self._set(lots, math.floor(pattern.n_whole / confidence) + 1 - pattern.n_left, secret, True)
        return True

    def runs(self) -> Iterator[Run]:
        items = np.array(list(self.row))
        for lot in sorted(self.edited):
            group, start, size = int(self.group[lot]), int(self.start[lot]), int(self.size[lot])
            now = set(items[self.ticks[:, lot]].tolist())
            for item in sorted(now.symmetric_difference(self.contents[group])):
                yield Run(group, start, start + size, item, ADD if item in now else REMOVE)

    def _holding(self, items: Items) -> NDArray[np.bool_]:
        return np.asarray(self.ticks[[self.row[item] for item in items]].all(axis=0) & (self.size > 0))

    def _set(self, lots: NDArray[np.intp], baskets: int, items: Items, present: bool) -> None:
        """Edit the first `baskets` baskets of the lots."""
        reached = np.cumsum(self.size[lots])
        last = int(np.searchsorted(reached, baskets))
        lots, over = lots[: last + 1], reached[last] - baskets
        if over:
            lot, rest = lots[-1], self.used
            self.used += 1
            self.size[lot] -= over
            self.group[rest], self.size[rest] = self.group[lot], over
            self.start[rest] = self.start[lot] + self.size[lot]
            self.ticks[:, rest] = self.ticks[:, lot]
            self.edited.add(rest)
        for item in items:
            self.ticks[self.row[item], lots] = present
        self.edited.update(lots.tolist())
