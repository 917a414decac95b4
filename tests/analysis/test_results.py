"""Results behave as sequences, show themselves, and pass into other libraries."""

import io
import pickle

import numpy
import pytest
from helpers import csv_baskets

from coherent_sql import OptionError, open_baskets


@pytest.fixture
def rules(bakery):
    return open_baskets(bakery).mine()


def test_results_index_as_lists_do(rules):
    listed = list(rules)
    for index in [-1, numpy.int64(2), slice(2), slice(-3, None), slice(9, 2), slice(1, 99, 4), slice(12, 0, -5)]:
        assert rules[index] == listed[index]
    assert [rules.head(n) for n in (-1, 0, numpy.int8(3), 99)] == [listed[:-1], [], listed[:3], listed]
    assert list(reversed(rules)) == listed[::-1]
    with pytest.raises(IndexError, match="among 15 rules"):
        rules[15]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda rules: rules["lift"],
        lambda rules: rules[::0],
        lambda rules: rules.head(1.5),
        lambda rules: rules.families(top="2"),
        lambda rules: rules.dump(io.BytesIO(), "xml"),
        lambda rules: rules.dump(io.StringIO(), "csv"),
        lambda rules: rules.write(io.BytesIO()),
        pickle.dumps,
        lambda rules: rules.to_table("rules", "shop.duckdb"),
        lambda rules: (rules.close(), rules.close(), rules[0]),
        lambda rules: (rules.close(), rules.families()),
        lambda rules: (rules.families(), rules.close())[0].to_pandas(),
    ],
)
def test_misuse_is_named(misuse, rules):
    with pytest.raises(OptionError):
        misuse(rules)


def test_closing_families_leaves_their_rules(rules):
    rules.families().close()
    assert str(rules[0]) == "Donuts => Juice"


def test_reprs_show_rows_and_keep_text_as_text():
    baskets = open_baskets([["<b>x", "\x1b[31m"]] * 2 + [["z"]] * 2)
    rules = baskets.mine()
    results = [rules, rules.families(), baskets.classic_itemsets(min_count=2), baskets.score(rules), baskets.partners()]
    for result in results:
        assert "<b>x" in repr(result)
        assert "&lt;b&gt;x" in result._repr_html_()
        assert "\x1b" not in repr(result) + result._repr_html_()
    assert repr(rules).startswith("1 rule in 4 baskets\nrule ")
    rules.close()
    assert "(closed)" in repr(rules)
    assert repr(baskets.mine(min_count=3)).startswith("0 rules in 4 baskets\nComplete")


def test_frames_merge_and_group(rules, bakery):
    frame = rules.to_pandas()
    assert len(frame.merge(frame, on=["antecedent", "consequent"])) == 15
    assert frame.groupby("antecedent").size()[("Tea",)] == 1
    assert len(open_baskets(bakery).mine(min_count=20).to_pandas()) == 0
    assert open_baskets(bakery).recommend("Milk", top=15).to_pandas()["antecedent"].iloc[-1] == ()


def test_to_mlxtend_equals_that_library(bakery):
    patterns = pytest.importorskip("mlxtend.frequent_patterns")
    baskets = open_baskets([basket | {"Bag"} for basket in csv_baskets(bakery)])
    theirs = patterns.association_rules(baskets.classic_itemsets(min_count=4).to_mlxtend(), min_threshold=0.51)
    ours = baskets.classic_rules(min_count=4, min_confidence=0.51).to_mlxtend()
    assert list(ours.columns) == list(theirs.columns)
    both = ours.merge(theirs, on=["antecedents", "consequents"])
    assert len(both) == len(ours) == len(theirs) > 50
    for column in ours.columns[2:]:
        assert list(both[f"{column}_x"]) == pytest.approx(list(both[f"{column}_y"])), column
