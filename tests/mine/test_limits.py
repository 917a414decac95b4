import re

import oracle
import pytest
from helpers import csv_baskets, directed, symmetric

from coherent_sql import EngineError, LimitError, open_baskets
from coherent_sql.counting import closed, limits
from coherent_sql.engine.duckdb_backend import DuckDBBackend
from coherent_sql.mine.coherent import complete_lists

ORDINARY = [[f"i{k % 50}", f"i{k % 50 + 1}", f"j{k % 7}"] for k in range(500)]


def test_two_huge_identical_baskets_are_refused_by_name():
    huge = [f"x{k}" for k in range(20_000)]
    with pytest.raises(LimitError, match=r"(?s)501 \(20,000 items\), 502 \(20,000 items\).*--min-count"):
        open_baskets([*ORDINARY, huge, huge], memory_limit="1GB").mine()


@pytest.mark.parametrize("common", [False, True])
def test_the_subsets_of_one_long_basket_are_refused(common):
    long = [f"{'i' if common else 'x'}{k}" for k in range(60)]
    with pytest.raises(LimitError, match="--max-size"):
        open_baskets([*ORDINARY, long], memory_limit="1GB").classic_itemsets(min_count=1)


def test_a_size_limit_is_a_way_out():
    long = [f"x{k}" for k in range(60)]
    assert len(open_baskets([long]).classic_itemsets(min_count=1, max_size=3)) == 60 + 1770 + 34220


def test_a_huge_basket_of_unique_items_is_no_obstacle():
    baskets = oracle.random_baskets(3)
    found = open_baskets([*baskets, [f"x{k}" for k in range(100_000)]], max_candidates=0).mine()
    assert symmetric(found) == oracle.coherent_rules([*baskets, set()])


def test_the_limit_can_be_moved():
    twins = [[f"x{k}" for k in range(500)]] * 2 + [[]] * 3
    with pytest.raises(LimitError, match="--max-candidates"):
        open_baskets(twins, max_candidates=1).mine(max_size=2)
    assert len(open_baskets(twins).mine(max_size=2)) == 500 * 499 // 2


def test_two_baskets_that_share_many_common_items_are_refused_at_four_items():
    shared = [f"x{k}" for k in range(160)]
    with pytest.raises(LimitError, match=r"80,892,840 candidates of four items"):
        open_baskets([shared, shared, *([item] for item in shared * 5)], strategy="joins").mine(max_size=4)


@pytest.fixture
def with_twins(bakery):
    """The bakery, and two identical baskets of 300 items: 13 million coherent rules."""
    return [*csv_baskets(bakery), *[{f"x{k}" for k in range(300)}] * 2]


def test_the_best_few_are_found_without_the_rules_of_two_long_baskets(with_twins):
    source = open_baskets(with_twins, memory_limit="200MB")
    bakery_alone = oracle.coherent_rules([{item for item in basket if item[0] != "x"} for basket in with_twins])
    scds = sorted((oracle.scd(oracle.cells(with_twins, *rule)) for rule in bakery_alone), reverse=True)
    assert [rule.scd for rule in source.mine(top=5)] == scds[:5]
    assert len(source.classic_rules(top=5)) == 5


@pytest.mark.parametrize("options", [{}, {"top": 100}, {"max_size": 4}, {"search": "levelwise"}])
def test_all_the_rules_of_two_long_baskets_are_refused(with_twins, options):
    with pytest.raises(LimitError, match=r"(?s)26 \(300 items\), 27 \(300 items\).*--min-count"):
        open_baskets(with_twins, memory_limit="200MB").mine(**options)


