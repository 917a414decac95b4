"""Look at the data before mining it: its sizes, and the splits of one itemset."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from coherent_sql.api.searches import several_itemsets
from coherent_sql.counting.lookup import named_itemsets
from coherent_sql.counting.narrowing import Named
from coherent_sql.mine.explain import Samples, all_splits, check_explainable
from coherent_sql.mine.found import named_sides
from coherent_sql.report.display import Display, Displayed
from coherent_sql.syntax import ItemsetLike, Names, show_rule
from coherent_sql.workspace.workspace import Reading, Workspace


@dataclass(frozen=True, repr=False)
class Info(Displayed):
    baskets: int
    items: int
    lines: int
    empty_baskets: int
    lengths: dict[str, float]  # min, median, mean, max
    commonest: list[dict[str, Any]]  # item, count, support, and name with `names`
    reading: Reading

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _display(self) -> Display:
        title = f"{self.baskets:,} baskets, {self.items:,} items, {self.lines:,} lines"
        header = list(self.commonest[0]) if self.commonest else []
        return Display(title, header, [list(item.values()) for item in self.commonest], str(self.reading))


@dataclass(frozen=True)
class ExplainedSplit:
    """`scd_antecedent_only` baskets with the antecedent alone would break the rule; likewise the consequent."""

    antecedent: Names
    consequent: Names
    n_both: int
    n_antecedent_only: int
    n_consequent_only: int
    n_neither: int
    scd: int
    support: float
    confidence: float | None
    lift: float | None
    coherent: bool
    both_over_antecedent_only: bool
    both_over_consequent_only: bool
    neither_over_antecedent_only: bool
    neither_over_consequent_only: bool
    scd_antecedent_only: int
    scd_consequent_only: int
    paper_scd_antecedent_only: int
    paper_scd_consequent_only: int
    samples: dict[str, list[str]]  # a few tids for each cell
    antecedent_names: Names | None = None  # with `names`
    consequent_names: Names | None = None


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    baskets: int
    splits: list[ExplainedSplit]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _display(self) -> Display:
        header = ["split", "both", "X only", "Y only", "neither", "scd", "coherent"]
        rows = [
            [
                show_rule(s.antecedent_names or s.antecedent, s.consequent_names or s.consequent, "<=>"),
                *(s.n_both, s.n_antecedent_only, s.n_consequent_only, s.n_neither, s.scd),
                "yes" if s.coherent else "no",
            ]
            for s in self.splits
        ]
        return Display(f"Every split, in {self.baskets:,} baskets", header, rows)


def info(space: Workspace, top: int) -> Info:
    data, reading = space.encode()
    runner, stats = space.runner, data.stats
    ((*lengths, empty),) = runner.rows("counting/encode.lengths", baskets=data.baskets, lines=data.lines)
    singles = runner.query("mine/result.commonest", items=data.items, top=top)
    labels = space.loaded.labels
    rows = runner.rows(
        "mine/result.itemsets", sides=named_sides(data, singles, labels), grouped=False, top=None, labels=labels
    )
    commonest = [
        {"item": items[0]} | ({"name": names[0][0]} if names else {}) | {"count": n, "support": support}
        for items, *names, n, support in rows
    ]
    by_name = dict(zip(["min", "median", "mean", "max"], lengths, strict=True))
    return Info(stats.n_baskets, stats.n_items, stats.n_lines, empty, by_name, commonest, reading)


def explain(space: Workspace, given: Sequence[ItemsetLike]) -> Explanation:
    typed = several_itemsets(given)
    check_explainable(typed)
    wanted = tuple(map(space.labels.ids, typed))
    data, _ = space.encode(Named(wanted))
    itemsets = named_itemsets(data, wanted)
    samples = Samples(data, itemsets)

    def shown(items: Names) -> Names | None:
        return space.labels.shown(items) if space.loaded.labels else None

    splits = [
        replace(
            ExplainedSplit(tuple(x), tuple(y), *rest, samples=samples.of(x, y)),  # type: ignore[misc]
            antecedent_names=shown(x),
            consequent_names=shown(y),
        )
        for x, y, *rest in space.runner.fetch(all_splits(data, itemsets))
    ]
    return Explanation(data.stats.n_baskets, splits)
