"""Fill bare rows from real baskets, so that they look like the data without copying it.

Each row has a *donor*: a real basket with the same sensitive items. The row keeps as many of the donor's
items as the donor shares with its nearest neighbour. The rest, which are the rarer ones and would identify the
donor, give way to items about as popular, taken first from the next neighbours. So a row is about as close to
real baskets as its donor is, and a copy only where the donor is one.
"""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.hide import tuning
from coherent_sql.hide.attributes import Columns
from coherent_sql.hide.bitmaps import Basket

STRANGERS = -1  # the kind of the donors that are drawn from all baskets, whatever their sensitive items


class Donor(NamedTuple):
    items: list[int]  # commonest first
    neighbours: list[Basket]  # nearest first

    @property
    def shared(self) -> int:
        return len(self.neighbours[0].intersection(self.items)) if self.neighbours else 0


@dataclass(frozen=True)
class Filler:
    data: Encoded
    holders: Table  # (t, items): the sensitive items of each real basket that has any
    barred: Basket  # never filler
    columns: Columns
    random: random.Random

    def fill(self, cores: Sequence[Basket]) -> list[Basket]:
        """Filler for rows with these sensitive items."""
        wanted, made, makers = Counter(cores), set[Basket](), {}
        donors = self._donors(wanted) if cores else {}
        for kind, (core, n_rows) in enumerate(wanted.items()):
            own = pool = stock = donors.get(kind, [])
            uses = tuning.DONOR_USES if len(own) >= tuning.FEW_DONORS else 1
            if len(own) < tuning.DONORS and len(own) * uses < n_rows:
                pool = own * uses + self.random.choices(donors[STRANGERS], k=n_rows - len(own) * uses)
            if pool is not own or uses == 1:
                stock = own + donors[STRANGERS]
            makers[core] = self._variations(core, pool, stock, made)
        return [next(makers[core]) for core in cores]

    def as_popular(self, item: int) -> int:
        """Ids run from the rarest item to the commonest, so a near id is about as popular."""
        reach = self._reach(item)
        return self.random.randint(max(0, item - reach), min(self.data.stats.n_items - 1, item + reach))

    def _reach(self, item: int) -> int:
        return 2 + int(tuning.SPREAD * (self.data.stats.n_items - item))

    def _donors(self, wanted: Counter[Basket]) -> dict[int, list[Donor]]:
        data, runner, n_baskets = self.data, self.data.runner, self.data.stats.n_baskets
        kinds = [
            (kind, sorted(core), min(tuning.DONORS, tuning.FEW_DONORS + tuning.ALL_DONORS * n_rows // wanted.total()))
            for kind, (core, n_rows) in enumerate(wanted.items())
        ]
        strangers = [(STRANGERS, t) for t in self.random.sample(range(n_baskets), min(tuning.DONORS, n_baskets))]
        with runner.scope():
            pool = runner.table(
                "hide/insert.donors",
                rows=data.rows,
                holders=self.holders,
                kinds=runner.values("kinds", {"kind": "int", "items": "ints", "most": "int"}, kinds),
                strangers=runner.values("strangers", {"kind": "int", "t": "bigint"}, strangers),
                salt=f":{self.random.getrandbits(64)}",
            )
            limits = {"work": tuning.NEIGHBOUR_WORK, "most": tuning.NEIGHBOURS}
            found = runner.rows("hide/insert.neighbours", pool=pool, rows=data.rows, items=data.items, **limits)
        donors: dict[int, list[Donor]] = {STRANGERS: []}
        for kind, place, items in found:
            filler = frozenset(items) - self.barred
            if place:
                donors[kind][-1].neighbours.append(filler)
            else:
                donors.setdefault(kind, []).append(Donor(sorted(filler, reverse=True), []))
        donors[STRANGERS] += [Donor([], [])] * (len(strangers) - len(donors[STRANGERS]))  # the empty baskets
        return donors

    def _variations(self, core: Basket, pool: list[Donor], stock: list[Donor], made: set[Basket]) -> Iterator[Basket]:
        lines = sorted(item for donor in stock for item in donor.items)
        lengths = sorted(len(donor.items) for donor in pool)
        for donor in cycle(self.random.sample(pool, len(pool))):
            basket, values = frozenset(donor.items), [item for item in donor.items if item in self.columns.of]
            for _ in range(tuning.DRAWS if donor.shared < len(basket) else 0):
                varied = self._vary(donor, self._near(lengths, len(donor.items), tuning.SPREAD), lines)
                basket = self.columns.row(core, sorted(varied.difference(values)), values) - core
                if core | basket not in made:
                    break
            made.add(core | basket)
            yield self.columns.row(basket, self.columns.gaps)

    def _vary(self, donor: Donor, length: int, lines: list[int]) -> Basket:
        items = donor.items
        shared = min(round(donor.shared * min(1, length / len(items))), max(0, length - 1))
        basket, taken = set(self.random.sample(items[: shared + shared // 4], shared)), set(items)
        slots = [item for item in items if item not in basket]
        slots = self.random.sample(slots * (1 + length // len(slots)), length - shared)
        for neighbour in donor.neighbours[1:]:
            short = int(tuning.LIKENESS * len(neighbour.intersection(items))) - len(neighbour & basket)
            offers, unfilled = sorted(neighbour - taken), []
            for item in slots:
                place = bisect_left(offers, item - self._reach(item))
                if short > 0 and place < len(offers) and offers[place] <= item + self._reach(item):
                    short -= 1
                    basket.add(offers.pop(place))
                else:
                    unfilled.append(item)
            slots, taken = unfilled, taken | basket
        for item in slots:
            other = next((i for i in self._stand_ins(item, lines) if i not in taken), item)
            basket.add(other)
            taken.add(other)
        return frozenset(basket)

    def _stand_ins(self, item: int, lines: list[int]) -> Iterator[int]:
        """From the lines of like baskets, so that the row's sensitive items keep their usual company."""
        for attempt in range(1, tuning.DRAWS + 1):
            other = self._near(lines, item, attempt * tuning.SPREAD / 4)
            # As in Good-Turing: an item met once in the sample stands for all those that it missed.
            if bisect_right(lines, other) - bisect_left(lines, other) == 1 or attempt > tuning.DRAWS // 2:
                other = self.as_popular(other)
            if other not in self.barred:
                yield other

    def _near(self, ordered: list[int], value: int, spread: float) -> int:
        """A random element, within a share of the list from where the value stands."""
        place = self.random.randrange(bisect_left(ordered, value), bisect_right(ordered, value))
        reach = 1 + int(spread * len(ordered))
        place += self.random.randint(-reach, reach)
        # Reflected at the ends, so that every element stays as likely as any other.
        return ordered[min(place % (2 * len(ordered)), (-1 - place) % (2 * len(ordered)))]
