"""--where, --names and --roll-up."""

import logging

import numpy as np
import pytest

from coherent_sql import InputError, OptionError, open_baskets, syntax

SALES = """\
InvoiceNo,StockCode,Description,Quantity,Price,Day,Kind
1,007,Tea,10,2,2026-01-09,drink
1,7,Jam,9,30,2026-01-09,food
C2,007,damaged,-1,2,2026-01-10 09:00,drink
3,007,Tea,,2,2026-02-01,drink
3,85A,,2,1,2026-02-01,
"""


@pytest.fixture
def sales(save):
    return save(SALES)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("Quantity > 0", {"1": ["007", "7"], "3": ["85A"]}),
        ("quantity BETWEEN 9 AND 10 -- bulk", {"1": ["007", "7"]}),
        ("InvoiceNo NOT LIKE 'C%' AND Kind <> 'café'", {"1": ["007", "7"], "3": ["007"]}),
        ("StockCode = 7", {"1": ["7"]}),
        ("Quantity > Price", {"1": ["007"], "3": ["85A"]}),
        ('"Quantity" * Price >= 100 OR Quantity IN (2.0)', {"1": ["7"], "3": ["85A"]}),
        ("Quantity IS NULL", {"3": ["007"]}),
        ("Day >= '2026-01-10' AND month(Day) = 1", {"C2": ["007"]}),
    ],
)
def test_where_types_text_as_the_condition_uses_it(where, expected, keyed, sales):
    assert keyed(sales, where=where) == expected


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("Qty > 0", "no column 'Qty'"),
        ("Quantity >", "not valid SQL"),
        ("InvoiceNo > 1", "'C2'"),
        ("true; DROP TABLE t", "one condition"),
        ("nonsense(Price)", "nonsense"),
    ],
)
def test_a_bad_where(where, cause, sales):
    with pytest.raises(OptionError, match=cause):
        open_baskets(sales, where=where).info()


def test_where_that_keeps_nothing(sales):
    with pytest.raises(InputError, match="keeps none of the 5 rows"):
        open_baskets(sales, where="Price > 99").info()


def test_where_on_other_layouts(baskets, save):
    assert baskets(save("tea,jam\n1,1\n0,1\n"), where="tea = 1") == [["jam", "tea"]]
    assert baskets([["tea"], ["tea", "jam"]], where="len(items) > 1") == [["jam", "tea"]]


def labels(source, **options):
    return {top["item"]: (top["name"], top["count"]) for top in open_baskets(source, **options).info().commonest}


def test_names_from_a_column_take_the_commonest(sales):
    assert labels(sales, names="description") == {"007": ("Tea", 3), "7": ("Jam", 1), "85A": ("85A", 1)}


def test_names_from_a_lookup_change_no_count(sales, save):
    lookup = save("Stock Code,Name,Aisle\n007,Same,1\n7,Same,1\n7,Same,1\n", "stock.csv")
    assert labels(sales, names=f"{lookup}:Name") == {"007": ("Same", 3), "7": ("Same", 1), "85A": ("85A", 1)}


def test_roll_up_by_a_column(keyed, sales):
    assert keyed(sales, roll_up="Kind") == {"1": ["drink", "food"], "3": ["drink"], "C2": ["drink"]}


def test_roll_up_keeps_the_baskets_of_unlisted_items(baskets, save, caplog):
    lookup = save("code,kind\ntea,drink\nmilk,drink\n", "kinds.csv")
    with caplog.at_level(logging.INFO):
        assert baskets([["tea", "milk"], ["jam"]], roll_up=f"{lookup}:kind") == [[], ["drink"]]
    assert "1 of 3 items, such as 'jam'" in caplog.text


@pytest.mark.parametrize(
    ("lookup", "cause"),
    [
        ("StockCode,Kind\n7,a\n7,b\n", "both 'a' and 'b'"),
        ("StockCode,Kind\n8,a\n", "matches none"),
        ("x,y,Kind\n7,7,a\n", "no column 'StockCode'"),
        ("StockCode,Sort\n7,a\n", "no column 'Kind'"),
    ],
)
def test_a_bad_lookup(lookup, cause, sales, save):
    with pytest.raises(InputError, match=cause):
        open_baskets(sales, roll_up=f"{save(lookup, 'kinds.csv')}:Kind").info()


def test_names_that_are_neither_column_nor_lookup(sales):
    with pytest.raises(OptionError, match="Did you mean 'Description'"):
        open_baskets(sales, names="Descripton").info()


def test_names_from_a_dict():
    assert labels([[7, 8], [7]], names={7: "Tea"}) == {"7": ("Tea", 2), "8": ("8", 1)}


def test_an_unknown_keyword_is_named():
    with pytest.raises(OptionError, match="'item_col' is unknown"):
        open_baskets([["tea"]], item_col="item")


def test_numbers_are_items(baskets):
    assert (syntax.itemset(7), syntax.itemset(np.array([7, 8]))) == (("7",), ("7", "8"))
    assert baskets([[7, 8]], exclude=np.int64(7)) == [["8"]]


@pytest.mark.parametrize("arrow", ["=>", "<=>", "\u21d2", "\u21d4"])
def test_a_printed_rule_reads_back(arrow):
    sides = (("a \u21d2 b",), ("not now", "c"))
    assert syntax.signed_rule(syntax.show_rule(*sides, arrow)) == (sides, False)
    assert syntax.signed_rule(syntax.show_rule(*sides, f"{arrow} not")) == (sides, True)
