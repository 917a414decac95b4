"""Releases, change scripts and applied plans: what both hiding families share."""

import hashlib
import json
import random
import stat

import duckdb
import oracle
import pytest
from helpers import AWKWARD, bag, connect, csv_baskets, parquet_baskets, shell, stored_baskets

from coherent_sql import InputError, OptionError, OutputError, UnknownItemError, open_baskets
from coherent_sql.engine.duckdb_backend import DuckDBBackend
from coherent_sql.report.export import Export

pytestmark = pytest.mark.usefixtures("repeatable_seeds")

SECRET = {"itemsets": ["Milk,Tea"], "method": "paper"}


def planned(source, baskets, seed):
    pair = sorted(max(oracle.subsets(oracle.all_items(baskets), 2, 2), key=lambda p: oracle.count(baskets, p)))
    method = ["paper", "optimal"][seed // 2 % 2]
    if seed % 2:
        return source.classic_hide(items=pair[:1], min_count=2, min_confidence=0.6, method=method, seed=seed)
    return source.hide(itemsets=[pair], method=method, seed=seed)


@pytest.mark.parametrize("seed", range(16))
def test_the_script_replays_to_the_release(seed, tmp_path):
    rng = random.Random(seed)
    names = dict(zip("abcdefg", rng.sample(AWKWARD, 7), strict=True))
    baskets = [{names[item] for item in basket} for basket in oracle.random_baskets(seed, 5, 15)]
    database = tmp_path / "shop.duckdb"
    connect(baskets, database, f"tid {rng.choice(['SMALLINT', 'VARCHAR', 'DECIMAL(9, 0)'])}, item VARCHAR").close()
    plan = planned(open_baskets(database), baskets, seed)
    plan.write(tmp_path / "release.parquet")
    ran = shell(database, plan.to_sql())
    assert ran.returncode == 0, ran.stderr
    again = shell(database, plan.to_sql())
    assert ("has already run" in again.stderr) == (plan.audit.edits + plan.audit.rows_added > 0)
    with duckdb.connect(database) as connection:
        assert bag(stored_baskets(connection)) == bag(parquet_baskets(tmp_path / "release.parquet"))


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".duckdb"])
def test_awkward_names_and_empty_baskets_read_back(suffix, tmp_path):
    baskets = [["a", "b"]] * 3 + [[]] * 4 + [[name] for name in AWKWARD]
    plan = open_baskets(baskets).hide(itemsets=["a,b"], method="paper")
    plan.write(tmp_path / f"release{suffix}")
    info = open_baskets(tmp_path / f"release{suffix}").info(top=99)
    assert {entry["item"] for entry in info.commonest} == {"a", "b", *AWKWARD}
    assert (info.baskets, info.empty_baskets) == (len(baskets) + 3, 4)
    assert plan.audit.hashes["release"] == hashlib.sha256((tmp_path / f"release{suffix}").read_bytes()).hexdigest()
    if suffix == ".csv":
        assert ",'=1+1\n" in (tmp_path / "release.csv").read_text()


def test_a_release_is_shuffled_renumbered_and_repeatable(bakery, tmp_path):
    def release(name, **options):
        keep_tids = options.pop("keep_tids", False)
        open_baskets(bakery).hide(**SECRET, **options).write(tmp_path / name, keep_tids=keep_tids)
        return csv_baskets(tmp_path / name)

    assert release("a.csv", seed=1) == release("b.csv", seed=1) != release("c.csv") != release("d.csv")
    tids = [int(line.split(",")[0]) for line in (tmp_path / "a.csv").read_text().splitlines()[1:]]
    assert tids == sorted(tids)
    assert set(tids) == set(range(1, 28))
    release("e.csv", keep_tids=True)
    assert set((tmp_path / "e.csv").read_text().splitlines()) == {
        *bakery.read_text().splitlines(),
        "26,Milk",
        "27,Milk",
    }


