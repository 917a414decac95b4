"""Brute force from the definitions. It imports nothing from the product."""

import random
from fractions import Fraction
from itertools import combinations


def count(baskets, items):
    return sum(set(items) <= basket for basket in baskets)


def cells(baskets, x, y):
    """(both, X only, Y only, neither)"""
    seen = [(set(x) <= basket, set(y) <= basket) for basket in baskets]
    return tuple(seen.count(cell) for cell in [(True, True), (True, False), (False, True), (False, False)])


def scd(four):
    both, x_only, y_only, neither = four
    return min(both, neither) - max(x_only, y_only)


def subsets(items, smallest=1, largest=None):
    items = sorted(items)
    for size in range(smallest, (len(items) if largest is None else largest) + 1):
        yield from map(frozenset, combinations(items, size))


def all_items(baskets):
    return set().union(*baskets)


def directed_splits(itemset):
    return [(x, frozenset(itemset) - x) for x in subsets(itemset, 1, len(itemset) - 1)]


def splits(itemset):
    return [(x, y) for x, y in directed_splits(itemset) if min(itemset) in x]


def coherent_rules(baskets, max_size=3, min_count=2):
    """{frozenset({X, Y}): both}"""
    return {
        frozenset([x, y]): four[0]
        for itemset in subsets(all_items(baskets), 2, max_size)
        if count(baskets, itemset) >= min_count
        for x, y in splits(itemset)
        if scd(four := cells(baskets, x, y)) > 0
    }


def negative_rules(baskets, max_size=3, min_count=2):
    found = {}
    for itemset in subsets(all_items(baskets), 2, max_size):
        for x, y in splits(itemset):
            both, x_only, y_only, neither = cells(baskets, x, y)
            if min(x_only, y_only) > max(both, neither) and min(x_only, y_only) >= min_count:
                found[frozenset([x, y])] = both
    return found


def levelwise_rules(baskets, max_size=None, min_count=2):
    every = coherent_rules(baskets, max_size, min_count)
    found, size, candidates = {}, 2, set(subsets(all_items(baskets), 2, 2))
    while candidates:
        level = {rule: both for rule, both in every.items() if frozenset().union(*rule) in candidates}
        found |= level
        size += 1
        itemsets = {frozenset().union(*rule) for rule in level}
        candidates = {a | b for a in itemsets for b in itemsets if len(a | b) == size}
    return found


def frequent_itemsets(baskets, min_count, max_size=None):
    counted = {itemset: count(baskets, itemset) for itemset in subsets(all_items(baskets), 1, max_size)}
    return {itemset: n for itemset, n in counted.items() if n >= min_count}


def classic_rules(baskets, min_count, min_confidence, max_size=None):
    """{(X, Y): both}"""
    frequent = frequent_itemsets(baskets, min_count, max_size)
    return {
        (x, y): both
        for itemset, both in frequent.items()
        for x, y in directed_splits(itemset)
        if Fraction(both, frequent[x]) >= Fraction(min_confidence)
    }


def exposed_coherent(baskets, itemsets=(), rules=(), max_size=None):
    """The coherent rules that give away one of the itemsets, and those of `rules` that still hold."""
    exposed = {frozenset(map(frozenset, rule)) for rule in rules if scd(cells(baskets, *rule)) > 0}
    for secret in map(frozenset, itemsets):
        most = max(1, (max_size or 0) - len(secret))
        for extra in subsets(all_items(baskets) - secret, 0, most):
            if not extra or count(baskets, secret | extra) >= 2:
                exposed |= {frozenset(s) for s in splits(secret | extra) if scd(cells(baskets, *s)) > 0}
    return exposed


def exposed_classic(baskets, min_count, min_confidence, items=(), itemsets=(), rules=(), max_size=None):
    """The secret itemsets that are frequent, and the rules that hold and are secret or have a secret item."""
    holding = classic_rules(baskets, min_count, min_confidence, max_size)
    return (
        {frozenset(itemset) for itemset in itemsets if count(baskets, itemset) >= min_count}
        | {(x, y) for x, y in holding if set(items) & (x | y)}
        | {
            (frozenset(x), frozenset(y))
            for x, y in rules
            if (both := count(baskets, {*x, *y})) >= min_count
            and Fraction(both, count(baskets, x)) >= Fraction(min_confidence)
        }
    )


def random_baskets(seed, most_items=7, most_baskets=40):
    """Sparse or dense, with items that travel together, some empty baskets, and at times over a bitmap word."""
    rng = random.Random(seed)
    items = "abcdefghijkl"[: rng.randint(3, most_items)]
    density = rng.choice([0.1, 0.25, 0.5, 0.8])
    bundles = [rng.sample(items, rng.randint(2, min(4, len(items)))) for _ in range(rng.randint(1, 3))]
    baskets = [set(bundles[0])]
    for _ in range(rng.randint(3, most_baskets) * rng.choice([1, 1, 1, 4])):
        basket = {item for item in items if rng.random() < density}
        if rng.random() < 0.7:
            bundle = rng.choice(bundles)
            basket = basket | set(bundle) if rng.random() < 0.5 else basket - set(bundle)
        baskets.append(set() if rng.random() < 0.08 else basket)
    return baskets
