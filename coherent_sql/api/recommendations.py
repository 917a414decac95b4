"""What `recommend` gives."""

from collections.abc import Sequence

from coherent_sql.analysis.recommend import recommend
from coherent_sql.api import listings
from coherent_sql.api.result import Result
from coherent_sql.api.rows import Recommendation
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lookup import item_ids, unknown_items
from coherent_sql.engine.runner import Table
from coherent_sql.syntax import Names
from coherent_sql.workspace.labels import labels_query
from coherent_sql.workspace.workspace import Reading, Workspace


class Recommendations(Result[Recommendation]):
    key, noun, marker, row_type = "recommendations", "recommendation", "cosine", Recommendation
    default_table = "recommendations"

    def __init__(
        self, space: Workspace, reading: Reading, baskets: int, table: Table, scope: str, *, of_all: bool
    ) -> None:
        super().__init__(space, reading, baskets, table)
        self._free_the_rest()
        self.scope, self._all = scope, of_all

    def listing(self, rows: Sequence[Recommendation]) -> listings.Listing:
        return listings.recommendations(rows, self._labels)

    def why_empty(self) -> str:
        if self._all:
            return "No two items share more baskets than their counts alone would give."
        return "The basket already holds every item."


def recommendations(space: Workspace, baskets: Sequence[Names] | None, top: int, by_cosine: bool) -> Recommendations:
    """For each of the `baskets`; with none, for every item."""
    data, reading = space.encode()
    asked = None if baskets is None else _as_ids(space, data, baskets)
    labels = labels_query(space.runner, space.loaded, space.spelling)
    table = space.runner.store(recommend(data, asked, top, by_cosine, labels))
    what = "partners of each item" if asked is None else f"items for {'each' if len(asked) > 1 else 'the'} basket"
    scope = f"The best {what}, up to {top:,}{', by cosine alone' if by_cosine else ''}."
    return Recommendations(space, reading, data.stats.n_baskets, table, scope, of_all=asked is None)


def _as_ids(space: Workspace, data: Encoded, baskets: Sequence[Names]) -> list[set[int]]:
    labels = space.labels
    named = [labels.ids(basket) for basket in baskets]
    wanted = dict.fromkeys(name for basket in named for name in basket)
    if unknown := labels.unknown(wanted):
        raise unknown_items(unknown, labels.known, "the data")
    ids = item_ids(data, wanted)
    return [{ids[name] for name in basket} for basket in named]
