"""Interrupts, kills, full disks, locks and closed pipes, on the real process."""

import os
import pty
import resource
import signal
import subprocess
import sys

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
        environment = os.environ | {"TMPDIR": str(tmp_path / "temp")}
        return subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=tmp_path, env=environment, **streams)

    return popen


def leftovers(folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and "jinja" not in str(path)]


def wait_for(process, text):
    assert any(text in line for line in process.stderr)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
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
