"""What a reading gives beside tid and item: carried columns, the catalogue, the origin and hashes."""

import hashlib
from datetime import date
from decimal import Decimal
from uuid import UUID

import duckdb
import pytest

from coherent_sql import InputError, open_baskets

PRODUCTS = "maker,sku,kind\n9,tea,drink\n9,jam,food\n8,ale,drink\n"


def lines(source, carry, by=None, **options):
    with open_baskets(source, **options)._open(carry=carry, by=by) as space:
        return sorted(space.runner.fetch(space.loaded.lines), key=str), space.loaded.carried


@pytest.mark.parametrize(
    "text",
    [
        "bill,shop,item\n1,007,tea\n1,007,jam\n2,b,\n",
        "bill,shop,items\n1,007,tea|jam\n2,b,\n",
        "bill,shop,tea,jam\n1,007,1,1\n2,b,0,0\n",
        "bill,shop,Item 1,Item 2\n1,007,tea,jam\n2,b,,\n",
    ],
)
def test_every_layout_carries_columns(text, save):
    found, types = lines(save(text), ("Shop", "bill"), by="shop", tid="bill")
    assert list(types.items()) == [("shop", "VARCHAR"), ("bill", "VARCHAR")]
    assert found == [("1", "jam", "007", "007", "1"), ("1", "tea", "007", "007", "1"), ("2", None, "b", "b", "2")]


def test_carried_values_keep_their_types_through_where_and_roll_up(save):
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE transactions (tid INT, sku TEXT, day DATE, price DECIMAL(4, 2), size ENUM('S', 'x)'), u UUID);"
        f"INSERT INTO transactions SELECT n, 'tea', '2026-01-02', 1.5, 'S', '{UUID(int=7)}' FROM range(2) t(n)"
    )
    found, types = lines(connection, ("day", "price", "size", "u"), where="tid = 1", roll_up=f"{save(PRODUCTS)}:kind")
    assert found == [(1, "drink", date(2026, 1, 2), Decimal("1.50"), "S", UUID(int=7))]
    assert types == {"day": "DATE", "price": "DECIMAL(4,2)", "size": "VARCHAR", "u": "UUID"}


def test_by_takes_an_expression(save):
    source = save("bill,item,day\n1,tea,2026-01-09\n2,tea,2026-04-01 09:00\n")
    assert lines(source, (), by="quarter(Day)")[0] == [("1", "tea", "1"), ("2", "tea", "2")]


def test_a_catalogue_is_whole_and_finds_its_key_by_value(save):
    with open_baskets(save("tid,item\n1,tea\n"), catalogue=save(PRODUCTS, "p.csv"))._open() as space:
        catalogue = space.loaded.catalogue
        assert (catalogue.key.name, list(catalogue.columns)) == ("sku", ["maker", "sku", "kind"])
        assert len(space.runner.fetch(catalogue.table)) == 3


@pytest.mark.parametrize("items", [("tea", "jam"), ("drink", "food")])
def test_a_release_is_rolled_up_once(items, baskets, save):
    release = save("tid,item\n1,{}\n1,{}\n".format(*items))
    assert baskets(release, roll_up=f"{save(PRODUCTS, 'p.csv')}:kind") == [["drink", "food"]]


def test_a_release_takes_only_the_lookups_of_its_original(baskets, save, tmp_path):
    original = tmp_path / "shop.duckdb"
    duckdb.connect(original).execute("CREATE TABLE p AS FROM (VALUES (1, 2), (2, 1), (3, 1)) t(sku, aisle)").close()
    options = {"release_of": original, "roll_up": "p:aisle", "tid": "bill", "where": "qty > 0", "names": "Title"}
    assert baskets(save("tid,item\n1,1\n"), **options) == [["1"]]
    assert baskets(save("tid,item\n1,1\n1,3\n"), **options) == [["1", "2"]]


def test_the_origin_has_the_other_columns_and_the_filter():
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE transactions (tid INT, item TEXT, qty TEXT NOT NULL, twice AS (tid * 2));"
        "INSERT INTO transactions VALUES (1, 'tea', '10'), (2, 'tea', '2')"
    )
    with open_baskets(connection, where="qty > 9 -- bulk")._open() as space:
        origin = space.loaded.origin
    assert origin.others == ("qty",)
    assert connection.execute(f"SELECT tid FROM {origin.table} WHERE {origin.where} AND true").fetchall() == [(1,)]


def test_hashes_are_of_what_was_read(save):
    paths, lookup = [save("tid,item\n1,tea\n", "a.csv"), save("tid,item\n2,jam\n", "b.csv")], save(PRODUCTS, "p.csv")
    with open_baskets(paths, names=f"{lookup}:kind")._open() as space:
        assert (space.files, space.inputs) == (paths, [*paths, lookup])
        assert space.hashes() == {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in space.inputs}
        save("tid,item\n2,ale\n2,jam\n", "b.csv")
        with pytest.raises(InputError, match=r"b\.csv changed"):
            space.hashes()


def test_a_write_ahead_log_is_hashed(tmp_path):
    path = tmp_path / "shop.duckdb"
    script = "PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE t AS SELECT 1 tid, 'tea' item"
    duckdb.connect(path).execute(script).close()
    with open_baskets(path)._open() as space:
        assert [file.name for file in space.hashes()] == ["shop.duckdb", "shop.duckdb.wal"]
