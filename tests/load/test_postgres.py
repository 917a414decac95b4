"""PostgreSQL, against a real server."""

import json
import select
import signal
import socket
import subprocess
import threading
import time
import traceback
from pathlib import Path

import duckdb
import pytest
from helpers import BIN, ROOT
from load import postgres_server
from load.postgres_server import PASSWORD

from coherent_sql import InputError, open_baskets

pytestmark = pytest.mark.skipif(not postgres_server.BIN, reason="PostgreSQL is not installed")

SHOP = f"""
CREATE TABLE transactions (tid int, item text);
\\copy transactions FROM '{ROOT}/fixtures/bakery.csv' CSV HEADER
CREATE TYPE size AS ENUM ('S', 'M');
CREATE DOMAIN cents AS numeric(8, 2);
CREATE SCHEMA "Sales";
CREATE TABLE "Sales".lines AS
SELECT tid AS order_id, item::char(12) AS sku, 12345678901234567.89::numeric(20, 2) AS exact,
    0.125 * length(item) AS loose,
    1.5::cents AS price, DATE '2026-01-01' + tid % 2 AS day, TIMESTAMPTZ '2026-01-01 09:00+00' AS "Sold At",
    'S'::size AS size, md5('a')::uuid AS till, tid % 2 = 0 AS online, 2::money AS tip, 'NaN'::numeric(4, 1) AS unknown
FROM transactions;
CREATE TABLE products AS SELECT DISTINCT item AS sku, CASE item WHEN 'Tea' THEN 'hot' ELSE 'other' END AS kind
FROM transactions;
CREATE TABLE orders (order_id int, status text, region text, item text);
\\copy orders FROM '{ROOT}/fixtures/faults/first_line_a.csv' CSV HEADER
CREATE VIEW lists AS SELECT tid, array_agg(item::varchar) AS items FROM transactions GROUP BY tid;
CREATE VIEW costly AS SELECT *, 1 / (tid - tid) AS broken FROM transactions;
CREATE SEQUENCE counter;
CREATE VIEW long AS SELECT n / 5 AS tid, n % 7 AS item FROM generate_series(1, 400000) AS n;
"""


@pytest.fixture(scope="module")
def server():
    with postgres_server.started() as server:
        server.run(SHOP)
        yield server


@pytest.mark.parametrize("table", [None, "lists", "costly", "sales.lines", '"Sales".lines'])
def test_tables_and_views(table, server, baskets, bakery):
    assert baskets(server.url, table=table) == baskets(bakery)


def test_where_is_the_servers_own_sql(server, keyed, bakery):
    found = keyed(server.url, where=["item ~* '^TEA$'", "transactions.tid < 14 -- early"])
    assert set(map(str, found)) == set(keyed(bakery, where="item = 'Tea' AND tid < 14"))


def test_an_orders_column_is_filled_before_the_server_filters(server, baskets):
    file, where = ROOT / "fixtures/faults/first_line_a.csv", "status = 'paid' AND item <> 'tea'"
    assert baskets(server.url, table="orders", where=where) == baskets(file, where=where)
    groups = [
        open_baskets(source, where=where, **more).classic_itemsets(min_count=1, by="region").to_relation().fetchall()
        for source, more in [(server.url, {"table": "orders"}), (file, {})]
    ]
    assert groups[0] == groups[1]


def test_a_release_keeps_the_types_and_no_output_has_the_password(server, cli):
    types = {"exact": "DECIMAL(20,2)", "loose": "DECIMAL(18,3)", "price": "DECIMAL(8,2)", "day": "DATE"}
    types |= {"Sold At": "TIMESTAMP WITH TIME ZONE", "size": "VARCHAR", "till": "UUID", "online": "BOOLEAN"}
    types |= {"tip": "DECIMAL(18,2)", "unknown": "DECIMAL(4,1)"}
    terms = ["--table", "sales.lines", "--catalogue", "products", "--itemset", "kind=hot,Milk", "--show-sql"]
    outputs = ["--out", "out.parquet", "--report", "report.json", "--certificate", "note.html", "--seed", 1]
    runs = [
        cli("hide", server.url, *terms, *(f"--carry={name}" for name in types), *outputs),
        cli("verify", "out.parquet", "--original", server.url, *terms, "--format", "json"),
        cli("verify", server.url, *terms, "--report", "verdict.html"),
        cli("mine", server.url, "--names", "products:kind", "--report", "rules.html"),
        cli("hide", server.url, *terms, "--emit-sql", "change.sql"),
    ]
    assert [run.code for run in runs] == [0, 0, 1, 0, 2], runs[0].err[-500:]
    assert "it is in PostgreSQL" in runs[-1].err
    release = duckdb.read_parquet("out.parquet")
    assert dict(zip(release.columns[2:], map(str, release.types[2:]), strict=True)) == types
    assert release.project("exact::TEXT").distinct().fetchall() == [("12345678901234567.89",)]
    written = [path.read_text("latin-1") for path in Path().iterdir()]
    assert not [text for text in written + [run.out + run.err for run in runs] if PASSWORD in text]


