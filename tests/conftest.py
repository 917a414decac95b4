from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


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
