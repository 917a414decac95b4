"""The answers that the analysis must give, worked out on sets. It shares no code with the product."""

import math
import random
from fractions import Fraction


def receipts(seed):
    """Lines (tid, item, shop, price in cents), with repeats, blank prices and refunds. Shops differ in taste."""
    chance, lines = random.Random(seed), []
    for tid in range(chance.randint(60, 300)):
        shop = chance.choice(["2", "10", "north"][: 2 + seed % 2])
        items = [item for item in "abcdefg" if chance.random() < 0.25] or ["h"]
        items += ["b"] * ("a" in items and chance.random() < (0.95 if shop == "2" else 0.1))
        items += ["d", "c"] * ("c" in items or "d" in items) * (chance.random() < 0.7)
        items += ["z", "e"] * (shop == "10" and chance.random() < 0.2)
        lines += [(tid, item, shop, chance.choice([None, *range(-100, 999, 37)])) for item in items]
    return lines


def baskets_in(lines, shop=None):
    baskets = {}
    for tid, item, place, _ in lines:
        if shop in (None, place):
            baskets.setdefault(tid, set()).add(item)
    return baskets


def cells(baskets, x, y):
    held = [(set(x) <= basket, set(y) <= basket) for basket in baskets.values()]
    return tuple(held.count(cell) for cell in [(True, True), (True, False), (False, True), (False, False)])


def money(lines, items, shop=None):
    """In the baskets that hold all the items: the cents of every line, and of those items' lines."""
    holders = {tid for tid, basket in baskets_in(lines, shop).items() if set(items) <= basket}
    inside = [(item, cents or 0) for tid, item, _, cents in lines if tid in holders]
    return sum(cents for _, cents in inside), sum(cents for item, cents in inside if item in items)


def change_p_value(right, wrong, other_right, other_wrong):
    """Twice the hypergeometric tail in the direction of the change."""
    n, other = right + wrong, other_right + other_wrong
    total = right + other_right
    tail = range(right, total + 1) if right * other >= other_right * n else range(right + 1)
    ways = sum(math.comb(n, k) * math.comb(other, total - k) for k in tail)
    return min(1, float(Fraction(2 * ways, math.comb(n + other, total))))


def families(rules):
    """[items, rules] for each family, in one pass over rules that come best first."""
    found, home = [], {}  # `home` keeps the items in the order in which they were first seen
    for rule in rules:
        items = sorted(rule.antecedent + rule.consequent)
        family = next((home[item] for item in home if item in items), None)
        if family is None:
            found.append(family := ([], []))
        family[1].append(rule)
        for item in items:
            if item not in home:
                home[item] = family
                family[0].append(item)
    return found


def votes(baskets, item, by_cosine):
    """The weight of each of an item's partners."""
    n_item, weights = sum(item in basket for basket in baskets), {}
    for partner in set().union(*baskets) - {item}:
        n_partner = sum(partner in basket for basket in baskets)
        both = sum({item, partner} <= basket for basket in baskets)
        cosine = both / math.sqrt(n_item * n_partner)
        if by_cosine and both:
            weights[partner] = cosine
        elif both * len(baskets) > n_item * n_partner:
            weights[partner] = cosine**1.5 * ((both - n_item * n_partner / len(baskets) / 2) / (n_item + 10)) ** 2
    return weights


def scores(baskets, asked, by_cosine):
    """The score of every item that the asked basket lacks."""
    cast = [votes(baskets, item, by_cosine) for item in asked]
    return {
        item: sum(weights.get(item, 0) for weights in cast)
        + (0 if by_cosine else (sum(item in basket for basket in baskets) / len(baskets)) ** 3.5 * 0.4)
        for item in set().union(*baskets) - set(asked)
    }
