"""The *border*: the bystanders, itemsets and rules that are no secret, which removals put at risk."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from coherent_sql.audit.damage import Scope, frequent_lattice, size_for_rules
from coherent_sql.counting.encode import Encoded
from coherent_sql.hide import tuning
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.conditions.confidence import conditions
from coherent_sql.hide.request import Request


class Border(NamedTuple):
    """The conditions under each measure of damage, those most at risk first."""

    by_itemsets: list[Condition]
    by_rules: list[Condition]
    complete: bool


def border(data: Encoded, request: Request, most_removed: Mapping[int, int]) -> Border:
    """`most_removed` says in how many baskets each item could be removed."""
    runner, floor, confidence = data.runner, request.criterion.floor.count, request.criterion.confidence
    if set(most_removed) <= set(request.items):  # whatever holds a secret item is meant to go
        return Border([], [], True)
    with_rules, asked = request.policy.min_confidence is not None, Scope.of(data, request.policy)
    if with_rules:  # a plan may also remove more than hiding needs, to prop up a confidence
        most_removed = {item: 2 * baskets + tuning.SPARE_REMOVALS for item, baskets in most_removed.items()}
    with runner.scope():
        frequent, scope = frequent_lattice(data, asked)
        secrets = {(items, True) for items in (*request.itemsets, *((item,) for item in request.items))}
        secrets |= {(tuple(sorted(x + y)), False) for x, y in request.rules}
        reach = runner.table(
            "hide/remove/border.reach",
            sides=frequent.sides,
            removable=runner.values("removable", {"i": "int", "most": "bigint"}, most_removed.items()),
            secrets=runner.values("secrets", {"items": "ints", "hidden": "boolean"}, secrets),
        )
        # A left side stays frequent under a new rule, which bounds how far a confidence can rise.
        rise = Fraction(floor, floor + sum(most_removed.values()))
        crowded = (reach.size or 0) > tuning.MOST_BORDER_ITEMSETS and rise < tuning.NEAR_MISS
        lowest = Fraction(math.floor(confidence * (tuning.NEAR_MISS if crowded else rise) * 1000), 1000)
        risks, rules, size = None, [], size_for_rules(frequent) if with_rules else None
        if with_rules:
            touched = runner.query("hide/remove/border.touched", reach=reach, max_size=size)
            splits = frequent.splits(lowest, touched)
            risks = runner.table("hide/remove/border.rule_risks", splits=splits, reach=reach, confidence=confidence)
            rules = runner.rows("hide/remove/border.rules", risks=risks, reach=reach, most=tuning.MOST_BORDER_RULES)
        itemsets = runner.rows(
            "hide/remove/border.itemsets", reach=reach, risks=risks, floor=floor, most=tuning.MOST_BORDER_ITEMSETS
        )
    near = conditions(data, request, ((tuple(items), tuple(x), tuple(y), n, n_x) for items, x, y, n, n_x in rules))
    near = [rule._replace(should_hold=True) if rule.lead > 0 else rule for rule in near]
    held = conditions(data, request, ((tuple(items), tuple(items), (), n, n) for items, n, _ in itemsets))
    held = [itemset._replace(should_hold=True) for itemset in held]
    # A rule whose confidence is safe falls only with its itemset, so one weighted condition stands for all such.
    apart = Counter(rule.items for rule in near if rule.should_hold)
    carriers = [
        itemset._replace(weight=n_rules - apart[itemset.items] + tuning.ITEMSET_WEIGHT)
        for itemset, (_, _, n_rules) in zip(held, itemsets, strict=True)
    ]
    cut_short = len(held) == tuning.MOST_BORDER_ITEMSETS or len(near) == tuning.MOST_BORDER_RULES
    return Border(held, carriers + near if with_rules else [], not (crowded or cut_short or size or scope != asked))
