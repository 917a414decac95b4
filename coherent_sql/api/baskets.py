"""The entry point: a source of baskets, and all that can be done with it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, Unpack

from coherent_sql.api.analysing import Analysing
from coherent_sql.api.engines import workspace
from coherent_sql.api.held import HeldSource
from coherent_sql.api.hiding import Hiding
from coherent_sql.api.inputs import inputs
from coherent_sql.api.options import SourceOptions, settings
from coherent_sql.api.results import Itemsets, Links, Rules
from coherent_sql.api.searches import LinkOptions, Searches, check_keywords, link_search
from coherent_sql.api.workspace import Reading, Workspace
from coherent_sql.errors import OptionError
from coherent_sql.load.inputs import files
from coherent_sql.load.options import ReadOptions
from coherent_sql.mine.found import whole_number
from coherent_sql.mine.request import ItemsetSearch, RuleSearch
from coherent_sql.report.files import PathLike
from coherent_sql.syntax import ItemsetLike

# Mining does not pay for importing the rest: the methods below import their parts when called.
if TYPE_CHECKING:
    from coherent_sql.api.inspect import Explanation, Info

R = TypeVar("R", bound=Rules)


def open_baskets(source: object, **options: Unpack[SourceOptions]) -> "Baskets":
    """Baskets in a file or glob, a DuckDB connection or relation, a frame, a list of baskets, or Spark.

    Nothing is read yet. Each call on the result reads the source as it is then.
    """
    return Baskets(source, **options)


class Baskets(Searches[Rules, Itemsets], Hiding, Analysing):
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

    def prepare(self) -> "PreparedBaskets":
        """Read and encode the source now, once for any number of calls. They will not see later changes to it."""
        return PreparedBaskets(self._source, **self._settings.options)

    def info(self, top: int = 10) -> "Info":
        """Sizes, the `top` commonest items, and how the source was read."""
        from coherent_sql.api.inspect import info

        with self._open() as space:
            return info(space, whole_number(top, "--top", least=0))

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

    def links(self, *, apart: bool = False, **options: Unpack[LinkOptions]) -> Links:
        """The pairs that go together beyond chance, strongest first; with `apart`, those that avoid each other."""
        check_keywords(self.links, options, LinkOptions)
        return self._mined(Links, *link_search(apart, options))

    def _rules(self, search: RuleSearch, by: str | None) -> Rules:
        return self._mined(Rules, search, by)

    def _mined(self, result: type[R], search: RuleSearch, by: str | None) -> R:
        with self._open(keep=True, by=by, carry=search.carry) as space:
            search = search.renamed(space.labels.ids)
            return result(space, *space.encode(search.narrowing), search)

    def _itemsets(self, search: ItemsetSearch, by: str | None) -> Itemsets:
        with self._open(keep=True, by=by) as space:
            search = search.renamed(space.labels.ids)
            return Itemsets(space, *space.encode(search.narrowing), search)

    def _open(
        self, *, keep: bool = False, by: str | None = None, carry: tuple[str, ...] = ()
    ) -> AbstractContextManager[Workspace]:
        read = replace(self._settings.read, by=by, carry=carry)
        return workspace(self._source, replace(self._settings, read=read), keep=keep)


class PreparedBaskets(Baskets):
    """Baskets that stay read and encoded between calls, until they are closed or collected.

    A call that needs further columns, as `by` does, reads the source for them once more, the first time.
    """

    def __init__(self, source: object, **options: Unpack[SourceOptions]) -> None:
        super().__init__(source, **options)
        self._held: dict[ReadOptions, HeldSource] = {self._settings.read: HeldSource(self._source, self._settings)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the memory, as soon as the results and plans made from these baskets are closed too."""
        while self._held:
            self._held.popitem()[1].close()

    def _open(
        self, *, keep: bool = False, by: str | None = None, carry: tuple[str, ...] = ()
    ) -> AbstractContextManager[Workspace]:
        if not self._held:
            raise OptionError("These prepared baskets are closed. Use them inside the `with` block, or before close().")
        read = replace(self._settings.read, by=by, carry=carry)
        if read not in self._held:
            self._held[read] = HeldSource(self._source, replace(self._settings, read=read))
        return self._held[read].lent(keep=keep)
