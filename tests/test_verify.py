"""The plain recount and the audit, against brute force."""

import random
from fractions import Fraction

import oracle
import pytest
from helpers import PAPER_ITEMSETS, csv_baskets

from coherent_sql import UnknownItemError, open_baskets


def sides(entry):
    return frozenset(entry.antecedent), frozenset(entry.consequent)


def secrets(baskets, rng):
    items = sorted(oracle.all_items(baskets))
    itemsets = [rng.sample(items, rng.randint(2, min(3, len(items)))) for _ in range(2)]
    rule = rng.sample(items, min(3, len(items)))
    return itemsets, [(rule[1:], rule[:1])]


@pytest.mark.parametrize("seed", range(60))
def test_coherent_verdict(seed):
    baskets, rng = oracle.random_baskets(seed), random.Random(seed)
    (itemsets, rules), max_size = secrets(baskets, rng), rng.choice([None, None, 4, 5])
    repeated = [sorted(basket) * rng.randint(1, 2) for basket in baskets]
    verdict = open_baskets(repeated).verify(itemsets=itemsets, rules=rules, max_size=max_size, goal="rule")
    expected = oracle.exposed_coherent(baskets, itemsets, rules, max_size)
    assert {frozenset(sides(check)) for check in verdict.exposed} == expected
    assert (verdict.hidden, verdict.baskets) == (not expected, len(baskets))
    assert all(check.cells[:4] == oracle.cells(baskets, *sides(check)) for check in verdict.checks)


@pytest.mark.parametrize("seed", range(60))
def test_classic_verdict(seed):
    baskets, rng = oracle.random_baskets(seed), random.Random(seed)
    (itemsets, rules), items = secrets(baskets, rng), [min(oracle.all_items(baskets))]
    min_count, confidence, max_size = rng.randint(1, 8), rng.choice(["0.5", "0.8", "1"]), rng.choice([None, None, 3])
    verdict = open_baskets(baskets).classic_verify(
        itemsets=itemsets,
        rules=rules,
        items=items,
        min_support=Fraction(min_count, len(baskets)) if min_count <= len(baskets) else None,
        min_count=None if min_count <= len(baskets) else min_count,
        min_confidence=confidence,
        max_size=max_size,
    )
    of_item = oracle.exposed_classic(baskets, min_count, confidence, items, max_size=max_size)
    shortest = min((len(x | y) for x, y in of_item), default=0)
    witnesses = {(x, y) for x, y in of_item if len(x | y) == shortest and len(y) == 1}
    assert bool(witnesses) == bool(of_item)
    found = {sides(check) if check.consequent else sides(check)[0] for check in verdict.exposed}
    assert found == witnesses | oracle.exposed_classic(baskets, min_count, confidence, (), itemsets, rules)
    assert all(check.cells[:4] == oracle.cells(baskets, *sides(check)) for check in verdict.checks)
    assert all(check.exposed == (check.cells.excess > 0) for check in verdict.checks)


@pytest.mark.parametrize("seed", range(10))
def test_audit_of_any_two_tables(seed):
    before, rng = oracle.random_baskets(seed), random.Random(seed)
    after = [*before[1:], *(set(rng.sample("abcz", 2)) for _ in range(5)), oracle.all_items(before)]
    secret = frozenset(rng.sample(sorted(oracle.all_items(before)), 2))
    release, original = open_baskets(after), open_baskets(before)

    audit = release.verify(itemsets=[secret], goal="rule", original=original).audit
    old, new = (oracle.coherent_rules(b).keys() for b in (before, after))
    assert {frozenset(sides(rule)) for rule in audit.damage["rules"].lost} == {
        r for r in old - new if not secret <= frozenset().union(*r)
    }
    assert {frozenset(sides(rule)) for rule in audit.damage["rules"].created} == new - old
    assert audit.hidden == (not oracle.exposed_coherent(after, [secret]))
    assert audit.rows_added == 5
    for entry in audit.secrets:
        assert (entry.before[:4], entry.after[:4]) == tuple(oracle.cells(b, *sides(entry)) for b in (before, after))
    moved = [
        oracle.count(after, i) / len(after) - oracle.count(before, i) / len(before) for i in oracle.all_items(after)
    ]
    assert abs(audit.drift[0].support_after - audit.drift[0].support_before) == pytest.approx(max(map(abs, moved)))

    damage = release.classic_verify(itemsets=[secret], min_count=3, min_confidence=0.7, original=original).audit.damage
    old, new = (oracle.classic_rules(b, 3, "0.7").keys() for b in (before, after))
    lost = {(x, y) for x, y in old - new if not secret <= x | y}
    assert (set(map(sides, damage["rules"].lost)), set(map(sides, damage["rules"].created))) == (lost, new - old)
    old, new = ({s for s in oracle.frequent_itemsets(b, 3) if not secret <= s} for b in (before, after))
    assert {sides(itemset)[0] for itemset in damage["itemsets"].lost} == old - new


def test_an_absent_item_is_never_called_hidden(bakery):
    with pytest.raises(UnknownItemError, match=r"'Tee' is not in the release\. Did you mean 'Tea'"):
        open_baskets(bakery).verify(itemsets=["Milk,Tee"])


def test_spellings_cannot_smuggle_a_secret_past_verify(bakery):
    padded = [[" " * (k % 3) + item for item in basket] for k, basket in enumerate(csv_baskets(bakery))]
    assert len(open_baskets(padded).verify(itemsets=PAPER_ITEMSETS).exposed) == 8
    cased = [[item.upper() if k % 2 else item for item in basket] for k, basket in enumerate(csv_baskets(bakery))]
    assert len(open_baskets(cased, ignore_case=True).verify(itemsets=PAPER_ITEMSETS).exposed) == 8
