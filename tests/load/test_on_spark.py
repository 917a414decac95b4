"""Carried columns and lookups on Spark, and a source that differs from one scan to the next."""

import pytest
from test_engines import spark as spark

from coherent_sql import open_baskets

pytestmark = pytest.mark.spark
PRODUCTS = "maker,sku,kind\n9,tea,drink\n9,a;=b,food\n8,ale,drink\n"


def read(source, carry, by=None, **options):
    with open_baskets(source, engine="spark", **options)._open(carry=carry, by=by) as space:
        loaded, fetch = space.loaded, space.runner.fetch
        catalogue = loaded.catalogue
        return sorted(fetch(loaded.lines)), list(loaded.carried), catalogue.key.name, len(fetch(catalogue.table))


def test_carried_columns_and_lookups(spark, save):
    products = save(PRODUCTS, "products.csv")
    options = {"catalogue": products, "roll_up": f"{products}:kind", "where": "qty > 1"}
    expected = ([("1", "drink", "1", "s", 4), ("1", "food", "0", "s", 6)], ["shop", "qty * 2"], "kind", 3)
    rows = [("1", "tea", "s", 2), ("1", "a;=b", "s", 3), ("2", "ale", "t", 1)]
    in_place = spark.createDataFrame(rows, "tid string, item string, shop string, qty int")
    staged = save("tid,item,shop,qty\n1,tea,s,2\n1,a;'=b ,s,3\n2,ale,t,1\n")
    for source in (in_place, staged):
        assert read(source, ("shop", "qty * 2"), by="(qty + 1) % 2", **options) == expected


def test_an_escaped_item_is_read_back(spark, save):
    info = open_baskets(save("tid,item\n1,a;'=b \n2,'=c\n"), engine="spark").info()
    assert {top["item"] for top in info.commonest} == {"a;=b", "=c"}


def test_a_source_is_scanned_once(spark):
    frame = spark.range(50).selectExpr("id % 5 AS tid", "reflect('java.util.UUID', 'randomUUID') AS item")
    with open_baskets(frame)._open() as space:
        assert sorted(space.runner.fetch(space.loaded.lines)) == sorted(space.runner.fetch(space.loaded.lines))


def test_money_in_text_and_a_lookup_frame(spark):
    rows = [(1, "tea", "1.204,50 \u20ac"), (1, "jam", "-2.850 \u20ac"), (2, "ale", None)]
    lines = spark.createDataFrame(rows, "tid int, item string, price string")
    source = open_baskets(lines, names={"tea": "Tea"}, roll_up=lines.selectExpr("item", "item AS kind"))
    (rule,) = source.mine(value="price", min_count=1, max_size=2)
    assert (float(rule.value), {*rule.antecedent_names, *rule.consequent_names}) == (-1645.5, {"Tea", "jam"})
