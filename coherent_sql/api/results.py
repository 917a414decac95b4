"""Mined results. They live in their own private database until they are closed or collected."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar, Generic, Literal, Self

import duckdb

from coherent_sql.api.rows import Itemset, Rule, T, typed
from coherent_sql.api.workspace import Reading, Workspace
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.load.arrow import transfer
from coherent_sql.load.formats import is_database
from coherent_sql.load.names import name_parts
from coherent_sql.mine.found import Criterion
from coherent_sql.mine.levelwise import LevelCounts
from coherent_sql.mine.nothing import best_item_count, best_rule
from coherent_sql.mine.search import ItemsetSearch, RuleSearch, mine_itemsets, mine_rules
from coherent_sql.mine.summary import counted, itemsets_scope, rules_scope
from coherent_sql.report.export import Export
from coherent_sql.report.files import RESULT_SUFFIXES, PathLike, check_output, staged
from coherent_sql.report.tables import NewTable

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from pyspark.sql import DataFrame

PAGE = 100_000
NEAR_MISSES = 5


class Result(Generic[T]):
    key: ClassVar[str]  # of the rows in JSON
    marker: ClassVar[str]  # a column that tells such a table from someone's data
    row_type: type[T]
    default_table: str
    scope: str
    """What the result is complete for."""

    def __init__(self, space: Workspace, data: Encoded, reading: Reading, table: Table) -> None:
        self._space, self._data, self._table = space, data, table
        self.reading = reading
        self.baskets = data.stats.n_baskets
        if table.size:  # only an empty result goes back to the baskets, to say why
            space.runner.drop_all_but(table)

    def __len__(self) -> int:
        return self._table.size or 0

    def __iter__(self) -> Iterator[T]:
        for start in range(0, len(self), PAGE):
            yield from self._typed(self._export, start, PAGE)

    def __getitem__(self, index: int) -> T:
        return self._typed(self._export, range(len(self))[index], 1)[0]

    def __repr__(self) -> str:
        return f"<{counted(len(self), self.key[:-1])} in {counted(self.baskets, 'basket')}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the memory now. Optional."""
        self._space.close()

    def head(self, n: int) -> list[T]:
        return self._typed(self._export, 0, n)

    def to_relation(self) -> duckdb.DuckDBPyRelation:
        """On the source's connection if it had one, so that it can be joined to the tables there."""
        relation, connection = self._export.relation(), self._space.connection
        return transfer(relation, connection) if connection else relation

    def to_pandas(self) -> "pandas.DataFrame":
        return self._export.relation().df()

    def to_polars(self) -> "polars.DataFrame":
        return self._export.relation().pl()

    def to_arrow(self) -> "pyarrow.Table":
        return self._export.relation().to_arrow_table()

    def to_spark(self) -> "DataFrame":
        """For a result made on Spark: its rows, which have not left the executors."""
        return self._space.to_spark(self._table)

    def to_table(
        self,
        name: str | None = None,
        connection: duckdb.DuckDBPyConnection | None = None,
        *,
        replace: bool = False,
    ) -> None:
        """Make a table on `connection`, or else where the source is. `replace` overwrites earlier results only."""
        from coherent_sql.api.borrowed import create_table

        new = NewTable(name_parts(name or self.default_table), replace, marker=self.marker)
        if connection := connection or self._space.connection:
            create_table(connection, self._export, new)
        else:
            self._export.database(source_database(self._space.files), new)

    def write(self, path: PathLike, *, table: str | None = None, force: bool = False) -> None:
        """To .csv, .json or .parquet; or to a table in a .duckdb file, whose other tables stay."""
        target = check_result_path(path, table, force, self._space.files)
        if target.suffix.lower() == ".duckdb":
            self._export.database(target, NewTable(name_parts(table or self.default_table), force, marker=self.marker))
            return
        with staged(target, force=force) as draft:
            if draft.suffix == ".parquet":
                self._export.parquet(draft)
            else:
                with draft.open("wb") as out:
                    self.dump(out, "csv" if draft.suffix == ".csv" else "json")

    def dump(self, out: BinaryIO, format: Literal["csv", "json"]) -> None:
        """Write every row to an open binary file."""
        if format == "csv":
            self._export.stream_csv(out)
        else:
            self._export.json(out, self._summary(), self.key)

    def _summary(self) -> dict[str, Any]:
        return {"baskets": self.baskets, "scope": self.scope}

    @cached_property
    def _export(self) -> Export:
        return self._space.export(self._table)

    @property
    def _unexplained(self) -> Encoded:
        if self:
            raise OptionError("This result is not empty. For near misses, call mine(near=N).")
        return self._data

    def _typed(self, export: Export, start: int, n: int) -> list[T]:
        columns = list(export.columns)
        rows = export.runner.rows("report/select", table=export.table, limit=n, offset=start)
        return [typed(self.row_type, dict(zip(columns, row, strict=True))) for row in rows]


