"""The audit's count of damage, against the oracle."""

import random

import oracle
import pytest
from helpers import csv_baskets

from coherent_sql import open_baskets
from coherent_sql.audit import damage


def two_data_sets(seed):
    rng = random.Random(seed)
    before = [*oracle.random_baskets(seed, most_items=6), set("abc")]
    return before, [{item for item in basket if rng.random() < 0.8} for basket in before[:-1]] + [set("abc")]


def keys(rules):
    return {(frozenset(rule.antecedent), frozenset(rule.consequent)): rule.n_both for rule in rules}


@pytest.mark.parametrize("seed", range(6))
def test_classic_damage_leaves_out_all_that_holds_a_secret(seed):
    before, after = two_data_sets(seed)
    terms = {"items": ["a"], "itemsets": ["b,c"], "min_count": 3, "min_confidence": "0.6"}
    found = open_baskets(after).classic_verify(original=open_baskets(before), **terms).audit.damage
    miners = {
        "rules": lambda baskets: oracle.classic_rules(baskets, 3, "0.6"),
        "itemsets": lambda baskets: {(s, frozenset()): n for s, n in oracle.frequent_itemsets(baskets, 3).items()},
    }
    for kind, mine in miners.items():
        old, new = mine(before), mine(after)
        gone = {rule: n for rule, n in old.items() if rule not in new}
        lost = {(x, y): n for (x, y), n in gone.items() if "a" not in x | y and not x | y >= {"b", "c"}}
        assert keys(found[kind].lost) == lost
        assert keys(found[kind].created) == {rule: n for rule, n in new.items() if rule not in old}
        assert (found[kind].n_before, found[kind].n_secret_lost) == (len(old), len(gone) - len(lost))


@pytest.mark.parametrize("seed", range(6))
def test_a_secret_split_is_no_loss_but_a_wider_rule_is(seed):
    before, after = two_data_sets(seed)
    found = open_baskets(after).verify(original=open_baskets(before), rules=["a => b"], goal="rule").audit.damage
    gone = oracle.coherent_rules(before).keys() - oracle.coherent_rules(after).keys()
    assert set(map(frozenset, keys(found["rules"].lost))) == gone - {frozenset(map(frozenset, "ab"))}
    assert found["rules"].n_lost + found["rules"].n_secret_lost == len(gone)


def test_long_lists_are_cut_but_counted(monkeypatch):
    monkeypatch.setattr(damage, "MOST_LISTED", 2)
    before, after = open_baskets([list("abcde")] * 2), open_baskets([list("abcde"), ["a"]])
    found = after.classic_verify(original=before, items=["a"], min_count=2, min_confidence=1).audit.damage["itemsets"]
    assert (found.n_lost, found.n_secret_lost, len(found.lost)) == (15, 15, 2)


@pytest.mark.parametrize("method", ["optimal", "paper"])
def test_too_many_rules_narrow_the_scope(bakery, method):
    baskets = csv_baskets(bakery) + [[f"x{k}" for k in range(300)]] * 2
    source = open_baskets(baskets)
    rules = source.hide(itemsets=["Milk,Tea"], method=method, seed=1).audit.damage["rules"]
    assert rules.narrowed
    assert rules.scope == "coherent rules of up to 3 items on 3 baskets or more"
    assert rules.n_before == len(oracle.coherent_rules([set(b) for b in baskets[:-2]] + [set(), set()], 3, 3))
    found = source.classic_hide(itemsets=["Milk,Tea"], min_count=2, min_confidence=1, method=method).audit.damage
    assert [part.scope for part in found.values()] == ["frequent itemsets of up to 2 items", "rules of up to 2 items"]
