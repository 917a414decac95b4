"""A policy in the data's own item ids: what a hider is asked to do."""

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from coherent_sql import syntax
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lookup import item_ids
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.hide import tuning
from coherent_sql.mine.found import Criterion
from coherent_sql.policy import Policy
from coherent_sql.syntax import Split

Items = tuple[int, ...]  # ascending
Sides = tuple[Items, Items]


@dataclass(frozen=True)
class Request:
    policy: Policy
    criterion: Criterion  # its floor is a plain count
    itemsets: tuple[Items, ...]
    rules: tuple[Sides, ...]
    items: Items
    keep_rules: tuple[Sides, ...]
    keep_itemsets: tuple[Items, ...]
    protect: frozenset[int]
    names: dict[int, str]  # of every item that the policy names
    random: random.Random  # the only source of chance, so that a seed repeats a run
    frozen: Table | None = None  # (t): baskets that went out in an earlier release; they count, but may not change

    @property
    def secrets(self) -> list[frozenset[int]]:
        """The items of each secret itemset and rule."""
        return [*map(frozenset, self.itemsets), *(frozenset(x + y) for x, y in self.rules)]

    def margin(self, base: int) -> int:
        """How many baskets past the boundary to go. Call it once for each rule: it may draw."""
        share: Fraction | float | None = self.policy.margin
        if share is None:
            if self.policy.fewest_rows or self.policy.means.baseline:
                return 0
            return max(1, round(self.random.uniform(*tuning.RANDOM_MARGIN) * base))
        return math.ceil(share * base)

    def show(self, items: Iterable[int]) -> str:
        return syntax.show_itemset(sorted(self.names.get(item, "...") for item in items))

    def show_rule(self, x: Items, y: Items) -> str:
        """An itemset has no `y`."""
        sides = [self.show(side) for side in (x, y) if side]
        return f" {self.policy.aim.arrow} ".join(sorted(sides) if self.policy.aim.symmetric else sides)


def request_for(data: Encoded, policy: Policy, seed: int, frozen: Table | None = None) -> Request:
    ids = item_ids(data, policy.named_items)

    def items(names: Iterable[str]) -> Items:
        return tuple(sorted({ids[name] for name in names}))

    def sides(rule: Split) -> Sides:
        if len(items(rule.items)) < len(rule.items):
            raise OptionError(f"With --ignore-case, the rule {syntax.show_rule(*rule)} names an item twice.")
        return items(rule.antecedent), items(rule.consequent)

    for names in policy.itemsets:
        if len(items(names)) < len(names):
            raise OptionError(f"With --ignore-case, the itemset {syntax.show_itemset(names)} names an item twice.")
    criterion = policy.criterion()
    return Request(
        policy=policy,
        criterion=replace(criterion, floor=Floor(criterion.floor.baskets(data.stats.n_baskets))),
        itemsets=tuple(dict.fromkeys(map(items, policy.itemsets))),
        rules=tuple(dict.fromkeys(map(sides, policy.rules))),
        items=items(policy.items),
        keep_rules=tuple(sides(entry) for entry in policy.keep if isinstance(entry, Split)),
        keep_itemsets=tuple(items(entry) for entry in policy.keep if not isinstance(entry, Split)),
        protect=frozenset(items(policy.protect)),
        names={i: name for name, i in ids.items()},
        random=random.Random(seed),
        frozen=frozen,
    )
