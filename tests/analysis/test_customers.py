"""--customer and --min-customers against brute force, and the figures that stand under a result."""

import json
import random

import duckdb
import oracle
import pytest
from helpers import cells

from coherent_sql import OptionError, open_baskets, read_rules, sql_script
from coherent_sql.engine.duckdb_backend import DuckDBBackend
from coherent_sql.mine import near

SEARCHES = [
    ("mine", {"max_size": 4}),
    ("mine", {"search": "levelwise"}),
    ("mine", {"target": "p"}),
    ("mine", {"containing": "b", "p_values": True}),
    ("mine", {"negative": True, "by": "shop"}),
    ("mine", {"value": "price", "sort": "value"}),
    ("mine", {"by": "shop"}),
    ("classic_rules", {"min_count": 2, "min_confidence": 0.5, "max_size": 3, "sort": "leverage"}),
]


def visits(seed):
    """(items, customer, shop). Each customer has a habit, and some baskets have no customer."""
    chance = random.Random(seed)
    habits = {f"h{k}": {f"x{k}", f"y{k}"} for k in range(5)}
    baskets = []
    for _ in range(150):
        customer = chance.choice([*habits, *habits, None])
        items = {item for item in "abcde" if chance.random() < 0.15} | chance.choice([{"a", "b"}, {"e"}])
        items |= habits.get(customer, set()) if chance.random() < 0.6 else set()
        items |= {"p", "q"} if customer in ("h0", None) and chance.random() < 0.3 else set()
        items |= {"r", "s"} if chance.random() < 0.03 else set()
        baskets.append((items, customer, chance.choice(["north", "south"])))
    return baskets


def stored(baskets):
    """Every other basket names its customer on its first line only, and a missing one is spelt in several ways."""
    rows = [
        (tid, item, (customer or [None, " ", "NA"][tid % 3]) if tid % 2 or not k else None, shop, 1 + tid % 7)
        for tid, (items, customer, shop) in enumerate(baskets)
        for k, item in enumerate(sorted(items))
    ]
    connection = duckdb.connect()
    columns = ", ".join(f"unnest(?) AS {name}" for name in ["tid", "item", "household", "shop", "price"])
    connection.execute(f"CREATE TABLE transactions AS SELECT {columns}", list(map(list, zip(*rows, strict=True))))
    return connection


def customers(baskets, rule):
    x, y = set(rule.antecedent), set(rule.consequent)
    return len(
        {
            customer or tid
            for tid, (items, customer, shop) in enumerate(baskets)
            if rule.group in (None, shop) and x <= items and (y <= items) != rule.negative
        }
    )


def sides(rules):
    return [(rule.group, rule.antecedent, rule.consequent, cells(rule)) for rule in rules]


def first_of_each_group(rules, n):
    return [rule for k, rule in enumerate(rules) if sum(other.group == rule.group for other in rules[:k]) < n]


@pytest.mark.parametrize("search", SEARCHES)
def test_searches_keep_the_rules_with_enough_customers(search):
    baskets, (call, options) = visits(SEARCHES.index(search)), search
    find = getattr(open_baskets(stored(baskets)), call)
    every = find(**options)
    least = 1 + min(customers(baskets, rule) for rule in every)
    wanted = [rule for rule in every if customers(baskets, rule) >= least]
    found = find(**options, customer="household", min_customers=least)
    assert sides(found) == sides(wanted) != []
    assert [rule.n_customers for rule in found] == [customers(baskets, rule) for rule in wanted]
    best = find(**options, customer="household", min_customers=least, top=2)
    assert sides(best) == sides(first_of_each_group(wanted, 2))


