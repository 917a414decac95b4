"""The source under integer ids, with its further columns: what is hidden, recounted and released."""

from dataclasses import dataclass, replace
from typing import Literal

from coherent_sql.audit.recount import Recount
from coherent_sql.counting.encode import Encoded, Spelling, item_names
from coherent_sql.counting.runs import Run, number_baskets, stored_rows
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.load.options import Loaded

Kind = Literal["line", "basket", "time", "day"]
"""The last two are the basket's too. A day column, such as the week, follows from the date of a time column."""

SMALL_SLICES = 6  # to each that memory calls for: repeats are found twice as fast within the cache


@dataclass(frozen=True)
class Column:
    name: str
    field: str  # its name in the work tables
    type: str
    kind: Kind = "line"
    released: bool = False  # otherwise it is only read, for --within or --value

    @property
    def of_basket(self) -> bool:
        return self.kind != "line"


@dataclass(frozen=True)
class Source:
    runner: AnyRunner
    spelling: Spelling
    names: Table  # (i, name, n_rows, spellings)
    baskets: Table  # (t, tid), counted from 0
    distinct: Table  # (t, i), each once. A row with no i keeps an empty basket
    rows: Table  # (t, i, the columns' fields), repeats and all if there are columns
    columns: tuple[Column, ...] = ()

    @classmethod
    def read(cls, runner: AnyRunner, loaded: Loaded, spelling: Spelling) -> "Source":
        """Without the bitmaps and the order of baskets that only a miner needs."""
        names = item_names(runner, loaded.lines, spelling)
        baskets, runs = number_baskets(
            runner, loaded.lines, lambda rows, first: runner.query("hide/source.baskets", source=rows, first=first)
        )
        rows = _rows(runner, loaded, names, runs)
        weight = rows.size and SMALL_SLICES * rows.size
        distinct = runner.sliced("hide/source.distinct_rows", weight, rows=rows, n_baskets=baskets.size)
        if loaded.carried:
            return cls(runner, spelling, names, baskets, distinct, rows, _columns(loaded))
        runner.drop(rows)
        return cls(runner, spelling, names, baskets, distinct, replace(distinct, size=rows.size))

    @classmethod
    def of(cls, data: Encoded, loaded: Loaded) -> "Source":
        """Under the ids that a miner has given."""
        runner = data.runner
        distinct = runner.query("hide/source.padded", lines=runner.store(data.lines), baskets=data.baskets)
        source = cls(runner, data.spelling, data.names, data.baskets, distinct, distinct)
        return source.with_columns(loaded) if loaded.carried else source

    @property
    def n_baskets(self) -> int:
        return self.baskets.size or 0

    @property
    def lines(self) -> Table:
        """(t, i), each once, of the rows that name an item."""
        return self.runner.query("hide/source.lines", rows=self.distinct)

    def with_columns(self, loaded: Loaded) -> "Source":
        """The same baskets, with the columns of another reading of them."""
        return replace(
            self,
            rows=_rows(self.runner, loaded, self.names, [Run(loaded.lines, self.baskets)]),
            columns=_columns(loaded),
        )

    def recount(self) -> Recount:
        names = self.runner.table("hide/source.recount_names", names=self.names, spelling=self.spelling)
        return Recount.of(self.runner, self.spelling, names, self.distinct)


def _columns(loaded: Loaded) -> tuple[Column, ...]:
    return tuple(Column(name, f"c{k}", kind) for k, (name, kind) in enumerate(loaded.carried.items()))


def _rows(runner: AnyRunner, loaded: Loaded, names: Table, runs: list[Run]) -> Table:
    columns = _columns(loaded)
    fields = [column.field for column in columns]
    unescaped = [column.field for column in columns if loaded.escaped and column.type == "VARCHAR"]
    inputs = {"names": names, "fields": fields, "unescaped": unescaped}
    return stored_rows(
        runner, [runner.query("hide/source.rows", source=run.source, baskets=run.baskets, **inputs) for run in runs]
    )
