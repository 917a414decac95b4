"""The entry point: a source of baskets, and all that can be done with it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, Unpack

from coherent_sql import syntax
from coherent_sql.api.results import Itemsets, Links, Rules
from coherent_sql.api.searches import LinkOptions, Searches, check_keywords, find_rules, link_search
from coherent_sql.errors import OptionError
from coherent_sql.load.inputs import files
from coherent_sql.load.options import ReadOptions
from coherent_sql.mine.found import whole_number
from coherent_sql.mine.request import ItemsetSearch, RuleSearch, carried
from coherent_sql.mine.search import mine_itemsets
from coherent_sql.report.files import PathLike
from coherent_sql.syntax import ItemsetLike
from coherent_sql.workspace.engines import workspace
from coherent_sql.workspace.held import HeldSource
from coherent_sql.workspace.inputs import inputs
from coherent_sql.workspace.options import SourceOptions, settings
from coherent_sql.workspace.workspace import Reading, Workspace

# Mining does not pay for importing the rest: the methods below import their parts when called.
if TYPE_CHECKING:
    from coherent_sql.api.inspect import Explanation, Info
    from coherent_sql.api.plan import Plan
    from coherent_sql.api.recommendations import Recommendations
    from coherent_sql.api.scores import RulesLike, Scores
    from coherent_sql.api.verdict import Verdict
    from coherent_sql.goals import Family
    from coherent_sql.policy import Policy, PolicyOptions

R = TypeVar("R", bound=Rules)

DEFAULT_TOP = 10


def open_baskets(source: object, **options: Unpack[SourceOptions]) -> "Baskets":
    """Baskets in a file or glob, a DuckDB connection or relation, a frame, a list of baskets, or Spark.

    Nothing is read yet. Each call on the result reads the source as it is then.
    """
    return Baskets(source, **options)


class Baskets(Searches[Rules, Itemsets]):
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
        from coherent_sql.workspace.store import store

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
        from coherent_sql.api.scores import given_records, scores

        if by is None and (changed or baseline is not None):
            raise OptionError("--baseline and --changed compare groups, so they need --by.")
        if not all(isinstance(column, str | None) for column in (by, value, customer)):
            raise OptionError("--by, --value and --customer each take one column or expression, as text.")
        records = given_records(rules)
        comparison = Comparison(None if baseline is None else str(baseline), changed)
        with self._open(keep=True, by=by, carry=carried(value, customer)) as space:
            return scores(space, records, comparison, valued=bool(value), with_customers=bool(customer))

    def recommend(
        self, basket: ItemsetLike, *more: ItemsetLike, top: int = DEFAULT_TOP, by_cosine: bool = False
    ) -> "Recommendations":
        """The `top` items that go best with a basket such as "Milk,Tea" or ["Milk", "Tea"], and with any more."""
        from coherent_sql.api.recommendations import recommendations

        asked, top = [syntax.itemset(items) for items in (basket, *more)], whole_number(top, "--top")
        with self._open(keep=True) as space:
            return recommendations(space, asked, top, by_cosine)

    def partners(self, *, top: int = DEFAULT_TOP, by_cosine: bool = False) -> "Recommendations":
        """The `top` partners of every item: `recommend --all`."""
        from coherent_sql.api.recommendations import recommendations

        top = whole_number(top, "--top")
        with self._open(keep=True) as space:
            return recommendations(space, None, top, by_cosine)

    def hide(
        self, policy: "Policy | PathLike | None" = None, *, for_script: bool = False, **options: Unpack["PolicyOptions"]
    ) -> "Plan":
        """Plan to hide links, or with the goal "rule" to break coherent rules. `options` add to the policy.

        With `for_script`, a source that no change script can edit is refused now, before any planning.
        """
        return self._hide("coherent", policy, options, for_script)

    def classic_hide(
        self, policy: "Policy | PathLike | None" = None, *, for_script: bool = False, **options: Unpack["PolicyOptions"]
    ) -> "Plan":
        """Plan to hide classic rules, itemsets or items by editing baskets."""
        return self._hide("classic", policy, options, for_script)

    def verify(
        self,
        policy: "Policy | PathLike | None" = None,
        *,
        original: "Baskets | None" = None,
        by: str | None = None,
        **options: Unpack["PolicyOptions"],
    ) -> "Verdict":
        """Recount these baskets as a release, and each slice `by` a column. With the `original`, audit the change."""
        return self._verify("coherent", policy, options, original, by)

    def classic_verify(
        self,
        policy: "Policy | PathLike | None" = None,
        *,
        original: "Baskets | None" = None,
        by: str | None = None,
        **options: Unpack["PolicyOptions"],
    ) -> "Verdict":
        """`verify`, for classic secrets."""
        return self._verify("classic", policy, options, original, by)

    def _rules(self, search: RuleSearch, by: str | None) -> Rules:
        return self._mined(Rules, search, by)

    def _mined(self, result: type[R], search: RuleSearch, by: str | None) -> R:
        with self._open(keep=True, by=by, carry=search.carry) as space:
            search = search.renamed(space.labels.ids)
            data, reading = space.encode(search.narrowing)
            return result(space, data, reading, search, find_rules(data, search, space.loaded))

    def _itemsets(self, search: ItemsetSearch, by: str | None) -> Itemsets:
        with self._open(keep=True, by=by) as space:
            search = search.renamed(space.labels.ids)
            data, reading = space.encode(search.narrowing)
            return Itemsets(space, data, reading, search, mine_itemsets(data, search, space.loaded.labels))

    def _hide(
        self, family: "Family", given: "Policy | PathLike | None", options: "PolicyOptions", for_script: bool
    ) -> "Plan":
        from coherent_sql.api.plan import Plan
        from coherent_sql.audit.terms import Terms

        terms = Terms.of(family, given, options)
        policy = terms.policy
        columns = dict.fromkeys(filter(None, [*policy.carry, *policy.within, policy.value]))
        with self._open(keep=True, carry=tuple(columns)) as space:
            return Plan(terms.reading(space), terms, for_script=for_script)

    def _verify(
        self,
        family: "Family",
        given: "Policy | PathLike | None",
        options: "PolicyOptions",
        original: "Baskets | None",
        by: str | None,
    ) -> "Verdict":
        from coherent_sql.api.verdict import Verdict
        from coherent_sql.audit.terms import Terms
        from coherent_sql.audit.verify import verify
        from coherent_sql.release.ledger import ledger_items

        terms = Terms.of(family, given, options)
        # Money can be compared only if the release carries it: it was asked for here, or the policy says it does.
        value = terms.policy.value
        money = (value,) if original and value and (options.get("value") or value in terms.policy.carry) else ()
        with self._open(by=by, carry=money) as space:
            source = None
            if original:
                settings = replace(original._settings, read=replace(original._settings.read, carry=money))
                source = terms.reading(space.beside(original._source, settings))
            report = verify(terms.reading(space), terms, source, lambda: ledger_items(terms.policy.ledger, space))
            return Verdict(**vars(report), inputs=space.inputs + terms.files + (source.inputs if source else []))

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
