"""Every search and both counting strategies, against brute force on seeded random tables."""

import random
from fractions import Fraction

import duckdb
import oracle
import pytest
from helpers import cells, directed, lines_of, symmetric

from coherent_sql import open_baskets
from coherent_sql.engine.duckdb_backend import DuckDBBackend
from coherent_sql.mine import rare

STRATEGIES = ["joins", "bitmaps"]


def case(seed):
    baskets = oracle.random_baskets(seed)
    return baskets, open_baskets(baskets, strategy=STRATEGIES[seed % 2]), random.Random(seed)


def some_items(rng, baskets, most=2):
    return rng.sample(sorted(oracle.all_items(baskets)), rng.randint(1, most))


def within(x, y, other_x, other_y):
    return other_x <= x and other_y <= y and (other_x, other_y) != (x, y)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("seed", range(100))
def test_complete_search(seed, strategy):
    baskets, rng = oracle.random_baskets(seed), random.Random(seed)
    max_size, min_count = rng.choice([2, 3, 3, 4, 5, 6]), rng.choice([1, 2, 2, 3])
    rules = list(open_baskets(baskets, strategy=strategy).mine(max_size=max_size, min_count=min_count))
    assert symmetric(rules) == oracle.coherent_rules(baskets, max_size, min_count)
    for rule in rules:
        assert cells(rule) == oracle.cells(baskets, rule.antecedent, rule.consequent)
        assert rule.scd == oracle.scd(cells(rule))
    assert [rule.scd for rule in rules] == sorted((rule.scd for rule in rules), reverse=True)


@pytest.mark.parametrize("seed", range(100, 200))
def test_levelwise_search(seed):
    baskets, source, rng = case(seed)
    max_size, min_count = rng.choice([None, None, 3]), rng.choice([1, 2])
    rules = source.mine(search="levelwise", max_size=max_size, min_count=min_count)
    assert symmetric(rules) == oracle.levelwise_rules(baskets, max_size, min_count)


@pytest.mark.parametrize("seed", range(200, 260))
def test_classic_rules_with_thresholds_on_a_count(seed):
    baskets, source, rng = case(seed)
    (x, y), both = rng.choice(list(oracle.classic_rules(baskets, 1, 0).items()))
    confidence, max_size = Fraction(both, oracle.count(baskets, x)), rng.choice([None, None, 2, 3])
    rules = source.classic_rules(min_support=Fraction(both, len(baskets)), min_confidence=confidence, max_size=max_size)
    expected = oracle.classic_rules(baskets, both, confidence, max_size)
    assert directed(rules) == expected
    assert max_size or (x, y) in expected
    assert all(cells(r) == oracle.cells(baskets, r.antecedent, r.consequent) for r in rules.head(20))


@pytest.mark.parametrize("seed", range(300, 340))
def test_itemsets(seed):
    baskets, source, rng = case(seed)
    min_count, max_size = rng.randint(1, 5), rng.choice([None, None, 1, 2, 3])
    kind, wanted = rng.choice(["all", "closed", "maximal"]), rng.choice([[], [some_items(rng, baskets)]])
    frequent = oracle.frequent_itemsets(baskets, min_count)
    expected = {
        items: n
        for items, n in frequent.items()
        if len(items) <= (max_size or 99) and all(items >= set(w) for w in wanted)
        if kind == "all" or not any(items < other and (kind == "maximal" or m == n) for other, m in frequent.items())
    }
    found = source.classic_itemsets(
        min_count=min_count, max_size=max_size, closed=kind == "closed", maximal=kind == "maximal", containing=wanted
    )
    assert {frozenset(itemset.items): itemset.count for itemset in found} == expected
    assert len(found) == len(expected)


@pytest.mark.parametrize("seed", range(400, 440))
def test_negative_rules(seed):
    baskets, source, rng = case(seed)
    max_size, min_count = rng.choice([2, 3, 4]), rng.choice([1, 2, 4])
    for basket in baskets:  # two items that seldom meet
        basket.update(rng.choice(["x", "x", "x", "y", "y", "y", "xy", ""]))
    rules = source.mine(negative=True, max_size=max_size, min_count=min_count)
    assert symmetric(rules) == oracle.negative_rules(baskets, max_size, min_count)
    assert all(cells(r) == oracle.cells(baskets, r.antecedent, r.consequent) and r.scd > 0 for r in rules)


