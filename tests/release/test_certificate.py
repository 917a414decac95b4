"""A certificate claims only what a recount of the file and the source bears out."""

import json

import pytest
from sales import COLUMNS, sales

from coherent_sql import OutputError, open_baskets

SECRET = {"itemsets": ["a,b"], "seed": 1}
BASKETS, TOTALS = "The number of baskets is exact.", "The number of baskets that hold each item is exact."
REAL, ALL_HERE = "Every line is a real purchase, in its own basket.", "Every real basket is here, with all its lines."


@pytest.fixture
def certified(tmp_path):
    def paper(plan, suffix=".csv"):
        plan.write(tmp_path / f"release{suffix}", force=True)
        plan.write_certificate(tmp_path / "certificate.json", force=True)
        return json.loads((tmp_path / "certificate.json").read_text())

    return paper


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_it_is_the_same_whatever_was_secret(certified, suffix):
    source, papers = open_baskets(sales(n_baskets=720), catalogue="products"), []
    for secret in [{"itemsets": ["a,b"]}, {"items": ["category=BABY"]}]:
        plan = source.hide(**secret, carry=COLUMNS, within="store", seed=1)
        papers.append(certified(plan, suffix))
        assert papers[-1].pop("sha256") == plan.audit.hashes["release"]
    assert papers[0] == papers[1]
    assert papers[0]["exact"] == [
        BASKETS,
        TOTALS,
        "Each item has all its own values of quantity, money, so their totals are exact.",
        "Each item's number of lines is exact in each store that has 20 baskets or more.",
    ]
    assert "do not rely on which baskets, customers, stores or days" in papers[0]["limits"][0]


@pytest.mark.parametrize(
    ("method", "whole", "with_exclude"),
    [("swap", [BASKETS, TOTALS], [BASKETS]), ("optimal", [ALL_HERE], []), ("withhold", [REAL], [REAL])],
)
def test_excluded_items_are_counted_as_missing(certified, method, whole, with_exclude):
    assert certified(open_baskets(sales()).hide(**SECRET, method=method))["exact"] == whole
    assert certified(open_baskets(sales(), exclude="i3").hide(**SECRET, method=method))["exact"] == with_exclude


def test_after_a_correction_or_another_method_it_claims_less(certified, tmp_path):
    connection, terms = sales(), SECRET | {"ledger": tmp_path / "sent.ledger", "new_ledger": True}
    assert TOTALS in certified(open_baskets(connection).hide(**terms))["exact"]
    withheld = certified(open_baskets(connection).hide(**terms, method="withhold"))
    assert (withheld["exact"], "do not rely on" in withheld["limits"][1]) == ([], True)
    connection.execute("DELETE FROM transactions WHERE item = 'a' AND tid < 100")
    assert TOTALS not in certified(open_baskets(connection).hide(**terms, recurring="corrected"))["exact"]


def test_a_file_that_has_changed_is_not_certified(tmp_path):
    plan = open_baskets(sales()).hide(**SECRET)
    plan.write(tmp_path / "release.csv")
    (tmp_path / "release.csv").write_text("tid,item\n1,a\n")
    with pytest.raises(OutputError, match="has changed"):
        plan.write_certificate(tmp_path / "certificate.json")
