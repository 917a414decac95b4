"""Values, families, scores and recommendations equal a brute-force count. One seed of each runs on Spark too."""

import random

import analysis_oracle as oracle
import pytest
from helpers import cells

from coherent_sql import open_baskets

CLASSIC = {"min_count": 3, "min_confidence": 0.5, "max_size": 3}
TYPED = ["a => b", "c,d => e,a", "z => e", "e => z", "gone => a", "a => not b"]
SEEDS = range(1, 7)


def check_values(opened, seed, **engine):
    lines, by = oracle.receipts(seed), ["shop", None][seed // 2 % 2]
    rules = opened(lines, **engine).classic_rules(**CLASSIC, by=by, value="price")
    plain = opened(lines).classic_rules(**CLASSIC, by=by)
    assert [(r.group, str(r)) for r in rules] == [(r.group, str(r)) for r in plain] != []
    for rule in rules:
        whole, own = oracle.money(lines, rule.antecedent + rule.consequent, rule.group)
        assert (rule.value, rule.item_value) == (whole / 100, own / 100)


def check_values_of_dense_data(opened, seed, **engine):
    """Here they are added up from bit planes. Amounts are whole, or in cents, or finer."""
    chance, unit = random.Random(seed), [100, 1, 1 / 8][seed % 3]
    lines = [
        (tid, item, "2", unit * chance.randint(-4096, 4096))
        for tid in range(150)
        for item in "abcdefgh"
        if chance.random() < 0.9
    ]
    steps = set()
    source = opened(lines, progress=lambda step, _: steps.add(step), **engine)
    for rule in source.classic_rules(**CLASSIC, value="price")[::5]:
        whole, own = oracle.money(lines, rule.antecedent + rule.consequent)
        assert (rule.value, rule.item_value) == (whole / 100, own / 100)
    assert "analysis/amounts.values_by_planes" in steps


def check_families(opened, seed, **engine):
    # Long chains of ever weaker pairs, and rules of three that bridge them.
    lines = [
        (f"{chain}-{k}-{copy}", f"{chain}{item:02}", str(chain % 2), 1)
        for chain in range(4)
        for k in range(3 + 5 * chain)
        for copy in range(30 - k - (seed * k) % (1 + chain))
        for item in (k, k + 1)
    ] + oracle.receipts(seed)
    rules = opened(lines, **engine).classic_rules(
        **CLASSIC | {"min_confidence": 0.3}, sort="n_both", by=[None, "shop"][seed % 2]
    )
    listed = list(rules)
    groups = dict.fromkeys(rule.group for rule in listed)
    expected = [family for group in groups for family in oracle.families(r for r in listed if r.group == group)]
    assert [(list(f.items), f.n_rules, f.rule) for f in rules.families()] == [
        (items, len(members), members[0]) for items, members in expected
    ]
    assert [f.group for f in rules.families(top=1)] == list(groups)


def check_scores(opened, seed, **engine):
    lines, baseline = oracle.receipts(seed), [None, None, "10"][seed % 3]
    scores = list(opened(lines, **engine).score(TYPED, by="shop", baseline=baseline))
    shops = ["2", "10", "north"][: 2 + seed % 2]
    assert [(str(r), r.group) for r in scores] == [(rule, shop) for rule in TYPED for shop in shops]

    def right_and_wrong(rule, shop):
        both, alone, *_ = oracle.cells(oracle.baskets_in(lines, shop), rule.antecedent, rule.consequent)
        return (alone, both) if rule.negative else (both, alone)

    tests, p_values = set(), {}
    for r in scores:
        assert cells(r) == oracle.cells(oracle.baskets_in(lines, r.group), r.antecedent, r.consequent)
        here = right_and_wrong(r, r.group)
        others = [s for s in shops if s != r.group and baseline in (None, s) and sum(right_and_wrong(r, s))]
        assert r.confidence == (pytest.approx(here[0] / sum(here)) if sum(here) else None)
        if not (others and sum(here)):
            assert (r.change, r.change_p_value, r.beyond_chance) == (None, None, False)
            continue
        there = [sum(right_and_wrong(r, shop)[k] for shop in others) for k in (0, 1)]
        assert r.change == pytest.approx(here[0] / sum(here) - there[0] / sum(there))
        p_values[r] = oracle.change_p_value(*here, *there)
        assert r.change_p_value == pytest.approx(p_values[r])
        tests.add((str(r), frozenset([frozenset([r.group]), frozenset(others)])))
    assert [r.beyond_chance for r in p_values] == [p * len(tests) <= 0.05 for p in p_values.values()]
    assert any(r.beyond_chance for r in scores)


def check_recommendations(opened, seed, **engine):
    lines, by_cosine, asked = oracle.receipts(seed), seed % 3 == 0, [["a"], ["c", "z", "f"], ["h"]]
    baskets, source = list(oracle.baskets_in(lines).values()), opened(lines, **engine)
    found = list(source.recommend(*asked, top=4, by_cosine=by_cosine))
    for number, basket in enumerate(asked, 1):
        rows, expected = [r for r in found if r.basket == number], oracle.scores(baskets, basket, by_cosine)
        assert [r.rank for r in rows] == [1, 2, 3, 4]
        assert [r.score for r in rows] == pytest.approx(sorted(expected.values(), reverse=True)[:4])
        for r in rows:
            cast = {item: oracle.votes(baskets, item, by_cosine).get(r.item, 0) for item in sorted(basket)}
            assert r.score == pytest.approx(expected[r.item])
            assert r.antecedent == ((max(cast, key=cast.get),) if any(cast.values()) else ())
            both, alone, other, _ = oracle.cells(oracle.baskets_in(lines), r.antecedent, r.consequent)
            confidence = both / (both + alone)
            assert r.n_both == both
            assert (r.confidence, r.lift) == pytest.approx((confidence, confidence * len(baskets) / (both + other)))
    partners = list(source.partners(top=2, by_cosine=by_cosine))
    for item in set().union(*baskets):
        expected = oracle.scores(baskets, [item], by_cosine)
        best = sorted((expected[partner] for partner in oracle.votes(baskets, item, by_cosine)), reverse=True)
        assert [r.score for r in partners if r.antecedent == (item,)] == pytest.approx(best[:2])


CHECKS = [check_values, check_values_of_dense_data, check_families, check_scores, check_recommendations]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("check", CHECKS)
def test_on_duckdb(check, seed, opened):
    check(opened, seed)


@pytest.mark.spark
@pytest.mark.parametrize("check", CHECKS)
def test_on_spark(check, opened):
    check(opened, 1, engine="spark", master="local[1]")


@pytest.mark.parametrize("options", [{"p_values": True}, {"negative": True, "min_count": 1}, {"near": 4}])
def test_scoring_rules_on_their_own_data_gives_them_back(options, engine):
    source = [set("ab"), set("abc"), set("abd"), set("cd"), set("de"), set("ce"), set("e"), set("cde")] * 3
    rules = open_baskets(source).mine(**options).to_relation()
    scores = open_baskets(source, **engine).score(open_baskets(source).mine(**options)).to_relation()
    assert scores.columns == rules.columns
    expected = rules.fetchall()
    assert expected
    for row, wanted in zip(scores.fetchall(), expected, strict=True):
        assert list(row) == [pytest.approx(value) if isinstance(value, float) else value for value in wanted]
