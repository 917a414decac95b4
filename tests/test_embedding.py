"""The API inside someone else's program."""

import gc
import logging
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import duckdb
import oracle
import pandas
import polars
import pytest
from helpers import AWKWARD, connect, csv_baskets, symmetric

import coherent_sql
from coherent_sql import CoherentSqlError, OptionError, OutputError, open_baskets, read_rules


def state(connection):
    catalogue = "SELECT table_catalog, table_name FROM information_schema.tables ORDER BY ALL"
    return connection.execute(catalogue).fetchall(), connection.execute("FROM duckdb_settings()").fetchall()


def test_from_a_frame_to_a_frame(bakery):
    lines = pandas.read_csv(bakery)
    rules = open_baskets(lines).mine()
    assert rules.to_pandas()["scd"].tolist() == rules.to_polars()["scd"].to_list() == [rule.scd for rule in rules]
    assert rules.to_arrow().num_rows == len(open_baskets(polars.read_csv(bakery)).mine()) == 15
    assert rules[-1] == list(rules)[14]


def test_a_borrowed_connection_is_left_as_it_was(bakery, capfd):
    connection = connect(csv_baskets(bakery))
    before, source = state(connection), open_baskets(connection, threads=1, memory_limit="500MB")
    results = [source.mine(), source.info(), source.explain("Milk,Tea"), source.verify(itemsets=["Milk,Tea"])]
    results += [source.hide(itemsets=["Milk,Tea"]).to_sql(), results[0].to_relation().fetchall()]
    assert state(connection) == before
    assert capfd.readouterr() == ("", "")


def test_the_callers_transaction_survives_errors_and_takes_our_table_with_it(bakery):
    connection = connect(csv_baskets(bakery))
    connection.begin()
    connection.execute("INSERT INTO transactions VALUES (99, 'Tea')")
    source = open_baskets(connection)
    source.mine().to_table("rules")
    for mistake in [
        open_baskets(connection, table="nowhere").mine,
        open_baskets(connection, tid="nothing").mine,
        lambda: source.mine(target="Tee"),
        lambda: source.mine(max_size=1),
        lambda: source.mine().to_table("rules"),
        lambda: source.mine().to_table("transactions", replace=True),
        lambda: source.mine().to_table("nowhere.rules"),
    ]:
        with pytest.raises(CoherentSqlError):
            mistake()
    source.mine(top=2).to_table("rules", replace=True)
    assert connection.execute("SELECT count(*), max(n_neither) FROM rules").fetchall() == [(2, 16)]
    connection.rollback()
    assert connection.execute("SHOW TABLES").fetchall() == [("transactions",)]


def test_each_call_reads_the_table_as_it_is_then(bakery):
    connection = connect(csv_baskets(bakery))
    source = open_baskets(connection)
    first = source.mine()
    connection.execute("INSERT INTO transactions VALUES (99, 'Tea')")
    assert (first.baskets, source.mine().baskets) == (25, 26)


def test_a_relation_outlives_its_result_and_joins_the_callers_tables(bakery):
    connection = connect(csv_baskets(bakery))
    relation, detached = open_baskets(connection).mine().to_relation(), open_baskets(bakery).mine().to_relation()
    gc.collect()
    joined = relation.join(connection.table("transactions"), "antecedent = [item] AND tid = 6")
    assert joined.select("consequent").fetchall() == [(["Milk"],)]
    assert relation.fetchall() == detached.fetchall()


def test_a_read_only_connection(bakery, tmp_path):
    connect(csv_baskets(bakery), tmp_path / "shop.duckdb").close()
    with duckdb.connect(tmp_path / "shop.duckdb", read_only=True) as connection:
        source = open_baskets(connection)
        for write in [source.mine().to_table, source.hide(itemsets=["Milk,Tea"], method="paper").apply_to_source]:
            with pytest.raises(OutputError, match="read-only"):
                write()


def test_separate_connections_in_separate_threads():
    def mined(seed):
        return symmetric(open_baskets(connect(oracle.random_baskets(seed))).mine())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mined, range(12))) == [oracle.coherent_rules(oracle.random_baskets(s)) for s in range(12)]


def test_logging_and_progress(bakery, caplog):
    steps = []
    with caplog.at_level(logging.DEBUG, "coherent_sql"):
        open_baskets(bakery, progress=lambda step, done: steps.append(step)).mine()
    assert "counting/encode.covers" in steps
    assert "97 lines = 97 kept" in caplog.text
    assert "-- counting/encode.covers: " in caplog.text


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet"])
def test_an_exported_rule_list_loads_back_unchanged(suffix, tmp_path):
    frame = pandas.DataFrame({"tid": [k // 2 for k in range(60)], "item": AWKWARD * 2, "store": "=A1"})
    rules = open_baskets(frame).mine(by="store", p_values=True)
    rules.write(tmp_path / f"rules[1]{suffix}")
    assert read_rules(tmp_path / f"rules[1]{suffix}") == list(rules)
    assert {name for rule in rules for name in rule.antecedent + rule.consequent} == set(AWKWARD)


def test_unknown_options_are_named(bakery):
    with pytest.raises(OptionError, match="'tids' is unknown"):
        open_baskets(bakery, tids="x")
    with pytest.raises(OptionError, match="'maxsize'"):
        open_baskets(bakery).mine(maxsize=4)


def test_every_public_name_exists():
    assert all(getattr(coherent_sql, name).__name__ == name for name in coherent_sql.__all__)


def test_mining_imports_no_heavy_library(bakery):
    code = f"import sys, coherent_sql; coherent_sql.open_baskets({str(bakery)!r}).mine()[0]; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pyspark", "highspy", "numpy", "pandas", "pyarrow"} & set(modules)


def test_a_dropped_result_frees_its_database_at_once_but_not_under_a_relation(bakery, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    gc.disable()
    try:
        relation = open_baskets(bakery, strategy="joins").mine().to_relation()
        assert len(relation.fetchall()) == 15
        assert len(list(tmp_path.glob("coherent-sql-*"))) == 1
        del relation
        assert not list(tmp_path.glob("coherent-sql-*"))
    finally:
        gc.enable()
