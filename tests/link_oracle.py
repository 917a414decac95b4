"""The link test by brute force, and data to try it on. It imports nothing from the product."""

import math
import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product

import oracle

RATE = 0.05


def bands(baskets):
    grouped = defaultdict(list)
    for basket in baskets:
        grouped[math.floor(math.log(len(basket) or 0.5, 1.3))].append(basket)
    return grouped.values()


def margins(baskets, a, b):
    """(n, holders of a, holders of b) in each band. `a` and `b` are sets of items, any of which counts."""
    return [(len(band), *(sum(bool(side & basket) for basket in band) for side in (a, b))) for band in bands(baskets)]


def together(baskets, a, b):
    return sum(bool(a & basket and b & basket) for basket in baskets)


def chance(baskets, a, b):
    return sum(Fraction(x * y, n) for n, x, y in margins(baskets, a, b))


def binomial_p(baskets, a, b):
    both, mean, table = together(baskets, a, b), chance(baskets, a, b), margins(baskets, a, b)
    if both < 2 or both <= mean:
        return 1
    forced = sum(max(0, x + y - n) for n, x, y in table)
    free = sum(min(x, y) for _, x, y in table) - forced
    q = (mean - forced) / free
    return float(sum(math.comb(free, k) * q**k * (1 - q) ** (free - k) for k in range(both - forced, free + 1)))


def permutation_p(baskets, a, b):
    """The exact chance of so many shared baskets, if each band's holders of `a` were drawn at random."""
    total = {0: Fraction(1)}
    for n, x, y in margins(baskets, a, b):
        summed = Counter()
        for (so_far, p), k in product(total.items(), range(min(x, y) + 1)):
            summed[so_far + k] += p * Fraction(math.comb(y, k) * math.comb(n - y, x - k), math.comb(n, x))
        total = summed
    return float(sum(p for k, p in total.items() if k >= together(baskets, a, b)))


def linked(baskets, itemsets=(), rules=(), items=(), slack=1.0):
    """The linked pairs. The product bounds the binomial tail from above, so `slack` allows for that."""
    present = oracle.all_items(baskets)
    secrets = [
        *(list(combinations(itemset, 2)) for itemset in itemsets),
        *(list(product(*rule)) for rule in rules),
        *([(item, other) for other in present - {item}] for item in items),
    ]
    found = set()
    for pairs in secrets:
        pairs = [pair for pair in pairs if present >= set(pair)]
        found |= {
            frozenset([a, b])
            for a, b in pairs
            if slack * binomial_p(baskets, {a}, {b}) <= RATE / len(secrets) / len(pairs)
        }
    return found


def shop(seed, n_baskets=400, n_items=40, pairs=(("a", "b"),), share=0.12):
    """Independent items of falling popularity in baskets of many lengths, and some pairs that go together."""
    rng = random.Random(seed)
    names, weights = [f"i{k}" for k in range(n_items)], [1 / (k + 2) for k in range(n_items)]
    baskets = []
    for _ in range(n_baskets):
        basket = set(rng.choices(names, weights, k=rng.choice([1, 2, 3, 5, 8, 12])))
        for pair in pairs:
            basket |= set(pair) if rng.random() < share else {item for item in pair if rng.random() < 0.02}
        baskets.append(basket)
    return baskets


def totals(baskets):
    return Counter(item for basket in baskets for item in basket)
