import oracle
import pytest
from helpers import symmetric

from coherent_sql import LimitError, open_baskets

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
