"""The parts that the hiders share, each on its own."""

import pytest

from coherent_sql import CannotHideError, open_baskets
from coherent_sql.hide.attributes import attributes
from coherent_sql.hide.changes import lines_table
from coherent_sql.hide.loop import followed_by, until_hidden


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

    changes = until_hidden(data, holders, remove_one, most_rounds=3)
    assert sorted(data.runner.fetch(changes.removed)) == [(t, ids["a"]) for t in range(3)]
    undone = followed_by(data, changes, lines_table(data, [(0, ids["a"])]), lines_table(data))
    assert (undone.added.size, undone.removed.size) == (0, 2)
    with pytest.raises(CannotHideError, match="in 2 rounds"):
        until_hidden(data, holders, remove_one, most_rounds=2)
