"""The path of a large source against brute force: runs of tids, lines sorted by item, and bitmaps on demand."""

import random

import duckdb
import oracle
import pytest
from helpers import bag, directed, lines_of, parquet_baskets, symmetric

from coherent_sql import open_baskets
from coherent_sql.counting import encode, runs
from coherent_sql.engine.duckdb_backend import DuckDBBackend

TIDS = {
    "in order": "tid",
    "negative, with gaps": "7 * tid - 100",
    "one far off": "CASE WHEN tid = (SELECT max(tid) FROM lines) THEN 1000000000000 ELSE tid END",
    "text": "md5(tid::VARCHAR)",
    "shuffled": "tid",
}


@pytest.fixture(autouse=True)
def everything_is_large(monkeypatch):
    monkeypatch.setattr(DuckDBBackend, "slice_rows", 150)
    monkeypatch.setattr(runs, "FIRST_ROWS", 5)
    monkeypatch.setattr(encode, "MANY_ROWS", 0)
    monkeypatch.setattr(encode, "SPARSE", 1_000)


def source(baskets, tids="in order", steps=None, **options):
    """With repeated rows, and one that has no tid."""
    rng = random.Random(1)
    lines = [line for line in lines_of(baskets) for _ in range(rng.choice([1, 1, 1, 3]))] + [(None, "a")]
    if tids == "shuffled":
        rng.shuffle(lines)
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE lines AS SELECT unnest(?) tid, unnest(?) item", list(map(list, zip(*lines, strict=True)))
    )
    connection.execute(f"CREATE TABLE transactions AS SELECT {TIDS[tids]} AS tid, item FROM lines")
    return open_baskets(connection, progress=lambda step, _: steps is None or steps.append(step), **options)


def many_baskets(seed):
    """Several words of a bitmap."""
    some = oracle.random_baskets(seed)
    return random.Random(seed).choices(some, k=200)


@pytest.mark.parametrize("tids", TIDS)
@pytest.mark.parametrize("seed", range(8))
def test_rules_and_repeats(seed, tids):
    baskets = many_baskets(seed)
    data = source(baskets, tids, strategy=["joins", "auto"][seed % 2])
    found = data.mine()
    assert symmetric(found) == oracle.coherent_rules(baskets)
    assert found.reading.kept == sum(map(len, baskets))
    if tids in ("in order", "text"):
        classic = data.classic_rules(min_count=30, min_confidence="0.6")
        assert directed(classic) == oracle.classic_rules(baskets, 30, "0.6")


@pytest.mark.parametrize(("tids", "is_cut"), [("in order", True), ("shuffled", False), ("text", False)])
def test_only_tids_in_order_are_numbered_in_runs(tids, is_cut):
    steps = []
    source([{"a", "b"}, {"c", "d"}] * 150, tids, steps).mine()
    assert (steps.count("counting/encode.baskets") > 1) == is_cut
    assert ("counting/runs.in_order" in steps) != is_cut


def test_no_bitmap_is_made_when_no_pair_is_left():
    steps = []
    assert not source([{f"x{k % 13}", f"y{k % 11}"} for k in range(286)], steps=steps, strategy="joins").mine()
    assert "counting/by_item.lines" in steps
    assert "counting/encode.covers" not in steps


@pytest.mark.parametrize("seed", range(20, 24))
def test_prepared_baskets_keep_the_bitmaps_that_earlier_searches_made(seed):
    baskets = many_baskets(seed)
    with source(baskets, strategy="joins").prepare() as held:
        for min_count in (150, 60, 2):
            assert symmetric(held.mine(min_count=min_count)) == oracle.coherent_rules(baskets, 3, min_count)
        assert symmetric(held.mine(negative=True)) == oracle.negative_rules(baskets)


@pytest.mark.parametrize("tids", TIDS)
def test_a_release_holds_every_other_line(tids, tmp_path):
    baskets = [{"a", "b", f"x{k % 7}"} if k % 4 == 0 else {"c", f"x{k % 9}"} for k in range(200)]
    source(baskets, tids).hide(itemsets=["a,b"], seed=1).write(tmp_path / "release.parquet")
    released = parquet_baskets(tmp_path / "release.parquet")
    assert bag(basket - {"a"} for basket in released) == bag(basket - {"a"} for basket in baskets)
    assert oracle.count(released, {"a"}) == 50
    assert not oracle.exposed_coherent(released, itemsets=[frozenset("ab")])


def test_removals_are_recounted_on_the_changed_lines(tmp_path):
    baskets = [{"a", "b", f"x{k % 3}"} if k % 4 == 0 else {"c", f"x{k % 2}"} for k in range(200)]
    plan = source(baskets).classic_hide(itemsets=["a,b"], min_count=15, margin=0, seed=1)
    plan.write(tmp_path / "release.parquet")
    released = parquet_baskets(tmp_path / "release.parquet")
    assert oracle.count(released, {"a", "b"}) == 14
    lost = oracle.frequent_itemsets(baskets, 15).keys() - oracle.frequent_itemsets(released, 15).keys()
    assert plan.audit.damage["itemsets"].n_lost == sum(not items >= {"a", "b"} for items in lost)
