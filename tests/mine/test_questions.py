"""Searches that do less work than a full one, against brute force: the best few, closed itemsets, chosen items."""

import random
from fractions import Fraction

import duckdb
import numpy
import oracle
import pytest
from helpers import directed, lines_of, symmetric

from coherent_sql import OptionError, UnknownItemError, open_baskets, sql_script
from coherent_sql.counting import closed, narrowing
from coherent_sql.mine import request, top


def case(seed, **shape):
    baskets, rng = oracle.random_baskets(seed, **shape), random.Random(seed)
    spelt = [
        [rng.choice([item, item, f" {item}"]) for item in sorted(basket) for _ in range(rng.choice([1, 1, 1, 4]))]
        for basket in baskets
    ]
    return baskets, open_baskets(spelt, strategy=["auto", "joins"][seed % 2]), rng


def shops(seed):
    baskets = {name: oracle.random_baskets(seed * 2 + k) for k, name in enumerate(["east", "west"])}
    rows = [(name, *line) for name, some in baskets.items() for line in lines_of(some)]
    connection = duckdb.connect()
    columns = [list(column) for column in zip(*rows, strict=True)]
    connection.execute("CREATE TABLE transactions AS SELECT unnest(?) shop, unnest(?) tid, unnest(?) item", columns)
    return baskets, open_baskets(connection)


def leverage(baskets, x, y):
    both, x_only, y_only, neither = oracle.cells(baskets, x, y)
    return Fraction(both * neither - x_only * y_only, len(baskets) ** 2)


def condensed(baskets, min_count, kind):
    frequent = oracle.frequent_itemsets(baskets, min_count)
    return {
        items: n
        for items, n in frequent.items()
        if not any(items < other and (kind == "maximal" or m == n) for other, m in frequent.items())
    }


@pytest.fixture
def many_tries(seed, monkeypatch):
    monkeypatch.setattr(top, "FIRST_ITEMS", 1 + seed % 3)
    monkeypatch.setattr(top, "FIRST_CLASSIC_ITEMS", 1 + seed % 4)
    monkeypatch.setattr(request, "COMMONEST", 1 + seed % 7)
    monkeypatch.setattr(top, "FALL", 2)
    monkeypatch.setattr(top, "DENSE_ITEMS", seed % 4)


@pytest.mark.usefixtures("many_tries")
@pytest.mark.parametrize("seed", range(16))
def test_the_best_rules_by_leverage_need_no_thresholds(seed):
    baskets, source, rng = case(seed, most_items=6)
    n = rng.choice([1, 4, 15, 400])
    best = sorted((leverage(baskets, *rule) for rule in oracle.classic_rules(baskets, 1, 0)), reverse=True)[:n]
    found = list(source.classic_rules(top=n))
    assert [leverage(baskets, rule.antecedent, rule.consequent) for rule in found] == best
    assert found == source.classic_rules(min_count=1, min_confidence=0, sort="leverage").head(n)


@pytest.mark.usefixtures("many_tries")
@pytest.mark.parametrize("seed", range(20, 36))
def test_the_best_few_are_the_start_of_the_full_list(seed):
    baskets, source, rng = case(seed)
    item, n = rng.choice(sorted(oracle.all_items(baskets))), rng.choice([1, 3, 10])
    options = rng.choice([{}, {}, {"minimal": True}, {"target": item}, {"containing": item}, {"significant": 0.9}])
    options["sort"] = rng.choice(["scd", "n_both", "support", "leverage"])
    for call, more in [
        (source.mine, {"negative": seed % 4 == 0, **options}),
        (source.classic_rules, {"min_support": "0.1", "min_confidence": "0.4", **options}),
        (source.classic_itemsets, {"min_count": 2, "closed": seed % 3 == 0, "maximal": seed % 3 == 1}),
    ]:
        assert list(call(top=n, **more)) == call(**more).head(n)


