"""`links` against the link test by brute force, and against simulation."""

import json
import math
import random
from collections import Counter, defaultdict
from itertools import combinations

import duckdb
import oracle
import pytest
from helpers import cells, connect, lines_of
from scipy.stats import binom

from coherent_sql import OptionError, open_baskets, read_rules
from coherent_sql.engine.duckdb_backend import DuckDBBackend
from coherent_sql.mine import links


def figure(baskets, own, other):
    """What chance gives the two among baskets with about as many lines other than `own`, and the two binomial tails."""
    bands = defaultdict(list)
    for basket in baskets:
        bands[math.floor(math.log(len(basket - {own}) or 0.5, 1.3))].append(basket)
    margins = [(len(band), oracle.count(band, {own}), oracle.count(band, {other})) for band in bands.values()]
    chance = sum(x * y / n for n, x, y in margins)
    forced = sum(max(0, x + y - n) for n, x, y in margins)
    free = sum(min(x, y) for _, x, y in margins) - forced
    shared, rate = oracle.count(baskets, {own, other}) - forced, (chance - forced) / max(free, 1)
    return chance, binom.sf(shared - 1, free, rate), binom.cdf(shared, free, rate)


def brute_force(baskets, apart):
    """{pair: (chance, p-value over the threshold)}"""
    items = sorted(item for item in oracle.all_items(baskets) if oracle.count(baskets, {item}) >= 2)
    tested = {}
    for a, b in combinations(items, 2):
        chances, above, below = zip(figure(baskets, a, b), figure(baskets, b, a), strict=True)
        chance = min(chances) if apart else max(chances)
        if chance >= 5 if apart else oracle.count(baskets, {a, b}) >= 2:
            tested[frozenset([a, b])] = chance, max(below if apart else above) * math.comb(len(items), 2) / 0.05
    return tested


def shop(seed, n_baskets=500):
    """Short, long or dense baskets, with pairs that attract and repel each other at all strengths."""
    rng = random.Random(seed)
    lengths = [[1, 1, 2, 3], [0, 1, 2, 4, 8, 14, 30], [6, 7, 8, 9], [20, 40]][seed % 4]
    names, weights = [f"i{k}" for k in range(18)], [1 / (k + 1) for k in range(18)]
    pairs = [(f"a{k}", f"b{k}", rng.choice([0.01, 0.05, 0.2, 0.45]), rng.random()) for k in range(4)]
    baskets = []
    for _ in range(n_baskets):
        basket = set(rng.choices(names, weights, k=rng.choice(lengths)))
        for a, b, share, strength in pairs:
            if rng.random() < share:
                basket |= {a, b} if rng.random() < strength else {rng.choice([a, b])}
        basket |= {rng.choices(["large", "small"], [1, 1 + seed % 3 * 4])[0]} if rng.random() < 0.9 else set()
        baskets.append(basket)
    return baskets


def pair(rule):
    return frozenset(rule.antecedent + rule.consequent)


