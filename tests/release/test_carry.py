"""Carried columns, in releases and in change scripts."""

import uuid

import duckdb
import pytest
from helpers import connect, shell
from sales import COLUMNS, rows, sales

from coherent_sql import InputError, OptionError, open_baskets

pytestmark = pytest.mark.usefixtures("repeatable_seeds")

SECRET = {"itemsets": ["a,b"], "seed": 1}
METHODS = [{"method": method} for method in ("swap", "withhold", "optimal", "paper")]
CLASSIC = {"itemsets": ["a,b"], "min_count": 20}


def released(connection, name="released", call="hide", keep_tids=False, **options):
    plan = getattr(open_baskets(connection, table="transactions"), call)(**options)
    plan.to_table(name, keep_tids=keep_tids)
    return plan


def same(connection, select, one="transactions", other="released"):
    return rows(connection, select.format(one)) == rows(connection, select.format(other))


def test_a_swap_keeps_every_total_and_each_baskets_own_values():
    connection = sales(n_baskets=720)
    plan = released(connection, **SECRET, carry=COLUMNS, within="store", value="money", keep_tids=True)
    assert same(connection, "SELECT column_name, column_type FROM (DESCRIBE {})")
    assert same(connection, "SELECT item, quantity, money FROM {}")
    assert same(connection, "FROM {} WHERE item <> 'a'")
    assert rows(connection, "SELECT tid FROM released GROUP BY tid HAVING count(DISTINCT (store, sold_at)) > 1") == []
    assert same(connection, "SELECT store, item, quantity, money FROM {} WHERE store NOT LIKE 'kiosk%'")
    assert not same(connection, "SELECT tid, item FROM {}")
    assert same(connection, "SELECT item, list_sort(list(money)) FROM {} GROUP BY tid, item")  # repeats move together
    assert "7 values of store were treated as one" in plan.audit.notes[0]
    assert (plan.audit.value.before == plan.audit.value.after, plan.audit.value.items) == (True, [])
    assert open_baskets(connection, table="released").verify(itemsets=["a,b"], by="store")


@pytest.mark.parametrize(
    "options", [*METHODS, {"call": "classic_hide", **CLASSIC}, {"call": "classic_hide", "method": "paper", **CLASSIC}]
)
def test_every_method_fills_every_column_and_its_script_does_the_same(options, tmp_path):
    connection = sales(1, 120, tmp_path / "shop.duckdb")
    keeps_tids = options.get("method") != "swap"  # a swap gives new ones to the baskets that held nothing else
    options = SECRET | options | ({"min_count": 5} if "call" in options else {})
    script = released(connection, **options, carry=COLUMNS, keep_tids=True).to_sql()
    assert rows(connection, "FROM released WHERE item IS NOT NULL AND (COLUMNS(*) IS NOT NULL)") == rows(
        connection, "FROM released WHERE item IS NOT NULL"
    )
    assert (
        rows(connection, "SELECT tid FROM released GROUP BY tid HAVING count(DISTINCT (store, household, sold_at)) > 1")
        == []
    )
    assert (
        rows(
            connection,
            "FROM released ANTI JOIN transactions USING (item, quantity, money) WHERE item IS NOT NULL",
        )
        == []
    )
    connection.close()
    ran = shell(tmp_path / "shop.duckdb", script)
    assert ran.returncode == 0, ran.stderr
    assert same(duckdb.connect(tmp_path / "shop.duckdb"), "FROM {}" if keeps_tids else "SELECT * EXCLUDE (tid) FROM {}")


def test_an_inserted_basket_is_no_twin_of_a_real_one():
    connection = sales()
    plan = released(connection, **SECRET, method="optimal", carry=COLUMNS, keep_tids=True)
    ((twins,),) = rows(
        connection,
        "SELECT count(DISTINCT tid) FROM released SEMI JOIN transactions USING (household, sold_at) WHERE tid > 360",
    )
    assert twins <= 1 < 20 < plan.audit.rows_added


