"""The innocent itemsets and rules that removals put at risk."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import frequent_itemsets
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import lattice
from coherent_sql.hide.remove.secrets import Claim, Pattern
from coherent_sql.hide.request import Request

MOST_ITEMSETS = 20_000
MOST_RULES = 40_000
SPARE = 10
NEAR_MISS = Fraction(3, 4)  # of the confidence: how far down to look when there are too many splits to list
ITEMSET_WEIGHT = 2**-10  # beside a rule's 1: among plans that harm as many rules, spare the itemsets


class Border(NamedTuple):
    """Claims under each measure of damage, those most at risk first."""

    by_itemsets: list[Claim]
    by_rules: list[Claim]
    complete: bool


def border(data: Encoded, request: Request, most_removed: Mapping[int, int], with_rules: bool) -> Border:
    """`most_removed` says in how many baskets each item could be removed."""
    runner, floor, confidence = data.runner, request.criterion.floor, request.criterion.confidence
    if set(most_removed) <= set(request.items):  # whatever holds a secret item is meant to go
        return Border([], [], True)
    with runner.scope():
        max_size = request.policy.max_size
        frequent = lattice(data, frequent_itemsets(data, floor, max_size), max_size)
        if with_rules:  # a plan may also remove more than hiding needs, to prop up a confidence
            most_removed = {item: 2 * baskets + SPARE for item, baskets in most_removed.items()}
        hidden = [*request.itemsets, *((item,) for item in request.items)]
        reach = runner.table(
            "hide/remove/reach",
            sides=frequent.sides,
            cuts=runner.values("cuts", {"i": "int", "most": "bigint"}, most_removed.items()),
            secrets=Itemsets.of(data, {*hidden, *(tuple(sorted(x + y)) for x, y in request.rules)}).table,
        )
        # A left side stays frequent under a new rule, which bounds how far a confidence can rise.
        rise = Fraction(floor.count, floor.count + sum(most_removed.values()))
        crowded = (reach.size or 0) > MOST_ITEMSETS and rise < NEAR_MISS
        lowest = Fraction(math.floor(confidence * (NEAR_MISS if crowded else rise) * 1000), 1000)
        risks, rules = None, []
        if with_rules:
            touched = runner.query("hide/remove/touched", reach=reach, hidden=Itemsets.of(data, hidden))
            splits = frequent.splits(lowest, touched)
            risks = runner.table("hide/remove/rule_risks", splits=splits, reach=reach, confidence=confidence)
            rules = runner.rows("hide/remove/border_rules", risks=risks, reach=reach, most=MOST_RULES)
        itemsets = runner.rows(
            "hide/remove/border_itemsets", reach=reach, risks=risks, floor=floor.count, most=MOST_ITEMSETS
        )
    near = [Pattern(tuple(whole), tuple(left), n_whole, n_left) for whole, left, n_whole, n_left in rules]
    rule_claims = [Claim(rule, rule.holds(request), floor.count) for rule in near]
    itemset_claims = [Claim(Pattern(tuple(s), tuple(s), n, n), True, floor.count) for s, n, _ in itemsets]
    # A rule whose confidence is safe falls only with its itemset, so one weighted claim stands for all such.
    apart = Counter(claim.pattern.whole for claim in rule_claims if claim.should_hold)
    carriers = [
        claim._replace(weight=n_rules - apart[claim.pattern.whole] + ITEMSET_WEIGHT)
        for claim, (_, _, n_rules) in zip(itemset_claims, itemsets, strict=True)
    ]
    complete = not crowded and len(itemsets) < MOST_ITEMSETS and len(rules) < MOST_RULES
    return Border(itemset_claims, carriers + rule_claims if with_rules else [], complete)