def check(found, baskets, apart):
    """The product bounds a tail from above, so it may leave out a pair that only just passes."""
    tested = brute_force(baskets, apart)
    assert {key for key, (_, p) in tested.items() if p <= 0.7} <= set(map(pair, found))
    assert len(set(map(pair, found))) == len(found)
    for rule in found:
        chance, p = tested[pair(rule)]
        assert (p <= 1.001, rule.chance) == (True, pytest.approx(chance))
        assert cells(rule) == oracle.cells(baskets, set(rule.antecedent), set(rule.consequent))
        assert (rule.n_antecedent_only, rule.antecedent) < (rule.n_consequent_only, rule.consequent)
    strengths = [abs(rule.n_both - rule.chance) / math.sqrt(rule.chance + 1) for rule in found]
    assert strengths == sorted(strengths, reverse=True)


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_links_equal_brute_force(seed, apart, monkeypatch):
    if seed >= 4:  # by joins, in slices, and with repeated lines
        monkeypatch.setattr(links, "COOCCURRENCE_COST", 0)
        monkeypatch.setattr(DuckDBBackend, "slice_rows", 1_000 if seed == 4 else 40_000)
    baskets = shop(seed)
    connection = connect(baskets)
    connection.execute(f"INSERT INTO transactions FROM transactions WHERE {seed} >= 4 AND tid % 3 = 0")
    found = list(open_baskets(connection).links(apart=apart))
    check(found, baskets, apart)
    assert found


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("seed", range(8, 16))
def test_the_screen_drops_no_pair_that_passes(seed, apart, monkeypatch):
    monkeypatch.setattr(links, "FALSE_ALARMS", 5)  # so that many pairs are near the threshold
    source = open_baskets(shop(seed, [60, 1500][seed // 12]))
    screened = [(pair(rule), rule.chance) for rule in source.links(apart=apart)]
    monkeypatch.setattr(links, "SLACK", 1e9)
    monkeypatch.setattr(links, "_least_count", lambda *_: 2)
    assert screened == [(pair(rule), rule.chance) for rule in source.links(apart=apart)]


def test_each_group_is_tested_among_its_own_baskets(engine, tmp_path, monkeypatch):
    groups = {"2": shop(1), "10": shop(2)}
    lines = [f"{name}-{tid},{item or ''},{name}" for name in groups for tid, item in lines_of(groups[name])]
    (tmp_path / "lines.csv").write_text("\n".join(["tid,item,month", *lines]))
    source = open_baskets(tmp_path / "lines.csv", **engine)
    sizes = [sum(n >= 2 for n in Counter(item for b in baskets for item in b).values()) for baskets in groups.values()]
    assert sizes[0] == sizes[1]
    monkeypatch.setattr(links, "COOCCURRENCE_COST", 0)
    monkeypatch.setattr(links, "FALSE_ALARMS", 0.1)  # each of the two groups has half
    for apart in (False, True):
        found = list(source.links(by="month", apart=apart))
        assert list(dict.fromkeys(rule.group for rule in found)) == ["2", "10"]
        for name, baskets in groups.items():
            check([rule for rule in found if rule.group == name], baskets, apart)
        totals = Counter(item for baskets in groups.values() for basket in baskets for item in basket)
        assert [rule.n_lines for rule in found] == [totals[rule.antecedent[0]] for rule in found]
        scores = source.score(found[:3], by="month")
        again = {(pair(rule), rule.group): (rule.chance, rule.holds) for rule in scores}
        assert all(again[pair(rule), rule.group] == (pytest.approx(rule.chance), True) for rule in found[:3])


def test_long_baskets_alone_make_no_link():
    rng, names = random.Random(0), [f"i{k}" for k in range(150)]
    weights, alarms, lifts = [1 / (k + 5) for k in range(150)], Counter(), []
    for _ in range(20):
        baskets = [set(rng.choices(names, weights, k=rng.choice([1, 2, 3, 6, 15, 40, 120]))) for _ in range(600)]
        with open_baskets(connect(baskets)).prepare() as source:
            alarms.update(apart for apart in (False, True) if source.links(apart=apart))
        shared, (x, y) = oracle.count(baskets, {"i40", "i41"}), (oracle.count(baskets, {i}) for i in ("i40", "i41"))
        lifts.append(shared * len(baskets) / x / y)
    assert sum(lifts) / len(lifts) > 2  # plain chance would call nearly every pair a link
    assert max(alarms.values(), default=0) <= 1


@pytest.mark.parametrize("apart", [False, True])
def test_with_and_top(apart):
    source = open_baskets(shop(5))
    every = list(source.links(apart=apart))
    assert list(source.links(apart=apart, top=1)) == every[:1]
    (a,), (b,) = every[0].antecedent, every[0].consequent
    for wanted in (a, b, f"{a},{b}", [a, b]):
        found = list(source.links(apart=apart, containing=wanted))
        assert found[0] == every[0]
        assert all(pair(rule) & {a, b} for rule in found)
        assert len(set(map(pair, found))) == len(found)
    with pytest.raises(OptionError, match="one item or two"):
        source.links(containing="i1,i2,i3")


def test_a_habit_is_no_link_once_customers_count():
    connection = connect([{"a", "b", f"x{n % 7}"} for n in range(12)] + shop(1))
    connection.execute(
        "CREATE VIEW visits AS SELECT *, CASE WHEN tid <= 12 THEN 0 ELSE tid END AS member FROM transactions"
    )
    source = open_baskets(connection, table="visits")
    every, counted = source.links(), source.links(customer="member")
    assert set(map(pair, every)) - set(map(pair, counted)) >= {frozenset("ab")}
    assert [rule.n_customers for rule in counted] == [rule.n_both for rule in counted] != []


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet", "duckdb"])
def test_score_and_hide_take_the_rows(cli, suffix):
    connect(shop(1), "shop.duckdb").close()
    assert cli("links", "shop.duckdb", "--out", f"links.{suffix}").code == 0
    found = list(open_baskets("shop.duckdb").links())
    assert read_rules(f"links.{suffix}") == found
    scored = cli("score", f"links.{suffix}", "shop.duckdb").err
    assert f"{len(found)} of {len(found)} rules still hold as linked, and 0 never occur." in scored
    if suffix == "json":
        assert json.loads(cli("links", "shop.duckdb", "--format", "json").out)["links"][0]["chance"] == found[0].chance
        printed = cli("links", "shop.duckdb").out.splitlines()[1].split("  ")[0]
        assert cli("verify", "shop.duckdb", "--rule", printed).code == 1
        open_baskets("shop.duckdb").hide(rules=found[:1], seed=1).write("release.csv")
        assert open_baskets("release.csv").score(found[:1]).n_holding == 0


def test_no_links(cli, clothing):
    ran = cli("links", clothing, "--apart", "--report", "links.html")
    assert (ran.code, "0 pairs apart in 5 baskets" in ran.out, "No pair is apart" in ran.err) == (0, True, True)
    assert not open_baskets([["a"], ["b"], []]).links()


def test_product_types(shared):
    data = shared / "data"
    lookup = f"{data / 'completejourney_products.parquet'}:product_type"
    with open_baskets(data / "completejourney_transactions.parquet", roll_up=lookup).prepare() as source:
        (first,), (last,) = source.links(top=1), source.links(apart=True, top=1)
    assert (str(first), first.n_both) == ("FROSTING => LAYER CAKE MIX", 1189)
    assert (str(last), last.n_both) == ("EGGS - X-LARGE => EGGS - LARGE", 59)
    lines = duckdb.execute(
        "SELECT count(*) FROM read_parquet(?) JOIN read_parquet(?) USING (product_id) WHERE product_type = 'FROSTING'",
        [str(data / f"completejourney_{name}.parquet") for name in ("transactions", "products")],
    )
    assert [(first.n_lines,)] == lines.fetchall()