class Rules(Result[Rule]):
    key, marker, row_type = "rules", "antecedent", Rule

    def __init__(self, space: Workspace, data: Encoded, reading: Reading, search: RuleSearch) -> None:
        mined = mine_rules(data, search, space.loaded.labels)
        super().__init__(space, data, reading, space.runner.store(mined.query))
        self._search = search
        self.kind, self.sort = search.criterion.kind, search.sort
        self.scope = rules_scope(search)
        self.default_table = "classic_rules" if self.kind == "classic" else "coherent_rules"
        self.levels: list[LevelCounts] = mined.levels
        """For the level-wise search: what each level tried and found."""

    def near_misses(self) -> list[Rule]:
        """For an empty result: the few pairs that come closest to coherence."""
        search, runner = self._search, self._space.runner
        containing = search.containing or ((search.target,) if len(search.target) == 1 else ())
        near = RuleSearch(Criterion.coherent(search.criterion.floor.count), near=NEAR_MISSES, containing=containing)
        with runner.scope():
            table = runner.store(mine_rules(self._unexplained, near, self._space.loaded.labels).query)
            return self._typed(self._space.export(table), 0, NEAR_MISSES)

    def why_empty(self) -> str:
        search = self._search
        if search.significant:
            return "No rule is significant at this level. Leave out --significant to see those that hold."
        if self.kind == "negative":
            return "No rule about absence holds: that needs two sides that nearly split the baskets between them."
        if search.near:
            return "No pair that misses coherence is in enough baskets."
        if self.kind == "coherent":
            return (
                "No rule is coherent: that needs two sides that are bought together more often than either is "
                "bought without the other. For weaker links, try `classic rules`."
            )
        count, confidence = best_rule(self._unexplained, search.criterion.floor, search.max_size)
        best = "" if confidence is None else f", and the best confidence at this support is {confidence:.4g}"
        return f"No rule passes. Among all rules, the best count is {count:,} of {self.baskets:,} baskets{best}."

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """One offline HTML page."""
        from coherent_sql.report.html import rules_page

        target = check_output(path, force=force, sources=self._space.files, suffixes=[".html"])
        page = rules_page(self._export, self._summary() | {"kind": self.kind, "reading": str(self.reading)}, len(self))
        with staged(target, force=force) as draft:
            draft.write_text(page, encoding="utf-8")

    def _summary(self) -> dict[str, Any]:
        levels = {"levels": [level._asdict() for level in self.levels]} if self.levels else {}
        return super()._summary() | levels


class Itemsets(Result[Itemset]):
    key, marker, row_type, default_table = "itemsets", "items", Itemset, "classic_itemsets"

    def __init__(self, space: Workspace, data: Encoded, reading: Reading, search: ItemsetSearch) -> None:
        super().__init__(space, data, reading, space.runner.store(mine_itemsets(data, search, space.loaded.labels)))
        self.scope = itemsets_scope(search)

    def why_empty(self) -> str:
        best = best_item_count(self._unexplained)
        return f"No itemset passes. Among all items, the best count is {best:,} of {self.baskets:,} baskets."


def check_result_path(path: PathLike, table: str | None, force: bool, sources: list[Path]) -> Path:
    database = Path(path).suffix.lower() == ".duckdb"
    if table and not database:
        raise OptionError("--into names a table, so --out must be a .duckdb file.")
    # A database only gains a table, so it may exist; and it may be the source if the table is named.
    return check_output(path, force=force or database, sources=() if table else sources, suffixes=RESULT_SUFFIXES)


def source_database(sources: list[Path]) -> Path:
    if len(sources) != 1 or not is_database(sources[0]):
        raise OptionError("The source is not a database, so --into needs --out FILE.duckdb (in Python, a connection).")
    return sources[0]