@pytest.mark.parametrize("by", [None, "shop"])
def test_near_misses_are_cut_after_their_customers_are_counted(by, monkeypatch):
    monkeypatch.setattr(near, "WIDER", 2)
    baskets = visits(11)
    source = open_baskets(stored(baskets))
    every = source.mine(near=1000, by=by)
    wanted = first_of_each_group([rule for rule in every if customers(baskets, rule) >= 7], 8)
    found = source.mine(near=8, by=by, customer="household", min_customers=7)
    assert [rule.closeness for rule in found] == [rule.closeness for rule in wanted]
    assert all(rule.n_customers == customers(baskets, rule) >= 7 for rule in found)
    assert sides(found) != sides(source.mine(near=8, by=by))


def test_one_habit_is_dropped_by_default(engine):
    baskets = visits(1)
    source = open_baskets(stored(baskets), **engine)
    found = source.mine(max_size=2, customer="household")
    assert {rule.antecedent + rule.consequent: rule.n_customers for rule in found} == {
        rule.antecedent + rule.consequent: customers(baskets, rule)
        for rule in open_baskets(stored(baskets)).mine(max_size=2)
        if not rule.antecedent[0].startswith("x")
    }
    assert "on 2 baskets or more from at least 2 customers" in found.scope


def test_score_counts_customers_and_drops_nothing(engine, tmp_path):
    baskets = visits(2)
    typed = ["x1 => y1", "a,b => c", "a => not e", "b => not a,c", "a => gone", "gone => a", "p => not gone"]
    scores = open_baskets(stored(baskets), **engine).score(typed, by="shop", customer="household")
    assert [rule.n_customers for rule in scores] == [customers(baskets, rule) for rule in scores]
    assert len(scores) == 2 * len(typed)
    scores.write(tmp_path / "scores.csv")
    assert [rule.n_customers for rule in read_rules(tmp_path / "scores.csv")] == [rule.n_customers for rule in scores]


def test_slices_give_the_same_counts(monkeypatch):
    source = open_baskets(stored(visits(3)))
    whole = list(source.mine(customer="household"))
    monkeypatch.setattr(DuckDBBackend, "slice_rows", 200)
    assert list(source.mine(customer="household")) == whole


@pytest.mark.parametrize("options", [{"top": 5}, {"near": 5}, {"negative": True, "value": None}, {"value": "price"}])
@pytest.mark.parametrize("as_query", [False, True])
def test_a_script_counts_customers_too(options, as_query):
    connection, options = stored(visits(4)), options | {"customer": "household", "min_customers": 3}
    rows = connection.execute(sql_script(as_query=as_query).mine(**options)).fetchall()
    rows = rows if as_query else connection.execute("FROM coherent_rules").fetchall()
    assert rows == open_baskets(connection).mine(**options).to_relation().fetchall() != []


def test_a_note_names_the_column(cli, tmp_path):
    stored(visits(5)).sql("SELECT tid, item, household AS 'Member No' FROM transactions").write_csv("lines.csv")
    assert "--customer 'Member No' counts" in cli("mine", "lines.csv").err
    counted = cli("mine", "lines.csv", "--customer", "Member No")
    assert ("n_customers" in counted.out, "--customer" in counted.err) == (True, False)
    assert "--customer" not in cli("mine", "lines.csv", "--tid", "Member No", "--item-column", "item").err
    emptied = cli("mine", "lines.csv", "--customer", "Member No", "--min-customers", 99).err
    assert "No rule has 99 customers or more" in emptied
    assert "nearest" not in emptied
    with pytest.raises(OptionError, match="needs --customer"):
        open_baskets("lines.csv").mine(min_customers=3)


def test_mine_says_how_many_rules_rest_on_two_baskets(cli, tmp_path):
    baskets = [["a", "b", "c"]] * 2 + [["d", "e"]] * 3 + [["z"]] * 5
    (tmp_path / "baskets.txt").write_text("".join(",".join(basket) + "\n" for basket in baskets))
    assert sorted(oracle.coherent_rules(list(map(set, baskets)), 3).values()) == [2] * 6 + [3]
    assert "6 of 7 rules rest on just two baskets" in cli("mine", "baskets.txt").err
    assert json.loads(cli("mine", "baskets.txt", "--format", "json").out)["n_on_two_baskets"] == 6
    assert "just two" not in cli("mine", "baskets.txt", "--min-count", 3).err


