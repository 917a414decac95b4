"""--as-query prints one SELECT that gives the API's rows, in a view and in dbt."""

import os
import shutil
import subprocess

import duckdb
import oracle
import pytest
from helpers import connect, csv_baskets

from coherent_sql import OptionError, open_baskets, sql_script

CLASSIC = {"min_support": "0.15", "min_confidence": "0.7", "max_size": 3}
CALLS = [
    ("mine", {}),
    ("mine", {"max_size": 4, "minimal": True}),
    ("mine", {"search": "levelwise", "max_size": 3}),
    ("mine", {"target": "a", "max_size": 3}),
    ("mine", {"containing": ["a", "b,c"], "sort": "p_value", "top": 9}),
    ("mine", {"negative": True, "min_count": 1}),
    ("mine", {"near": 3}),
    ("classic_rules", CLASSIC),
    ("classic_rules", {"top": 7, "max_size": 3, "given": "a", "min_lift": 1}),
    ("classic_itemsets", {"min_count": 2, "closed": True, "max_size": 3}),
]
DBT = os.environ.get("DBT") or shutil.which("dbt")


@pytest.mark.parametrize("number", range(len(CALLS)))
def test_a_view_follows_its_table(number):
    call, options = CALLS[number]
    connection = connect([*oracle.random_baskets(number, most_items=6), set("abc")])
    query = getattr(sql_script(as_query=True, strategy=["joins", "bitmaps"][number % 2]), call)(**options)
    connection.execute(f"CREATE VIEW result AS FROM (\n{query})")
    for _ in range(2):
        expected = getattr(open_baskets(connection), call)(**options).to_relation().fetchall()
        assert connection.execute("FROM result").fetchall() == expected
        connection.execute("INSERT INTO transactions SELECT 900 + k // 2, ['a', 'b'][1 + k % 2] FROM range(40) t(k)")


def test_explain(bakery):
    splits = connect(csv_baskets(bakery)).execute(sql_script(as_query=True).explain("Milk,Tea")).fetchall()
    assert [split[:6] for split in splits] == [(["Tea"], ["Milk"], 4, 0, 2, 19)]


def test_an_unknown_item_fails_the_query(bakery):
    with pytest.raises(duckdb.Error, match="Tee is not in the data"):
        connect(csv_baskets(bakery)).execute(sql_script(as_query=True).mine(containing="Tee")).fetchall()


@pytest.mark.parametrize(
    ("script", "call", "options", "message"),
    [
        ({}, "classic_rules", CLASSIC | {"max_size": None}, "--max-size"),
        ({}, "verify", {"itemsets": ["a,b"]}, "for mining"),
        ({"into": "rules"}, "mine", {}, "no --into"),
        ({"dialect": "spark"}, "mine", {}, "for DuckDB"),
    ],
)
def test_refusals(script, call, options, message):
    with pytest.raises(OptionError, match=message):
        getattr(sql_script(as_query=True, **script), call)(**options)


@pytest.mark.skipif(not DBT, reason="needs dbt-duckdb: put `dbt` on the path, or name it in DBT")
def test_dbt_models(cli, bakery, tmp_path):
    connect(csv_baskets(bakery), tmp_path / "shop.duckdb").close()
    (tmp_path / "dbt_project.yml").write_text("name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}\n")
    (tmp_path / "profiles.yml").write_text("shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}\n")
    (tmp_path / "models").mkdir()
    classic = cli("sql", "classic", "rules", "--min-count", 5, "--min-confidence", 0.8, "--max-size", 3, "--as-query")
    (tmp_path / "models/coherent.sql").write_text(cli("sql", "mine", "--as-query").out)
    (tmp_path / "models/classic.sql").write_text("{{ config(materialized='table') }}\n" + classic.out)
    ran = subprocess.run([DBT, "run", "--profiles-dir", "."], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout
    baskets = open_baskets(bakery)
    expected = {
        "coherent": baskets.mine(),
        "classic": baskets.classic_rules(min_count=5, min_confidence=0.8, max_size=3),
    }
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        for model, rules in expected.items():
            assert connection.execute(f"FROM {model}").fetchall() == rules.to_relation().fetchall() != []
