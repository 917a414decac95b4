"""Pick the items that one question can involve, so that no other item gets rows or a bitmap."""

from dataclasses import dataclass, replace

from coherent_sql.counting.encode import Encoded, Numbered
from coherent_sql.counting.lookup import wanted_table
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.syntax import Names

PAIRS_PER_ROW = 4  # beyond this, the pairs in an itemset's baskets cost more than the encoding that they would save


@dataclass(frozen=True)
class Frequent:
    """The items that may meet a floor."""

    floor: Floor

    def __call__(self, data: Numbered) -> Table:
        return data.runner.table(
            "counting/narrowing.frequent", names=data.names, baskets=data.baskets, floor=self.floor
        )


@dataclass(frozen=True)
class Commonest:
    """The items with the most rows, for a search that does not know its floor yet."""

    how_many: int

    def __call__(self, data: Numbered) -> Table:
        first = (data.names.size or 0) - self.how_many
        return data.runner.table("counting/narrowing.commonest", names=data.names, first=first)


def down_to(data: Encoded, floor: Floor) -> Encoded:
    """These baskets with every item that meets the floor, if only the commonest were encoded at first."""
    if not isinstance(data.narrowing, Commonest):
        return data
    ((left_out,),) = data.runner.rows("counting/narrowing.left_out", names=data.names, items=data.items)
    return data if left_out < floor.count else data.covering(Frequent(floor))


@dataclass(frozen=True)
class Named:
    """The items of some itemsets."""

    itemsets: tuple[Names, ...]

    def __call__(self, data: Numbered) -> Table:
        return _picked(data, self.itemsets, companions=None)


@dataclass(frozen=True)
class Companions:
    """The items of some itemsets, and those that share the floor's baskets with one of the itemsets."""

    itemsets: tuple[Names, ...]
    floor: Floor
    small_coherent_rules: bool = False  # all that is wanted is coherent rules that have a side of one item

    def __call__(self, data: Numbered) -> Table:
        runner = data.runner
        source = {"source": data.source, "names": data.names, "grouped": data.grouped}
        wanted = wanted_table(runner, self.itemsets)
        holders = runner.table("counting/narrowing.holders", wanted=wanted, spelling=data.spelling, **source)
        step, floor = "counting/narrowing.companions", self.floor
        if self.small_coherent_rules:
            ((pairs,),) = runner.rows("counting/narrowing.pairs_held", holders=holders, baskets=data.baskets)
            if pairs <= PAIRS_PER_ROW * (data.source.size or 0):
                step, floor = "counting/narrowing.majority_companions", replace(floor, majority=True)
        companions = runner.query(step, holders=holders, baskets=data.baskets, floor=floor, **source)
        return _picked(data, self.itemsets, companions)


def _picked(data: Numbered, itemsets: tuple[Names, ...], companions: Table | None) -> Table:
    wanted = [name for names in itemsets for name in names]
    inputs = {"names": data.names, "wanted": wanted, "companions": companions, "spelling": data.spelling}
    return data.runner.table("counting/narrowing.picked", **inputs)
