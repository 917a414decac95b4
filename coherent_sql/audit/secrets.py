"""A policy's secrets, each with the pairs and sides that must not be linked."""

from collections.abc import Container
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from coherent_sql import syntax
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names, Split

EVERY_SPLIT = 5  # items; the splits of a longer itemset double with each, so only one item is set against the rest


class Secret(NamedTuple):
    shown: str  # as findings name it
    names: Names
    pairs: list[tuple[str, str]]  # each with the end to treat first; none for a secret item, which has any partner
    splits: list[Split]  # those with several names on a side

    @property
    def ends(self) -> list[Names]:
        """Of each of these, one name must be treated."""
        return [*self.pairs] or [self.names]


def secrets(policy: Policy) -> list[Secret]:
    """Items, then rules, then itemsets: the order in which one may cover the pairs of the next."""
    found = [Secret(name, (name,), [], []) for name in policy.items]
    for rule in policy.rules:
        pairs = list(product(rule.antecedent, rule.consequent))
        found.append(Secret(syntax.show_rule(*rule, policy.aim.arrow), rule.items, pairs, [rule] * (len(pairs) > 1)))
    return found + [
        Secret(syntax.show_itemset(names), names, list(combinations(names, 2)), _splits(names))
        for names in policy.itemsets
    ]


def only(policy: Policy, shown: Container[str]) -> Policy:
    """The policy with just these of its secrets."""
    return replace(
        policy,
        items=tuple(name for name in policy.items if name in shown),
        rules=tuple(rule for rule in policy.rules if syntax.show_rule(*rule, policy.aim.arrow) in shown),
        itemsets=tuple(names for names in policy.itemsets if syntax.show_itemset(names) in shown),
    )


def _splits(names: Names) -> list[Split]:
    if len(names) < 3:
        return []
    sizes = range(1, len(names) // 2 + 1) if len(names) <= EVERY_SPLIT else [1]
    splits = [Split(tuple(n for n in names if n not in y), y) for size in sizes for y in combinations(names, size)]
    return list({frozenset(split): split for split in splits}.values())