@pytest.mark.usefixtures("many_tries")
@pytest.mark.parametrize("seed", range(50, 58))
def test_each_group_has_its_own_best_few_and_its_own_near_misses(seed):
    baskets, source = shops(seed)
    best, near = source.classic_rules(top=3, by="shop"), source.mine(near=2, by="shop")
    by_scd = source.classic_rules(top=3, by="shop", min_support="0.2", sort="scd")
    for shop, some in baskets.items():
        alone = open_baskets(some)
        for found, expected in [
            (best, alone.classic_rules(top=3)),
            (near, alone.mine(near=2)),
            (by_scd, alone.classic_rules(min_support="0.2", min_confidence=0, sort="scd").head(3)),
        ]:
            assert [(str(r), r.n_both) for r in found if r.group == shop] == [(str(r), r.n_both) for r in expected]
        pairs = [oracle.cells(some, *map(set, pair)) for pair in oracle.subsets(oracle.all_items(some), 2, 2)]
        closeness = [min(a, d) / max(b, c, 1) for a, b, c, d in pairs if a >= 2 and oracle.scd((a, b, c, d)) <= 0]
        assert [rule.closeness for rule in near if rule.group == shop] == sorted(closeness, reverse=True)[:2]


@pytest.mark.parametrize("kind", ["closed", "maximal"])
@pytest.mark.parametrize("seed", range(60, 76))
def test_closed_and_maximal_itemsets(seed, kind, monkeypatch):
    monkeypatch.setattr(closed, "FIRST_SUPERSETS", 2)
    monkeypatch.setattr(closed, "ITEMS_PER_STEP", 2)
    baskets, source, rng = case(seed, most_items=9)
    min_count, max_size = rng.randint(1, 4), rng.choice([None, None, None, 2, 4])
    wanted = rng.choice([[], [], [["a"], ["b", "c"]]]) if oracle.all_items(baskets) >= set("abc") else []
    found = source.classic_itemsets(min_count=min_count, max_size=max_size, containing=wanted, **{kind: True})
    assert sorted((itemset.items, itemset.count) for itemset in found) == sorted(
        (tuple(sorted(items)), n)
        for items, n in condensed(baskets, min_count, kind).items()
        if len(items) <= (max_size or 99) and (not wanted or any(items >= set(w) for w in wanted))
    )


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_closed_and_maximal_itemsets_by_group_and_in_a_script(kind):
    baskets, source = shops(3)
    options = {"min_count": 2, "by": "shop", kind: True}
    found = source.classic_itemsets(**options)
    for shop, some in baskets.items():
        assert {frozenset(i.items): i.count for i in found if i.group == shop} == condensed(some, 2, kind)
    connection = source._source
    connection.execute(sql_script(depth=7).classic_itemsets(**options))
    assert connection.execute("FROM classic_itemsets").fetchall() == found.to_relation().fetchall()


def test_closed_itemsets_do_not_list_the_frequent_ones():
    wide = [f"x{k}" for k in range(200)]
    source = open_baskets([wide, wide, wide[:150], ["y"]])
    assert [(len(i.items), i.count) for i in source.classic_itemsets(min_count=2, closed=True)] == [(150, 3), (200, 2)]
    assert [len(i.items) for i in source.classic_itemsets(min_count=2, maximal=True)] == [200]


@pytest.mark.parametrize("seed", range(80, 96))
def test_rules_about_a_rare_item(seed, monkeypatch):
    monkeypatch.setattr(narrowing, "PAIRS_PER_ROW", 1_000)
    baskets, rng = oracle.random_baskets(seed, most_items=8), random.Random(seed)
    for basket in rng.sample(baskets, 4):
        basket.update("z", rng.choice(["", "y", "y", "xy"]))
    baskets += [{"x"}, {"y", "a"}]
    source = open_baskets([[item for item in sorted(basket) for _ in range(rng.choice([1, 5]))] for basket in baskets])
    wanted, every = rng.choice([[["z"]], [["z", "y"]], [["y"], ["a", "z"]]]), oracle.coherent_rules(baskets)
    assert symmetric(source.mine(containing=wanted)) == {
        rule: n for rule, n in every.items() if any(set().union(*rule) >= set(w) for w in wanted)
    }
    assert symmetric(source.mine(target="z", max_size=3)) == {rule: n for rule, n in every.items() if {"z"} in rule}


