"""Releases are safe together, and the ledger agrees with what went out."""

import os
import random
import stat
import subprocess
import sys
from pathlib import Path

import duckdb
import link_oracle
import oracle
import pytest
from helpers import BIN, bag, connect, csv_baskets, stored_baskets
from link_oracle import shop, totals
from sales import COLUMNS, rows, sales

from coherent_sql import CannotHideError, InputError, OptionError, OutputError, open_baskets

pytestmark = pytest.mark.usefixtures("repeatable_seeds")

SECRET = {"itemsets": ["a,b"]}
CLASSIC = {"rules": ["a => b"], "min_count": 5, "min_confidence": 0.5}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def release(source, name, call="hide", **options):
    plan = getattr(open_baskets(source), call)(**options or SECRET)
    plan.write(name)
    return [basket - {""} for basket in csv_baskets(name)], plan.audit.ledger


def recorded(path="own.ledger"):
    return duckdb.sql(f"SELECT count(*) FROM read_parquet('{path}') WHERE kind = 'basket'").fetchall()[0][0]


@pytest.mark.parametrize(
    "options",
    [
        SECRET,
        SECRET | {"method": "withhold"},
        SECRET | {"goal": "rule", "ledger": "l"},
        CLASSIC | {"call": "classic_hide", "ledger": "l"},
    ],
    ids=["swap", "withhold", "optimal", "classic"],
)
def test_growing_data_only_ever_adds_baskets(options):
    baskets, earlier = shop(1, 300), set()
    for size in (100, 200, 300, 300):
        after, ledger = release(baskets[:size], f"{len(os.listdir())}.csv", **options)
        lines = set(Path(max(Path().glob("*.csv"), key=lambda path: int(path.stem))).read_text().splitlines())
        assert earlier <= lines
        assert ledger["pooled"] == len(after)
        earlier = lines
        if options is SECRET:
            assert totals(after) == totals(baskets[:size])
    assert ledger["new"] == 0


def test_separate_months_with_the_same_tids_are_hidden_pooled():
    """Both items sell in one month only, so that dealing them by chance there would still link them in the pool."""
    months = [[*shop(1, 300, pairs=[]), {"a"}, {"b"}], shop(2, 300, pairs=[]), shop(3, 300, share=0.25)]
    pool = []
    for k, month in enumerate(months):
        after, ledger = release(month, f"month{k}.csv")
        assert (totals(after), ledger["repeated"]) == (totals(month), 0)
        pool += after
    assert not link_oracle.linked(pool, ["ab"])
    verdict = open_baskets("month*.csv").verify(**SECRET)
    assert (verdict.hidden, verdict.baskets) == (True, len(pool))


@pytest.mark.parametrize("seed", range(3))
def test_pooled_insertions_and_removals_pass_their_own_test(seed):
    inserted, removed = [], []
    for k in range(3):
        month = shop(10 * seed + k, 120)
        inserted += release(month, f"i{k}.csv", **SECRET, goal="rule", ledger="i", seed=seed)[0]
        removed += release(month, f"r{k}.csv", "classic_hide", **SECRET, min_count=9, ledger="r", seed=seed)[0]
        assert not oracle.exposed_coherent(inserted, ["ab"])
        assert oracle.count(removed, "ab") < 9


@pytest.mark.parametrize("method", ["swap", "optimal"])
def test_overlapping_windows_repeat_their_baskets_with_all_columns(method):
    connection = sales()
    for name, months in [("first", "1, 2"), ("second", "2, 3")]:
        source = open_baskets(connection, table="transactions", where=f"month(sold_at) IN ({months})")
        source.hide(**SECRET, method=method, carry=COLUMNS, ledger="own.ledger").to_table(name)
    february = "FROM {} WHERE month(sold_at) = 2 AND tid IN (SELECT tid FROM first INTERSECT SELECT tid FROM second)"
    assert rows(connection, february.format("first")) == rows(connection, february.format("second"))
    assert rows(connection, f"SELECT count(DISTINCT tid) >= 112 {february.format('first')}") == [(True,)]


