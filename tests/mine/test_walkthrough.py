"""The tables of docs/walkthrough.md are what the steps give, and the files that the manual names exist."""

import re

import pytest
from helpers import ROOT

from coherent_sql import open_baskets
from coherent_sql.mine import levelwise

PAGE = (ROOT / "docs/walkthrough.md").read_text()


def table(header):
    """The rows of the page's table with this header."""
    (body,) = re.findall(rf"^\| {re.escape(header)} \|\n\|[-|]+\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    return [
        tuple(int(cell) if cell.isdigit() else cell for cell in row[2:-2].split(" | ")) for row in body.splitlines()
    ]


def test_algorithm_1(bakery):
    with open_baskets(bakery)._open() as space:
        data, _ = space.encode()
        runner = data.runner
        items = sorted((i, name, n) for i, _, name, n, *_ in runner.fetch(data.items))

        def named(ids):
            return ",".join(sorted(items[i][1] for i in ids))

        def level(candidates, size):
            cells = levelwise.cardinality_counts(data, levelwise.prequalify(data, candidates, size), size)
            return runner.fetch(cells), runner.table("mine/levelwise.coherent_filter", cells=cells, min_count=2)

        pairs, rules = level(levelwise.candidate_pairs(data, 2), 2)
        candidates = levelwise.candidate_join(data, runner.table("mine/levelwise.rule_itemsets", rules=rules))
        assert table("Candidate") == sorted((named(ids),) for (ids,) in runner.fetch(candidates))
        splits, rules = level(candidates, 3)
        coherent = {(named(x), named(y)) for x, y, *_ in runner.fetch(rules)}
    assert (table("Id | Item | Baskets"), len(pairs), len(splits)) == (items[-5:], 13, 14)
    shown = sorted(
        (named(x), named(y), *counts) for whole, x, y, *counts in splits if {14, 15} <= set(whole)
    )  # with Cheese and Bread
    assert table("X | Y | Baskets with X | Baskets with Y") == [row[:4] for row in shown]
    assert table("X | Y | Both | X only | Y only | Neither | Coherent") == [
        (*row[:2], *row[-4:], "yes" if row[:2] in coherent else "no") for row in shown
    ]


def test_algorithm_2(bakery):
    source, rows = open_baskets(bakery), table("X | Y | Both | X only | Y only | SCD with X alone | SCD with Y alone")
    for x, y, *counts in rows:
        (split,) = (s for s in source.explain(f"{x},{y}").splits if ",".join(s.antecedent) == x)
        scds = split.paper_scd_antecedent_only, split.paper_scd_consequent_only
        assert counts == [split.n_both, split.n_antecedent_only, split.n_consequent_only, *scds]
    with source.hide(rules=[f"{x} => {y}" for x, y, *_ in rows], method="paper") as plan:
        assert table("Inserted basket") == [(",".join(basket),) for basket in plan.inserted()]


def test_the_distortion_paper(clothing):
    source, thresholds = open_baskets(clothing), {"min_support": 0.6, "min_confidence": 0.7}
    assert table("X | Y | Both | Baskets with X") == [
        (*r.antecedent, *r.consequent, r.n_both, r.n_both + r.n_antecedent_only)
        for r in source.classic_rules(**thresholds)
    ]
    with source.classic_hide(items=["TSHIRT", "SHOES"], method="paper", **thresholds) as plan:
        assert table("Basket | Removed") == plan.removed()


@pytest.mark.parametrize("page", ["walkthrough.md", "architecture.md"])
def test_the_files_and_functions_named(page):
    named = re.findall(r"(?:`(\w+)`\sin\s)?`(\w+/[\w/]*(?:\.py|\.sql)?)`", (ROOT / "docs" / page).read_text())
    assert len(named) > 10
    for name, path in named:
        found = [
            root / path for root in (ROOT, ROOT / "coherent_sql", ROOT / "sql_templates") if (root / path).exists()
        ]
        assert found, path
        assert not name or any(name in file.read_text() for file in found), (name, path)
