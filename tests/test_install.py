"""The main job, from an installation outside the checkout."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from helpers import ROOT
from load.forms import workbook

pytestmark = pytest.mark.install


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout


def wheel(folder):
    """Built from the sdist, which is how a missing file would show."""
    run("git", "clone", ROOT, "clone", cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", folder, "clone", cwd=folder)
    (built,) = folder.glob("*.whl")
    templates = {
        f"coherent_sql/{path.relative_to(folder / 'clone')}" for path in folder.glob("clone/sql_templates/**/*.sql")
    }
    modules = {str(path.relative_to(folder / "clone")) for path in folder.glob("clone/coherent_sql/**/*.py")}
    assert {*templates, *modules, "coherent_sql/py.typed"} <= set(zipfile.ZipFile(built).namelist())
    shutil.rmtree(folder / "clone")
    return built


def lowest_versions():
    """Each dependency, pinned to the lowest version that pyproject.toml allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return [re.sub(r">=([\d.]+).*", r"==\1", requirement) for requirement in project["dependencies"]]


@pytest.mark.parametrize(
    ("package", "pins"),
    [(wheel, []), (lambda _: f"git+{ROOT.as_uri()}", lowest_versions())],
    ids=["wheel", "git-lowest"],
)
def test_mine_hide_and_verify(package, pins, tmp_path, bakery):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run(tmp_path / "venv/bin/pip", "install", package(tmp_path), *pins, cwd=tmp_path)
    command, secret = tmp_path / "venv/bin/coherent-sql", ["--itemset", "Milk,Tea"]
    assert "15 rules" in run(command, "mine", bakery, "--report", "rules.html", cwd=tmp_path)
    run(command, "hide", bakery, *secret, "--out", "release.parquet", cwd=tmp_path)
    assert "HIDDEN" in run(command, "verify", "release.parquet", *secret, cwd=tmp_path)
    solved = run(command, "hide", bakery, *secret, "--fewest-rows", "--dry-run", "--format", "json", cwd=tmp_path)
    assert json.loads(solved)["hidden"]  # and the solver has printed nothing
    (tmp_path / "shop.xlsx").write_bytes(workbook(Sales=[["tid", "item"], [1, "tea"]]))
    assert json.loads(run(command, "info", "shop.xlsx", "--format", "json", cwd=tmp_path))["items"] == 1
    # The checks of a caller's connection must not lean on pyarrow, which is not installed here.
    embedded = (
        "import duckdb, coherent_sql as cs; c = duckdb.connect();"
        "c.execute(\"CREATE TABLE transactions AS FROM 'release.parquet'\");"
        "cs.open_baskets(c).mine().to_table(); print(c.execute('SELECT count(*) > 0 FROM coherent_rules').fetchall())"
    )
    assert run(tmp_path / "venv/bin/python", "-c", embedded, cwd=tmp_path) == "[(True,)]\n"
