"""A condition: that one counted rule should hold, or should not. Every hider works to a list of these."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from coherent_sql.hide.bitmaps import Bitmaps
from coherent_sql.hide.request import Items
from coherent_sql.hide.solver import Inequality

BOTH, X_ONLY, Y_ONLY, NEITHER = range(4)


class Test(Protocol):
    """What a rule must pass besides its support, said twice: for counting and for the solver."""

    def lead(self, n_both: int, n_x: int, n_y: int, n_baskets: int) -> int:
        """By how many baskets the rule passes. At 0 or less it fails."""

    @property
    def inequalities(self) -> Sequence[Inequality]:
        """Over the four cells. The rule passes when all of them hold."""


class Condition(NamedTuple):
    """The rule X => Y holds when it passes the test and rests on `floor` baskets. An itemset has no Y."""

    test: Test
    items: Items  # of both sides
    x: Items
    y: Items
    n_both: int
    n_x: int
    n_y: int
    n_baskets: int
    should_hold: bool = False
    floor: int = 1
    margin: int = 0  # baskets counted in the rule's favour, so that it must fail its test by as many
    weight: float = 1  # the damage of missing this condition, where it may be missed

    @property
    def cells(self) -> tuple[int, int, int, int]:
        x_only, y_only = self.n_x - self.n_both, self.n_y - self.n_both
        return self.n_both, x_only, y_only, self.n_baskets - self.n_x - y_only

    @property
    def lead(self) -> int:
        return self.test.lead(self.n_both, self.n_x, self.n_y, self.n_baskets)

    def gap(self, inserted: Bitmaps | None = None) -> int:
        """By how many baskets the condition is missed, with these rows inserted. This is an inner loop."""
        test, _, x, y, n_both, n_x, n_y, n_baskets, should_hold, floor, margin, _ = self
        if inserted:
            in_x, in_y = inserted.cover(x), inserted.cover(y)
            n_both += (in_x & in_y).bit_count()
            n_x, n_y, n_baskets = n_x + in_x.bit_count(), n_y + in_y.bit_count(), n_baskets + inserted.size
        spare = min(test.lead(n_both, n_x, n_y, n_baskets) + margin, n_both - floor + 1)
        return max(0, 1 - spare if should_hold else spare)

    def plus(self, inserted: Bitmaps, times: int = 1) -> "Condition":
        """The counts with the rows added, or with `times` -1, taken out."""
        in_x, in_y = inserted.cover(self.x), inserted.cover(self.y)
        return self._replace(
            n_both=self.n_both + times * (in_x & in_y).bit_count(),
            n_x=self.n_x + times * in_x.bit_count(),
            n_y=self.n_y + times * in_y.bit_count(),
            n_baskets=self.n_baskets + times * inserted.size,
        )

    def inequalities(self) -> list[Inequality]:
        """Over the *changes* to the four cells. The rule holds afterwards when all of them do."""
        tested = [one._replace(least=one.least - self.margin) for one in self.test.inequalities]
        return [one.counted_from(self.cells) for one in (*tested, Inequality({BOTH: 1}, self.floor))]