@pytest.mark.parametrize("keep_tids", [False, True])
def test_a_large_release_is_sorted_in_runs(bakery, tmp_path, monkeypatch, keep_tids):
    open_baskets(bakery).hide(**SECRET, seed=1).write(tmp_path / "whole.csv", keep_tids=keep_tids)
    monkeypatch.setattr(DuckDBBackend, "slice_rows", 20)
    open_baskets(bakery).hide(**SECRET, seed=1).write(tmp_path / "runs.csv", keep_tids=keep_tids)
    assert (tmp_path / "runs.csv").read_text() == (tmp_path / "whole.csv").read_text()


@pytest.mark.parametrize("method", ["swap", "optimal", "paper"])
def test_a_seed_gives_one_release_whether_ids_are_numbers_or_text(bakery, tmp_path, method):
    for kind in ("INTEGER", "VARCHAR"):
        source = open_baskets(connect(csv_baskets(bakery), columns=f"tid {kind}, item VARCHAR"))
        source.hide(itemsets=["Milk,Tea"], method=method, seed=1).write(tmp_path / f"{kind}.csv")
    assert (tmp_path / "INTEGER.csv").read_text() == (tmp_path / "VARCHAR.csv").read_text()


def test_a_plan_can_be_written_again_in_another_form(bakery, tmp_path):
    plan = open_baskets(bakery).hide(**SECRET)
    plan.write(tmp_path / "kept.csv", keep_tids=True)
    plan.write(tmp_path / "shuffled.parquet")
    assert plan.added() == [("26", "Milk"), ("27", "Milk")]
    assert bag(csv_baskets(tmp_path / "kept.csv")) == bag(parquet_baskets(tmp_path / "shuffled.parquet"))


def test_a_database_release_is_fresh_and_opens_in_old_duckdb(bakery, tmp_path):
    target = tmp_path / "release.duckdb"
    connect([["private"]], target).execute("CREATE TABLE customers AS SELECT 'private' AS name").close()
    open_baskets(bakery).hide(**SECRET).write(target, force=True)
    assert b"private" not in target.read_bytes()
    with duckdb.connect(target, read_only=True) as connection:
        assert [(row[2], row[3]) for row in connection.execute("SHOW ALL TABLES").fetchall()] == [
            ("transactions", ["tid", "item"])
        ]
        assert "v1.0.0" in str(connection.execute("SELECT tags FROM duckdb_databases()").fetchall())


def test_a_release_that_exposes_is_never_left(bakery, tmp_path, monkeypatch):
    plan = open_baskets(bakery).hide(**SECRET)
    monkeypatch.setattr(Export, "csv", lambda _, path: path.write_bytes(bakery.read_bytes()))
    with pytest.raises(OutputError, match="did not read back"):
        plan.write(tmp_path / "release.csv")
    assert list(tmp_path.iterdir()) == []


def test_a_short_release_is_never_left(bakery, tmp_path, monkeypatch):
    plan = open_baskets(bakery).hide(**SECRET)
    monkeypatch.setattr(Export, "csv", lambda _, path: path.write_text("tid,item\n1,Milk\n2,Tea\n"))
    with pytest.raises(OutputError, match="did not read back"):
        plan.write(tmp_path / "release.csv")
    assert list(tmp_path.iterdir()) == []


def test_private_files(bakery, tmp_path):
    plan = open_baskets(bakery).hide(**SECRET)
    plan.write_sql(tmp_path / "change.sql")
    plan.write_report(tmp_path / "audit.json")
    for file in tmp_path.iterdir():
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert "PRIVATE" in file.read_text()[:30]
    seed = json.loads((tmp_path / "audit.json").read_text())["seed"]
    assert open_baskets(bakery).hide(**SECRET, seed=seed).audit.seed == plan.audit.seed


@pytest.mark.parametrize("table", [None, "my sales"])
def test_the_script_for_a_file_addresses_the_loaded_table(bakery, tmp_path, table):
    source = open_baskets(bakery, table=table)
    source.load(tmp_path / "shop.duckdb")
    assert shell(tmp_path / "shop.duckdb", source.hide(**SECRET).to_sql()).returncode == 0
    assert open_baskets(tmp_path / "shop.duckdb").verify(**SECRET)


