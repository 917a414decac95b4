"""The parts that the hiders share, each on its own."""

import random
from fractions import Fraction
from itertools import product

import oracle
import pytest

from coherent_sql import CannotHideError, open_baskets
from coherent_sql.hide.attributes import Columns, attributes
from coherent_sql.hide.bitmaps import Bitmaps
from coherent_sql.hide.changes import lines_table
from coherent_sql.hide.conditions.coherence import COHERENCE
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.conditions.confidence import Confidence
from coherent_sql.hide.loop import as_changed, followed_by, until_hidden
from coherent_sql.hide.methods import plan_changes
from coherent_sql.hide.solver import Inequality, Program
from coherent_sql.policy import Policy


@pytest.fixture
def encoded():
    """Encode baskets, and give the data with each name's id."""
    spaces = []

    def encode(baskets):
        with open_baskets(baskets)._open(keep=True) as space:
            spaces.append(space)
            data = space.encode()[0]
        return data, {name: i for i, _, name, *_ in data.runner.fetch(data.items)}

    yield encode
    for space in spaces:
        space.close()


def test_a_column_is_held_once_by_most_baskets_and_twice_by_none(encoded):
    data, ids = encoded(
        [
            ["size=S", "tag=a", "tag=b", "kind=x", "e=mc2", "=1", "age=1"],
            ["size=M", "tag=a", "kind=x", "e=mc2", "=2", "age=2"],
            ["size=M", "tag=b", "kind=x", "e=mc2", "=2", "tea"],
            ["kind=x", "=1"],
        ]
    )
    found = {i: (attribute, gaps) for i, attribute, gaps in data.runner.fetch(attributes(data))}
    size, kind = ids["size=S"], ids["kind=x"]
    assert found == {size: (size, 1), ids["size=M"]: (size, 1), kind: (kind, 0)}
    assert attributes(encoded([["a", "b"]])[0]) is None


def test_the_loop_mends_until_the_recount_is_empty_or_the_rounds_are_spent(encoded):
    data, ids = encoded([["a", "b"]] * 3)

    def holders(current):
        return sorted(t for t, i in current.runner.fetch(current.lines) if i == ids["a"])

    def remove_one(_, unmet, changes):
        return followed_by(data, changes, lines_table(data), lines_table(data, [(unmet[0], ids["a"])]))

    changes = until_hidden(data, holders, remove_one, apply=as_changed, most_rounds=3)
    assert sorted(data.runner.fetch(changes.removed)) == [(t, ids["a"]) for t in range(3)]
    undone = followed_by(data, changes, lines_table(data, [(0, ids["a"])]), lines_table(data))
    assert (undone.added.size, undone.removed.size) == (0, 2)
    with pytest.raises(CannotHideError, match="in 2 rounds"):
        until_hidden(data, holders, remove_one, apply=as_changed, most_rounds=2)


def test_a_row_takes_the_first_value_offered_for_each_column(encoded):
    data, ids = encoded([["a=1", "b=1", "tea"], ["a=2", "b=2"], ["a=2"]])
    columns = Columns(data)
    row = columns.row([ids["a=1"]], [ids["a=2"], ids["tea"]], columns.gaps, [ids["b=1"]])
    assert row == {ids["a=1"], ids["tea"], *columns.gaps}
    assert set(columns.others(ids["b=1"])) == {ids["b=2"], *columns.gaps}


def test_bitmaps_give_their_baskets_back():
    baskets = [frozenset(range(row % 5, 7, 2)) for row in range(19)]
    rows = Bitmaps.of(baskets)
    assert rows.baskets() == baskets
    assert rows.cover([2, 4]).bit_count() == oracle.count(baskets, [2, 4])


@pytest.mark.parametrize("test", [COHERENCE, Confidence(2, 3)])
def test_the_gap_and_the_inequalities_agree_with_the_definitions(test):
    rng, kinds = random.Random(0), [{0, 1}, {0}, {1}, set()]
    for _ in range(300):
        source, inserted = (rng.choices(kinds, [4, 1, 1, 3], k=rng.randint(1, 9)) for _ in range(2))
        counts = [oracle.count(source, items) for items in kinds]
        rule = Condition(test, (0, 1), (0,), (1,), *counts, floor=rng.randint(1, 4))
        four = oracle.cells(source + inserted, [0], [1])
        holds = four[0] >= rule.floor and (oracle.scd(four) > 0 if test is COHERENCE else four[0] >= 2 * four[1])
        assert bool(rule.gap(Bitmaps.of(inserted))) == holds
        assert bool(rule._replace(should_hold=True).gap(Bitmaps.of(inserted))) != holds
        added = oracle.cells(inserted, [0], [1])
        assert all(one.counted_from(added).least <= 0 for one in rule.inequalities()) == holds
        assert any(one.negated().counted_from(added).least <= 0 for one in rule.inequalities()) != holds


@pytest.mark.parametrize("seed", range(10))
def test_a_choice_of_inequalities_costs_what_its_cheapest_does(seed):
    rng, program = random.Random(seed), Program()
    ways = [Inequality({0: Fraction(rng.randint(-3, 3), 3), 1: rng.choice([-1, 1])}, rng.randint(1, 6)) for _ in "ab"]
    first, second, excuse = program.variable(5), program.variable(5), program.variable(1)
    program.require_any(ways, [[first], [second]], 10, excuse)
    pairs = [p for p in product(range(6), repeat=2) if any(way.counted_from(p).least <= 0 for way in ways)]
    least = min([50, *(3 * a + 2 * b for a, b in pairs)])
    assert program.minimise({first: 3, second: 2, excuse: 50}, nodes=100).bound == pytest.approx(least)


@pytest.mark.parametrize("method", ["optimal", "paper"])
@pytest.mark.parametrize("secret", [{"itemsets": ["a,b"]}, {"rules": ["a => b"]}, {"items": ["a"]}])
def test_frozen_baskets_count_but_never_change(encoded, method, secret):
    data, _ = encoded([["a", "b"]] * 8)
    policy = Policy(**secret, min_count=5, min_confidence="0.2", method=method).settled("classic")

    def removed(n_frozen):
        frozen = data.runner.values("frozen", {"t": "basket"}, [[t] for t in range(n_frozen)])
        return sorted(t for t, _ in data.runner.fetch(plan_changes(data, policy, 1, frozen).removed))

    assert removed(4) == [4, 5, 6, 7]  # there is no room for a margin, and none was asked for
    for n_frozen in (5, 8):
        with pytest.raises(CannotHideError, match="ledger"):
            removed(n_frozen)
