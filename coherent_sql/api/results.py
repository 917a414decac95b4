"""What mining gives: rules, links, their families, and itemsets."""

import logging
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from coherent_sql.analysis.families import families
from coherent_sql.api import listings
from coherent_sql.api.emptiness import Emptiness
from coherent_sql.api.result import Result, frame_with
from coherent_sql.api.rows import Family, Itemset, Rule, T, typed
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import LimitError, OptionError
from coherent_sql.load.names import plain
from coherent_sql.mine.found import whole_number
from coherent_sql.mine.levelwise import LevelCounts
from coherent_sql.mine.nothing import best_item_count
from coherent_sql.mine.request import ItemsetSearch, RuleSearch
from coherent_sql.mine.search import Mined, mine_rules
from coherent_sql.mine.summary import counted, itemsets_scope, rules_scope
from coherent_sql.report.export import Export
from coherent_sql.report.files import PathLike, check_output, staged
from coherent_sql.workspace.workspace import Reading, Workspace

if TYPE_CHECKING:
    import pandas

log = logging.getLogger("coherent_sql")

TABLES = {"classic": "classic_rules", "link": "links", "apart": "links"}
CUSTOMER = "(customer|cust|client|shopper|household|hh|hshd|member|membership|user)(id|no|nr|num|number|key|code|name)?"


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

    def __init__(self, space: Workspace, data: Encoded, reading: Reading, search: RuleSearch, mined: Mined) -> None:
        super().__init__(space, data, reading, space.runner.store(mined.query))
        self._search = search = replace(search, max_size=mined.shortened_to or search.max_size)
        self.kind, self.sort = search.criterion.kind, search.sort
        self.scope = rules_scope(search.renamed(self._labels.shown))
        self.default_table = TABLES.get(self.kind, "coherent_rules")
        self.levels: list[LevelCounts] = mined.levels
        """For the level-wise search: what each level tried and found."""
        self.n_on_two_baskets: int | None = None
        """For coherent rules: how many rest on just two baskets."""
        if self.kind == "coherent":
            self.n_on_two_baskets = space.runner.rows("analysis/results.on_two_baskets", rules=self._table)[0][0]
        if self and not search.customer and self.kind != "apart":
            _suggest_customer(space)

    def listing(self, rows: Sequence[Rule]) -> listings.Listing:
        return listings.rules(rows, self._labels, self.kind, self.sort)

    def glance(self, n: int) -> listings.Glance:
        if self.kind != "classic":
            return super().glance(n)
        return listings.folded_rules(self.head(2 * n), self._labels, self.sort, n, each_group=False)

    def best_rows(self, top: int) -> tuple[listings.Glance, str]:
        """For classic rules that were cut at twice `top`: that many rows of each group, and their scope."""
        glance = listings.folded_rules(self[:], self._labels, self.sort, top, each_group=True)
        return glance, rules_scope(replace(self._search.renamed(self._labels.shown), top=top))

    @property
    def remark(self) -> str:
        if not (n := self.n_on_two_baskets):
            return ""
        return (
            f"{n:,} of {self.size_text} rest{'s' * (n == 1)} on just two baskets, which may be a coincidence. "
            "--min-count 3 leaves those out."
        )

    def families(self, top: int | None = None) -> "Families":
        """The rules as product families, best first; with `top`, that many (of each group)."""
        self._check_open()
        return Families(self, top)

    def to_mlxtend(self) -> "pandas.DataFrame":
        """The columns of mlxtend's `association_rules`. A coherent rule stands once, as it does here."""
        if self.kind == "negative":
            raise OptionError("mlxtend has no form for a rule X <=> not Y. Use to_pandas().")
        return self._as_mlxtend("analysis/results.mlxtend_rules")

    @property
    def has_near_misses(self) -> bool:
        """Whether this is an empty result that the pairs closest to coherence would explain."""
        return not self and self._emptiness.has_near_misses

    def near_misses(self) -> list[Rule]:
        """For an empty result: the few pairs that come closest to coherence."""
        return self._emptiness.near_misses()

    def why_empty(self) -> str:
        return self._emptiness.reason

    @cached_property
    def _emptiness(self) -> Emptiness:
        return Emptiness(self._unexplained, self._search, self._instead)

    def _instead(self, search: RuleSearch) -> list[Rule]:
        runner = self._space.runner
        with runner.scope():
            table = runner.store(mine_rules(self._unexplained, search, self._space.loaded.labels).query)
            return self._typed(self._space.export(table), 0, table.size or 0)

    def write_report(self, path: PathLike, *, force: bool = False) -> None:
        """One offline HTML page."""
        from coherent_sql.report.html import rules_page
        from coherent_sql.workspace.command_line import reading_words

        files = self._space.files
        target = check_output(path, force=force, sources=self._space.inputs, suffixes=[".html"])
        source = self._space.settings.read.table or (files[0].name if len(files) == 1 else None)
        about: dict[str, Any] = {
            "kind": self.kind,
            "reading": str(self.reading),
            "source": source,
            "remark": self.remark,
        }
        about |= {"by": self._space.settings.read.by, "words": reading_words(self._space)}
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
        thin = {} if self.n_on_two_baskets is None else {"n_on_two_baskets": self.n_on_two_baskets}
        return super()._summary() | levels | thin


def _suggest_customer(space: Workspace) -> None:
    by = plain(space.settings.read.by or "")
    if named := [
        name for name in space.loaded.other_columns if re.fullmatch(CUSTOMER, plain(name)) and plain(name) != by
    ]:
        log.info("A rule may be one customer's habit. --customer %s counts its customers.", shlex.quote(named[0]))


class Links(Rules):
    """Rules with one item a side, the rarer on the left."""

    key = "links"

    @property
    def size_text(self) -> str:
        return counted(len(self), "link") if self.kind == "link" else f"{counted(len(self), 'pair')} apart"

    def listing(self, rows: Sequence[Rule]) -> listings.Listing:
        return listings.links(rows, self._labels)

    def glance(self, n: int) -> listings.Glance:
        legend = "`chance` is the `both` that chance would give, and `lines` is what hiding the pair would move."
        return super().glance(n)._replace(legend=legend if self else "")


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

    @property
    def remark(self) -> str:
        return self._rules.remark

    def why_empty(self) -> str:
        return self._rules.why_empty()

    def _row(self, record: Mapping[str, Any]) -> Family:
        return typed(Family, {**record, "rule": typed(Rule, record)})


class Itemsets(MinedResult[Itemset]):
    key, noun, marker, row_type, default_table = "itemsets", "itemset", "items", Itemset, "classic_itemsets"

    def __init__(self, space: Workspace, data: Encoded, reading: Reading, search: ItemsetSearch, found: Table) -> None:
        super().__init__(space, data, reading, space.runner.store(found))
        self.scope = itemsets_scope(search.renamed(self._labels.shown))

    def listing(self, rows: Sequence[Itemset]) -> listings.Listing:
        return listings.itemsets(rows, self._labels)

    def to_mlxtend(self) -> "pandas.DataFrame":
        """The columns of mlxtend's `fpgrowth`, which its `association_rules` takes."""
        return self._as_mlxtend("analysis/results.mlxtend_itemsets")

    def why_empty(self) -> str:
        best = best_item_count(self._unexplained)
        return f"No itemset passes. Among all items, the best count is {best:,} of {self.baskets:,} baskets."
