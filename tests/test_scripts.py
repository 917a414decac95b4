"""Generated scripts, run by DuckDB's own shell, give the API's rows."""

import duckdb
import oracle
import pytest
from helpers import AWKWARD, PAPER_ITEMSETS, connect, csv_baskets, shell

from coherent_sql import OptionError, open_baskets, sql_script

CLASSIC = {"min_support": "0.15", "min_confidence": "0.7"}
CALLS = [
    ("mine", {}),
    ("mine", {"max_size": 2, "min_count": 1}),
    ("mine", {"max_size": 5, "minimal": True}),
    ("mine", {"search": "levelwise"}),
    ("mine", {"target": "a", "minimal": True}),
    ("mine", {"containing": ["a", "b,c"], "max_size": 4, "sort": "p_value", "top": 9}),
    ("mine", {"negative": True, "min_count": 1}),
    ("mine", {"near": 3}),
    ("classic_rules", CLASSIC),
    ("classic_rules", CLASSIC | {"target": "b", "significant": 0.5}),
    ("classic_rules", CLASSIC | {"containing": "c", "minimal": True}),
    ("classic_itemsets", {"min_support": "0.1"}),
    ("classic_itemsets", {"min_count": 2, "closed": True, "max_size": 3}),
]


def run(database, script, table="result"):
    ran = shell(database, script)
    assert not ran.stderr or "exposed" in ran.stderr, ran.stderr
    with duckdb.connect(database) as connection:
        return ran, connection.execute(f"FROM {table}").fetchall()


@pytest.mark.parametrize("strategy", ["joins", pytest.param("bitmaps", marks=pytest.mark.sweep)])
@pytest.mark.parametrize("number", range(len(CALLS)))
def test_mining_scripts_before_and_after_rows_are_added(number, strategy, tmp_path):
    (call, options), database = CALLS[number], tmp_path / "shop.duckdb"
    connect([*oracle.random_baskets(number + len(strategy), most_items=6), set("abc")], database).close()
    script = getattr(sql_script(into="result", strategy=strategy, depth=7), call)(**options)
    for _ in range(2):
        ran, rows = run(database, script)
        assert ran.returncode == 0, ran.stderr
        assert rows == getattr(open_baskets(database), call)(**options).to_relation().fetchall()
        shell(database, "INSERT INTO transactions SELECT 900 + k // 3, ['a', 'b', ' z'][1 + k % 3] FROM range(27) t(k)")


def test_default_names_and_no_work_tables_left(bakery):
    connection = connect(csv_baskets(bakery))
    connection.execute(sql_script().mine())
    connection.execute(sql_script().explain("Bread,Cheese,Coffee", "Milk,Tea"))
    assert connection.execute("SHOW TABLES").fetchall() == [("coherent_rules",), ("scd_table",), ("transactions",)]
    assert connection.execute("SELECT count(*) FROM coherent_rules").fetchall() == [(15,)]
    splits = open_baskets(bakery).explain("Bread,Cheese,Coffee", "Milk,Tea").splits
    scds = connection.execute("SELECT scd_antecedent_only, scd_consequent_only FROM scd_table").fetchall()
    assert scds == [(split.scd_antecedent_only, split.scd_consequent_only) for split in splits]


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("verify", {"itemsets": PAPER_ITEMSETS, "rules": ["Bread => Cereal"], "max_size": 4, "goal": "rule"}),
        ("verify", {"itemsets": ["Eggs,Tea"], "goal": "rule"}),
        ("classic_verify", {"items": ["Cereal"], "itemsets": ["Milk"], "min_count": 4, "min_confidence": 1}),
        ("classic_verify", {"items": ["Eggs"], "rules": ["Milk => Tea"], **CLASSIC}),
    ],
)
def test_verify_scripts_store_the_verdict_and_fail_if_exposed(call, options, bakery, tmp_path):
    connect(csv_baskets(bakery), tmp_path / "shop.duckdb").close()
    ran, rows = run(tmp_path / "shop.duckdb", getattr(sql_script(), call)(**options), "verdict")
    verdict = getattr(open_baskets(bakery), call)(**options)
    assert rows == [(c.secret, list(c.antecedent), list(c.consequent), *c.cells, c.exposed) for c in verdict.checks]
    assert ran.returncode == (0 if verdict else 1)


