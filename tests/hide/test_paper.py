"""The paper's insertion method."""

import random

import oracle
import pytest
from helpers import PAPER_ITEMSETS, csv_baskets

from coherent_sql import CannotHideError, OptionError, open_baskets

TABLE_10 = ["Chocolate => Donuts", "Milk => Tea", "Bread => Cheese,Coffee"]


def test_the_four_rows_of_table_10(bakery):
    plan = open_baskets(bakery).hide(rules=TABLE_10, method="paper")
    assert plan.inserted() == [("Bread", "Donuts", "Milk")] * 2 + [("Bread", "Donuts"), ("Donuts",)]
    assert "spot" in plan.audit.notes[0]


def test_those_four_rows_leave_the_itemset_exposed(bakery):
    plan = open_baskets(bakery).hide(rules=TABLE_10, method="paper")
    changed = open_baskets(csv_baskets(bakery) + plan.inserted())
    exposed = changed.verify(goal="rule", itemsets=["Bread,Cheese,Coffee"]).exposed
    assert {(check.antecedent, check.consequent) for check in exposed} == {
        (("Bread", "Cheese"), ("Coffee",)),
        (("Bread", "Coffee"), ("Cheese",)),
    }
    lost = {(pattern.antecedent, pattern.consequent) for pattern in plan.audit.damage["rules"].lost}
    assert lost >= {(("Bread",), ("Cereal",)), (("Bread",), ("Coffee",))}


def test_the_three_itemsets(bakery, tmp_path):
    source = open_baskets(bakery)
    source.hide(itemsets=PAPER_ITEMSETS, method="paper").write(tmp_path / "release.csv")
    assert open_baskets(tmp_path / "release.csv").verify(goal="rule", itemsets=PAPER_ITEMSETS)
    assert len(source.verify(goal="rule", itemsets=PAPER_ITEMSETS).exposed) == 8


@pytest.mark.parametrize("seed", range(25))
def test_nothing_stays_exposed(seed):
    baskets, rng = oracle.random_baskets(seed, most_items=6), random.Random(seed)
    items = sorted(oracle.all_items(baskets))
    holding = sorted(sorted(map(sorted, rule)) for rule in oracle.coherent_rules(baskets))
    itemsets = [x + y for x, y in rng.sample(holding, min(2, len(holding)))] + [rng.sample(items, 2)]
    rules, max_size = [tuple(rule) for rule in holding[:1]], rng.choice([None, None, 4])
    plan = open_baskets(baskets).hide(itemsets=itemsets, rules=rules, max_size=max_size, method="paper")
    after = baskets + [set(row) for row in plan.inserted()]
    assert not oracle.exposed_coherent(after, itemsets, rules, max_size)


def test_terms_it_cannot_honour(bakery):
    with pytest.raises(OptionError, match="--protect"):
        open_baskets(bakery).hide(rules=TABLE_10, method="paper", protect=["Milk"])
    with pytest.raises(CannotHideError, match="within --max-rows 3; the best plan found has 4"):
        open_baskets(bakery).hide(rules=TABLE_10, method="paper", max_rows=3)
