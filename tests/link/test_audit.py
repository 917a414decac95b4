"""What the audit says, in the terminal and in JSON."""

import json
import shutil

import pytest
from helpers import PAPER_ITEMSETS, ROOT, connect
from link_oracle import shop, totals

from coherent_sql import open_baskets

FAULTS = ROOT / "fixtures" / "faults"


@pytest.fixture
def source(tmp_path):
    connect(shop(1), tmp_path / "shop.duckdb").close()
    return tmp_path / "shop.duckdb"


def test_hide_says_in_a_few_lines_what_to_do_what_was_treated_and_what_it_cost(cli, source):
    ran = cli("hide", source, "--itemset", "a,b", "--out", "release.csv", "--report", "audit.json", "--seed", 1)
    with open("audit.json") as file:
        report = json.load(file)
    moved, n_lines = report["lines_moved"], totals(shop(1)).total()
    assert ran.out.splitlines()[:4] == [
        "HIDDEN: nothing is exposed in 400 baskets.",
        "Send it.",
        f"Treated: a ({totals(shop(1))['a']} lines), dealt into random baskets.",
        f"{moved} lines moved: {moved / n_lines:.2%} of all lines.",
    ]
    assert (report["action"], report["lines_added"], report["lines_removed"]) == ("send", 0, 0)
    assert len(ran.out.splitlines()) <= 12

    checked = json.loads(cli("verify", "release.csv", "--itemset", "a,b", "--original", source, "--format", "json").out)
    assert 0.9 * moved <= checked["lines_moved"] <= moved
    assert checked.keys() == report.keys()


def test_withhold_says_that_a_whole_product_is_gone(cli, source):
    assert (
        "All lines of a are gone." in cli("hide", source, "--itemset", "a,b", "--method", "withhold", "--dry-run").out
    )


def test_a_failed_check_of_an_unchanged_file(cli, source):
    ran = cli("verify", source, "--itemset", "a,b", "--original", source)
    assert (ran.code, ran.out[:8], ran.out.splitlines()[1]) == (1, "EXPOSED:", "Do not send it: it gives away a,b.")
    assert "Nothing had to change" not in ran.out


def test_an_unchanged_file_that_passes_is_not_simply_for_sending():
    source = open_baskets([{"a", "b", "c"}, {"a", "c"}, {"b", "c"}, {"c"}] * 50)
    verdict = source.verify(itemsets=["a,b"], original=source)
    assert (verdict.hidden, verdict.advice.action) == (True, "send only if")


def test_counts_are_of_all_links_and_not_of_those_listed(cli, tmp_path):
    baskets = [{"hub", f"p{k % 29}"} for k in range(290)] + [{f"q{k % 9}"} for k in range(3000)]
    connect(baskets, tmp_path / "hub.duckdb").close()
    ran = cli("verify", "hub.duckdb", "--item", "hub")
    assert ("29 links show" in ran.out, ran.out.count("LINKED"), "and 26 more links" in ran.out) == (True, 3, True)
    assert open_baskets(baskets).hide(items=["hub"], method="withhold").audit.to_dict()["n_links_before"] == 29


def test_a_classic_rule_just_under_its_threshold_is_not_called_hidden():
    baskets = [{"a", "b", "c"}] * 36 + [{"a", "c"}] * 64 + [{"b", "c"}] * 100 + [{"c"}] * 200
    audit = (
        open_baskets(baskets)
        .classic_hide(rules=["a => b"], min_count=5, min_confidence=0.35, margin=0, protect=["a"])
        .audit
    )
    assert (audit.hidden, audit.linked, audit.advice.action) == (True, False, "send only if")
    assert "lower thresholds still find them: a => b is in 34 baskets against 5, at 34." in audit.verdict
    assert ("against 35.0%" in audit.verdict, "lower thresholds" in audit.advice.text) == (True, True)


def test_names_are_labelled_and_keep_their_case(cli, tmp_path):
    baskets = [{f"SKU-{item}".upper() for item in basket} for basket in shop(1)]
    connect(baskets, tmp_path / "shop.duckdb").close()
    report = open_baskets(baskets, ignore_case=True).hide(items=["SKU-A"], seed=1).audit.to_dict()
    assert ("sku-" in json.dumps(report), report["links"][0]["partner"]) == (False, "SKU-B")
    (tmp_path / "names.csv").write_text("item,name\n" + "".join(f"{i},{i[4:]} ware\n" for i in totals(baskets)))
    for method in ("swap", "withhold"):
        terms = ["--item", "SKU-A", "--names", "names.csv:name", "--ignore-case", "--method", method]
        text = cli("hide", "shop.duckdb", *terms, "--dry-run", "--verbose").out
        assert ("sku-" in text.lower(), "A ware,B ware" in text) == (False, True)


@pytest.mark.parametrize("case", json.loads((FAULTS / "verdicts.json").read_text()), ids=lambda case: case["file"])
def test_files_that_once_got_the_wrong_verdict(case, cli, tmp_path):
    shutil.copytree(FAULTS, tmp_path, dirs_exist_ok=True)
    ran = cli(*case["args"])
    if case["file"] == "space_twins_a.csv":
        assert (ran.code, "differ only in spaces" in ran.err) == (2, True)
        ran = cli(*case["args"], "--ignore-case")
    assert ran.code == case["right"]["exit"]


def test_money_is_read_as_tills_write_it(cli, tmp_path):
    rows = [f'{tid},{item},"$1,000.50"' for tid, basket in enumerate(shop(1, 60)) for item in sorted(basket)]
    (tmp_path / "till.csv").write_text("\n".join(["tid,item,price", *rows]))
    terms = ["--itemset", "a,b", "--value", "price", "--format", "json"]
    hidden = cli("hide", "till.csv", *terms, "--carry", "price", "--out", "release.csv")
    checked = cli("verify", "release.csv", *terms, "--original", "till.csv")
    for ran in (hidden, checked):
        money = json.loads(ran.out)["value"]
        assert money["before"] == money["after"] == 1000.5 * len(rows)


def test_insertion_is_not_called_hidden_where_the_link_is_too_weak_to_test(bakery):
    audit = open_baskets(bakery).hide(itemsets=PAPER_ITEMSETS, method="paper").audit
    assert (audit.hidden, "HIDDEN" in audit.verdict, "where chance gives" in audit.verdict) == (True, False, True)