def test_a_window_of_numbered_rows_is_recognised_by_its_items():
    baskets = shop(4, 400, n_items=300)
    first, _ = release(baskets[:300], "first.csv")
    second, ledger = release(baskets[100:], "second.csv")
    assert 200 <= ledger["repeated"] < 230
    assert (bag(first) & bag(second)).total() >= 200


def test_a_corrected_basket_takes_its_correction_and_keeps_its_changes():
    baskets = shop(5, 200)
    plan = open_baskets(baskets).hide(**SECRET)
    plan.write("first.csv")
    tid = int(plan.removed()[0][0])
    baskets[tid - 1] = baskets[tid - 1] | {"late entry"}
    _, ledger = release(baskets, "second.csv")
    first, second = (set(Path(name).read_text().splitlines()) for name in ("first.csv", "second.csv"))
    assert ([line.split(",")[1] for line in first ^ second], ledger["corrected"]) == (["late entry"], 1)
    assert release(baskets, "third.csv")[1]["corrected"] == 0
    assert Path("third.csv").read_text() == Path("second.csv").read_text()


def test_another_filter_on_the_lines_deals_nothing_afresh():
    connection = sales()
    for name, where in [
        ("few", "quantity > 1"),
        ("no_a", "item <> 'a'"),
        ("whole", "true"),
        ("again", "quantity > 1"),
    ]:
        source = open_baskets(connection, table="transactions", where=where)
        source.hide(**SECRET, protect=["b"], carry=["quantity"]).to_table(name)
    assert rows(connection, "FROM no_a WHERE item = 'a'") == []
    assert rows(connection, "SELECT tid, item FROM few EXCEPT SELECT tid, item FROM whole") == []
    assert rows(connection, "SELECT tid, item FROM few EXCEPT SELECT tid, item FROM again") == []
    assert rows(connection, "SELECT count(DISTINCT tid) FROM whole") == [(360,)]
    assert not link_oracle.linked(stored_baskets(connection, "(SELECT tid, item FROM whole)"), ["ab"])


def test_dense_months_with_the_same_tids_are_not_taken_for_corrections():
    def month(seed):
        return [
            {f"i{k}" for k in range(30)} - {f"i{k % 30}" for k in random.Random(seed + t).sample(range(99), 6)}
            | basket & {"a", "b"}
            for t, basket in enumerate(shop(seed, 100))
        ]

    release(month(0), "first.csv")
    assert release(month(1000), "second.csv")[1]["repeated"] == 0


def test_the_item_that_was_dealt_once_is_always_dealt():
    release([*shop(6), *[{"b", "i1"}] * 30], "first.csv")
    plan = open_baskets([*shop(7), *[{"a", "i1"}] * 30]).hide(**SECRET)
    moved = totals([[item] for _, item in plan.added()])
    assert moved["a"] > 3 * moved["b"]


def test_an_item_that_did_not_sell_this_month_is_absent():
    release(shop(1), "january.csv")
    audit = open_baskets([basket - {"a"} for basket in shop(2)]).hide(**SECRET).audit
    assert (audit.hidden, audit.absent) == (True, ("a",))


def test_a_new_secret_that_went_out_cannot_be_taken_back():
    baskets = shop(8, pairs=["ab", "cd"])
    release(baskets, "first.csv", **SECRET, ledger="own.ledger")
    with pytest.raises(CannotHideError, match=r"c,d already shows in what went out .* cannot be taken back"):
        open_baskets(baskets).hide(itemsets=["a,b", "c,d"], ledger="own.ledger")


@pytest.mark.parametrize("terms", [{"method": "withhold"}, {"protect": ["a", "b"]}])
def test_new_terms_that_old_baskets_break_are_refused(terms):
    release(shop(8), "first.csv")
    with pytest.raises(CannotHideError, match=r"--no-ledger|barred"):
        open_baskets(shop(8)).hide(**SECRET, **terms)


