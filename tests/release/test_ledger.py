"""Releases are safe together, and the ledger agrees with what went out."""

import json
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
from helpers import BIN, connect, csv_baskets, stored_baskets
from link_oracle import shop, totals
from sales import COLUMNS, rows, sales

from coherent_sql import CannotHideError, InputError, OptionError, OutputError, open_baskets, read_ledger

pytestmark = pytest.mark.usefixtures("repeatable_seeds")

LEDGER = {"ledger": "own.ledger", "new_ledger": True}
SECRET = {"itemsets": ["a,b"], **LEDGER}
CLASSIC = {"rules": ["a => b"], "min_count": 5, "min_confidence": 0.5, **LEDGER}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def release(source, name, call="hide", **options):
    plan = getattr(open_baskets(source), call)(**options or SECRET)
    plan.write(name)
    return [basket - {""} for basket in csv_baskets(name)], plan.audit.ledger


def lines_in(name):
    return set(Path(name).read_text().splitlines())


def recorded(path="own.ledger"):
    return duckdb.sql(f"SELECT count(*) FROM read_parquet('{path}') WHERE kind = 'basket'").fetchall()[0][0]


@pytest.mark.parametrize(
    "options",
    [
        SECRET,
        SECRET | {"method": "withhold"},
        SECRET | {"goal": "rule"},
        CLASSIC | {"call": "classic_hide"},
    ],
    ids=["swap", "withhold", "optimal", "classic"],
)
def test_growing_data_only_ever_adds_baskets(options):
    baskets, earlier = shop(1, 300), set()
    for size in (100, 200, 300, 300):
        after, ledger = release(baskets[:size], f"{len(os.listdir())}.csv", **options)
        lines = lines_in(max(Path().glob("*.csv"), key=lambda path: int(path.stem)))
        assert earlier <= lines
        assert ledger["pooled"] == len(after)
        earlier = lines
        if options is SECRET:
            assert totals(after) == totals(baskets[:size])
    assert ledger["new"] == 0


def cafe(seed):
    """Most orders are a plain coffee, so most tids hold the same on any two days."""
    rng = random.Random(seed)
    return [
        {"coffee"} if rng.random() < 0.78 else set(rng.sample(["milk", "tea", "a", "b", "bun"], 2)) for _ in range(300)
    ]


def test_tids_that_start_again_stop_the_run_until_the_user_says_so():
    release(cafe(1), "monday.csv")
    with pytest.raises(InputError, match=r"Of the 300 tids .* --recurring corrected .* --recurring new"):
        release(cafe(2), "tuesday.csv")
    after, ledger = release(cafe(2), "tuesday.csv", **SECRET, recurring="new")
    assert (totals(after), ledger["repeated"], ledger["pooled"]) == (totals(cafe(2)), 0, 600)
    for day, name in [(1, "monday.csv"), (2, "tuesday.csv")]:
        release(cafe(day), f"again-{name}", **SECRET, recurring="new")
        assert lines_in(f"again-{name}") == lines_in(name)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in (1, 2))])
def test_pooled_insertions_and_removals_pass_their_own_test(seed):
    inserted, removed, terms = [], [], {"itemsets": ["a,b"], "new_ledger": True, "recurring": "new", "seed": seed}
    for k in range(3):
        month = shop(10 * seed + k, 120)
        inserted += release(month, f"i{k}.csv", **terms, goal="rule", ledger="i")[0]
        removed += release(month, f"r{k}.csv", "classic_hide", **terms, min_count=9, ledger="r")[0]
        assert not oracle.exposed_coherent(inserted, ["ab"])
        assert oracle.count(removed, "ab") < 9


@pytest.mark.parametrize("method", ["swap", "optimal"])
def test_overlapping_windows_repeat_their_baskets_with_all_columns(method):
    connection = sales()
    for name, months in [("first", "1, 2"), ("second", "2, 3")]:
        source = open_baskets(connection, table="transactions", where=f"month(sold_at) IN ({months})")
        source.hide(**SECRET, method=method, carry=COLUMNS).to_table(name)
    february = "FROM {} WHERE month(sold_at) = 2 AND tid IN (SELECT tid FROM first INTERSECT SELECT tid FROM second)"
    assert rows(connection, february.format("first")) == rows(connection, february.format("second"))
    assert rows(connection, f"SELECT count(DISTINCT tid) >= 112 {february.format('first')}") == [(True,)]


