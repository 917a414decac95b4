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

README = ROOT / "README.md"
CONTENTS = [ROOT / name for name in re.findall(r"\]\((.+?\.md)\)", README.read_text().partition("## Manual")[2])]
PAGES = [README, *CONTENTS]  # in reading order
SPARK = ROOT / "docs/spark.md"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def faults_of(page):
    """Run a page's blocks. A `toml` block is saved under the name in its first line, and the Python runs last."""
    program = ""
    for kind, text in BLOCK.findall(page.read_text()):
        if kind == "toml":
            Path(text.partition("\n")[0].removeprefix("# ")).write_text(text)
        elif kind == "python":
            program += text
        elif kind == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                if fault := fault_of(command, shown):
                    yield f"{page.name}: $ {command}\n{fault}"
    if program and (ran := subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)).returncode:
        yield f"{page.name}: {ran.stderr}"


def fault_of(command, shown):
    """The command must print the lines that are shown, in that order. `...` stands for the rest of a line."""
    script = f"PATH={shlex.quote(str(BIN))}:$PATH; {command}"
    ran = subprocess.run(script, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    printed = iter(ran.stdout.splitlines())
    for line in (line for line in shown.splitlines() if line not in ("", "...")):
        if not any(each.startswith(line[:-3]) if line.endswith("...") else each == line for each in printed):
            return f"does not print {line!r}:\n{ran.stdout}"
    return None if ran.returncode == ("EXPOSED:" in shown) else f"exits with {ran.returncode}:\n{ran.stdout}"


@pytest.mark.parametrize(
    "pages",
    [
        pytest.param([page for page in PAGES if page != SPARK], id="manual"),
        pytest.param([SPARK], id="spark", marks=pytest.mark.spark),
    ],
)
def test_examples_run_in_reading_order_in_one_folder(pages, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fixtures").symlink_to(ROOT / "fixtures")
    faults = [fault for page in pages for fault in faults_of(page)]
    assert not faults, "\n".join(faults)


def test_the_readme_lists_every_page():
    assert sorted(CONTENTS) == sorted([*ROOT.glob("docs/*.md"), ROOT / "CHANGELOG.md"])


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "fixtures/README.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_anchors_and_benchmarks_exist(page):
    def is_dead(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return not target.exists() or bool(anchor and anchor not in anchors(target))

    links = re.findall(r"\]\(([^):]+)\)", prose(page))
    programs = [str(ROOT / name) for name in re.findall(r"benchmarks/\w+\.py", page.read_text())]
    assert list(filter(is_dead, links + programs)) == []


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