@pytest.mark.parametrize(("secret", "code"), [("Donuts,Juice", 1), ("Eggs,Tea", 0)])
def test_a_verify_script_tests_links_by_default(secret, code, bakery, tmp_path):
    connect(csv_baskets(bakery), tmp_path / "shop.duckdb").close()
    ran, rows = run(
        tmp_path / "shop.duckdb",
        sql_script().verify(itemsets=[secret]),
        "verdict SELECT chance, exposed WHERE chance IS NOT NULL",
    )
    (link,) = open_baskets(bakery).verify(itemsets=[secret]).links
    assert rows == [(pytest.approx(link.view.chance), bool(code))]
    assert ran.returncode == code


@pytest.mark.parametrize(
    ("call", "options", "message"),
    [
        ("classic_itemsets", {"min_count": 2}, "--depth"),
        ("mine", {"search": "levelwise"}, "--depth"),
        ("mine", {"target": "Tee"}, "Tee is not in the data"),
        ("verify", {"itemsets": ["Milk,Tee"]}, "Tee is not in the data"),
    ],
)
def test_a_script_fails_loudly_rather_than_answer_short(call, options, message, bakery):
    connection = connect(csv_baskets(bakery))
    with pytest.raises(duckdb.Error, match=message):
        connection.execute(getattr(sql_script(depth=2), call)(**options))
    assert connection.execute("SELECT count(*) FROM duckdb_tables() WHERE NOT temporary").fetchall() == [(1,)]


def test_awkward_names_everywhere(tmp_path):
    database = tmp_path / "shop.duckdb"
    with connect([AWKWARD[k : k + 2] for k in range(0, len(AWKWARD), 2)] * 2, database) as connection:
        connection.execute("""CREATE SCHEMA "my data"; CREATE TABLE "my data"."sel""ect\n--" AS
            SELECT tid AS "order", tid % 1 AS "the ""day", item AS "it'em",
                'x' || item AS "from", 1 AS "group" FROM transactions""")
    source = {"table": 'my data."sel""ect\n--"', "tid": ["order", 'the "day'], "item_column": "it'em", "names": "from"}
    options = {"containing": [[name] for name in AWKWARD], "by": "group"}
    ran, rows = run(database, sql_script(into="my data.table", **source).mine(**options), '"my data"."table"')
    assert ran.returncode == 0, ran.stderr
    assert rows == open_baskets(database, **source).mine(**options).to_relation().fetchall()
    assert {name for row in rows for name in row[1] + row[2]} == set(AWKWARD)


def test_lookups(bakery):
    connection = connect(csv_baskets(bakery))
    connection.execute(
        "CREATE TABLE products AS SELECT DISTINCT item, item[1] AS initial FROM transactions WHERE item > 'C'"
    )
    for option in ("names", "roll_up"):
        source = {option: "products:initial", "where": "tid <> 3", "exclude": "Milk"}
        connection.execute(sql_script(**source).mine())
        expected = open_baskets(connection, **source).mine().to_relation().fetchall()
        assert connection.execute("FROM coherent_rules").fetchall() == expected != []


def test_a_script_refuses_a_label_in_place_of_an_id(bakery):
    connection = connect(csv_baskets(bakery))
    connection.execute("CREATE TABLE products AS SELECT 'Milk' AS item, 'Whole milk' AS label")
    with pytest.raises(duckdb.Error, match="needs the id: Milk"):
        connection.execute(sql_script(names="products:label", exclude="Whole milk").mine())
    with pytest.raises(duckdb.Error, match="Whole milk is not in the data"):
        connection.execute(sql_script(names="products:label").mine(target="Whole milk"))


def test_a_script_never_replaces_its_input():
    with pytest.raises(OptionError, match="would replace"):
        sql_script(into="main.Transactions").mine()
