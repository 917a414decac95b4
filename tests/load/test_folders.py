"""Folders of files, and the columns that key=value folders give."""

import json
import logging
from datetime import date

import duckdb
import pytest

from coherent_sql import InputError, open_baskets

SALES = """
SELECT tid, item, tid % 3 + 7 AS store, DATE '2026-01-01' + (tid % 2)::INT AS day,
    ['a/b c', NULL][tid % 2 + 1] AS region
FROM read_csv('{}')
"""


@pytest.fixture(params=["parquet", "csv"])
def lake(request, bakery, tmp_path):
    options = f"FORMAT {request.param}, PARTITION_BY (store, day, region)"
    duckdb.sql(f"COPY ({SALES.format(bakery)}) TO '{tmp_path}/lake' ({options})")
    (tmp_path / "lake/_SUCCESS").touch()
    (tmp_path / "lake/.part.crc").write_text("x")
    return tmp_path / "lake"


def test_a_lake_is_one_table(lake, bakery, baskets):
    assert baskets(lake) == baskets(f"{lake}/**/data*") == baskets(bakery)
    for source in (lake, f"{lake}/*/*/*/*"):
        with open_baskets(source)._open(carry=("store", "day", "region")) as space:
            values = {tuple(rest) for tid, _, *rest in space.runner.fetch(space.loaded.lines) if int(tid) < 3}
        assert values == {(8, date(2026, 1, 2), None), (9, date(2026, 1, 1), "a/b c")}


def test_where_leaves_other_partitions_unread(lake, keyed, caplog):
    for file in lake.glob("store=7/**/data*"):
        file.write_bytes(b"\xff damaged")
    with caplog.at_level(logging.INFO):
        found = keyed(lake, where=["(store = 8 OR store > 8) AND tid < 9", "day >= '2026-01-02'"])
    assert (list(map(int, found)), "rules out 4 of 6 files" in caplog.text) == ([1, 5, 7], True)
    with pytest.raises(InputError, match="store=7"):
        keyed(lake, where="store = 8 OR tid = 3")


def test_a_where_that_no_partition_meets(lake):
    with pytest.raises(InputError, match="keeps none of the 6 files"):
        open_baskets(lake, where="store = 1").info()


def test_one_file_of_a_lake_reads_as_it_is(lake):
    with pytest.raises(InputError, match="no column 'store'"):
        open_baskets(next(lake.glob("**/data*"))).mine(by="store")


def test_a_lake_is_hidden_and_verified(lake, cli):
    assert cli("verify", lake, "--itemset", "Milk,Tea", "--by", "store").code == 1
    terms = ["--itemset", "Milk,Tea", "--carry", "store", "--carry", "day", "--seed", 1]
    assert cli("hide", lake, *terms, "--out", "out.parquet").code == 0
    assert duckdb.read_parquet("out.parquet").types[2:] == ["BIGINT", "DATE"]
    assert cli("verify", "out.parquet", "--itemset", "Milk,Tea", "--original", lake).code == 0
    assert json.loads(cli("mine", lake, "--by", "store", "--format", "json").out)["baskets"] == 25


def test_a_files_own_column_wins(save, baskets, tmp_path):
    save("tid,item\n1,tea\n", "item=x/a.csv")
    save("item,tid\njam,1\n", "item=y/a.csv")
    assert baskets(f"{tmp_path}/*/a.csv", where="item <> 'x'") == [["jam", "tea"]]


def test_folders_are_no_items_and_make_no_header(save, tmp_path):
    (tmp_path / "wide").mkdir(), (tmp_path / "lists").mkdir()
    for shop in ("007", "8"):
        save("tea,jam\n1,1\n1,0\n", f"wide/shop={shop}/a.csv")
        save("tea,jam\ntea\n", f"lists/shop={shop}/a.csv")
    for form in ("wide", "lists"):
        found = open_baskets(tmp_path / form).classic_itemsets(min_count=2, by="shop")
        assert [(row.group, row.items) for row in found] == [("007", ("tea",)), ("8", ("tea",))]


def test_parquet_files_whose_columns_changed(tmp_path, keyed):
    def write(name, select):
        duckdb.sql(f"COPY ({select}) TO '{tmp_path}/{name}.parquet'")

    write("a", "SELECT 1 tid, 7 item, 1 qty")
    write("b", "SELECT '007' item, 2 tid")
    write("c[1]", "SELECT 3 tid, 8 item, 1 qty")
    assert keyed(tmp_path) == {1: ["7"], 2: ["007"], 3: ["8"]}
    assert list(keyed(tmp_path, where="filename LIKE '%c[1].parquet'")) == [3]
    write("d", "SELECT 4 tid")
    with pytest.raises(InputError, match=r"d\.parquet has no column 'item'"):
        keyed(tmp_path)


def test_partitions_that_each_number_their_baskets(save, tmp_path, baskets):
    save("tid,item\n1,tea\n2,jam\n", "month=1/a.csv")
    save("tid,item\n1,ale\n2,bun\n", "month=2/a.csv")
    with pytest.raises(InputError, match="--tid filename --tid tid"):
        baskets(tmp_path)
    assert len(baskets(tmp_path, tid=["filename", "tid"])) == len(baskets(tmp_path, tid=["month", "tid"])) == 4


def test_a_table_with_a_log_is_refused(lake):
    (lake / "_delta_log").mkdir()
    with pytest.raises(InputError, match="deleted rows"):
        open_baskets(lake).info()


def test_nothing_is_written_where_the_next_run_would_read_it(cli, bakery, tmp_path):
    (tmp_path / "sales").mkdir()
    (tmp_path / "sales/january.csv").write_bytes(bakery.read_bytes())
    ran = cli("hide", "sales", "--itemset", "Milk,Tea", "--out", "sales/release.csv")
    assert (ran.code, "source's folder" in ran.err, (tmp_path / "sales/release.csv").exists()) == (2, True, False)