def test_a_corrected_basket_takes_its_correction_and_keeps_its_changes():
    baskets = shop(5, 200)
    release(baskets, "first.csv")
    gains, loses = [k for k, basket in enumerate(baskets) if {"a", "i0", "i1"} <= basket][:2]
    baskets[gains], baskets[loses] = baskets[gains] | {"late entry"}, baskets[loses] - {"i0"}
    _, ledger = release(baskets, "second.csv", **SECRET, recurring="corrected")
    changed = sorted(line.split(",")[1] for line in lines_in("first.csv") ^ lines_in("second.csv"))
    assert (changed, ledger["corrected"]) == (["i0", "late entry"], 2)
    assert release(baskets, "third.csv")[1]["corrected"] == 0  # and it is not asked about again
    assert lines_in("third.csv") == lines_in("second.csv")


def test_a_late_line_of_a_treated_item_is_left_out_and_counted():
    baskets = shop(5, 200)
    release(baskets, "first.csv")
    late = [basket | {"a"} if k < 9 else basket for k, basket in enumerate(baskets)]
    plan = open_baskets(late).hide(**SECRET, recurring="corrected")
    plan.write("second.csv")
    assert lines_in("second.csv") == lines_in("first.csv")
    assert f"Left out: {totals(late)['a'] - totals(baskets)['a']} late lines" in plan.audit.notes[0]


def test_a_correction_does_not_show_which_baskets_hold_only_treated_lines():
    baskets = [*shop(5, 100), {"a", "x"}, {"a"}]
    release(baskets, "first.csv")
    _, ledger = release([*baskets[:-2], {"a"}, {"a", "y"}], "second.csv", **SECRET, recurring="corrected")
    (number,) = (line.split(",")[0] for line in lines_in("first.csv") if line.endswith(",x"))
    assert not any(line.startswith(f"{number},") for line in lines_in("second.csv"))
    assert ("103,y" in lines_in("second.csv"), ledger["new"]) == (True, 1)


@pytest.mark.parametrize("method", ["swap", "withhold"])
def test_hide_after_its_own_change_script_repeats_the_release(method):
    connection = connect([*shop(3, 150), {"a"}, {"a"}])
    plan = open_baskets(connection).hide(**SECRET, method=method)
    plan.write("first.csv")
    plan.apply_to_source()
    release(connection, "second.csv", **SECRET, method=method)
    assert lines_in("second.csv") == lines_in("first.csv")


def test_another_filter_on_the_lines_deals_nothing_afresh():
    connection = sales()
    for name, where in [
        ("few", "quantity > 1"),
        ("no_a", "item <> 'a'"),
        ("whole", "true"),
        ("again", "quantity > 1"),
    ]:
        source = open_baskets(connection, table="transactions", where=where)
        source.hide(**SECRET, carry=["quantity"], recurring="corrected").to_table(name)
    assert rows(connection, "FROM no_a WHERE item = 'a'") == []
    assert rows(connection, "SELECT tid, item FROM few EXCEPT SELECT tid, item FROM again") == []
    assert rows(connection, "SELECT tid FROM few WHERE item = 'a' INTERSECT SELECT tid FROM whole") == rows(
        connection, "SELECT tid FROM whole WHERE item = 'a' INTERSECT SELECT tid FROM few"
    )
    assert not link_oracle.linked(stored_baskets(connection, "(SELECT tid, item FROM whole)"), ["ab"])


def test_the_item_that_was_treated_once_is_always_treated():
    baskets = shop(6, 600)
    release(baskets[:300], "first.csv")
    for secrets, treated in [(["b,a"], {"a"}), (["i5,i9"], {"a", "i5"})]:
        plan = open_baskets(baskets).hide(itemsets=secrets, **LEDGER)
        assert {item for tid, item in plan.removed() if tid > 300} == treated
    with pytest.raises(CannotHideError, match=r"must stay so\. Drop --protect a"):
        open_baskets(baskets).hide(**SECRET, protect=["a"])
    with pytest.raises(CannotHideError, match="would send their true baskets"):
        open_baskets(baskets).hide(**SECRET, method="optimal")


def test_an_item_that_did_not_sell_this_month_is_absent():
    release(shop(1), "january.csv")
    audit = open_baskets([basket - {"a"} for basket in shop(2)]).hide(**SECRET, recurring="new").audit
    assert (audit.hidden, audit.absent) == (True, ("a",))


@pytest.mark.parametrize("terms", [{}, {"call": "classic_hide", "min_count": 9}], ids=["link", "classic"])
def test_a_new_secret_applies_from_now_on(terms):
    baskets = shop(8, 600, pairs=["ab", "cd"])
    first, _ = release(baskets[:300], "first.csv", **SECRET, **terms)
    call, terms = terms.get("call", "hide"), {key: terms[key] for key in terms.keys() - {"call"}}
    plan = getattr(open_baskets(baskets), call)(itemsets=["a,b", "c,d"], **LEDGER, **terms)
    plan.write("second.csv")
    assert lines_in("first.csv") <= lines_in("second.csv")
    assert oracle.count(csv_baskets("second.csv")[300:], "cd") < oracle.count(baskets[300:], "cd") / 2
    assert f"{oracle.count(first, 'cd')} earlier baskets still show c,d" in plan.audit.verdict
    assert ("HIDDEN" in plan.audit.verdict, plan.audit.advice.action) == (False, "send only if")


