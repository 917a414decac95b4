"""SQLite files."""

import sqlite3
from contextlib import closing

import duckdb
import pytest
from helpers import AWKWARD, PAPER_ITEMSETS

from coherent_sql import InputError, open_baskets


@pytest.fixture
def sqlite(tmp_path):
    def make(script, rows=(), name="shop.db"):
        with closing(sqlite3.connect(tmp_path / name)) as connection, connection:
            connection.executescript(script)
            for row in rows:
                connection.execute(f"INSERT INTO sales VALUES ({', '.join('?' * len(row))})", row)
        return tmp_path / name

    return make


@pytest.mark.parametrize("name", ["shop.db", "shop.sqlite", "till ?#%.data"])
def test_any_item_under_any_file_name(name, sqlite, keyed):
    rows = [(1, item) for item in [*AWKWARD, "a\r\nb"]] + [(2, None), (3, "")]
    source = sqlite("CREATE TABLE sales (tid INTEGER, item TEXT)", rows, name)
    assert keyed(source) == {1: sorted([*AWKWARD, "a\r\nb"]), 2: [], 3: []}


def test_mixed_types_and_a_long_run_of_nulls(sqlite, keyed):
    rows = [(1, None, None)] * 25_000 + [("A2", item, 2.5) for item in (42, 42.0, "042", 4.5, "85123A", b"\xab")]
    source = sqlite("CREATE TABLE sales (tid, item, qty)", rows)
    assert keyed(source) == {"1": [], "A2": ["042", "4.5", "42", "85123A", "ab"]}
    assert list(keyed(source, where="qty > 2")) == ["A2"]


@pytest.mark.parametrize(
    ("declared", "values", "kind"),
    [
        ("INTEGER", [2**63 - 1, None], "BIGINT"),
        ("INTEGER", [1, "n/a"], "VARCHAR"),
        ("REAL", [1, 0.1 + 0.2, 1e-7, 1e300], "DOUBLE"),
        ("", [1, 2.5], "DOUBLE"),
        ("", ["007", 8], "VARCHAR"),
        ("TEXT", ["7", ""], "VARCHAR"),
        ("DECIMAL(6, 2)", [10, 0, 2.5, 0.25], "DECIMAL(6,2)"),
        ("DECIMAL(6, 2)", [2.125], "DOUBLE"),
        ("BOOLEAN", [0, 1], "BOOLEAN"),
        ("DATE", ["2026-01-31"], "DATE"),
        ("DATETIME", ["2026-01-31 09:00:00"], "TIMESTAMP"),
        ("DATETIME", ["2026-01-31 09:00:00+02:00"], "VARCHAR"),
    ],
)
def test_a_column_gets_the_type_that_loses_nothing(declared, values, kind, sqlite):
    source = sqlite(f"CREATE TABLE sales (tid, item, x {declared})", [(n, "tea", x) for n, x in enumerate(values)])
    with open_baskets(source)._open(carry=("x",)) as space:
        found = [x for *_, x in space.runner.fetch(space.loaded.lines)]
        assert space.loaded.carried == {"x": kind}
    assert found == values or list(map(str, found)) == list(map(str, values))


def test_a_release_from_a_live_database_with_its_lookup(sqlite, bakery, cli):
    lines = [(*line.split(","), 2.5) for line in bakery.read_text().splitlines()[1:]]
    source = sqlite(
        "PRAGMA journal_mode = WAL; CREATE TABLE sales (bill INT, sku TEXT, price DECIMAL(5, 2));"
        "CREATE VIEW products AS SELECT DISTINCT sku, iif(sku = 'Tea', 'hot', 'other') AS kind FROM sales",
        lines,
    )
    before = source.read_bytes()
    terms = ["--table", "sales", "--catalogue", "products", "--itemset", "kind=hot,Milk"]
    assert cli("hide", source, *terms, "--carry", "price", "--out", "out.parquet", "--seed", 1).code == 0
    assert duckdb.read_parquet("out.parquet").types[2] == "DECIMAL(5,2)"
    assert cli("verify", "out.parquet", "--original", source, *terms).code == 0
    assert cli("verify", source, *terms).code == 1
    script = cli("hide", source, "--table", "sales", "--itemset", PAPER_ITEMSETS[0], "--emit-sql", "change.sql")
    assert (script.code, "it is in SQLite" in script.err) == (2, True)
    assert cli("mine", source, "--table", "sales", "--into", "rules").code == 2
    assert source.read_bytes() == before


def test_what_cannot_be_read_is_named(sqlite):
    source = sqlite("CREATE TABLE sales (tid, item); CREATE TABLE stock (item)")
    with pytest.raises(InputError, match="Did you mean 'sales'"):
        open_baskets(source, table="sale").info()
    with pytest.raises(InputError, match="has no rows"):
        open_baskets(source, table="SALES").info()
    with closing(sqlite3.connect(source)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        with pytest.raises(InputError, match="is locked"):
            open_baskets(source, table="sales").info()
    source.write_bytes(source.read_bytes()[:200])
    with pytest.raises(InputError, match="as a SQLite database"):
        open_baskets(source).info()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--catalogue", "no table 'nope'; a lookup is a file, or a table beside the baskets"),
        ("--customer", "or --customer"),
    ],
)
def test_a_missing_lookup_or_column_is_blamed_on_its_own_option(option, message, sqlite, cli):
    source = sqlite("CREATE TABLE sales (bill INT, sku TEXT)", [(1, "tea"), (1, "jam"), (2, "tea")])
    failed = cli("links", source, option, "nope")
    assert (failed.code, message in failed.err) == (2, True)
