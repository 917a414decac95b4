"""`--method swap`: deal the loose parcels into random baskets. It is given what `cut.py` leaves, and the seed."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from coherent_sql.engine.runner import Table
from coherent_sql.hide.link.cut import Loose, Others
from coherent_sql.hide.luck import salt


class Deal(NamedTuple):
    places: Table  # (unit, pool, kind, parcel, t)
    rows: Table  # (t, i, the line's fields)


class Dealer:
    def __init__(self, others: Others, loose: Loose, seed: int) -> None:
        self.runner = runner = others.runner
        self.others, self.loose, self.seed = others, loose, seed
        self.cells = runner.table("hide/link/deal.cells", parcels=loose.parcels, seats=loose.seats, ties=loose.ties)
        shares = []
        for (pool, n_vacant), cells in groupby(runner.rows("hide/link/deal.vacant_cells", cells=self.cells), _pool):
            units, parcels, seats = zip(*(cell[2:] for cell in cells), strict=True)
            ends = share_out(n_vacant, parcels, seats, offset=0.01 + salt(seed, pool) % 98 / 100)
            shares += [(unit, pool, a, b - a) for unit, a, b in zip(units, [0, *ends], ends, strict=False)]
        self.shares = runner.values("shares", {"unit": "int", "pool": "int", "first": "int", "n_own": "int"}, shares)

    def deal(self, attempts: Mapping[int, int]) -> Deal:
        """Each unit has its own luck, so one can be dealt again while the others stay."""
        runner, loose = self.runner, self.loose
        salts = [(unit, salt(self.seed, "deal", unit, attempt)) for unit, attempt in attempts.items()]
        tables = {"cells": self.cells, "shares": self.shares, "seats": loose.seats, "ties": loose.ties}
        places = runner.table("hide/link/deal.places", salts=salts, **tables)
        fields = [column.field for column in self.others.columns if not column.of_basket]
        return Deal(places, runner.table("hide/link/deal.rows", parcels=loose.parcels, places=places, of_line=fields))

    def donors(self) -> Table:
        """(t, donor0): the basket whose columns each vacant one takes."""
        return self.runner.table("hide/link/deal.donors", seats=self.loose.seats, salt=salt(self.seed, "donors"))


def share_out(n_vacant: int, parcels: Sequence[int], seats: Sequence[int], offset: float) -> list[int]:
    """How many of the vacant baskets have been started once each unit is dealt. The last number is `n_vacant`.

    Suppose that there were further baskets with no other line, that every unit was dealt evenly over all baskets, and
    that those which stayed empty were dropped. Then no unit would lean towards another, or away from it. This finds
    how many further baskets leave exactly `n_vacant` filled, and how many of them each unit is the first to reach.
    """

    def filled(further: float) -> list[float]:
        counts, so_far = [], 0.0
        for n_parcels, n_seats in zip(parcels, seats, strict=True):
            so_far += (further - so_far) * min(1.0, n_parcels / (n_seats + further))
            counts.append(so_far)
        return counts

    low, high = float(n_vacant), 1e24
    while high > low * (1 + 1e-13):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if filled(middle)[-1] < n_vacant else (low, middle)
    return [math.floor(count + offset) for count in filled(high)]


def _pool(cell: Sequence[int]) -> tuple[int, int]:
    return cell[0], cell[1]
