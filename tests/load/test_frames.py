"""Lookups that are Python objects, and streams as sources."""

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from coherent_sql import OptionError, open_baskets, sql_script

KINDS = {"sku": [1, 2, 3], "kind": ["drink", "drink", "food"]}
FRAME = pd.DataFrame(KINDS)
LOOKUPS = {
    "pandas": lambda: FRAME,
    "value first": lambda: FRAME[["kind", "sku"]],
    "indexed": lambda: FRAME.set_index("sku"),
    "series": lambda: FRAME.set_index("sku")["kind"],
    "bare series": lambda: pd.Series(KINDS["kind"], index=[1.0, 2.0, 3.0]),
    "dict": lambda: dict(zip(*KINDS.values(), strict=True)),
    "pair": lambda: (FRAME.assign(price=9).iloc[::-1], "kind"),
    "polars": lambda: pl.DataFrame(KINDS),
    "lazy": lambda: pl.LazyFrame(KINDS),
    "arrow": lambda: pa.table(KINDS),
    "relation": lambda: duckdb.connect().from_arrow(pa.table(KINDS)),
}
BASKETS = pd.DataFrame({"tid": [1, 1, 2, 2], "item": [1, 2, 1, 3]})


@pytest.mark.parametrize("form", LOOKUPS)
def test_names_and_roll_up(form, baskets):
    assert baskets(BASKETS, roll_up=LOOKUPS[form]()) == [["drink"], ["drink", "food"]]
    assert baskets([["food"]], roll_up=LOOKUPS[form]()) == [["food"]]  # a release
    with open_baskets(BASKETS, names=LOOKUPS[form]()).prepare() as source:
        assert [top["name"] for top in source.info().commonest] == ["drink", "drink", "food"]


@pytest.mark.parametrize("form", ["pandas", "series", "polars", "arrow"])
def test_a_catalogue(form):
    source = open_baskets([[1, 3], [2, 3], [9], [9]] * 10, catalogue=LOOKUPS[form]())
    assert not source.verify(itemsets=["kind=drink,3"])
    assert source.hide(itemsets=["kind=drink,3"], method="withhold", ledger=False).audit.hidden


@pytest.mark.parametrize(
    ("lookup", "cause"), [(FRAME.assign(price=9), r"\(frame, column\)"), (pl.Series([1]), "pandas Series"), (7, "int")]
)
def test_an_unclear_lookup(lookup, cause):
    with pytest.raises(OptionError, match=cause):
        open_baskets(BASKETS, names=lookup).info()


def test_a_script_takes_a_dict_but_no_frame():
    assert "drink" in sql_script(names={1: "drink"}).mine()
    with pytest.raises(OptionError, match="A script cannot"):
        sql_script(names=FRAME).mine()


def test_a_record_batch_reader_serves_several_calls(bakery):
    source = open_baskets(pa.Table.from_pandas(pd.read_csv(bakery)).to_reader(max_chunksize=10))
    assert (source.info().baskets, len(source.mine())) == (25, 15)
