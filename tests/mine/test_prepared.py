"""Baskets that are read and encoded once."""

import random
import tempfile

import oracle
import pytest
from helpers import connect, csv_baskets, directed, symmetric

from coherent_sql import OptionError, open_baskets


@pytest.mark.parametrize("seed", range(8))
def test_searches_in_any_order_equal_the_oracle(seed):
    baskets, rng = oracle.random_baskets(seed), random.Random(seed)
    with open_baskets(baskets, strategy="joins").prepare() as held:
        for _ in range(6):
            min_count, max_size = rng.choice([1, 2, 4]), rng.choice([2, 3, 4])
            if rng.random() < 0.5:
                found = held.mine(min_count=min_count, max_size=max_size)
                assert symmetric(found) == oracle.coherent_rules(baskets, max_size, min_count)
            else:
                found = held.classic_rules(min_count=min_count, min_confidence="0.6", max_size=max_size)
                assert directed(found) == oracle.classic_rules(baskets, min_count, "0.6", max_size)


def test_a_second_search_neither_encodes_nor_counts_pairs_again(bakery):
    steps = []
    with open_baskets(bakery, strategy="joins", progress=lambda step, done: steps.append(step)).prepare() as held:
        held.mine()
        assert {"counting/encode.covers", "counting/sketch.signatures"} <= set(steps)
        steps.clear()
        assert len(held.mine(min_count=6)) == len(open_baskets(bakery).mine(min_count=6))
        assert not {"counting/encode.names", "counting/encode.covers", "counting/sketch.signatures"} & set(steps)


def test_mining_hiding_and_verifying_see_the_source_as_it_was(bakery):
    connection = connect(csv_baskets(bakery))
    with open_baskets(connection).prepare() as held:
        connection.execute("DELETE FROM transactions WHERE item = 'Tea'")
        for _ in range(2):
            assert not held.verify(itemsets=["Milk,Tea"])
            with held.hide(itemsets=["Milk,Tea"], method="paper") as plan:
                assert (plan.audit.hidden, len(plan.inserted())) == (True, 2)
            assert len(held.mine()) == 15
            assert held.info().items == 16


def test_results_outlive_the_prepared_baskets_and_the_last_to_close_frees_all(bakery, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with open_baskets(bakery).prepare() as held:
        first, second = held.mine(), held.mine(max_size=2, by="tid > 0")
        held.mine().close()
    assert (len(list(first)), len(list(second))) == (15, 9)
    with pytest.raises(OptionError, match="closed"):
        held.mine()
    first.close()
    second.close()
    assert not [folder for folder in tmp_path.glob("coherent-sql-*") if folder.is_dir()]
