"""Why a search for rules found none, and what comes nearest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from coherent_sql.api.rows import Rule
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.roots import Floor
from coherent_sql.errors import LimitError
from coherent_sql.mine.found import Criterion
from coherent_sql.mine.nothing import best_rule
from coherent_sql.mine.request import DEFAULT_MIN_COUNT, RuleSearch

NEAR_MISSES = 5


@dataclass(frozen=True)
class Emptiness:
    data: Encoded
    search: RuleSearch
    run: Callable[[RuleSearch], list[Rule]]  # another search on the same baskets

    @property
    def has_near_misses(self) -> bool:
        search = self.search
        return search.criterion.kind == "coherent" and not (search.near or search.significant or self._few_customers)

    def near_misses(self) -> list[Rule]:
        search = self.search
        containing = search.containing or ((search.target,) if len(search.target) == 1 else ())
        near = RuleSearch(Criterion.coherent(search.criterion.floor.count), near=NEAR_MISSES, containing=containing)
        near = replace(near, value=search.value, customer=search.customer, min_customers=search.min_customers)
        return self.run(near)[:NEAR_MISSES]

    @cached_property
    def reason(self) -> str:
        search, kind = self.search, self.search.criterion.kind
        if self._few_customers:
            return f"No rule has {search.min_customers:,} customers or more. --min-customers 1 keeps those with fewer."
        if search.significant:
            return "No rule is significant at this level. Leave out --significant to see those that hold."
        if search.near:
            return "No pair that misses coherence is in enough baskets."
        if search.criterion.by_chance:
            return (
                f"No pair is {'linked' if kind == 'link' else 'apart'} beyond chance. That takes many baskets, so "
                "--roll-up may help. `classic rules --top 10` shows the strongest rules without a test."
            )
        if kind == "classic":
            return self._classic_reason()
        if too_rare := self._too_rare():
            return too_rare
        if kind == "negative":
            return "No rule about absence holds: that needs two sides that nearly split the baskets between them."
        return (
            "No rule is coherent: that needs two sides that are bought together more often than either is "
            "bought without the other. For weaker links, try `links` or `classic rules`."
        )

    @cached_property
    def _few_customers(self) -> bool:
        """Whether --min-customers is what emptied the result."""
        search = self.search
        if not search.customer or search.min_customers == 1:
            return False
        return bool(self.run(replace(search, customer=None, sort="n_both", top=1)))

    def _too_rare(self) -> str | None:
        """The reason, if a raised --min-count is what emptied the result."""
        criterion = self.search.criterion
        if criterion.floor.count <= DEFAULT_MIN_COUNT:
            return None
        none = f"No {criterion.kind} rule rests on {criterion.floor.count:,} baskets or more."
        coherent, lowered = criterion.kind == "coherent", replace(criterion, floor=Floor(DEFAULT_MIN_COUNT))
        try:
            found = self.run(replace(self.search, criterion=lowered, sort="n_both" if coherent else None, top=1))
        except LimitError:
            return f"{none} Try a lower --min-count."
        if not found:
            return None
        best = f"The most is {max(rule.n_both for rule in found):,}" if coherent else "Some rest on fewer"
        return f"{none} {best}: lower --min-count."

    def _classic_reason(self) -> str:
        search, n_baskets = self.search, self.data.stats.n_baskets
        count, confidence = best_rule(self.data, search.criterion.floor, search.max_size)
        best = "" if confidence is None else f", and the best confidence at this support is {confidence:.4g}"
        filters = {
            "--min-lift": search.criterion.lift,
            "--given": search.given,
            "--target": search.target,
            "--with": search.containing,
        }
        used = " and ".join(option for option, value in filters.items() if value)
        return f"No rule passes. Among all rules, the best count is {count:,} of {n_baskets:,} baskets{best}." + (
            used and f" That is without {used}."
        )
