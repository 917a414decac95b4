from fractions import Fraction

import pytest
from helpers import AWKWARD

from coherent_sql import OptionError, Policy, open_baskets, syntax


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("A,B => C", (("A", "B"), ("C",))),
        (" A , B<=>C,", (("A", "B"), ("C",))),
        ('"a => b", 12" pizza => "nuts, salted" ', (("a => b", '12" pizza'), ("nuts, salted",))),
        ("size=M=>cafe\u0301", (("size=M",), ("caf\u00e9",))),
    ],
)
def test_rules_as_typed(text, sides):
    assert syntax.rule(text) == sides


@pytest.mark.parametrize("name", [*AWKWARD, "a<", ">b", "="])
def test_a_shown_rule_reads_back(name):
    for sides in [(("x", name), ("y",)), (("x",), (name, "y"))]:
        assert syntax.rule(syntax.show_rule(*sides)) == syntax.rule(syntax.show_rule(*sides, "<=>")) == sides


@pytest.mark.parametrize("text", ["A", "A => ", "A => B => C", "A,B => A", "A -> B"])
def test_malformed_rules(text):
    with pytest.raises(OptionError):
        syntax.rule(text)


def test_a_policy_file_as_windows_saves_it(tmp_path, bakery):
    text = (
        'itemsets = ["Milk,Tea", ["Chocolate", "Donuts"]]\nkeep = ["Cheese => Coffee"]\nmargin = 0.07\nmax-rows = 90\n'
    )
    (tmp_path / "policy.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    policy = Policy.read(tmp_path / "policy.toml")
    assert policy.itemsets == (("Milk", "Tea"), ("Chocolate", "Donuts"))
    assert (policy.margin, policy.max_rows, policy.keep[0].consequent) == (Fraction(7, 100), 90, ("Coffee",))
    assert Policy().extended(**policy.as_dict()) == policy
    verdict = open_baskets(bakery).verify(tmp_path / "policy.toml", rules=["Bread => Cereal"])
    assert {check.secret for check in verdict.exposed} == {"Milk,Tea", "Chocolate,Donuts", "Bread <=> Cereal"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('itemset = ["A,B"]', "'itemset' is unknown"),
        ('itemsets = "A,B"', "takes a list"),
        ("itemsets = [3]", "has one item"),
        ("items = [[1, 2]]", "must be text"),
        ('itemsets = ["Milk", "Tea"]', "has one item"),
        ("itemsets = [", "policy"),
        ("", "No secret"),
        ('itemsets = ["A,B"]\nmargin = 7', "fraction from 0 to 1"),
        ('itemsets = ["A,B"]\nmax_rows = "many"', "whole number"),
        ('itemsets = ["A,B"]\nmin_count = 3', "for classic rules"),
    ],
)
def test_bad_policies(text, message, tmp_path, bakery):
    (tmp_path / "policy.toml").write_text(text)
    with pytest.raises(OptionError, match=message):
        open_baskets(bakery).hide(tmp_path / "policy.toml")


def test_a_rule_that_was_wrapped_at_its_arrow_can_be_pasted():
    assert Policy(rules=["Milk\n  => Tea"]) == Policy(rules=["Milk => Tea"])
