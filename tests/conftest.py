import os
import random
from pathlib import Path
from types import SimpleNamespace

import pytest

from coherent_sql.cli.app import run

ROOT = Path(__file__).parent.parent
os.environ["COLUMNS"] = ""  # pytest imports readline, which exports a width that all output would be fitted to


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
