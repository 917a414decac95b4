"""What mining gives: rules, their families, and itemsets."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from coherent_sql.analysis.families import families
from coherent_sql.analysis.value import mine_with_values
from coherent_sql.api import listings
from coherent_sql.api.result import Result, frame_with
from coherent_sql.api.rows import Family, Itemset, Rule, T, typed
from coherent_sql.api.workspace import Reading, Workspace
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import LimitError, OptionError
from coherent_sql.mine.found import Criterion, whole_number
from coherent_sql.mine.levelwise import LevelCounts
from coherent_sql.mine.nothing import best_item_count, best_rule
from coherent_sql.mine.request import ItemsetSearch, RuleSearch
from coherent_sql.mine.search import mine_itemsets, mine_rules
from coherent_sql.mine.summary import counted, itemsets_scope, rules_scope
from coherent_sql.report.export import Export
from coherent_sql.report.files import PathLike, check_output, staged

if TYPE_CHECKING:
    import pandas

NEAR_MISSES = 5


class MinedResult(Result[T]):
    def __init__(self, space: Workspace, data: Encoded, reading: Reading, table: Table) -> None:
        super().__init__(space, reading, data.stats.n_baskets, table)
        self._data = data
        if table.size:  # only an empty result goes back to the baskets, to say why
            self._free_the_rest()

    @property
    def _unexplained(self) -> Encoded:
        self._check_open()
        if self:
            raise OptionError("This result is not empty. For near misses, call mine(near=N).")
        return self._data

    def _as_mlxtend(self, step: str) -> "pandas.DataFrame":
        rows = self._export
        query = rows.runner.query(step, table=rows.table, grouped=self._data.grouped)
        return frame_with(frozenset, Export(rows.runner, query))


class Rules(MinedResult[Rule]):
    key, noun, marker, row_type = "rules", "rule", "antecedent", Rule

    def __init__(self, space: Workspace, data: Encoded, reading: Reading, search: RuleSearch) -> None:
        mined = mine_with_values(data, search, space.loaded)
        super().__init__(space, data, reading, space.runner.store(mined.query))
        self._search = search
        self.kind, self.sort = search.criterion.kind, search.sort
        self.scope = rules_scope(search)
        self.default_table = "classic_rules" if self.kind == "classic" else "coherent_rules"
        self.levels: list[LevelCounts] = mined.levels
        """For the level-wise search: what each level tried and found."""

    def listing(self, rows: Sequence[Rule]) -> listings.Listing:
        return listings.rules(rows, self._labels, self.kind, self.sort)

    def families(self, top: int | None = None) -> "Families":
        """The rules as product families, best first; with `top`, that many (of each group)."""
        self._check_open()
        return Families(self, top)

    def to_mlxtend(self) -> "pandas.DataFrame":
        """The columns of mlxtend's `association_rules`. A coherent rule stands once, as it does here."""
        if self.kind == "negative":
            raise OptionError("mlxtend has no form for a rule X <=> not Y. Use to_pandas().")
        return self._as_mlxtend("analysis/mlxtend_rules")

    @property
    def has_near_misses(self) -> bool:
        """Whether this is an empty result that the pairs closest to coherence would explain."""
        return not self and self.kind == "coherent" and not (self._search.near or self._search.significant)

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
        filters = {
            "--min-lift": search.criterion.lift,
            "--given": search.given,
            "--target": search.target,
            "--with": search.containing,
        }
        used = " and ".join(option for option, value in filters.items() if value)
        return f"No rule passes. Among all rules, the best count is {count:,} of {self.baskets:,} baskets{best}." + (
            used and f" That is without {used}."
        )

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """One offline HTML page."""
        from coherent_sql.report.html import rules_page

        files = self._space.files
        target = check_output(path, force=force, sources=self._space.inputs, suffixes=[".html"])
        source = self._space.settings.read.table or (files[0].name if len(files) == 1 else None)
        about = {"kind": self.kind, "reading": str(self.reading), "source": source}
        page = rules_page(
            self._export, self._summary() | about | self._about_emptiness(), len(self), self._labels.shown
        )
        with staged(target, force=force) as draft:
            draft.write_text(page, encoding="utf-8")

    def _about_emptiness(self) -> dict[str, Any]:
        if self:
            return {}
        try:
            near = self.near_misses() if self.has_near_misses else []
        except LimitError:
            near = []
        return {"why_empty": self.why_empty(), "near_misses": list(map(asdict, near))}

    def _summary(self) -> dict[str, Any]:
        levels = {"levels": [level._asdict() for level in self.levels]} if self.levels else {}
        return super()._summary() | levels


class Families(Result[Family]):
    """They live in their rules' database, and close with them."""

    key, noun, marker, row_type, default_table = "families", "family", "n_rules", Family, "rule_families"

    def __init__(self, rules: Rules, top: int | None) -> None:
        space, top = rules._space, None if top is None else whole_number(top, "--top")
        labelled = space.loaded.labels is not None
        table = families(space.runner, rules._table, grouped=rules._data.grouped, labelled=labelled, top=top)
        super().__init__(space, rules.reading, rules.baskets, table)
        self._rules = rules
        self.scope = f"{'The best families' if top else 'The families'} of {rules.size_text}. {rules.scope}"

    @property
    def size_text(self) -> str:
        return counted(1, "family") if len(self) == 1 else f"{len(self):,} families"

    @property
    def closed(self) -> bool:
        return self._closed or self._rules.closed

    def close(self) -> None:
        if not self.closed:
            self._closed = True
            self._space.runner.drop(self._table)

    def listing(self, rows: Sequence[Family]) -> listings.Listing:
        return listings.families(rows, self._labels, self._rules.kind, self._rules.sort)

    def why_empty(self) -> str:
        return self._rules.why_empty()

    def _row(self, record: Mapping[str, Any]) -> Family:
        return typed(Family, {**record, "rule": typed(Rule, record)})


class Itemsets(MinedResult[Itemset]):
    key, noun, marker, row_type, default_table = "itemsets", "itemset", "items", Itemset, "classic_itemsets"

    def __init__(self, space: Workspace, data: Encoded, reading: Reading, search: ItemsetSearch) -> None:
        super().__init__(space, data, reading, space.runner.store(mine_itemsets(data, search, space.loaded.labels)))
        self.scope = itemsets_scope(search)

    def listing(self, rows: Sequence[Itemset]) -> listings.Listing:
        return listings.itemsets(rows, self._labels)

    def to_mlxtend(self) -> "pandas.DataFrame":
        """The columns of mlxtend's `fpgrowth`, which its `association_rules` takes."""
        return self._as_mlxtend("analysis/mlxtend_itemsets")

    def why_empty(self) -> str:
        best = best_item_count(self._unexplained)
        return f"No itemset passes. Among all items, the best count is {best:,} of {self.baskets:,} baskets."
