"""Fill bare rows from real baskets, so that they look like the data without copying it.

Each row has a *donor*: a real basket with the same sensitive items. It takes the donor's length, and keeps
as many of its items as the donor shares with its nearest neighbour. The rest, which are the rarest and would
identify the donor, give way to items about as popular. So a row is as close to its donor as a real basket
already is, and a copy only where one is.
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
from coherent_sql.hide.coherent.patterns import NOTHING
from coherent_sql.hide.coherent.rows import Basket

DONORS = 400  # for each pattern, and again from the data at large
MOST_DONORS = 4_000
REUSE = 8  # rows from one donor, before the data at large steps in
FEW_DONORS = 20  # fewer are used once each: their quirks would stand out if repeated
SPREAD = 0.1  # how far a stand-in may be from an item, as a share of its rank
TRIES = 8
STRANGERS = -1  # the kind of the donors that were drawn whatever their pattern


class Donor(NamedTuple):
    items: list[int]  # commonest first
    shared: int  # how many its nearest neighbour has too


@dataclass(frozen=True)
class Catalogue:
    """Ids run from the rarest item to the commonest, so items with near ids are about as popular."""

    size: int
    barred: Basket  # never filler
    random: random.Random

    def like(self, item: int) -> int:
        reach = 2 + int(SPREAD * (self.size - item))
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
            "hide/coherent/donors",
            data=data,
            holders=holders,
            kinds=runner.values("kinds", {"kind": "int", "items": "ints", "most": "int"}, kinds),
            strangers=runner.values("strangers", {"kind": "int", "t": "bigint"}, strangers),
            salt=f":{chance.getrandbits(64)}",
        )
        found = runner.rows("hide/coherent/neighbours", pool=pool, strangers=STRANGERS)
    baskets = {t: frozenset(items) - catalogue.barred for _, t, items, _ in found}
    donors: dict[int, list[Donor]] = {STRANGERS: []}
    for kind, t, _, nearest in found:
        shared = len(baskets[t] & baskets.get(nearest, NOTHING))
        donors.setdefault(kind, []).append(Donor(sorted(baskets[t], reverse=True), shared))
    donors[STRANGERS] += [Donor([], 0) for _, t in strangers if t not in baskets]
    return donors


def _variations(
    core: Basket, pool: list[Donor], stock: list[Donor], catalogue: Catalogue, made: set[Basket]
) -> Iterator[Basket]:
    lines = sorted(item for donor in stock for item in donor.items)
    for donor in cycle(catalogue.random.sample(pool, len(pool))):
        for _ in range(TRIES):
            basket = _vary(donor, lines, catalogue)
            if core | basket not in made or donor.shared == len(donor.items):
                break
        made.add(core | basket)
        yield basket


def _vary(donor: Donor, lines: list[int], catalogue: Catalogue) -> Basket:
    """Stand-ins come from the lines of like baskets, which keeps the company that the pattern has."""
    chance, basket, taken = catalogue.random, donor.items[: donor.shared], set(donor.items)
    for item in donor.items[donor.shared :]:
        first, last = bisect_left(lines, item), bisect_right(lines, item)
        for attempt in range(1, TRIES + 1):
            reach = attempt * (2 + int(SPREAD * len(lines) / 4))
            other = lines[chance.randrange(max(0, first - reach), min(len(lines), last + reach))]
            # As in Good-Turing: an item met once in the sample stands for all those that it missed.
            if bisect_right(lines, other) - bisect_left(lines, other) == 1 or attempt > TRIES // 2:
                other = catalogue.like(other)
            if other not in taken and other not in catalogue.barred:
                taken.add(other)
                basket.append(other)
                break
        else:
            basket.append(item)
    return frozenset(basket)
