"""Totals by store, by release and by price may single out a partner, however well the lines are mixed."""

import random

import duckdb
import pytest

from coherent_sql import CannotHideError, open_baskets

SECRET = {"itemsets": ["a,b"], "seed": 1}


def chain(seed, *, alike, n_stores=12, n_baskets=3000):
    """Every item has its own strength in each store, and its own price. With `alike`, a and b share both."""
    rng = random.Random(seed)
    names = ["a", "b", *(f"i{k}" for k in range(40))]
    strength = {name: [rng.lognormvariate(0, 0.5) for _ in range(n_stores)] for name in names}
    price = {name: rng.randrange(100, 900) for name in names}
    if alike:
        strength["b"], price["b"] = strength["a"], price["a"]
    lines = [
        (tid, name, tid % n_stores, price[name])
        for tid in range(n_baskets)
        for name in names
        if rng.random() < 0.07 * strength[name][tid % n_stores]
    ]
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE transactions AS SELECT unnest(?) tid, unnest(?) item, unnest(?) store, unnest(?) price",
        list(zip(*lines, strict=True)),
    )
    return connection


@pytest.mark.parametrize(("terms", "by"), [({"within": "store"}, "store"), ({"carry": "price"}, "price")])
def test_hide_refuses_totals_that_single_out_the_partner(terms, by):
    source = open_baskets(chain(0, alike=True))
    with pytest.raises(
        CannotHideError, match=f"totals by {by} single out b as the partner of a.*number 1 of 41"
    ) as error:
        source.hide(**SECRET, **terms)
    assert all(way in str(error.value) for way in ["withhold", "coarser", "fewer carried", "--accept-totals"])
    audit = source.hide(**SECRET, **terms, accept_totals=True).audit
    assert (audit.hidden, audit.linked, "HIDDEN" in audit.verdict) == (True, True, False)
    assert audit.advice == ("send only if", "Send it only if it may be known that a goes with b.")
    assert source.hide(**SECRET, **terms, method="withhold").audit.verdict.startswith("HIDDEN")
    assert source.hide(**SECRET, carry="store").audit.verdict.startswith("HIDDEN")


def test_the_same_for_categories():
    connection = chain(0, alike=True)
    connection.execute("CREATE TABLE products AS SELECT DISTINCT item, upper(item) AS kind FROM transactions")
    with pytest.raises(CannotHideError, match="single out kind=B as the partner of kind=A"):
        open_baskets(connection, catalogue="products").hide(itemsets=["kind=A,kind=B"], within="store", seed=1)


def test_verify_checks_the_totals_of_slices_and_of_files(tmp_path):
    connection = chain(0, alike=True)
    source = open_baskets(connection, table="transactions")
    source.hide(**SECRET, within="store", carry="store", accept_totals=True).to_table("released")
    connection.execute(f"COPY released TO '{tmp_path}/parts' (FORMAT parquet, PARTITION_BY store)")
    for release, by in [
        (open_baskets(connection, table="released"), "store"),
        (open_baskets(f"{tmp_path}/parts/*/*"), None),
    ]:
        verdict = release.verify(itemsets=["a,b"], by=by)
        assert (verdict.hidden, [each[1:5] for each in verdict.totals]) == (False, [("a", "b", by or "file", 1)])
        assert verdict.verdict.startswith("EXPOSED")
        accepted = release.verify(itemsets=["a,b"], by=by, accept_totals=True)
        assert (accepted.hidden, "HIDDEN" in accepted.verdict) == (True, False)


def test_the_releases_of_a_ledger_are_totals_too(tmp_path):
    connection, ledger = chain(0, alike=True), {"ledger": tmp_path / "l", "new_ledger": True}

    def month_by_month():
        for month in range(12):
            source = open_baskets(connection, table="transactions", where=f"store = {month}")
            source.hide(**SECRET, **ledger).to_table(f"month{month}")

    with pytest.raises(CannotHideError, match="totals by release single out b"):
        month_by_month()


def test_false_alarms_on_data_with_no_link():
    trials = 20
    alarms = sum(
        bool(
            open_baskets(chain(seed, alike=False, n_baskets=1200))
            .verify(itemsets=["a,b"], items=["i0"], by="store")
            .totals
        )
        for seed in range(trials)
    )
    assert alarms <= 0.05 * trials


def test_an_evenly_dealt_item_is_not_taken_for_the_partner_of_what_sells_in_short_baskets():
    connection = chain(0, alike=False, n_stores=40)
    connection.execute("INSERT INTO transactions SELECT 5000 + k, 'fuel', k % 20, 1 FROM range(9000) AS t(k)")
    open_baskets(connection).hide(items=["a"], carry="store", seed=1).to_table("released")
    assert open_baskets(connection, table="released").verify(items=["a"], by="store").totals == []
