"""The manual's examples run, and what is generated is in step with the code."""

import json
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import BIN, ROOT

from coherent_sql import open_baskets, sql_script

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNABLE = re.compile(r"^```(console|python|toml)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run_page(page):
    """A `console` block is commands after $, each followed by lines it must print; `...` stands for any."""
    program = ""
    for kind, text in RUNNABLE.findall(page.read_text()):
        if kind == "toml":
            Path("policy.toml").write_text(text)
        elif kind == "python":
            program += text
        else:
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                script = f"PATH={shlex.quote(str(BIN))}:$PATH; {command}"
                ran = subprocess.run(script, shell=True, capture_output=True, text=True, check=False)
                assert ran.returncode == ("EXPOSED:" in shown), (command, ran.stderr)
                for line in shown.splitlines():
                    assert line.removesuffix("...") in ran.stdout + ran.stderr, (command, ran.stdout)
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.spark] * (page.name == "spark.md"))
        for page in PAGES
        if RUNNABLE.search(page.read_text())
    ],
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fixtures").symlink_to(ROOT / "fixtures")
    run_page(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text() == runpy.run_path(ROOT / "docs/reference.py")["reference"](), (
        "make docs"
    )


def test_the_example_script_is_current():
    assert (ROOT / "examples/mine.sql").read_text() == sql_script().mine(), "make docs"


def test_the_nightly_job_and_its_plain_sql_twin(bakery, tmp_path):
    warehouse = tmp_path / "warehouse.duckdb"
    subprocess.run(
        [sys.executable, ROOT / "examples/nightly_etl.py", bakery, warehouse, tmp_path / "outbox"], check=True
    )
    assert open_baskets(tmp_path / "outbox/release.parquet").verify(ROOT / "examples/policy.toml")
    assert json.loads((tmp_path / "audit.json").read_text())["hidden"]

    def rules():
        with duckdb.connect(warehouse) as connection:
            found = connection.execute("FROM coherent_rules").fetchall()
            connection.execute("DROP TABLE coherent_rules")
        return found

    from_python = rules()
    subprocess.run([BIN / "duckdb", warehouse, "-f", ROOT / "examples/mine.sql"], check=True)
    assert (rules(), len(from_python)) == (from_python, 15)
