"""--value, --families, score and recommend as a user meets them."""

import json
import re
from dataclasses import astuple

import analysis_oracle as oracle
import duckdb
import pandas
import pytest
from helpers import AWKWARD, cells, connect

from coherent_sql import InputError, LimitError, OptionError, UnknownItemError, open_baskets, read_rules, sql_script

SHOP = """tid,item,label,day,quantity,price
1,1,Tea,2024-01-05,2,1.5
1,2,Mug,2024-01-05,1,4
2,1,Tea,2024-02-01,1,1.5
2,2,Mug,2024-02-01,1,4
2,4,Jam,2024-02-01,1,2.25
3,3,Mug,2024-05-01,1,5
4,4,Jam,2024-05-02,1,2.25
5,1,Tea,2024-06-01,1,1.5
"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP)
    return tmp_path / "shop.csv"


def test_the_value_of_an_expression(cli, shop):
    (rule,) = json.loads(cli("mine", shop, "--value", "quantity * price", "--format", "json").out)["rules"]
    assert (rule["value"], rule["item_value"]) == (14.75, 12.5)
    assert open_baskets(shop, exclude="4").mine(value="quantity * price")[0].value == 12.5
    with pytest.raises(InputError, match="not 'Jam'"):
        open_baskets(shop).mine(value="label")
    with pytest.raises(OptionError, match="both sides"):
        open_baskets(shop).mine(value="price", negative=True)


def test_the_best_by_value_are_chosen_among_all_rules_also_in_a_script():
    connection = duckdb.connect()
    connection.execute("CREATE TABLE transactions (tid INT, item TEXT, shop TEXT, cents INT)")
    connection.executemany("INSERT INTO transactions VALUES (?, ?, ?, ?)", oracle.receipts(2))
    search = {"min_count": 3, "min_confidence": 0.3, "max_size": 3, "value": "cents", "by": "shop"}
    every, best = (
        open_baskets(connection).classic_rules(**search, **more) for more in ({}, {"sort": "value", "top": 3})
    )
    for shop in ("2", "10"):
        values = sorted((rule.value for rule in every if rule.group == shop), reverse=True)
        assert [rule.value for rule in best if rule.group == shop] == values[:3]
    connection.execute(sql_script().classic_rules(**search, sort="value", top=3))
    assert connection.execute("FROM classic_rules").fetchall() == best.to_relation().fetchall()
    with pytest.raises(duckdb.Error, match="needs numbers"):
        connection.execute(sql_script(as_query=True).mine(value="item")).fetchall()


def test_top_counts_families(cli, bakery):
    families = json.loads(cli("mine", bakery, "--families", "--top", 2, "--format", "json").out)["families"]
    assert [(f["items"], f["n_rules"], f["scd"]) for f in families] == [
        (["Donuts", "Juice", "Chocolate"], 7, 7),
        (["Bread", "Cheese", "Coffee", "Cereal"], 7, 7),
    ]


def test_online_retail_shows_twenty_different_findings(shared):
    families = open_baskets(shared / "data/online_retail.parquet").mine().families()
    assert sum(family.n_rules for family in families) == 34_872
    items = [item for family in families[:20] for item in family.rule.antecedent + family.rule.consequent]
    assert len(items) == len(set(items)) >= 40


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet", "duckdb"])
def test_any_saved_list_scores_as_it_was_mined(suffix, tmp_path):
    baskets = open_baskets(connect([AWKWARD[k : k + 2] for k in range(0, len(AWKWARD), 2)] * 2))
    rules = baskets.mine()
    rules.write(tmp_path / f"rules.{suffix}")
    scores = baskets.score(tmp_path / f"rules.{suffix}")
    assert scores.to_relation().fetchall() == rules.to_relation().fetchall()
    assert read_rules(tmp_path / f"rules.{suffix}") == list(rules)


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_scores_with_gaps_read_back(suffix, shop, tmp_path):
    scores = open_baskets(shop).score(["1 => 2", "3 => 4"], by="quarter(day)", value="price")
    scores.write(tmp_path / f"scores.{suffix}")
    assert read_rules(tmp_path / f"scores.{suffix}") == list(scores)
    assert [(r.group, r.confidence, r.change, r.value) for r in scores] == [
        ("1", 1, 1, 13.25),
        ("2", 0, -1, 0),
        ("1", None, None, 0),
        ("2", 0, None, 0),
    ]


def test_rules_in_other_forms(bakery, tmp_path):
    baskets = open_baskets(bakery)
    rules = baskets.mine(top=3)
    (tmp_path / "typed.csv").write_text(
        "antecedent,consequent,note\n" + "".join(f'{r.antecedent[0]},"{",".join(r.consequent)}",x\n' for r in rules)
    )
    rules.to_pandas().map(lambda v: json.dumps(v) if isinstance(v, tuple) else v).rename(columns=str.title).to_csv(
        tmp_path / "resaved.csv", sep=";"
    )
    (tmp_path / "resaved.csv").write_text((tmp_path / "resaved.csv").read_text() + ";;;\n \n")
    forms = [
        rules.to_pandas(),
        rules.to_polars(),
        rules.to_arrow(),
        rules.to_relation(),
        [str(r) for r in rules] * 2,
        [astuple(r)[:2] for r in rules],
    ]
    for given in [*forms, tmp_path / "typed.csv", tmp_path / "resaved.csv"]:
        assert [cells(r) for r in baskets.score(given)] == [cells(r) for r in rules]
    assert len(baskets.score([])) == 0


@pytest.mark.parametrize("batch", [4, 5])
def test_a_long_list_is_sent_in_batches(batch, bakery, monkeypatch):
    monkeypatch.setattr("coherent_sql.analysis.score.BATCH", batch)
    rules = open_baskets(bakery).mine()
    assert open_baskets(bakery).score(rules).to_relation().fetchall() == rules.to_relation().fetchall()


def test_a_frame_with_gaps_keeps_each_rule_its_sign(bakery):
    baskets = open_baskets(bakery)
    negative = baskets.score("Tea => not Milk").to_pandas()
    mixed = pandas.concat([open_baskets(bakery, names="item").mine(top=1).to_pandas(), negative])
    assert [str(rule) for rule in baskets.score(mixed)] == ["Donuts => Juice", "Tea => not Milk"]


def test_only_the_rules_that_changed(opened):
    baskets = opened(oracle.receipts(2))
    assert {str(r) for r in baskets.score(["f => g", "a => b"], by="shop", changed=True)} == {"a => b"}


def test_labels_go_in_and_out(cli, shop):
    printed = cli("mine", shop, "--names", "label").out
    assert "Mug [2] <=> Tea" in printed
    assert re.search(r"Mug \[2\] => Tea +2 +0 +1 +2", cli("score", "Mug [2] <=> Tea", shop, "--names", "label").out)
    ran = cli("recommend", shop, "--basket", "Tea", "--top", 1, "--names", "label", "--format", "json")
    (best,) = json.loads(ran.out)["recommendations"]
    assert [best[key] for key in ("item", "name", "antecedent", "antecedent_names")] == ["2", "Mug", ["1"], ["Tea"]]
    with pytest.raises(OptionError, match="ids: 2, 3"):
        open_baskets(shop, names="label").recommend("Mug")
    with pytest.raises(UnknownItemError, match="'Tea'"):
        open_baskets(shop, names="label").recommend("Teaa")
    shop.with_name("typed.csv").write_text("antecedent,consequent\nJam,Tea\n")
    assert cells(open_baskets(shop, names="label").score("typed.csv")[0]) == (1, 1, 2, 1)
    cli("mine", shop, "--names", "label", "--out", "rules.csv")
    assert open_baskets(shop).score("rules.csv")[0].antecedent_names == ("Mug",)


def test_labels_on_each_engine(engine, shop):
    baskets = open_baskets(shop, names="label", **engine)
    (family,) = baskets.mine().families()
    assert (family.items, family.names) == (("1", "2"), ("Tea", "Mug"))
    assert [(r.name, r.antecedent_names) for r in baskets.recommend("Mug [3]", top=1)] == [("Tea", ())]
    (rule,) = baskets.score("Jam => Tea", value="quantity * price")
    assert (rule.antecedent_names, rule.value, rule.item_value) == (("Jam",), 7.75, 3.75)


def test_a_printed_rule_can_be_verified(cli, shop):
    printed = cli("mine", shop, "--names", "label").out.splitlines()[1].partition("  ")[0]
    ran = cli("verify", shop, "--names", "label", "--rule", printed, "--goal", "rule", "--format", "json")
    (check,) = json.loads(ran.out)["checks"]
    assert (ran.code, sorted(check["antecedent"] + check["consequent"])) == (1, ["1", "2"])


def test_by_cosine_is_the_ranking_that_the_audit_reports(bakery):
    baskets = open_baskets(bakery)
    (link,) = baskets.verify(itemsets=["Bread,Cheese"]).links
    ranks = [r.rank for r in baskets.partners(by_cosine=True) if {*r.antecedent, r.item} == {"Bread", "Cheese"}]
    assert ranks == [3, 2]
    assert [link.view.place, link.view.place_back] == ranks


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "none.csv", "shop.csv"], "no file none.csv"),
        (["score", "shop.csv", "shop.csv"], "no column 'antecedent'"),
        (["score", "rules.txt", "shop.csv"], ".csv, .json"),
        (["score", "rules.csv", "shop.csv", "--out", "rules.csv", "--force"], "rules.csv"),
        (["score", "rules.csv", "shop.csv", "--changed"], "need --by"),
        (["score", "rules.csv", "shop.csv", "--by", "quarter(day)", "--baseline", "3"], "groups: '1', '2'"),
        (["score", "1 => 1", "shop.csv"], "both sides"),
        (["recommend", "shop.csv"], "--basket A,B or --all"),
        (["recommend", "shop.csv", "--all", "--top", "0"], "1 or more"),
        (["recommend", "shop.csv", "--basket", "9"], "'9' is not in"),
    ],
)
def test_bad_input(arguments, message, cli, shop):
    cli("mine", shop, "--out", "rules.csv")
    ran = cli(*arguments)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err.partition("Error: ")[2]


def test_what_would_run_away_is_refused(shop):
    with pytest.raises(LimitError, match="in each of 5 groups"):
        open_baskets(shop, max_candidates=40).score("1 => 2", by="day")
    with pytest.raises(LimitError, match="--where"):
        open_baskets([range(20_000)]).partners()