@pytest.mark.parametrize("seed", range(110, 114))
def test_chosen_items_by_group(seed):
    baskets, source = shops(seed)
    coherent = source.mine(containing="a", by="shop")
    classic = source.classic_rules(target="b", by="shop", min_support="0.2", min_confidence="0.5")
    for shop, some in baskets.items():
        every = oracle.coherent_rules(some)
        assert symmetric([r for r in coherent if r.group == shop]) == {
            rule: n for rule, n in every.items() if "a" in set().union(*rule)
        }
        assert directed([r for r in classic if r.group == shop]) == {
            rule: n for rule, n in oracle.classic_rules(some, len(some) / 5, "0.5").items() if rule[1] == {"b"}
        }


@pytest.mark.parametrize("seed", range(120, 132))
def test_a_least_lift_and_a_given_item(seed):
    baskets, source, rng = case(seed)
    lifts = {
        (x, y): Fraction(n * len(baskets), oracle.count(baskets, x) * oracle.count(baskets, y))
        for (x, y), n in oracle.classic_rules(baskets, 1, 0).items()
    }
    (x, y), least = rng.choice(list(lifts.items()))
    given, target = rng.choice([{min(x)}, set()]), rng.choice([y, None, None])
    found = source.classic_rules(min_count=1, min_lift=least, given=given or None, target=target)
    assert (x, y) in directed(found)
    assert directed(found).keys() == {
        rule for rule, lift in lifts.items() if lift >= least and rule[0] >= given and target in (None, rule[1])
    }


def test_an_empty_result_still_speaks_of_all_the_items(bakery):
    source = open_baskets(bakery)
    assert "the best count is 9 of 25" in source.classic_rules(min_count=14, min_confidence=0.1).why_empty()
    assert "the best count is 13 of 25" in source.classic_itemsets(min_count=14).why_empty()
    assert source.mine(target="Biscuits").near_misses() == list(source.mine(near=5, containing="Biscuits")) != []


def test_numbers_as_items_and_numpy_integers_as_counts():
    source, two = open_baskets([[7, 978913]] * 3 + [[1]] * 3), numpy.int64(2)
    assert [str(rule) for rule in source.mine(target=7, min_count=two, max_size=two, top=two)] == ["978913 => 7"]
    for containing in (978913, [978913], numpy.array([978913]), [[7, 978913]]):
        assert len(source.mine(containing=containing)) == 1
    assert len(source.classic_rules(min_count=two, min_confidence=numpy.float64(0.5), given=numpy.int32(7))) == 1
    assert len(source.classic_itemsets(min_count=two, top=two)) == len(source.info(top=two).commonest) == 2


@pytest.mark.parametrize(
    ("call", "options", "message"),
    [
        ("mine", {"min_support": 0.1}, "'min_support' is not an option of mine.*min_count"),
        ("classic_rules", {"confidence": 0.5}, "'confidence' is not an option.*min_confidence"),
        ("classic_itemsets", {"min_count": 2, "target": "Tea"}, "'target' is not an option"),
        ("mine", {"top": 2.5}, "--top must be a whole number"),
        ("mine", {"min_count": None}, "--min-count must be a whole number"),
        ("mine", {"by": ["a", "b"]}, "--by takes one column"),
        ("classic_rules", {"min_count": 2, "min_lift": "high"}, "--min-lift takes a number"),
        ("classic_rules", {"top": 3, "sort": "lift"}, "--min-count"),
        ("classic_rules", {"top": 3, "given": "Tea", "target": "Tea"}, "both sides"),
    ],
)
def test_bad_options_are_named(bakery, call, options, message):
    with pytest.raises(OptionError, match=message):
        getattr(open_baskets(bakery), call)(**options)


def test_every_unknown_item_is_listed_with_its_near_names(bakery):
    with pytest.raises(
        UnknownItemError, match=r"'Tee' \(did you mean 'Tea'\?\); 'milk' \(did you mean 'Milk'\?\); 'Q'"
    ):
        open_baskets(bakery).mine(target="Tee,Bread", containing=["milk", "Q"])
