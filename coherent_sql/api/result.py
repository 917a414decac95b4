"""What all results share: a table in a private database, which lives until it is closed or collected."""

import io
import operator
import os
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar, Generic, Literal, NoReturn, Self, SupportsIndex, overload

import duckdb

from coherent_sql.api.listings import Glance, Listing
from coherent_sql.api.rows import T, typed
from coherent_sql.engine.arrow import transfer
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.load.formats import is_database
from coherent_sql.load.names import name_parts
from coherent_sql.mine.summary import counted
from coherent_sql.report.display import Display, Displayed
from coherent_sql.report.export import Export
from coherent_sql.report.files import RESULT_SUFFIXES, PathLike, check_output, staged
from coherent_sql.report.tables import NewTable
from coherent_sql.workspace.workspace import Reading, Workspace

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from pyspark.sql import DataFrame

PAGE = 100_000
SHOWN = 10  # rows of a repr


class Result(Displayed, Generic[T]):
    key: ClassVar[str]  # of the rows in JSON
    noun: ClassVar[str]  # for one row
    marker: ClassVar[str]  # a column that tells such a table from someone's data
    row_type: type[T]
    default_table: str
    scope: str
    """What the result is complete for."""

    def __init__(self, space: Workspace, reading: Reading, baskets: int, table: Table) -> None:
        self._space, self._table, self._labels = space, table, space.labels
        self._closed = False
        self.reading, self.baskets = reading, baskets

    def __len__(self) -> int:
        return self._table.size or 0

    def __iter__(self) -> Iterator[T]:
        for start in range(0, len(self), PAGE):
            yield from self._typed(self._export, start, PAGE)

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> T | list[T]:
        """As a list does."""
        try:
            places = range(len(self))[index]
        except IndexError:
            raise IndexError(f"There is no row {index} among {self.size_text}.") from None
        except (TypeError, ValueError):
            raise OptionError(
                f"Index by a whole number or a slice, not {index!r}. to_pandas() gives columns."
            ) from None
        if isinstance(places, int):
            return self._typed(self._export, places, 1)[0]
        if not places:
            return []
        first, last = sorted([places[0], places[-1]])
        return self._typed(self._export, first, last - first + 1)[:: places.step]

    def __reversed__(self) -> Iterator[T]:
        return iter(self[::-1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise OptionError("A result lives in a database, and cannot be pickled or copied. Take list() or to_pandas().")

    def close(self) -> None:
        """Free the memory now. Optional."""
        if not self.closed:
            self._closed = True
            self._space.close()

    @property
    def closed(self) -> bool:
        return self._closed

    @property
    def size_text(self) -> str:
        return counted(len(self), self.noun)

    def head(self, n: SupportsIndex = SHOWN) -> list[T]:
        """The first n rows, or for a negative n all but the last -n."""
        try:
            return self[: operator.index(n)]
        except TypeError:
            raise OptionError(f"head() takes a whole number, not {n!r}.") from None

    @abstractmethod
    def listing(self, rows: Sequence[T]) -> Listing:
        """Some of the rows, with the columns that are worth a glance."""

    def glance(self, n: int) -> Glance:
        """A listing of up to n rows."""
        return Glance(self.listing(self.head(n)), min(n, len(self)))

    @property
    def remark(self) -> str:
        """What a reader of the rows should know besides, if there are any."""
        return ""

    def why_empty(self) -> str:
        return f"There are no {self.key}."

    def to_relation(self) -> duckdb.DuckDBPyRelation:
        """On the source's connection if it had one, so that it can be joined to the tables there."""
        relation, connection = self._export.relation(), self._space.connection
        return transfer(relation, connection) if connection else relation

    def to_pandas(self) -> "pandas.DataFrame":
        """Lists of items become tuples, so that the frame can be merged and grouped on them."""
        return frame_with(tuple, self._export)

    def to_polars(self) -> "polars.DataFrame":
        return self._export.relation().pl()

    def to_arrow(self) -> "pyarrow.Table":
        return self._export.relation().to_arrow_table()

    def to_spark(self) -> "DataFrame":
        """For a result made on Spark: its rows, which have not left the executors."""
        self._check_open()
        return self._space.to_spark(self._table)

    def to_table(
        self,
        name: str | None = None,
        connection: duckdb.DuckDBPyConnection | None = None,
        *,
        replace: bool = False,
    ) -> None:
        """Make a table on `connection`, or else where the source is. `replace` overwrites earlier results only."""
        from coherent_sql.workspace.borrowed import create_table

        if not isinstance(name, str | None) or not isinstance(connection, duckdb.DuckDBPyConnection | None):
            raise OptionError("to_table() takes a table's name, and then a DuckDB connection.")
        new = NewTable(name_parts(name or self.default_table), replace, marker=self.marker)
        if connection := connection or self._space.connection:
            create_table(connection, self._export, new)
        else:
            self._export.database(source_database(self._space.files), new)

    def write(self, path: PathLike, *, table: str | None = None, force: bool = False) -> None:
        """To .csv, .json or .parquet; or to a table in a .duckdb file, whose other tables stay."""
        target = check_result_path(path, table, force, self._space.inputs)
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
        if isinstance(out, io.TextIOBase):
            raise OptionError("dump() writes bytes. Open the file with 'wb', or use io.BytesIO.")
        if format == "csv":
            self._export.stream_csv(out)
        elif format == "json":
            self._export.json(out, self._summary(), self.key)
        else:
            raise OptionError(f"dump() writes csv or json, not {format!r}. write() has the other formats.")

    def _display(self) -> Display:
        title = f"{self.size_text} in {counted(self.baskets, 'basket')}"
        if self.closed or not self:
            return Display(title + (" (closed)" if self.closed else ""), note=self.scope)
        listing, n_covered, legend = self.glance(SHOWN)
        more = f"These are the first {SHOWN}." if len(self) > n_covered else ""
        notes = [more, legend, self.scope, self.remark]
        return Display(title, *listing, note=" ".join(filter(None, notes)))

    def _summary(self) -> dict[str, Any]:
        return {"baskets": self.baskets, "scope": self.scope}

    def _free_the_rest(self) -> None:
        """Drop the baskets and the work tables, once only the rows are needed."""
        self._space.runner.drop_all_but(self._table)

    def _check_open(self) -> None:
        if self.closed:
            raise OptionError("This result is closed. Take its rows inside the `with` block, or before close().")

    @property
    def _export(self) -> Export:
        self._check_open()
        return self._exported

    @cached_property
    def _exported(self) -> Export:
        return self._space.export(self._table)

    def _typed(self, export: Export, start: int, n: int) -> list[T]:
        columns = list(export.columns)
        rows = export.runner.rows("report/export.select", table=export.table, limit=n, offset=start)
        return [self._row(dict(zip(columns, row, strict=True))) for row in rows]

    def _row(self, record: Mapping[str, Any]) -> T:
        return typed(self.row_type, record)


def frame_with(collection: type, export: Export) -> "pandas.DataFrame":
    """The rows as a frame, in which each list is a `collection`."""
    frame = export.relation().df()
    for name, kind in export.columns.items():
        if kind.endswith("[]"):
            frame[name] = frame[name].map(lambda items: collection(items.tolist()))
    return frame


def check_result_path(path: PathLike, table: str | None, force: bool, sources: list[Path]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise OptionError(f"write() takes a path, not {path!r}. dump() writes to an open file.")
    database = Path(path).suffix.lower() == ".duckdb"
    if table and not database:
        raise OptionError("--into names a table, so --out must be a .duckdb file.")
    # A database only gains a table, so it may exist; and it may be the source if the table is named.
    return check_output(path, force=force or database, sources=() if table else sources, suffixes=RESULT_SUFFIXES)


def source_database(sources: list[Path]) -> Path:
    if len(sources) != 1 or not is_database(sources[0]):
        raise OptionError("The source is no DuckDB file, so --into needs --out FILE.duckdb (in Python, a connection).")
    return sources[0]
