"""Database files, borrowed connections and Python objects."""

import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import pytest

from coherent_sql import CoherentSqlError, InputError, open_baskets

TEA_JAM = [["jam", "tea"], ["tea"]]
LINES = "(VALUES (1, 'tea'), (1, 'jam'), (2, 'tea')) AS lines (tid, item)"


@pytest.fixture(params=["file", "connection"])
def database(request, tmp_path):
    def make(script):
        path = tmp_path / "shop.duckdb"
        connection = duckdb.connect(path)
        connection.execute(script)
        if request.param == "connection":
            return connection
        connection.close()
        return path

    return make


@pytest.mark.parametrize(
    ("script", "table"),
    [
        (f'CREATE TABLE "my table" AS FROM {LINES}', "my table"),
        (f'CREATE TABLE "odd.name" AS FROM {LINES}', '"odd.name"'),
        (f'CREATE TABLE "a""b" AS FROM {LINES}', 'a"b'),
        (f"CREATE SCHEMA sales; CREATE TABLE sales.lines AS FROM {LINES}; CREATE TABLE lines (x INT)", "Sales.Lines"),
        (f"CREATE TABLE t AS FROM {LINES}; CREATE VIEW transactions AS FROM shop.main.t", None),
        ("CREATE TABLE transactions AS FROM (VALUES ([{'sku': 'tea'}, {'sku': 'jam'}]), ([{'sku': 'tea'}]))", None),
    ],
)
def test_tables_and_views_of_any_name(script, table, database, baskets):
    assert baskets(database(script), table=table) == TEA_JAM


@pytest.mark.parametrize(
    ("columns", "rows", "expected"),
    [
        ("tid INT, item DOUBLE", "(1, 42), (1, 4.5), (2, 'NaN')", {1: ["4.5", "42"], 2: []}),
        ("tid DOUBLE, item DECIMAL(5, 2)", "(1, 42), ('NaN', 1)", {"1": ["42"]}),
        ("tid HUGEINT, item INT", f"({10**30}, 1), ({10**30 + 1}, 1)", {10**30: ["1"], 10**30 + 1: ["1"]}),
        ("tid DATE, item ENUM('a', 'secret')", "('2026-01-01', 'a')", {"2026-01-01": ["a"]}),
        ("tid TEXT COLLATE NOCASE, item TEXT COLLATE NOCASE", "('a', 'x'), ('a', 'X'), ('A', 'x')",
         {"A": ["x"], "a": ["X", "x"]}),
        ("tid INT, items DOUBLE[]", "(1, [42, NULL]), (2, []), (3, NULL)", {1: ["42"], 2: [], 3: []}),
        ("tid INT, items INT[2]", "(1, [4, 2])", {1: ["2", "4"]}),
    ],
)  # fmt: skip
def test_columns_of_any_type(columns, rows, expected, database, keyed):
    source = database(f"CREATE TABLE transactions ({columns}); INSERT INTO transactions VALUES {rows}")
    assert keyed(source) == expected


def test_a_lookup_table_in_the_same_database(database, baskets):
    source = database(
        f"CREATE TABLE transactions AS FROM {LINES}; CREATE TABLE kinds AS SELECT 'tea' item, 'drink' kind"
    )
    assert baskets(source, roll_up="kinds:kind") == [["drink"], ["drink"]]


@pytest.mark.parametrize(
    ("script", "options", "why"),
    [
        (f"CREATE VIEW transactions AS FROM {LINES}", {}, "a view"),
        (f"CREATE TABLE transactions AS SELECT *, 1 till FROM {LINES}", {"tid": ["till", "tid"]}, "composite"),
        (f"CREATE TABLE transactions AS SELECT tid, list(item) items FROM {LINES} GROUP BY 1", {}, "each row"),
    ],
)
def test_a_source_that_no_script_can_change_says_why(script, options, why, database):
    plan = open_baskets(database(script), **options).hide(itemsets=[("tea", "jam")])
    with plan, pytest.raises(CoherentSqlError, match=why):
        plan.to_sql()


def test_a_file_is_let_go_once_it_is_read(tmp_path):
    path = tmp_path / "shop.duckdb"
    duckdb.connect(path).execute(f"CREATE TABLE only_one AS FROM {LINES}").close()
    before = path.read_bytes()
    with open_baskets(path).classic_itemsets(min_count=1) as itemsets:
        assert path.read_bytes() == before
        subprocess.run([sys.executable, "-c", f"import duckdb; duckdb.connect({str(path)!r})"], check=True)
        assert len(itemsets) == 3


def test_a_locked_file(tmp_path):
    path = tmp_path / "shop.duckdb"
    hold = f"import duckdb; held = duckdb.connect({str(path)!r}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match="locked"):
            open_baskets(path).info()
        holder.communicate(b"\n")


def test_a_borrowed_connection_is_only_read(baskets):
    connection = duckdb.connect()
    connection.execute(f"CREATE TABLE transactions (x INT); BEGIN; CREATE TEMP TABLE transactions AS FROM {LINES}")
    state = "SELECT (SELECT list(t) FROM (SHOW ALL TABLES) t), (SELECT list(s) FROM duckdb_settings() s)"
    before = connection.execute(state).fetchall()
    assert baskets(connection) == TEA_JAM
    assert baskets(connection, query="FROM transactions WHERE tid = 2") == [["tea"]]
    for mistake in [
        {"table": "nowhere"},
        {"tid": "nothing"},
        {"where": "nothing > 1"},
        {"where": "item > 1"},
        {"names": "nowhere:name"},
        {"query": "SELEC 1"},
        {"query": "DELETE FROM transactions"},
    ]:
        with pytest.raises(CoherentSqlError):
            baskets(connection, **mistake)
    assert connection.execute(state).fetchall() == before
    connection.rollback()
    assert connection.table("transactions").columns == ["x"]


def test_a_missing_table_lists_the_others(database):
    source = database("CREATE TABLE sales (x INT); CREATE TABLE stock (x INT)")
    with pytest.raises(InputError, match=r"no table 'sale'.*Did you mean 'sales'.*sales, stock"):
        open_baskets(source, table="sale").info()


def test_a_closed_connection():
    connection = duckdb.connect()
    connection.close()
    with pytest.raises(InputError, match="closed"):
        open_baskets(connection).info()


def test_python_objects(baskets, keyed):
    frame = pd.DataFrame({"order_id": [1, 1, 2], "item": pd.Categorical(["tea", "jam", "tea"])})
    assert keyed(frame.set_index("order_id")) == {1: ["jam", "tea"], 2: ["tea"]}
    assert baskets(frame.astype(str).groupby("order_id")["item"].agg(list)) == TEA_JAM
    assert baskets(pd.DataFrame([["tea", "jam"], ["tea", None]])) == TEA_JAM
    assert baskets(pd.crosstab(frame["order_id"], frame["item"])) == TEA_JAM
    assert keyed({"a": ("tea",), "b": []}) == {"a": ["tea"], "b": []}
    assert baskets([np.array([1, 2]), [2.0, None, float("nan")], ()]) == [[], ["1", "2"], ["2"]]
    assert baskets([(1, "tea"), (1, "jam"), (2, "tea")], layout="long") == TEA_JAM


@pytest.mark.parametrize("source", [[], ["tea", "jam"], [[["tea"]]], 7, None, [(1, "tea"), (1, "jam")]])
def test_objects_that_are_not_baskets(source):
    with pytest.raises(InputError):
        open_baskets(source).info()
