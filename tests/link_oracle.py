"""The link test by brute force, and data to try it on. It imports nothing from the product."""

import math
import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product

import oracle

RATE = 0.05


def margins(baskets, a, b, other_than=None):
    """(n, holders of a, holders of b) in each band of the lines `other_than` some items; or over all baskets.

    `a` and `b` are sets of items, any of which counts.
    """
    bands = defaultdict(list)
    for basket in baskets:
        bands[other_than and math.floor(math.log(len(basket - other_than) or 0.5, 1.3))].append(basket)
    return [(len(band), *(sum(bool(side & basket) for basket in band) for side in (a, b))) for band in bands.values()]


def together(baskets, a, b):
    return sum(bool(a & basket and b & basket) for basket in baskets)


def chance(baskets, a, b, other_than=None):
    return sum(Fraction(x * y, n) for n, x, y in margins(baskets, a, b, other_than))


def binomial_tails(baskets, a, b, other_than=None):
    """The chance of so many shared baskets or more, and of so few or fewer; 1 on the side that they do not lie on."""
    both, mean, table = together(baskets, a, b), chance(baskets, a, b, other_than), margins(baskets, a, b, other_than)
    if both == mean or mean < both < 2:
        return 1, 1
    forced = sum(max(0, x + y - n) for n, x, y in table)
    free = sum(min(x, y) for _, x, y in table) - forced
    q = (mean - forced) / free
    counts = range(both - forced, free + 1) if both > mean else range(both - forced + 1)
    tail = float(sum(math.comb(free, k) * q**k * (1 - q) ** (free - k) for k in counts))
    return (tail, 1) if both > mean else (1, tail)


def binomial_p(baskets, a, b):
    """The least of the three ways to show: above plain chance, above both banded figures, or below both."""
    plain, one, other = (binomial_tails(baskets, a, b, other_than) for other_than in (None, a, b))
    return min(plain[0], max(one[0], other[0]), max(one[1], other[1]))


def shuffled_counts(baskets, a, b, rng, times):
    """The joint counts when the item `a` is put in as many other baskets, taken at random. No formula is involved."""
    n_a = sum(a in basket for basket in baskets)
    return [sum(b in basket for basket in rng.sample(baskets, n_a)) for _ in range(times)]


def linked(baskets, itemsets=(), rules=(), items=(), slack=1.0):
    """The pairs that show. The product bounds the binomial tail from above, so `slack` allows for that."""
    present = oracle.all_items(baskets)
    secrets = [  # each with its number of splits that have several items on a side, which take a share of the rate
        *((list(combinations(names, 2)), 2 ** (len(names) - 1) - 1 if len(names) > 2 else 0) for names in itemsets),
        *((list(product(x, y)), len(x) + len(y) > 2) for x, y in rules),
        *(([(item, other) for other in present - {item}], 0) for item in items),
    ]
    found = set()
    for pairs, splits in secrets:
        pairs = [pair for pair in pairs if present >= set(pair)]
        found |= {
            frozenset([a, b])
            for a, b in pairs
            if slack * binomial_p(baskets, {a}, {b}) <= RATE / 3 / len(secrets) / (len(pairs) + splits)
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
