"""Add up money over the baskets of itemsets. It comes from the first carried column of the source's lines."""

from functools import cached_property
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import covers_of
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load.numbers import carried_numbers
from coherent_sql.load.options import Loaded

# Bit planes pay where a word of a bitmap holds many baskets, and where there is enough to add to repay making them.
LEAST_PER_WORD = 6
LEAST_PER_LINE = 2
MOST_DIGITS = 63  # of a BIGINT


class Planes(NamedTuple):
    table: Table  # (i, block, p0, p1, ...)
    scale: int  # makes every amount a whole number
    digits: int  # binary ones, with the sign


class Amounts:
    def __init__(self, data: Encoded, loaded: Loaded) -> None:
        runner, lines = data.runner, loaded.lines
        number = carried_numbers(runner, loaded, next(iter(loaded.carried)))
        odd = runner.table("analysis/amounts.odd_amount", lines=lines, number=number, loud=not runner.live)
        if odd.size:
            raise InputError(
                f"--value needs numbers below 10^12, not {runner.fetch(odd)[0][0]!r}. "
                "Name another column, or give an SQL expression that converts this one."
            )
        self._data = data
        tables = {"lines": lines, "names": data.names, "baskets": data.baskets}
        self._amounts = runner.table("analysis/amounts.amounts", number=number, grouped=data.grouped, **tables)
        self._totals = runner.table("analysis/amounts.totals", amounts=self._amounts)

    def of(self, itemsets: Table, size: int) -> Table:
        """(named, value, item_value) for itemsets (id, named, items) of one size."""
        runner = self._data.runner
        covers = runner.store(covers_of(self._data, itemsets, size))
        if self._is_dense(covers) and (planes := self._planes):
            values = runner.table(
                "analysis/amounts.values_by_planes", itemsets=itemsets, size=size, covers=covers, **planes
            )
        else:
            holders = runner.query("counting/encode.occurrences", covers=covers)
            amounts = {"amounts": self._amounts, "totals": self._totals}
            values = runner.table(
                "analysis/amounts.values_by_rows", itemsets=itemsets, size=size, holders=holders, **amounts
            )
        runner.drop(covers)
        return values

    def _is_dense(self, covers: Table) -> bool:
        if not covers.size:  # empty, or in a script
            return False
        ((holders,),) = self._data.runner.rows("analysis/amounts.holder_count", covers=covers)
        return int(holders) >= max(LEAST_PER_WORD * covers.size, LEAST_PER_LINE * (self._amounts.size or 0))

    @cached_property
    def _planes(self) -> dict[str, Planes] | None:
        """None if some amount has too many digits for them."""
        runner, planes = self._data.runner, {}
        for name, amounts in [("item_planes", self._amounts), ("total_planes", self._totals)]:
            ((scale, largest),) = runner.rows("analysis/amounts.range", amounts=amounts)
            digits = int(largest * scale).bit_length() + 1
            if digits > MOST_DIGITS:
                return None
            table = runner.table("analysis/amounts.bit_planes", amounts=amounts, scale=scale, digits=digits)
            planes[name] = Planes(table, scale, digits)
        return planes
