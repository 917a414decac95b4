"""The shared cases, scored by the benchmark's own recount: half the damage of the best public tool."""

import json
import runpy
from pathlib import Path

import pytest

measure = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "hide_classic.py"))["measure"]


@pytest.fixture(params=["groceries", *(pytest.param(name, marks=pytest.mark.sweep) for name in ("retail", "mushroom"))])
def case(request, shared):
    return json.loads((shared / "hiding-cases" / f"classic-{request.param}.json").read_text(encoding="utf-8"))


def test_given_the_itemsets(shared, case):
    best = min(case["peers"].values(), key=lambda scores: scores["itemsets_lost"])
    result = measure(shared, case, "itemsets", "optimal", 1)
    assert result.exposed == 0
    assert result.least_damage <= result.itemsets_lost <= best["itemsets_lost"] // 2
    assert result.least_edits <= result.edits <= best["edits"]


def test_given_the_rules(shared, case):
    best = min(scores["rules_lost"] + scores["rules_new"] for scores in case["peers"].values())
    result = measure(shared, case, "rules", "optimal", 1)
    assert result.exposed == 0
    assert result.least_damage <= result.rules_lost + result.rules_new <= best // 2
