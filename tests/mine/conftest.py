import pytest

from coherent_sql.counting import encode


@pytest.fixture(autouse=True)
def narrowed_at_any_size(monkeypatch):
    """So that small tables test the path that large ones take."""
    monkeypatch.setattr(encode, "FEWEST_NARROWED", 0)
    monkeypatch.setattr(encode, "FEW_ITEMS", 0.7)
