"""Interrupts, kills, full disks, locks and closed pipes, on the real process."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest
from helpers import ROOT, connect, csv_baskets

COMMAND = [sys.executable, ROOT / "cli.py"]
SLOW = ["--where", "(SELECT count(*) FROM range(1000000000000) t(k) WHERE hash(k) = 9) = 0"]


@pytest.fixture
def start(tmp_path):
    """Start the command line in a scratch folder that is also its temporary folder."""
    (tmp_path / "temp").mkdir()

    def popen(*arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        environment = os.environ | {"TMPDIR": str(tmp_path / "temp"), "TERM": "xterm"}
        return subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=tmp_path, env=environment, **streams)

    return popen


def leftovers(folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and "jinja" not in str(path)]


def wait_for(process, text):
    assert any(text in line for line in process.stderr)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_shows_progress_stops_a_long_query_and_cleans_up(start, tmp_path, bakery, stop):
    screen, terminal = pty.openpty()
    process = start("mine", bakery, *SLOW, "--out", "rules.csv", stderr=terminal)
    os.close(terminal)
    shown = b""
    while b" s  " not in shown:
        shown += os.read(screen, 1000)
    process.send_signal(stop)
    assert (process.wait(30), process.stdout.read(), leftovers(tmp_path)) == (130, "", [])
    assert b"Traceback" not in os.read(screen, 10_000)


def test_a_kill_while_writing_leaves_nothing_under_the_final_name(start, tmp_path, bakery):
    process = start("hide", bakery, "--itemset", "Milk,Tea", "--out", "release.csv", "--show-sql")
    wait_for(process, "COPY (")
    process.kill()
    process.wait()
    assert "draft.csv" in leftovers(tmp_path)
    assert not (tmp_path / "release.csv").exists()


@pytest.mark.parametrize("name", ["rules.csv", "rules.json", "rules.parquet", "rules.duckdb"])
def test_a_full_disk(start, tmp_path, bakery, name):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9_000, 9_000))

    everything = ["classic", "rules", bakery, "--min-count", 1, "--min-confidence", 0]
    start(*everything).communicate()  # compiles the templates while there is room
    process = start(*everything, "--out", name, preexec_fn=small_disk)
    errors = process.communicate()[1]
    assert (process.returncode, f"Cannot write {name}" in errors, leftovers(tmp_path)) == (2, True, []), errors


@pytest.mark.parametrize("mistake", [["--memory-limit", "lots"], ["--master", "local"], ["--target", "Tee"]])
def test_an_error_leaves_no_temporary_folder(start, tmp_path, bakery, mistake):
    assert start("mine", bakery, *mistake).wait() == 2
    assert list(tmp_path.glob("temp/coherent-sql-*")) == []


def test_standard_output_on_a_full_disk(start, bakery):
    with open("/dev/full", "w") as full:
        process = start("mine", bakery, "--format", "csv", stdout=full)
        assert "No space left" in process.communicate()[1]
    assert process.returncode == 2


def test_an_unwritable_folder(cli, bakery, monkeypatch):
    def refuse(path, mode):
        if ".coherent-sql-" in str(path):
            raise PermissionError(13, "Permission denied")
        make(path, mode)

    make = os.mkdir
    monkeypatch.setattr(os, "mkdir", refuse)  # the tests may run as root, who can write anywhere
    failed = cli("mine", bakery, "--out", "rules.csv")
    assert (failed.code, "Cannot write rules.csv: Permission denied" in failed.err) == (2, True)


@pytest.mark.parametrize(
    ("command", "code"), [(["mine", "--format", "json"], 0), (["verify", "--itemset", "Milk,Tea"], 1)]
)
def test_a_closed_pipe_is_quiet_and_keeps_the_exit_code(start, bakery, command, code):
    process = start(command[0], bakery, *command[1:])
    process.stdout.close()
    assert (process.wait(), "Error" in process.stderr.read()) == (code, False)


def test_a_locked_database(start, tmp_path, bakery):
    with connect(csv_baskets(bakery), tmp_path / "shop.duckdb"):
        for arguments in [("mine", "shop.duckdb"), ("mine", bakery, "--out", "shop.duckdb")]:
            process = start(*arguments)
            assert "has it open" in process.communicate()[1]
            assert process.returncode == 2
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        assert connection.execute("SHOW TABLES").fetchall() == [("transactions",)]


def test_a_hang_up_leaves_no_copy_of_standard_input(start, tmp_path):
    process = start("info", "-", stdin=subprocess.PIPE)
    while not leftovers(tmp_path):
        time.sleep(0.05)
    process.send_signal(signal.SIGHUP)
    assert (process.wait(30), leftovers(tmp_path)) == (130, [])


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", ">&-", "<&- >&- 2>&-"])
def test_a_closed_or_full_stream_keeps_the_exit_code(redirection, bakery):
    for command, code in [(["info", bakery], 0), (["info", "missing.csv"], 2)]:
        done = subprocess.run(["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *command], capture_output=True)
        assert (done.returncode, b"Traceback" in done.stderr, b"Error" in done.stdout) == (code, False, False)


def test_no_input_is_overwritten(cli, start, tmp_path, bakery):
    lookup, copy = tmp_path / "kinds.csv", shutil.copy(bakery, tmp_path / "copy.csv")
    lookup.write_text("item,kind\nTea,drink\n")
    for option in [("--names", "kinds.csv:kind"), ("--roll-up", "kinds.csv:kind"), ("--catalogue", "kinds.csv")]:
        assert "never overwritten" in cli("mine", bakery, *option, "--out", lookup, "--force").err
    with open(copy) as source:
        assert start("mine", "-", "--out", copy, "--force", stdin=source).wait() == 2
    assert (lookup.read_text(), copy.read_bytes()) == ("item,kind\nTea,drink\n", bakery.read_bytes())


def test_a_database_that_is_open_is_not_replaced(cli, tmp_path, bakery):
    with connect(csv_baskets(bakery), tmp_path / "shop.duckdb"):
        failed = cli("hide", bakery, "--itemset", "Milk,Tea", "--fewest-rows", "--out", "shop.duckdb", "--force")
    assert (failed.code, "has it open" in failed.err) == (2, True)


def test_a_replaced_file_keeps_its_mode(cli, tmp_path, bakery):
    (tmp_path / "rules.csv").touch(0o600)
    assert cli("mine", bakery, "--out", "rules.csv", "--force").code == 0
    assert (tmp_path / "rules.csv").stat().st_mode & 0o777 == 0o600


def test_a_stale_log_is_not_replayed_into_a_new_database(cli, tmp_path, bakery):
    with connect([["tea"]], tmp_path / "shop.duckdb") as connection:
        connection.execute("PRAGMA disable_checkpoint_on_shutdown")
    (tmp_path / "shop.duckdb").unlink()
    assert cli("load", bakery, "shop.duckdb").code == 0
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        assert connection.execute("SELECT count(*) FROM transactions").fetchall() == [(97,)]


def test_a_database_release_does_not_name_the_tool(cli, tmp_path, bakery):
    assert cli("hide", bakery, "--itemset", "Milk,Tea", "--fewest-rows", "--out", "out.duckdb").code == 0
    assert b"coherent" not in (tmp_path / "out.duckdb").read_bytes()


def test_the_template_cache_survives_a_cleaner_and_keeps_no_quoting(tmp_path):
    script = """
import glob, shutil, sys, coherent_sql
from coherent_sql.engine.duckdb_dialect import DuckDBDialect
if sys.argv[1] == "changed":
    DuckDBDialect.string = lambda self, text: "<string>"
print(coherent_sql.sql_script().mine())
from coherent_sql.engine.runner import _templates
print(_templates(DuckDBDialect()).get_template("formulas.sql").module.escape_formula("x"))
if sys.argv[1] == "cleaned":
    shutil.rmtree(*glob.glob("_jinja2*"))
    coherent_sql.open_baskets([["tea"]]).info()
"""
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path)}, "text": True}
    texts = [
        subprocess.check_output([sys.executable, "-c", script, how], **options) for how in ("", "changed", "cleaned")
    ]
    assert "THEN <string> || x" in texts[1]
    assert texts[2] == texts[0]