def test_score_says_how_many_rules_still_hold():
    old = open_baskets([["a", "b"]] * 4 + [["c", "d"]] * 3 + [["e", "f"]] * 3 + [["z"]] * 10)
    new = open_baskets([["a", "b"]] * 4 + [["c", "d"], ["c"], ["c"], ["e"], ["f"]] + [["z"]] * 11)
    scores = new.score(old.mine())
    assert (scores.n_holding, scores.n_absent) == (1, 1)
    assert "1 of 3 rules still holds as coherent, and 1 never occurs." in repr(scores)


def test_figures_that_a_spreadsheet_reformatted_do_not_stop_score(bakery, tmp_path):
    (tmp_path / "rules.csv").write_text(
        "antecedent;consequent;scd;support;confidence\nMilk;Tea;-1;16%;0,6\nBread;Tea;-9;;0,7"
    )
    scores = open_baskets(bakery).score(tmp_path / "rules.csv")
    assert ([rule.confidence >= 0.6 for rule in scores], scores.n_holding) == ([True, False], 1)


def test_a_classic_rule_holds_at_the_thresholds_of_its_list(cli, bakery):
    cli("classic", "rules", bakery, "--min-count", 5, "--min-confidence", 0.5, "--out", "rules.csv")
    n = len(read_rules("rules.csv"))
    assert f"{n} of {n} rules still hold at the list's lowest" in cli("score", "rules.csv", bakery).err
    half = json.loads(cli("score", "rules.csv", bakery, "--where", "tid <= 10", "--format", "json").out)
    holding = [rule for rule in half["rules"] if rule["n_both"] >= max(2, rule["n_antecedent_only"])]
    assert 0 < half["n_holding"] == len(holding) < n


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "No coherent rule rests on 11 baskets or more. The most is 9: lower --min-count."),
        ({"containing": "Tea"}, "The most is 4: lower --min-count."),
        ({"negative": True, "max_size": 2}, "No negative rule rests on 11 baskets or more. Some rest on fewer"),
        ({"containing": "Biscuits"}, "No rule is coherent"),
    ],
)
def test_an_empty_result_blames_the_minimum_count_only_if_that_caused_it(bakery, options, said):
    assert said in open_baskets(bakery).mine(min_count=11, **options).why_empty()


@pytest.mark.parametrize("by", [[], ["--by", "quarter(day)"]])
def test_a_mirrored_pair_takes_one_row_of_the_terminal(cli, bakery, by):
    command = ["classic", "rules", bakery.with_name("bakery_sales.csv"), "--max-size", 2, "--top", 4, *by]
    rows = [line.split()[bool(by) :] for line in cli(*command).out.split("\n\n")[0].splitlines()[1:]]
    assert len(rows) == (8 if by else 4)
    assert len({frozenset([row[0], row[2]]) for row in rows[:4]}) == 4
    for _, _, _, both, x_only, y_only, _, _, confidence, reverse, *_ in rows:
        assert confidence == f"{int(both) / (int(both) + int(x_only)):.3f}"
        assert reverse == f"{int(both) / (int(both) + int(y_only)):.3f}"
    assert len(json.loads(cli(*command, "--format", "json").out)["rules"]) == len(rows)


def test_a_repr_folds_mirrors_under_the_surer_direction():
    baskets = open_baskets([["a", "b"]] * 3 + [["a"], ["c", "d"], ["d"], ["d"]])
    rules = baskets.classic_rules(min_count=1, min_confidence=0.5, sort="n_both")
    title, header, first, second, note = repr(rules).splitlines()
    assert (title, first[:6], second[:6]) == ("3 rules in 7 baskets", "b => a", "c => d")
    assert (header.split()[-2], first.split()[-2], "first" in note) == ("reverse", "0.750", False)
