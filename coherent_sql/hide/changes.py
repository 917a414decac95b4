"""What every hider returns, and the data as it would be afterwards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from coherent_sql.audit.damage import Mined
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import AnyRunner, Table


@dataclass(frozen=True)
class Changes:
    """Lines (t, i) to add and to remove, each once. N baskets are followed by new ones, t = N, N + 1, ...

    A plan's *size* is in its goal's unit: new baskets (rows), or lines (edits).
    """

    added: Table
    removed: Table
    n_new: int = 0  # a new basket with no added line is empty
    least_size: int | None = None  # no plan under the same terms is smaller
    least_damage: int | None = None  # and none harms fewer rules or itemsets
    notes: tuple[str, ...] = ()
    mined: Mined = field(default_factory=Mined)  # spares the audit what the hider has done
    moves: Table | None = None
    """(origin, t, i): lines of basket t that came from another. One may replace a line of the same item, and is
    then in neither `added` nor `removed`."""

    @property
    def edits(self) -> int:
        return (self.added.size or 0) + (self.removed.size or 0)

    def items(self, runner: AnyRunner) -> list[int]:
        """Those that gain or lose a line."""
        return [i for (i,) in runner.rows("hide/changes.items", added=self.added, removed=self.removed)]


def lines_table(data: Encoded, lines: Iterable[tuple[int, int]] = ()) -> Table:
    return data.runner.values("lines", {"t": "basket", "i": "int"}, lines)


def no_changes(data: Encoded) -> Changes:
    nothing = lines_table(data)
    return Changes(nothing, nothing)


def insertions(data: Encoded, baskets: Sequence[Iterable[int]]) -> Changes:
    first = data.stats.n_baskets
    added = lines_table(data, ((t, i) for t, basket in enumerate(baskets, first) for i in sorted(basket)))
    return Changes(added, lines_table(data), len(baskets))


def applied(data: Encoded, changes: Changes) -> Encoded:
    """The changed data under the same ids. Its new baskets have a NULL tid."""
    runner = data.runner
    rows = runner.query("hide/changes.rows", rows=data.rows, changes=changes)
    n_baskets = data.stats.n_baskets
    baskets = replace(runner.query("hide/changes.baskets", data=data, changes=changes), size=n_baskets + changes.n_new)
    ((first,),) = runner.rows("hide/changes.first", changes=changes, n_baskets=n_baskets)
    return data.with_rows(baskets, rows, first)
