"""Tables of attributes: whatever is hidden, every row keeps one value in each column."""

import random
from collections import Counter

import oracle
import pytest

from coherent_sql import CannotHideError, open_baskets


def random_table(seed):
    """Rows that follow a hidden class, with a constant column, a flag, and a column that has gaps."""
    rng, rows = random.Random(seed), []
    widths = {column: rng.choice([2, 2, 3]) for column in "abc"}
    for _ in range(rng.randint(20, 50)):
        kind = rng.randrange(2)
        row = {f"{column}={kind if rng.random() < 0.85 else rng.randrange(n)}" for column, n in widths.items()}
        rows.append(row | {"k=1"} | ({"flag"} if kind else set()) | ({f"g={kind}"} if len(rows) % 4 else set()))
    return rows


def impossible(rows, whole="abck"):
    counts = [Counter(item.partition("=")[0] for item in row) for row in rows]
    return [held for held in counts if max(held.values()) > 1 or not all(held[column] for column in whole)]


def edited(rows, plan):
    after = [set(row) for row in rows]
    for tid, item in plan.removed():
        after[tid - 1].remove(item)
    for tid, item in plan.added():
        after[tid - 1].add(item)
    return after


@pytest.mark.parametrize("fewest_rows", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_inserted_rows_hold_one_value_a_column(seed, fewest_rows):
    rows, rng = random_table(seed), random.Random(seed)
    itemsets = rng.sample(sorted(sorted(x | y) for x, y in oracle.coherent_rules(rows, 2)), 2)
    with open_baskets(rows).hide(itemsets=itemsets, method="optimal", fewest_rows=fewest_rows, seed=seed) as plan:
        inserted = [set(row) for row in plan.inserted()]
    assert plan.audit.lower_bound <= len(inserted) > 0
    assert not impossible(inserted)
    assert not oracle.exposed_coherent(rows + inserted, itemsets)


def test_a_column_of_protected_values_is_named():
    with pytest.raises(CannotHideError, match="under --protect k=1"):
        open_baskets(random_table(0)).hide(itemsets=["a=1,b=1"], method="optimal", protect=["k=1"])


@pytest.mark.parametrize("seed", range(9))
def test_classic_hiding_changes_a_value_and_leaves_no_gap(seed):
    rows = random_table(seed)
    secrets = [
        {"itemsets": [["a=1", "b=1"], ["a=0", "k=1"]][: 1 + seed % 2]},
        {"rules": [(["a=0"], ["g=0"])]},
        {"items": ["c=1"]},
    ]
    terms = secrets[seed % 3] | {"min_count": 6, "min_confidence": "0.5", "max_size": 3}
    if seed == 3:  # each value of a is in a secret, so it is the partners that must change
        terms["itemsets"] = [
            [value, "b=1"] for value in sorted({item for row in rows for item in row if item[0] == "a"})
        ]
    with open_baskets(rows).classic_hide(**terms, seed=seed) as plan:
        after = edited(rows, plan)
    assert after != rows
    assert not oracle.exposed_classic(after, **terms)
    assert not impossible(after)
    assert [len(row - {"flag"}) for row in after] == [len(row - {"flag"}) for row in rows]


def test_a_changed_value_is_two_edits_and_never_a_protected_one():
    rows = [{"a=1", "b=1"}] * 4 + [{"a=2", "b=2"}, {"a=3", "b=2"}] * 2
    terms = {"itemsets": ["a=1,b=1"], "min_count": 3, "margin": 0, "protect": ["b=2", "a=2"]}
    plan = open_baskets(rows).classic_hide(**terms, max_edits=4)
    assert [item for _, item in plan.removed() + plan.added()] == ["a=1", "a=1", "a=3", "a=3"]
    with pytest.raises(CannotHideError, match="--max-edits 3"):
        open_baskets(rows).classic_hide(**terms, max_edits=3)


@pytest.mark.parametrize("itemsets", [["k=1"], ["a=1", "a=2"]])
def test_a_secret_that_no_change_of_value_hides_is_refused(itemsets):
    with pytest.raises(CannotHideError, match="one value in each column"):
        open_baskets([["k=1", "a=1"], ["k=1", "a=2"]] * 4).classic_hide(itemsets=itemsets, min_count=3)


@pytest.mark.parametrize("fewest_rows", [False, True])
@pytest.mark.sweep
def test_no_inserted_mushroom_is_impossible(shared, fewest_rows):
    source = open_baskets(shared / "data" / "mushrooms.csv")
    with source.hide(itemsets=["odor=f,spore_print_color=h"], method="optimal", fewest_rows=fewest_rows) as plan:
        rows = plan.inserted()
    columns = {item.partition("=")[0] for row in rows for item in row} - {"stalk_root"}
    assert len(columns) == 22
    assert not impossible(rows, columns)
