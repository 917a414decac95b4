"""Every split of some itemsets, coherent or not."""

from collections.abc import Sequence
from fractions import Fraction

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import closure
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.mine.found import named_sides
from coherent_sql.syntax import LONGEST_SPLIT, Names

CELLS = {
    "both": (True, True),
    "antecedent_only": (True, False),
    "consequent_only": (False, True),
    "neither": (False, False),
}
SAMPLES = 3


def check_explainable(itemsets: Sequence[Names]) -> None:
    if not itemsets or not all(2 <= len(names) <= LONGEST_SPLIT for names in itemsets):
        raise OptionError(f"Name an itemset of 2 to {LONGEST_SPLIT} items: --itemset A,B.")


def all_splits(data: Encoded, itemsets: Itemsets) -> Table:
    runner = data.runner
    lattice = closure(data, itemsets.table, max(itemsets.sizes))
    both_ways = lattice.splits(Fraction(0), only=itemsets.table)
    splits = runner.query("mine/found.holding_splits", splits=both_ways, sides=lattice.sides, criterion=None)
    sides = runner.store(named_sides(data, lattice.sides))
    cells = runner.query("mine/result.cells", splits=splits, sides=sides, turned=True, negative=False)
    return runner.query("mine/explain.scd", cells=cells, sides=sides)


class Samples:
    """A few tids for any cell of any split."""

    def __init__(self, data: Encoded, itemsets: Itemsets) -> None:
        tables = {"baskets": data.baskets, "rows": data.rows, "items": data.items, "itemsets": itemsets.table}
        rows = data.runner.rows("mine/explain.samples", how_many=SAMPLES, **tables)
        self._baskets = [(set(names or ()), tid) for names, tid in rows]

    def of(self, x: Sequence[str], y: Sequence[str]) -> dict[str, list[str]]:
        seen = [((held.issuperset(x), held.issuperset(y)), tid) for held, tid in self._baskets]
        return {name: [tid for found, tid in seen if found == cell][:SAMPLES] for name, cell in CELLS.items()}
