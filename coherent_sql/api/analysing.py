"""The calls of `Baskets` that recount saved rules and recommend items."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from coherent_sql import syntax
from coherent_sql.api.workspace import Workspace
from coherent_sql.errors import OptionError
from coherent_sql.mine.found import whole_number
from coherent_sql.mine.request import carried
from coherent_sql.syntax import ItemsetLike

# Mining does not pay for importing these: the methods below import their parts when called.
if TYPE_CHECKING:
    from coherent_sql.api.recommendations import Recommendations
    from coherent_sql.api.scores import RulesLike, Scores

DEFAULT_TOP = 10


class Analysing(ABC):
    def score(
        self,
        rules: "RulesLike",
        *,
        by: str | None = None,
        baseline: str | int | None = None,
        changed: bool = False,
        value: str | None = None,
        customer: str | None = None,
    ) -> "Scores":
        """Recount rules on these baskets. They may be a file, a result, a frame, or a list such as ["A,B => C"].

        With `by`, each rule is counted in each group, and its confidence is compared with that in the other groups,
        or in the `baseline` group. `changed` keeps only the rules with a change beyond chance.
        """
        from coherent_sql.analysis.score import Comparison
        from coherent_sql.api.scores import Scores, given_records

        if by is None and (changed or baseline is not None):
            raise OptionError("--baseline and --changed compare groups, so they need --by.")
        if not all(isinstance(column, str | None) for column in (by, value, customer)):
            raise OptionError("--by, --value and --customer each take one column or expression, as text.")
        records = given_records(rules)
        comparison = Comparison(None if baseline is None else str(baseline), changed)
        with self._open(keep=True, by=by, carry=carried(value, customer)) as space:
            return Scores(space, records, comparison, valued=bool(value), with_customers=bool(customer))

    def recommend(
        self, basket: ItemsetLike, *more: ItemsetLike, top: int = DEFAULT_TOP, by_cosine: bool = False
    ) -> "Recommendations":
        """The `top` items that go best with a basket such as "Milk,Tea" or ["Milk", "Tea"], and with any more."""
        from coherent_sql.api.recommendations import Recommendations

        asked, top = [syntax.itemset(items) for items in (basket, *more)], whole_number(top, "--top")
        with self._open(keep=True) as space:
            return Recommendations(space, asked, top, by_cosine)

    def partners(self, *, top: int = DEFAULT_TOP, by_cosine: bool = False) -> "Recommendations":
        """The `top` partners of every item: `recommend --all`."""
        from coherent_sql.api.recommendations import Recommendations

        top = whole_number(top, "--top")
        with self._open(keep=True) as space:
            return Recommendations(space, None, top, by_cosine)

    @abstractmethod
    def _open(
        self, *, keep: bool = False, by: str | None = None, carry: tuple[str, ...] = ()
    ) -> AbstractContextManager[Workspace]: ...
