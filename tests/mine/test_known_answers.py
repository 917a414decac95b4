"""The papers' own tables, and the public data's known counts."""

from collections import Counter

import pytest
from helpers import cells, symmetric

from coherent_sql import open_baskets


def sizes(rules):
    return Counter(len(rule.antecedent) + len(rule.consequent) for rule in rules)


def split(x, y):
    return frozenset([frozenset(x.split(",")), frozenset(y.split(","))])


def test_the_bakery(bakery):
    source = open_baskets(bakery)
    assert sizes(source.mine()) == sizes(source.mine(search="levelwise")) == {2: 9, 3: 6}
    assert source.mine(search="levelwise").levels[0][:4] == (2, 120, 36, 9)
    assert len(source.mine(max_size=4)) == 21
    assert len(source.mine(min_count=1, max_size=5)) == 32
    best = source.mine()[0]
    assert (best.antecedent, best.consequent, cells(best), best.scd) == (("Donuts",), ("Juice",), (9, 1, 2, 13), 7)
    assert (best.support, best.confidence, round(best.lift, 3)) == (0.36, 0.9, 2.045)


def test_a_size_far_beyond_the_longest_basket(bakery):
    source = open_baskets(bakery)
    assert len(source.mine(min_count=1, max_size=5000)) == 32
    assert len(source.mine(negative=True, max_size=5000)) == len(source.mine(negative=True, max_size=10))
    assert len(source.verify(itemsets=["Milk,Tea"], max_size=5000).exposed) == 1


def test_what_the_paper_gets_wrong(bakery):
    source = open_baskets(bakery)
    counts = {entry["item"]: entry["count"] for entry in source.info().commonest}
    assert (counts["Cereal"], counts["Cheese"]) == (9, 12)
    rules = symmetric(source.mine(max_size=4))
    pairs = [("Bread", "Cereal"), ("Bread", "Cheese"), ("Cheese", "Coffee"), ("Cereal", "Chocolate")]
    assert [rules[split(*pair)] for pair in pairs] == [8, 9, 8, 5]
    missed = rules.keys() - symmetric(source.mine(search="levelwise")).keys()
    assert len(missed) == 6
    assert split("Bread,Donuts", "Cereal,Chocolate") in missed
    splits = {s.antecedent: s for s in source.explain("Milk,Tea", "Bread,Cheese,Coffee").splits}
    assert splits["Tea",].paper_scd_antecedent_only == 4
    assert splits["Cheese", "Coffee"].paper_scd_antecedent_only == 8


def test_the_clothing_shop(clothing):
    rules = open_baskets(clothing).classic_rules(min_support="60%", min_confidence=0.7)
    assert {(str(rule), rule.support, rule.confidence) for rule in rules} == {
        ("JEANS => TSHIRT", 0.6, 0.75),
        ("TSHIRT => JEANS", 0.6, 0.75),
        ("JEANS => SHOES", 0.6, 0.75),
        ("SHOES => JEANS", 0.6, 1.0),
    }


def test_thresholds_are_the_exact_fractions_typed():
    assert len(open_baskets([["a", "b"]] * 7 + [["c"]] * 93).classic_rules(min_support=0.07, min_confidence=1)) == 2
    assert len(open_baskets([["a", "b"]] * 3 + [["a"]]).classic_rules(min_count=1, min_confidence=0.75)) == 2
    assert (
        len(
            open_baskets([["a", "b"]] * 3 + [["a"]]).classic_rules(min_count=1, min_confidence="0.75000000000000000001")
        )
        == 1
    )


def test_an_item_in_every_basket():
    source = open_baskets([["bag", "a", "b"]] * 3 + [["bag"]] * 3)
    assert source.classic_itemsets(min_support=1)[0].items == ("bag",)
    assert all(("bag",) not in (rule.antecedent, rule.consequent) for rule in source.mine())


@pytest.mark.parametrize(
    ("name", "pairs", "triples"),
    [
        ("retail.dat", 60, 416),
        ("T10I4D100K.dat", 47, 1692),
        ("mushroom.dat", 82, 1970),
        ("chess.dat", 22, 1115),
        ("connect.dat.gz", 8, 467),
        ("online_retail.parquet", 276, 34596),
        ("completejourney_transactions.parquet", 1183, 14090),
        ("groceries.csv", 0, 0),
    ],
)
def test_coherent_rules_of_public_data(shared, name, pairs, triples):
    source = open_baskets(shared / "data" / name)
    assert sizes(source.mine()) == Counter({2: pairs, 3: triples})
    assert len(source.mine(max_size=2)) == pairs


def test_the_bare_definition_on_retail(shared):
    assert len(open_baskets(shared / "data/retail.dat").mine(min_count=1)) == 246 + 165_649


@pytest.mark.parametrize(
    ("name", "min_count", "confidence", "itemsets", "rules"),
    [
        ("groceries.csv", 30, 0.3, 2226, 1390),
        ("retail.dat", 89, 0.5, 7589, 6192),
        ("T10I4D100K.dat", 100, 0.8, 27532, 277447),
        ("mushroom.dat", 2438, 0.9, 2735, 24408),
        ("chess.dat", 2557, 0.9, 8227, 349298),
    ],
)
def test_classic_rules_of_public_data(shared, name, min_count, confidence, itemsets, rules):
    source = open_baskets(shared / "data" / name)
    assert len(source.classic_itemsets(min_count=min_count)) == itemsets
    assert len(source.classic_rules(min_count=min_count, min_confidence=confidence)) == rules


def test_the_published_zoo_rules(shared):
    zoo = open_baskets(shared / "data/zoo.csv", layout="wide", ignore="animal_name")
    by_size = Counter(len(rule.antecedent) for rule in zoo.mine(target="class_type=1"))
    assert [by_size[size] for size in range(1, 10)] == [5, 30, 62, 74, 57, 28, 8, 1, 0]
    reptiles = {rule.antecedent: cells(rule) for rule in zoo.mine(target="class_type=3")}
    assert (len(reptiles), reptiles["breathes", "eggs", "tail", "toothed"]) == (4, (3, 1, 2, 95))
    assert len(zoo.mine(target="class_type=5")) == 51
