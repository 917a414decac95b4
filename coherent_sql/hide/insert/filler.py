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
from coherent_sql.hide.insert.rows import Basket

DONORS = 400  # for each pattern, and again from the data at large
MOST_DONORS = 4_000
JOINED_LINES = 20_000_000  # spent on finding their nearest neighbours
NEIGHBOURS = 4
LIKENESS = 0.85  # a row's overlap with its donor's neighbours, as a share of the donor's own
REUSE = 8  # rows from one donor, before the data at large steps in
FEW_DONORS = 20  # fewer are used once each: their quirks would stand out if repeated
SPREAD = 0.1  # how far a stand-in may be from an item, as a share of its rank
TRIES = 8
STRANGERS = -1  # the kind of the donors that were drawn whatever their pattern


class Donor(NamedTuple):
    items: list[int]  # commonest first
    neighbours: list[Basket]  # nearest first

    @property
    def shared(self) -> int:
        return len(self.neighbours[0].intersection(self.items)) if self.neighbours else 0


@dataclass(frozen=True)
class Catalogue:
    """Ids run from the rarest item to the commonest, so items with near ids are about as popular."""

    size: int
    barred: Basket  # never filler
    random: random.Random

    def reach(self, item: int) -> int:
        return 2 + int(SPREAD * (self.size - item))

    def like(self, item: int) -> int:
        reach = self.reach(item)
        return self.random.randint(max(0, item - reach), min(self.size - 1, item + reach))


def filled(data: Encoded, holders: Table, cores: Sequence[Basket], catalogue: Catalogue) -> list[Basket]:
    """Filler for rows with these sensitive items. `holders` is (t, items): the same for real baskets."""
    wanted = Counter(cores)
    donors = _donors(data, holders, wanted, catalogue)
    made: set[Basket] = set()
    makers = {}
    for kind, (core, n_rows) in enumerate(wanted.items()):
        own = donors.get(kind, [])
        pool = stock = own
        uses = REUSE if len(own) >= FEW_DONORS else 1
        if len(own) < DONORS and len(own) * uses < n_rows:
            pool = own * uses + catalogue.random.choices(donors[STRANGERS], k=n_rows - len(own) * uses)
        if pool is not own or uses == 1:
            stock = own + donors[STRANGERS]
        makers[core] = _variations(core, pool, stock, catalogue, made)
    return [next(makers[core]) for core in cores]


def _donors(data: Encoded, holders: Table, wanted: Counter[Basket], catalogue: Catalogue) -> dict[int, list[Donor]]:
    runner, chance, n_baskets = data.runner, catalogue.random, data.stats.n_baskets
    total = wanted.total()
    kinds = [
        (kind, sorted(core), min(DONORS, FEW_DONORS + MOST_DONORS * n_rows // total))
        for kind, (core, n_rows) in enumerate(wanted.items())
    ]
    strangers = [(STRANGERS, t) for t in chance.sample(range(n_baskets), min(DONORS, n_baskets))]
    with runner.scope():
        pool = runner.table(
            "hide/insert/donors",
            data=data,
            holders=holders,
            kinds=runner.values("kinds", {"kind": "int", "items": "ints", "most": "int"}, kinds),
            strangers=runner.values("strangers", {"kind": "int", "t": "bigint"}, strangers),
            salt=f":{chance.getrandbits(64)}",
        )
        found = runner.rows("hide/insert/neighbours", pool=pool, data=data, work=JOINED_LINES, most=NEIGHBOURS)
    donors: dict[int, list[Donor]] = {STRANGERS: []}
    for kind, place, items in found:
        filler = frozenset(items) - catalogue.barred
        if place:
            donors[kind][-1].neighbours.append(filler)
        else:
            donors.setdefault(kind, []).append(Donor(sorted(filler, reverse=True), []))
    donors[STRANGERS] += [Donor([], [])] * (len(strangers) - len(donors[STRANGERS]))  # the empty baskets
    return donors


def _variations(
    core: Basket, pool: list[Donor], stock: list[Donor], catalogue: Catalogue, made: set[Basket]
) -> Iterator[Basket]:
    lines = sorted(item for donor in stock for item in donor.items)
    lengths, chance = sorted(len(donor.items) for donor in pool), catalogue.random
    for donor in cycle(chance.sample(pool, len(pool))):
        basket = frozenset(donor.items)
        for _ in range(TRIES if donor.shared < len(basket) else 0):
            basket = _vary(donor, _near(lengths, len(donor.items), SPREAD, chance), lines, catalogue)
            if core | basket not in made:
                break
        made.add(core | basket)
        yield basket


def _vary(donor: Donor, length: int, lines: list[int], catalogue: Catalogue) -> Basket:
    chance, items = catalogue.random, donor.items
    shared = min(round(donor.shared * min(1, length / len(items))), max(0, length - 1))
    basket, taken = set(chance.sample(items[: shared + shared // 4], shared)), set(items)
    slots = [item for item in items if item not in basket]
    slots = chance.sample(slots * (1 + length // len(slots)), length - shared)
    for neighbour in donor.neighbours[1:]:
        short = int(LIKENESS * len(neighbour.intersection(items))) - len(neighbour & basket)
        offers, unfilled = sorted(neighbour - taken), []
        for item in slots:
            place = bisect_left(offers, item - catalogue.reach(item))
            if short > 0 and place < len(offers) and offers[place] <= item + catalogue.reach(item):
                short -= 1
                basket.add(offers.pop(place))
            else:
                unfilled.append(item)
        slots, taken = unfilled, taken | basket
    for item in slots:
        other = next((i for i in _stand_ins(item, lines, catalogue) if i not in taken), item)
        basket.add(other)
        taken.add(other)
    return frozenset(basket)


def _stand_ins(item: int, lines: list[int], catalogue: Catalogue) -> Iterator[int]:
    """From the lines of like baskets, which keeps the company that the pattern has."""
    for attempt in range(1, TRIES + 1):
        other = _near(lines, item, attempt * SPREAD / 4, catalogue.random)
        # As in Good-Turing: an item met once in the sample stands for all those that it missed.
        if bisect_right(lines, other) - bisect_left(lines, other) == 1 or attempt > TRIES // 2:
            other = catalogue.like(other)
        if other not in catalogue.barred:
            yield other


def _near(ordered: list[int], value: int, spread: float, chance: random.Random) -> int:
    """A random element, within a share of the list from where the value stands."""
    place = chance.randrange(bisect_left(ordered, value), bisect_right(ordered, value))
    reach = 1 + int(spread * len(ordered))
    place += chance.randint(-reach, reach)
    # Reflected at the ends, so that every element stays as likely as any other.
    return ordered[min(place % (2 * len(ordered)), (-1 - place) % (2 * len(ordered)))]
