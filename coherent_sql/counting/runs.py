"""Keep the work on a large source in proportion to its size.

It is read in *runs* of tids, so that no join or sort takes all of its baskets at once. Later steps work through it in
*slices* of the basket ids, each of which finds its rows together.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from coherent_sql.engine.runner import AnyRunner, Table

FEW_SLICES = 2  # up to here, each may as well read all the rows
MOST_KEYS = 1_000_000  # in a range of whole numbers up to this wide, DuckDB joins by an array instead of hashing
ROWS_PER_BASKET = 12  # a basket weighs this much in a slice, which then has at most MOST_KEYS of them
FIRST_ROWS = 2_000  # that show whether a source is in tid order


class Run(NamedTuple):
    source: Table
    baskets: Table  # (t, tid, ...): those of these rows


def number_baskets(runner: AnyRunner, source: Table, number: Callable[[Table, int], Table]) -> tuple[Table, list[Run]]:
    """All baskets, and the runs. `number` gives the query for the baskets of some rows, with ids from a first one."""
    baskets, runs = None, []
    for some in _cut(runner, source):
        first = _size(baskets)
        baskets = runner.append(baskets, number(some, first))
        own = runner.query("counting/runs.baskets", baskets=baskets, first=first, end=baskets.size)
        runs.append(Run(some, baskets if some is source else own))
    assert baskets
    return baskets, runs


def stored_rows(runner: AnyRunner, runs: Sequence[Table]) -> Table:
    """Each run's rows (t, ...) in one work table, in which a slice of the baskets need not read the others."""
    rows, longest = None, 0
    for run in runs:
        before = _size(rows)
        rows = runner.append(rows, run)
        longest = max(longest, _size(rows) - before)
    assert rows
    if runner.slices(longest) <= FEW_SLICES:
        return rows
    in_order = runner.table("counting/runs.in_order", rows=rows)
    runner.drop(rows)
    return in_order


def in_slices(runner: AnyRunner, table: Table, n_rows: int | None, baskets: Table) -> list[Table]:
    """A table (t, ...) in as many slices as it takes to work through `n_rows` of these baskets."""
    parts = runner.parts(n_rows and max(n_rows, ROWS_PER_BASKET * _size(baskets)))
    if len(parts) == 1:
        return [table]
    return [runner.query("counting/runs.slice", table=table, slice=part, n_baskets=baskets.size) for part in parts]


def _size(table: Table | None) -> int:
    return (table.size or 0) if table else 0


def _cut(runner: AnyRunner, source: Table) -> list[Table]:
    """Only whole-number tids that come in order are cut. With any others, each run would read the whole source."""
    if (n_runs := runner.slices(source.size)) == 1:
        return [source]
    ((low, high),) = runner.rows("counting/runs.span", source=source, limit=FIRST_ROWS)
    if not isinstance(low, int):
        return [source]
    ((lowest, highest),) = runner.rows("counting/runs.span", source=source, limit=None)
    width = (highest - lowest) // n_runs + 1
    width = MOST_KEYS if MOST_KEYS < width < 4 * MOST_KEYS else width
    if high - low > width:
        return [source]
    starts = range(lowest, highest + 1, width)
    return [runner.query("counting/runs.rows", source=source, low=k, high=min(k + width - 1, highest)) for k in starts]