def test_the_rules_of_one_item_are_not_refused_for_those_of_the_others():
    source = open_baskets([[f"x{k}" for k in range(30)]] * 2 + [[]] * 3, max_candidates=10_000)
    with pytest.raises(LimitError, match="always come together"):
        source.mine()
    assert len(source.mine(containing="x1")) == 29 + 3 * (29 * 28 // 2)


def test_a_refusal_outside_a_search_offers_only_what_every_command_takes(with_twins):
    with open_baskets(with_twins)._open() as space, pytest.raises(LimitError) as refusal:
        complete_lists(space.encode()[0], 2, 3)
    assert set(re.findall(r"--[a-z-]+", str(refusal.value))) == {"--where", "--exclude", "--max-candidates"}


def test_dense_data_is_refused_before_its_levels_grow():
    """Each basket lacks one item of 60, so every itemset of up to 30 is frequent."""
    baskets = [[f"i{k}" for k in range(60) if k != lacking] for lacking in range(60)]
    steps = []
    with pytest.raises(LimitError, match="give --max-size, raise --min-support"):
        open_baskets(baskets, progress=lambda step, done: steps.append(step)).classic_itemsets(min_support=0.5)
    assert "counting/growth.sibling_join" not in steps


def test_too_many_exact_rules_are_refused_before_their_itemsets_are_listed():
    """Each of 150 bundles of 14 items gives 16,383 itemsets, and nearly five million rules."""
    baskets = [[f"{bundle}-{k}" for k in range(14)] for bundle in range(150)] * 2
    steps = []
    with pytest.raises(LimitError, match="rules or more"):
        open_baskets(baskets, progress=lambda step, done: steps.append(step)).classic_rules(
            min_count=2, min_confidence=0.9
        )
    assert "counting/lattice.links" not in steps


@pytest.mark.parametrize("memory_limit", [None, "100MB"])
def test_a_search_that_passes_every_estimate_is_refused_when_it_fills_its_room(memory_limit, monkeypatch):
    monkeypatch.setattr(limits, "ROOM_PER_CANDIDATE", 0.5)
    with open_baskets([[f"x{k}" for k in range(22)]] * 2, memory_limit=memory_limit).prepare() as held:
        with pytest.raises(LimitError, match=r"(?s)more room than it may take.*give --max-size.*--max-candidates"):
            held.classic_itemsets(min_count=2)
        assert len(held.classic_itemsets(min_count=2, max_size=2)) == 22 + 231


def test_a_hiders_own_search_has_the_same_bound(monkeypatch):
    monkeypatch.setattr(limits, "ROOM_PER_CANDIDATE", 0.5)
    with pytest.raises(LimitError, match="more room than it may take"):
        open_baskets([[f"x{k}" for k in range(22)]] * 2).classic_hide(items=["x0"], min_count=2, min_confidence=0.5)


def test_the_bound_ends_with_its_search():
    backend = DuckDBBackend()
    settings = (
        "SELECT parse_formatted_bytes(current_setting('memory_limit')), current_setting('max_temp_directory_size')"
    )
    before = backend.fetch("settings", settings)
    with backend.bounded(100_000_000):
        assert backend.fetch("settings", settings) != before
    after = backend.fetch("settings", settings)
    backend.close()
    assert after[0][0] == pytest.approx(before[0][0], rel=0.05)
    assert after[0][1] == before[0][1]


def test_running_out_of_memory_in_python_names_the_way_out():
    def work():
        raise MemoryError

    backend = DuckDBBackend()
    with pytest.raises(EngineError, match=r"Out of memory.*--memory-limit"):
        backend.call("step", work)
    backend.close()


def test_the_best_by_lift_are_short_rules_when_all_are_too_many(caplog):
    baskets = [*oracle.random_baskets(1), *[{f"x{k}" for k in range(40)}] * 2]
    found = open_baskets(baskets).classic_rules(min_count=2, top=5, sort="lift")
    size = int(re.search(r"of up to (\d) items", found.scope)[1])
    assert f"best of up to {size} items" in caplog.text
    assert directed(found) == directed(
        open_baskets(baskets).classic_rules(min_count=2, top=5, sort="lift", max_size=size)
    )
    assert [rule.lift for rule in found] == [len(baskets) / 2] * 5


def test_the_search_for_supersets_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setattr(closed, "WORDS_PER_CANDIDATE", 1e-9)
    with pytest.raises(LimitError, match="comparisons to tell which itemsets are maximal"):
        open_baskets([["a", "b"], ["b", "c"]] * 2).classic_itemsets(min_count=2, maximal=True)