def test_the_default_ledger_is_private_announced_and_one_for_each_set_of_secrets(bakery, cli, state_folder):
    def ledgers():
        return sorted(state_folder.rglob("*.ledger"))

    for trial in [["--dry-run"], ["--no-ledger", "--out", "trial.csv"], ["--goal", "rule", "--out", "rule.csv"]]:
        assert cli("hide", bakery, "--itemset", "Milk,Tea", *trial).code == 0
    assert list(state_folder.iterdir()) == []
    assert "private ledger" in cli("hide", bakery, "--itemset", "Milk,Tea", "--out", "1.csv").err
    assert "go out as they did before: 25" in cli("hide", bakery, "--rule", "Tea => Milk", "--out", "2.csv").err
    assert (Path("1.csv").read_text(), len(ledgers())) == (Path("2.csv").read_text(), 1)
    more = cli("hide", bakery, "--itemset", "Donuts,Juice", "--itemset", "Milk,Tea", "--out", "3.csv")
    assert "starts a new ledger, but some went out before" in more.err
    assert [stat.S_IMODE(path.stat().st_mode) for path in ledgers()] == [0o600, 0o600]


def test_what_is_no_ledger_is_left_alone(bakery):
    Path("notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes.txt is not a ledger"):
        open_baskets(bakery).hide(itemsets=["Milk,Tea"], ledger="notes.txt")
    assert os.listdir() == ["notes.txt"]
    with pytest.raises(OptionError, match="paper takes no --ledger"):
        open_baskets(bakery).hide(itemsets=["Milk,Tea"], ledger="own.ledger", method="paper")
    release(shop(1), "first.csv", **SECRET, ledger="own.parquet")
    with pytest.raises(OutputError):
        open_baskets(shop(1)).hide(**SECRET, ledger="own.parquet").write("own.parquet", force=True)


def test_a_plan_that_another_run_overtook_is_not_published():
    one, other = (open_baskets(shop(1)).hide(**SECRET) for _ in range(2))
    one.write("one.csv")
    with pytest.raises(OutputError, match="Another run added to the ledger"):
        other.write("other.csv")
    assert os.listdir() == ["one.csv"]


def test_a_release_that_fails_is_not_recorded():
    connection = connect(shop(1))
    with pytest.raises(OutputError):
        open_baskets(connection).hide(**SECRET, ledger="own.ledger").to_table("transactions")
    assert os.listdir() == ["own.ledger.lock"]


def test_two_commands_at_once_agree(bakery):
    command = [BIN / "coherent-sql", "hide", bakery, "--itemset", "Donuts,Juice", "--ledger", "own.ledger", "--out"]
    runs = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in ("one.csv", "other.csv")]
    assert [run.wait() for run in runs] == [0, 0]
    assert (Path("one.csv").read_text(), recorded()) == (Path("other.csv").read_text(), 25)


KILLED = """
import os, pathlib, signal, sys
from coherent_sql import open_baskets
renames, replace = [], pathlib.Path.replace
def dying(path, target):
    renames.append(target)
    if len(renames) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(path, target)
pathlib.Path.replace = dying
open_baskets(sys.argv[1]).hide(itemsets=["Donuts,Juice"], ledger="own.ledger").write("killed.csv")
"""


@pytest.mark.parametrize("rename", [1, 2, 3])
def test_after_kill_9_the_next_run_agrees_with_what_went_out(bakery, rename):
    """A write is three renames: of the pending ledger, the release, and the ledger."""
    assert subprocess.run([sys.executable, "-c", KILLED, bakery, str(rename)], check=False).returncode == -9
    went_out = Path("killed.csv").exists()
    _, ledger = release(bakery, "next.csv", itemsets=["Donuts,Juice"], ledger="own.ledger")
    assert (went_out, ledger["releases"], recorded()) == (rename == 3, went_out, 25)
    assert not went_out or Path("killed.csv").read_text() == Path("next.csv").read_text()