def test_the_script_refuses_a_changed_table(bakery, tmp_path):
    database = tmp_path / "shop.duckdb"
    connect(csv_baskets(bakery), database).close()
    script = open_baskets(database).hide(**SECRET).to_sql()
    assert (
        shell(database, "UPDATE transactions SET item = 'Tea' WHERE item = 'Sugar' OR item = 'Pastry'").returncode == 0
    )
    assert "differs" in shell(database, script).stderr
    assert open_baskets(database).info().baskets == 25


def test_the_script_checks_the_secrets_before_it_commits(bakery, tmp_path):
    database = tmp_path / "shop.duckdb"
    connect(csv_baskets(bakery), database).close()
    script = open_baskets(database).hide(**SECRET).to_sql()
    assert "exposed" in shell(database, script.replace("'26', 'Milk'", "'26', 'Eggs'")).stderr
    assert open_baskets(database).info().baskets == 25


def test_deletes_match_every_spelling_and_keep_n():
    connection = connect([["caf\u00e9", " cafe\u0301 ", "CAF\u00c9"]] * 3 + [["tea"]])
    plan = open_baskets(connection, ignore_case=True).classic_hide(itemsets=["café"], min_count=2, margin=0)
    connection.execute(plan.to_sql())
    assert sorted(map(len, stored_baskets(connection))) == [0, 0, 1, 3]


def test_sources_that_no_script_can_change(bakery):
    connection = connect(csv_baskets(bakery))
    connection.execute("CREATE VIEW recent AS FROM transactions")
    with pytest.raises(OptionError, match="view"):
        open_baskets(connection, table="recent").hide(**SECRET).to_sql()


def test_applying_is_all_or_nothing_and_joins_the_callers_transaction(bakery):
    connection = connect(csv_baskets(bakery))
    plan = open_baskets(connection).hide(**SECRET)
    connection.begin()
    plan.apply_to_source()
    plan.to_table("released")
    assert bag(stored_baskets(connection)) == bag(stored_baskets(connection, "released"))
    with pytest.raises(InputError, match="applied already"):
        plan.apply_to_source()
    assert len(stored_baskets(connection)) == 27
    connection.rollback()
    assert (len(stored_baskets(connection)), connection.execute("SHOW TABLES").fetchall()) == (25, [("transactions",)])
    plan.apply_to_source()
    assert len(stored_baskets(connection.cursor())) == 27


def test_a_failed_edit_undoes_the_others():
    connection = connect([["a"]] * 3, columns="tid INTEGER, item VARCHAR CHECK (item IS NOT NULL)")
    with pytest.raises(OutputError, match="refused"):
        open_baskets(connection).classic_hide(itemsets=["a"], min_count=2, margin=0).apply_to_source()
    assert stored_baskets(connection) == [{"a"}] * 3


def test_a_misspelt_item_is_never_already_hidden(bakery):
    with pytest.raises(UnknownItemError, match="Did you mean 'Chocolate'"):
        open_baskets(bakery).hide(itemsets=["chocolat,Donuts"])


def test_case_twins_stop_hiding_until_the_user_chooses():
    baskets = [["85123A", "x"]] * 3 + [["85123a", "x"]] + [["y"]] * 9
    secret = {"itemsets": ["85123A,x"], "method": "paper"}
    with pytest.raises(OptionError, match=r"--ignore-case.*--match-case"):
        open_baskets(baskets).hide(**secret)
    assert open_baskets(baskets).hide(**secret, match_case=True).audit.rows_added == 2
    assert open_baskets(baskets, ignore_case=True).hide(**secret).audit.rows_added == 4


@pytest.mark.parametrize("keep_tids", [False, True])
def test_a_release_that_is_sorted_in_slices_is_the_same(bakery, tmp_path, monkeypatch, keep_tids):
    plan = open_baskets(bakery).hide(itemsets=["Milk,Tea"], seed=1)
    plan.write(tmp_path / "whole.csv", keep_tids=keep_tids)
    monkeypatch.setattr("coherent_sql.engine.duckdb_backend.DuckDBBackend.slice_rows", 9)
    plan.write(tmp_path / "sliced.csv", keep_tids=keep_tids)
    assert (tmp_path / "sliced.csv").read_text() == (tmp_path / "whole.csv").read_text()