def test_a_column_is_the_baskets_if_nearly_all_agree_and_the_lines_if_it_is_mostly_zero():
    connection = sales()
    connection.execute(
        "ALTER TABLE transactions ADD coupon INTEGER;"
        "UPDATE transactions SET coupon = if(item = 'a' AND tid % 9 = 0, tid, 0);"
        "UPDATE transactions SET sold_at = sold_at + INTERVAL 1 MINUTE WHERE item = 'i0' AND tid % 40 = 0"
    )
    released(connection, **SECRET, protect=["b"], carry=["sold_at", "coupon"])
    assert same(connection, "SELECT item, coupon FROM {}")
    assert same(connection, "SELECT item, sold_at FROM {} WHERE item <> 'a'")
    assert rows(connection, "SELECT sold_at FROM released EXCEPT SELECT sold_at FROM transactions") == []


def test_no_other_line_changes_where_a_column_is_mostly_the_baskets():
    connection = sales()
    connection.execute("UPDATE transactions SET quantity = if(tid % 4 = 0 OR tid % 90 = 1 AND item = 'i0', -1, 1)")
    released(connection, **SECRET, carry=["quantity"], keep_tids=True)
    assert same(connection, "SELECT tid, item, quantity FROM {} WHERE item <> 'a'")


def test_one_line_orders_do_not_make_a_column_the_baskets():
    connection = connect([{f"i{k % 9}"} for k in range(900)] + [{"a", "b"}, {"i1", "i2"}, {"a"}] * 10)
    connection.execute(
        "CREATE OR REPLACE TABLE transactions AS SELECT *, hash(tid, item) % 50 AS price FROM transactions"
    )
    released(connection, **SECRET, carry=["price"])
    assert same(connection, "SELECT item, price FROM {}")


def test_a_short_menu_with_one_odd_price_is_no_line_number():
    connection = connect([set("abcdef"[k % 6 :][: 2 + k % 2]) for k in range(60)])
    connection.execute(
        "CREATE OR REPLACE TABLE transactions AS "
        "SELECT *, if(tid = 1 AND item = 'a', 'n/a', ascii(item) || '.50') AS price FROM transactions"
    )
    released(connection, itemsets=["c,f"], carry=["price"], seed=1)
    assert same(connection, "SELECT item, price FROM {}")


@pytest.mark.parametrize("digits", [30, 39])
def test_a_huge_integer_keeps_its_digits(digits, tmp_path):
    connection = sales(0, 60)
    connection.execute(
        f"CREATE TABLE wide AS SELECT *, {10 ** (digits - 1)}::HUGEINT + household AS card FROM transactions"
    )
    open_baskets(connection, table="wide").hide(**SECRET, carry=["card"]).write(tmp_path / "release.parquet")
    cards = "SELECT DISTINCT card::VARCHAR FROM {} WHERE item <> 'a'"
    assert same(connection, cards, "wide", f"'{tmp_path}/release.parquet'")


def test_a_lone_thin_value_joins_the_next_smallest():
    connection = sales()
    connection.execute("UPDATE transactions SET store = if(tid < 4, 'kiosk', if(tid < 60, 'small', 'large'))")
    assert released(connection, **SECRET, within="store").audit.notes[0].endswith("'small', 'kiosk'.")


@pytest.mark.parametrize(
    ("column", "method", "message"),
    [
        ("row_number() OVER (ORDER BY tid, item)", "swap", "lead a line back to its first basket"),
        ("tid || '-' || item", "swap", "lead a line back to its first basket"),
        ("sold_at + to_seconds(hash(item) % 50)", "swap", "lead a line back to its first basket"),
        (
            "10 * row_number() OVER (PARTITION BY tid ORDER BY hash(tid, item))",
            "swap",
            "numbers the lines of each basket",
        ),
        ("sum(money) OVER (PARTITION BY tid)", "swap", "is a total of the basket's lines"),
        ("(count(*) OVER (PARTITION BY tid))::VARCHAR", "withhold", "is a total of the basket's lines"),
        ("md5(tid::VARCHAR)", "optimal", "never repeats"),
    ],
)
def test_columns_that_would_undo_the_hiding_are_refused_by_name(column, method, message):
    connection = sales()
    connection.execute(f"CREATE OR REPLACE TABLE transactions AS SELECT *, {column} AS extra FROM transactions")
    source = open_baskets(connection)
    with pytest.raises(OptionError, match=f"'extra' .*{message}.*Leave it out of --carry"):
        source.hide(**SECRET, method=method, carry=["quantity", "extra"])
    with pytest.raises(OptionError, match=f"'extra' .*{message}.*No script"):
        source.hide(**SECRET, method=method, for_script=True)