@pytest.mark.parametrize("password", ["wrong-one", "wrong%zzone", "wrong/one", "wrong?one", "wrong one"])
def test_a_failed_connection_does_not_quote_the_password(password, server):
    user = "127.0.0.1" if "/" in password else "shop"  # before a slash, libpq takes this for the host
    with pytest.raises(InputError, match="Cannot connect") as raised:
        open_baskets(server.url.replace(f"shop:{PASSWORD}", f"{user}:{password}")).info()
    assert "wrong" not in "".join(traceback.format_exception(raised.value))


def test_a_url_in_the_wrong_place_is_not_quoted(server, cli, bakery):
    for arguments in (
        ["info", bakery, server.url],
        ["info", bakery, "--names", f"{server.url}:kind"],
        ["info", server.url.replace("postgresql", "mysql")],
        ["info", f"host=127.0.0.1 password={PASSWORD}"],
        ["load", bakery, server.url],
    ):
        done = cli(*arguments)
        assert (done.code, PASSWORD in done.err) == (2, False), done.err


def test_libpqs_variables_and_files(server, cli, monkeypatch, tmp_path):
    (tmp_path / "pass").write_text(f"*:*:*:shop:{PASSWORD}\n")
    (tmp_path / "pass").chmod(0o600)
    for name, value in {"HOST": "127.0.0.1", "PORT": server.port, "USER": "shop", "PASSFILE": "pass"}.items():
        monkeypatch.setenv(f"PG{name}", str(value))
    assert json.loads(cli("info", "postgresql:///postgres", "--format", "json").out)["baskets"] == 25


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"table": "product"}, "Did you mean 'products'"),
        ({"where": "tidd = 1"}, 'column "tidd" does not exist'),
        ({"where": "tid < 0"}, "keeps none"),
        ({"where": "nextval('counter') > 0"}, "read-only transaction"),
        ({"table": "long", "where": "tid < 70000 OR pg_terminate_backend(pg_backend_pid())"}, "terminating"),
    ],
)
def test_failures_are_named(options, cause, server):
    with pytest.raises(InputError, match=cause) as raised:
        open_baskets(server.url, **options).info()
    assert "\n" not in str(raised.value)


def test_a_connection_that_is_cut_is_no_short_result(server):
    def relay(listener):
        with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", server.port)) as upstream:
            passed, other = 0, {client: upstream, upstream: client}
            while passed < 4_000_000 and (data := (end := select.select(list(other), [], [])[0][0]).recv(65536)):
                other[end].sendall(data)
                passed += len(data)

    def relays(listener):
        for _ in range(2):  # the driver first connects once to learn the server's types
            relay(listener)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relays, args=[listener], daemon=True).start()
        url = server.url.replace(str(server.port), str(listener.getsockname()[1]))
        with pytest.raises(InputError, match=r"Cannot read from PostgreSQL: .*(closed|reset)"):
            open_baskets(url, table="long").info()


def test_a_lookup_is_read_from_the_same_snapshot(server, baskets):
    def change(step, _):
        if step == "load/rows.sample":  # the lines have been read, and the lookup has not
            server.run("UPDATE kinds SET kind = 'late'")

    server.run("CREATE TABLE kinds AS SELECT sku, 'early' AS kind FROM products")
    assert baskets(server.url, roll_up="kinds:kind", progress=change) == [["early"]] * 25
    assert server.run("SELECT min(kind) FROM kinds") == "late"


def test_ctrl_c_cancels_the_servers_query(server):
    sleeping = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    with subprocess.Popen([BIN / "coherent-sql", "info", server.url, "--where", "pg_sleep(600) IS NULL"]) as process:
        while server.run(sleeping) == "0" and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert server.run(sleeping) == "0"
