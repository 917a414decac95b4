"""The sketch against brute force, squeezed so that items share buckets, lanes overflow and work is sliced."""

import random

import duckdb
import oracle
import pytest
from helpers import directed, lines_of, symmetric

from coherent_sql import open_baskets
from coherent_sql.counting import encode, sketch
from coherent_sql.engine.duckdb_backend import DuckDBBackend


@pytest.fixture
def rng(seed, monkeypatch):
    rng = random.Random(seed)
    lanes, lane_bits, chunk = rng.choice([(1, 2, 1), (2, 2, 1), (2, 3, 3), (1, 5, 12)])
    monkeypatch.setattr(sketch, "LAYOUT", sketch.Layout(lanes, lane_bits, chunk, most_words=rng.choice([1, 2, 3])))
    monkeypatch.setattr(sketch, "LEAST_SHARE", 0.001)
    if seed % 3 == 0:
        monkeypatch.setattr(DuckDBBackend, "slice_rows", 400)
    if seed % 2 == 0:  # as on large data
        monkeypatch.setattr(encode, "MANY_ROWS", 0)
        monkeypatch.setattr(encode, "SPARSE", 1_000)
    if seed % 7 == 0:
        monkeypatch.setattr(sketch, "MOST_CHUNKS", rng.choice([0, 1]))
    return rng


def case(seed, rng, one_of=("",)):
    baskets = [b | set(rng.choice(one_of)) for b in oracle.random_baskets(seed, most_items=10, most_baskets=120)]
    repeats = rng.choice([[1], [1] * 9 + [2], [1, 4]])
    lines = [[item for item in sorted(basket) for _ in range(rng.choice(repeats))] for basket in baskets]
    return baskets, open_baskets(lines, strategy="joins")


@pytest.mark.parametrize("seed", range(36))
def test_complete_search(seed, rng):
    baskets, source = case(seed, rng)
    max_size, min_count = rng.choice([2, 3, 3, 4]), rng.choice([1, 2, 5])
    found = source.mine(max_size=max_size, min_count=min_count)
    assert symmetric(found) == oracle.coherent_rules(baskets, max_size, min_count)


@pytest.mark.parametrize("seed", range(40, 58))
def test_classic_rules(seed, rng):
    baskets, source = case(seed, rng)
    min_count = rng.randint(1, len(baskets) // 3)
    found = source.classic_rules(min_count=min_count, min_confidence="0.6", max_size=3)
    assert directed(found) == oracle.classic_rules(baskets, min_count, "0.6", 3)


@pytest.mark.parametrize("seed", range(60, 78))
def test_roots_that_are_absent_or_chosen(seed, rng):
    baskets, source = case(seed, rng, one_of="xy")
    item, every = rng.choice(sorted(oracle.all_items(baskets))), oracle.coherent_rules(baskets)
    assert symmetric(source.mine(negative=True)) == oracle.negative_rules(baskets)
    assert symmetric(source.mine(target=item, max_size=3)) == {r: n for r, n in every.items() if {item} in r}
    assert symmetric(source.mine(containing=item)) == {r: n for r, n in every.items() if item in set().union(*r)}


@pytest.mark.parametrize("seed", range(80, 86))
def test_groups(seed, rng):
    shops = {shop: oracle.random_baskets(seed * 2 + shop, most_items=10) for shop in (0, 1)}
    rows = [(shop, *line) for shop, baskets in shops.items() for line in lines_of(baskets)]
    connection = duckdb.connect()
    columns = [list(column) for column in zip(*rows, strict=True)]
    connection.execute("CREATE TABLE transactions AS SELECT unnest(?) shop, unnest(?) tid, unnest(?) item", columns)
    found = open_baskets(connection, strategy="joins").mine(by="shop")
    for shop, baskets in shops.items():
        assert symmetric([rule for rule in found if rule.group == str(shop)]) == oracle.coherent_rules(baskets)


@pytest.mark.parametrize(("period", "n"), [(4, 1_200), (42, 16_400)])
def test_a_root_whose_baskets_all_fall_in_one_chunk(period, n):
    """At full width. The first case overflows a lane, and the second a whole sum."""
    assert n // sketch.LAYOUT.chunk + 1 == period
    baskets = [["a", "b"] if k % period == 0 else ["c", f"d{k % 5}"] for k in range(period * n)]
    (rule,) = open_baskets(baskets, strategy="joins").mine()
    assert (rule.antecedent, rule.consequent, rule.n_both) == (("a",), ("b",), n)


@pytest.mark.parametrize("size", [2, 3, 4, 5, 8])
def test_a_bundle_whose_items_all_share_one_bucket(size):
    baskets = [set("abcdefgh"[:size])] * 2 + [{"z"}] * 1_200
    assert len(open_baskets(baskets, strategy="joins").mine(max_size=2)) == size * (size - 1) // 2


def test_many_items_share_each_bucket_at_full_width():
    rng = random.Random(1)
    baskets = []
    for _ in range(1_500):
        drawn = {int(400 * rng.random() ** 2) for _ in range(rng.choice([2, 8, 70]))}
        baskets.append({f"i{item}" for k in drawn for item in (k, k ^ 1) if item == k or rng.random() < 0.4})
    holders = {item: {t for t, basket in enumerate(baskets) if item in basket} for item in oracle.all_items(baskets)}
    expected = {}
    for a, x in holders.items():
        for b, y in holders.items():
            four = len(x & y), len(x - y), len(y - x), len(baskets) - len(x | y)
            if a < b and four[0] >= 2 and oracle.scd(four) > 0:
                expected[frozenset([frozenset([a]), frozenset([b])])] = four[0]
    found = open_baskets(baskets, strategy="joins").mine()
    assert symmetric([rule for rule in found if len(rule.antecedent + rule.consequent) == 2]) == expected != {}
    assert symmetric(found) == symmetric(open_baskets(baskets, strategy="bitmaps").mine())


def test_an_item_in_most_baskets_has_a_bucket_to_itself(monkeypatch):
    """It fills that bucket for every root, and whatever shared it would be counted in every basket."""
    peek, lookups = encode.Encoded.peek, []

    def watched(data, step, *arguments, **params):
        value = peek(data, step, *arguments, **params)
        lookups.extend([value] * (step == "counting/sketch.lookups"))
        return value

    monkeypatch.setattr(encode.Encoded, "peek", watched)
    baskets = [[f"x{k % 101}", *["bag"] * (k % 10 < 8), *["milk"] * (k % 7 < 5)] for k in range(7_070)]
    assert not open_baskets(baskets, strategy="joins").mine()
    assert lookups == [0]


def test_a_left_side_is_counted_outside_the_baskets_of_the_wanted_item():
    baskets = [{"a", "b", "w"}] * 6 + [{"a", "b"}] * 4 + [{"z"}] * 30
    found = open_baskets(baskets, strategy="joins").mine(containing="w")
    (rule,) = [rule for rule in found if {rule.antecedent, rule.consequent} == {("a", "b"), ("w",)}]
    assert (rule.n_both, rule.n_antecedent_only + rule.n_consequent_only) == (6, 4)