def test_within_needs_a_column_of_the_basket():
    with pytest.raises(OptionError, match="'quantity' varies inside baskets"):
        open_baskets(sales()).hide(**SECRET, within="quantity")


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".duckdb"])
def test_text_columns_read_back_as_they_were(suffix, tmp_path):
    connection = sales(2, 120)
    connection.execute(
        f"COPY (SELECT tid, item, '=' || store AS \"the store\", '00' || quantity AS code FROM transactions) "
        f"TO '{tmp_path}/in.csv'"
    )
    plan = open_baskets(tmp_path / "in.csv").hide(**SECRET, carry=["the store", "code"])
    plan.write(tmp_path / f"out{suffix}")
    verdict = open_baskets(tmp_path / f"out{suffix}").verify(itemsets=["a,b"], by="the store")
    assert verdict.baskets == 120
    if suffix == ".csv":
        header, first, *_ = (tmp_path / "out.csv").read_text().splitlines()
        assert (header, first.split(",")[2][:2], first.split(",")[3][:2]) == ("tid,item,the store,code", "'=", "00")


@pytest.mark.parametrize("method", ["swap", "optimal"])
def test_a_script_with_where_leaves_the_other_rows_alone(method):
    connection = sales()
    connection.execute("CREATE TABLE before AS FROM transactions")
    source = open_baskets(connection, table="transactions", where="month(sold_at) = 1")
    connection.execute(source.hide(**SECRET, method=method).to_sql())
    assert same(connection, "FROM {} WHERE tid > 124 AND tid <= 360", other="before")
    assert source.verify(itemsets=["a,b"], method=method)


@pytest.mark.parametrize(
    ("kind", "tids"),
    [
        ("UUID", [uuid.UUID(int=k * 7**40) for k in range(1, 13)]),
        ("TINYINT", range(116, 128)),
        ("UBIGINT", range(2**64 - 12, 2**64)),
        ("HUGEINT", range(2**127 - 12, 2**127)),
    ],
)
def test_new_baskets_get_unused_tids_of_any_type(kind, tids):
    connection = duckdb.connect()
    connection.execute(f"CREATE TABLE transactions (tid {kind}, item VARCHAR)")
    connection.executemany(
        "INSERT INTO transactions VALUES (?, ?)",
        [(str(tid), item) for k, tid in enumerate(tids) for item in ("ab" if k < 4 else "xy")],
    )
    connection.execute(open_baskets(connection).hide(itemsets=["a,b"], method="paper").to_sql())
    assert rows(connection, "SELECT count(DISTINCT tid) FROM transactions") == [(16,)]


def test_a_full_type_is_named():
    connection = connect([{"a", "b"}] * 120 + [{"x"}] * 130, columns="tid UTINYINT, item VARCHAR")
    with pytest.raises(OptionError, match="UTINYINT has too few unused tids"):
        open_baskets(connection).hide(itemsets=["a,b"], method="paper").to_sql()


def test_the_audit_gives_the_drift_in_money(tmp_path):
    connection = sales()
    source = open_baskets(connection, catalogue="products")
    terms = {"items": ["category=BABY"], "value": "money"}
    plan = source.hide(**terms, method="withhold", carry=["money"])
    ((baby, total),) = rows(
        connection, "SELECT (sum(money) FILTER (item LIKE 'jar%'))::DOUBLE, sum(money)::DOUBLE FROM transactions"
    )
    assert (plan.audit.value.categories, plan.audit.value.before) == ([("category=BABY", baby, 0)], total)
    assert plan.audit.value.after == pytest.approx(total - baby)
    assert {change.name for change in plan.audit.value.items} == {"jar1", "jar2", "jar3"}
    plan.write(tmp_path / "release.parquet")
    assert open_baskets(tmp_path / "release.parquet").verify(**terms, original=source).audit.value == plan.audit.value
    with pytest.raises(InputError, match="'store' holds 'kiosk0'"):
        source.hide(**SECRET, value="store")