def test_there_is_no_ledger_unless_one_is_named_and_started(bakery, cli):
    hide = ["hide", bakery, "--itemset", "Milk,Tea"]
    assert (cli(*hide, "--out", "0.csv").code, os.listdir()) == (0, ["0.csv"])
    ran = cli(*hide, "--ledger", "own.ledger", "--out", "1.csv")
    assert (ran.code, "--new-ledger" in ran.err, os.listdir()) == (2, True, ["0.csv"])
    assert cli(*hide, "--ledger", "own.ledger", "--new-ledger", "--dry-run").code == 0
    assert cli("ledger", "own.ledger").code == 2
    assert cli(*hide, "--ledger", "own.ledger", "--new-ledger", "--where", "tid < 20", "--out", "1.csv").code == 0
    assert "go out as they did before: 19" in cli(*hide, "--ledger", "own.ledger", "--out", "2.csv").err
    assert stat.S_IMODE(os.stat("own.ledger").st_mode) == 0o600

    listed = json.loads(cli("ledger", "own.ledger", "--format", "json").out)
    assert [(e["name"], e["new"], e["where"]) for e in listed["releases"]] == [
        ("1.csv", 19, "tid < 20"),
        ("2.csv", 6, None),
    ]
    assert cli("ledger", "own.ledger").out.startswith("25 baskets went out in 2 releases.")
    assert read_ledger("own.ledger").treated == ["Milk"]


def test_what_is_no_ledger_is_left_alone(bakery):
    Path("notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes.txt is not a ledger"):
        open_baskets(bakery).hide(itemsets=["Milk,Tea"], ledger="notes.txt")
    assert os.listdir() == ["notes.txt"]
    with pytest.raises(OptionError, match="paper takes no --ledger"):
        open_baskets(bakery).hide(itemsets=["Milk,Tea"], ledger="own.ledger", method="paper")
    release(shop(1), "first.csv", **SECRET | {"ledger": "own.parquet"})
    with pytest.raises(OutputError):
        open_baskets(shop(1)).hide(**SECRET | {"ledger": "own.parquet"}).write("own.parquet", force=True)


def test_a_plan_that_another_run_overtook_is_not_published():
    one, other = (open_baskets(shop(1)).hide(**SECRET) for _ in range(2))
    one.write("one.csv")
    with pytest.raises(OutputError, match="Another run added to the ledger"):
        other.write("other.csv")
    assert sorted(os.listdir()) == ["one.csv", "own.ledger", "own.ledger.lock"]


def test_a_release_that_fails_is_not_recorded():
    connection = connect(shop(1))
    with pytest.raises(OutputError):
        open_baskets(connection).hide(**SECRET).to_table("transactions")
    assert os.listdir() == ["own.ledger.lock"]


def test_a_final_rename_that_fails_is_not_recorded_as_sent(monkeypatch):
    def refusing(path, target, replace=Path.replace):
        if Path(target).name == "first.csv":
            raise PermissionError(13, "Permission denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(OutputError, match=r"Cannot write first\.csv: Permission denied"):
        release(shop(1), "first.csv")
    assert os.listdir() == ["own.ledger.lock"]


def test_the_folder_is_synced_after_each_rename(monkeypatch):
    folders = []
    monkeypatch.setattr(os, "fsync", lambda file: folders.append(stat.S_ISDIR(os.fstat(file).st_mode)))
    release(shop(1), "first.csv")
    assert folders == [False, True, False, True, True]  # the pending ledger, the release, the ledger


def test_two_commands_at_once_agree(bakery):
    command = [BIN / "coherent-sql", "hide", bakery, "--itemset", "Donuts,Juice", "--ledger", "own.ledger"]
    command += ["--new-ledger", "--out"]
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
open_baskets(sys.argv[1]).hide(itemsets=["Donuts,Juice"], ledger="own.ledger", new_ledger=True).write("killed.csv")
"""


@pytest.mark.parametrize("rename", [1, 2, 3])
def test_after_kill_9_the_next_run_agrees_with_what_went_out(bakery, rename):
    """A write is three renames: of the pending ledger, the release, and the ledger."""
    assert subprocess.run([sys.executable, "-c", KILLED, bakery, str(rename)], check=False).returncode == -9
    went_out = Path("killed.csv").exists()
    _, ledger = release(bakery, "next.csv", itemsets=["Donuts,Juice"], **LEDGER)
    assert (went_out, ledger["releases"], recorded()) == (rename == 3, went_out, 25)
    assert not went_out or Path("killed.csv").read_text() == Path("next.csv").read_text()
