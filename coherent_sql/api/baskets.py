"""The entry point: a source of baskets, and all that can be done with it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from coherent_sql.api.engines import workspace
from coherent_sql.api.hiding import Hiding
from coherent_sql.api.options import SourceOptions, settings
from coherent_sql.api.results import Itemsets, Rules
from coherent_sql.api.searches import Searches
from coherent_sql.api.workspace import Reading, Workspace
from coherent_sql.load.inputs import files, inputs
from coherent_sql.mine.search import ItemsetSearch, RuleSearch
from coherent_sql.report.files import PathLike
from coherent_sql.syntax import ItemsetLike

# Mining does not pay for importing the rest: the methods below import their parts when called.
if TYPE_CHECKING:
    from coherent_sql.api.inspect import Explanation, Info


def open_baskets(source: object, **options: Unpack[SourceOptions]) -> "Baskets":
    """Baskets in a file or glob, a DuckDB connection or relation, a frame, a list of baskets, or Spark.

    Nothing is read yet. Each call on the result reads the source as it is then.
    """
    return Baskets(source, **options)


class Baskets(Searches[Rules, Itemsets], Hiding):
    def __init__(self, source: object, **options: Unpack[SourceOptions]) -> None:
        self._source = list(source) if isinstance(source, Iterator) else source
        self._settings = settings(**options)

    @property
    def files(self) -> list[Path]:
        """The files behind the source, if any."""
        return files(self._source)

    @property
    def inputs(self) -> list[Path]:
        """Every file that the reading rests on, lookups too. None of them may be overwritten."""
        return inputs(self._source, self._settings.read)

    def info(self, top: int = 10) -> "Info":
        """Sizes, the `top` commonest items, and how the source was read."""
        from coherent_sql.api.inspect import info

        with self._open() as space:
            return info(space, top)

    def load(self, database: PathLike, *, table: str | None = None, replace: bool = False) -> Reading:
        """Store the baskets as a table (tid, item) in a .duckdb file."""
        from coherent_sql.api.store import store

        with self._open() as space:
            return store(space, database, table, replace)

    def explain(self, *itemsets: ItemsetLike) -> "Explanation":
        """Every split of each itemset, coherent or not."""
        from coherent_sql.api.inspect import explain

        with self._open() as space:
            return explain(space, itemsets)

    def _rules(self, search: RuleSearch, by: str | None) -> Rules:
        with self._open(keep=True, by=by) as space:
            return Rules(space, *space.encode(), search)

    def _itemsets(self, search: ItemsetSearch, by: str | None) -> Itemsets:
        with self._open(keep=True, by=by) as space:
            return Itemsets(space, *space.encode(), search)

    def _open(
        self, *, keep: bool = False, by: str | None = None, carry: tuple[str, ...] = ()
    ) -> AbstractContextManager[Workspace]:
        read = replace(self._settings.read, by=by, carry=carry)
        return workspace(self._source, replace(self._settings, read=read), keep=keep)
