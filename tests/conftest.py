import os
import random
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from coherent_sql.cli.app import run

ROOT = Path(__file__).parent.parent

# pytest imports readline, which exports a width behind Python's back. All output would be fitted to it.
os.environ.pop("COLUMNS", None)
os.unsetenv("COLUMNS")
os.environ["SPARK_CONF_DIR"] = str(ROOT / "tests" / "spark_conf")

FEW_SEEDS = 3  # or an eighth of a test's seeds, where that is more


def pytest_addoption(parser):
    parser.addoption("--sweep", action="store_true", help="Run every seed, and the tests marked `sweep`.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--sweep"):
        return
    seeds = defaultdict(set)
    for item in items:
        seeds[item.function].add(seed_of(item))

    def is_quick(item):
        every = sorted(seeds[item.function] - {None})
        few = every[: max(FEW_SEEDS, len(every) // 8)]
        return not item.get_closest_marker("sweep") and seed_of(item) in (None, *few)

    config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
    items[:] = filter(is_quick, items)


def seed_of(item):
    return item.callspec.params.get("seed") if hasattr(item, "callspec") else None


@pytest.fixture
def repeatable_seeds(monkeypatch):
    """Plans that name no seed still differ from each other, but are the same in every run of the test."""
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)


@pytest.fixture
def shared():
    """The folder of public data beside the checkout. Tests that need it skip in a plain clone."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("no ../shared/data")
    return folder


@pytest.fixture
def bakery():
    return ROOT / "fixtures" / "bakery.csv"


@pytest.fixture
def clothing():
    return ROOT / "fixtures" / "clothing.csv"


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Run a command in a scratch folder, and give its exit code and both streams."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return SimpleNamespace(code=code, **capfd.readouterr()._asdict())

    return call