@pytest.mark.parametrize("kind", ["coherent", "negative", "classic"])
@pytest.mark.parametrize("seed", range(500, 530))
def test_target_with_and_minimal(seed, kind):
    baskets, source, rng = case(seed)
    target = some_items(rng, baskets) if seed % 3 == 0 else None
    wanted = [some_items(rng, baskets) for _ in range(rng.choice([0, 1, 2] if seed % 3 < 2 else [0]))]
    minimal, max_size = seed % 3 == 2 or rng.random() < 0.4, None if target else rng.choice([2, 3, 4])
    options = {"target": target, "containing": wanted, "minimal": minimal, "max_size": max_size}
    if kind == "classic":
        found = directed(source.classic_rules(min_count=2, min_confidence="0.6", **options))
        holding = oracle.classic_rules(baskets, 2, "0.6", max_size)
    else:
        found = directed(source.mine(negative=kind == "negative", **options))
        every = (oracle.negative_rules if kind == "negative" else oracle.coherent_rules)(baskets, max_size)
        holding = {way: n for (x, y), n in every.items() for way in [(x, y), (y, x)]}
        found |= {} if target else {(y, x): n for (x, y), n in found.items()}

    def confidence(rule):
        return Fraction(holding[rule], oracle.count(baskets, rule[0])) if kind == "classic" else 0

    assert found == {
        (x, y): n
        for (x, y), n in holding.items()
        if (not target or y == set(target)) and (not wanted or any(x | y >= set(w) for w in wanted))
        if not (minimal and any(within(x, y, *r) and confidence(r) >= confidence((x, y)) for r in holding))
    }


@pytest.mark.parametrize("seed", range(600, 615))
def test_near_misses(seed):
    baskets, source, _ = case(seed)
    pairs = [oracle.cells(baskets, *map(set, pair)) for pair in oracle.subsets(oracle.all_items(baskets), 2, 2)]
    closeness = [min(a, d) / max(b, c, 1) for a, b, c, d in pairs if a >= 2 and oracle.scd((a, b, c, d)) <= 0]
    assert [rule.closeness for rule in source.mine(near=4)] == sorted(closeness, reverse=True)[:4]


@pytest.mark.parametrize("seed", range(700, 712))
def test_each_group_has_its_own_n(seed):
    stores = {name: oracle.random_baskets(seed * 3 + k) for k, name in enumerate(["east", "north", "west"])}
    rows = [(name, *line) for name, baskets in stores.items() for line in lines_of(baskets)]
    connection = duckdb.connect()
    columns = [list(column) for column in zip(*rows, strict=True)]
    connection.execute("CREATE TABLE transactions AS SELECT unnest(?) store, unnest(?) tid, unnest(?) item", columns)
    source = open_baskets(connection, strategy=STRATEGIES[seed % 2])
    coherent, negative = source.mine(by="store", max_size=4), source.mine(by="store", negative=True)
    classic = source.classic_rules(by="store", min_support="0.25", min_confidence="0.7")
    best = source.mine(by="store", max_size=4, top=2)
    for name, baskets in stores.items():

        def of(rules, name=name):
            return [rule for rule in rules if rule.group == name]

        assert symmetric(of(coherent)) == oracle.coherent_rules(baskets, 4)
        assert symmetric(of(negative)) == oracle.negative_rules(baskets)
        assert directed(of(classic)) == oracle.classic_rules(baskets, len(baskets) / 4, "0.7")
        assert of(best) == of(coherent)[:2]


@pytest.mark.parametrize("seed", range(800, 806))
def test_slices_of_a_large_join_and_repeated_rows(seed, monkeypatch):
    monkeypatch.setattr(DuckDBBackend, "slice_rows", 60)
    baskets, rng = oracle.random_baskets(seed), random.Random(seed)
    source = open_baskets(
        [[i for i in sorted(b) for _ in range(rng.choice([1, 1, 9]))] for b in baskets], strategy="joins"
    )
    for max_size in (2, 3):
        assert symmetric(source.mine(max_size=max_size)) == oracle.coherent_rules(baskets, max_size)
    assert directed(source.classic_rules(min_count=3, min_confidence=0.5)) == oracle.classic_rules(baskets, 3, "0.5")


@pytest.mark.parametrize("seed", range(900, 920))
def test_four_items_where_pairs_are_rare_and_common(seed, monkeypatch):
    baskets, rng = oracle.random_baskets(seed, most_items=9), random.Random(seed)
    monkeypatch.setattr(rare, "RARE", rng.choice([2, 4, 8, 30]))
    min_count, wanted = rng.choice([2, 2, 3]), rng.choice([[], [some_items(rng, baskets)]])
    found = open_baskets(baskets, strategy="joins").mine(max_size=4, min_count=min_count, containing=wanted)
    every = oracle.coherent_rules(baskets, 4, min_count)
    assert symmetric(found) == {r: n for r, n in every.items() if all(set().union(*r) >= set(w) for w in wanted)}
