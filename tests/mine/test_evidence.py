import math
import random

import oracle
import pytest
from helpers import cells
from scipy import stats

from coherent_sql import open_baskets
from coherent_sql.engine.duckdb_backend import DuckDBBackend
from coherent_sql.engine.runner import Runner
from coherent_sql.mine.search import SMALL_FACTORIALS


def fisher(a, b, c, d):
    return stats.hypergeom.sf(a - 1, a + b + c + d, a + b, a + c)


def log_p_values(tables):
    runner = Runner(DuckDBBackend())
    given = runner.values("cells", dict.fromkeys("abcd", "bigint"), tables)
    return {row[:4]: row[4] for row in runner.rows("mine/fisher", cells=given, small_factorials=SMALL_FACTORIALS)}


@pytest.mark.parametrize("seed", range(6))
def test_every_measure(seed):
    baskets = oracle.random_baskets(seed)
    n = len(baskets)
    for rule in open_baskets(baskets).classic_rules(min_count=1, min_confidence=0, max_size=3, p_values=True):
        a, b, c, d = cells(rule)
        spread = math.sqrt((a + b) * (c + d) * (a + c) * (b + d))
        assert (rule.support, rule.confidence, rule.jaccard) == (a / n, a / (a + b), a / (a + b + c))
        assert rule.lift == pytest.approx(rule.confidence / ((a + c) / n))
        assert rule.leverage == pytest.approx(a / n - (a + b) / n * (a + c) / n)
        assert rule.conviction == pytest.approx((1 - (a + c) / n) / (1 - rule.confidence) if b else math.inf)
        assert rule.phi == pytest.approx((a * d - b * c) / spread if spread else 0)
        assert rule.p_value == pytest.approx(fisher(a, b, c, d), rel=1e-9)


def test_fisher_from_tiny_counts_to_a_billion_baskets():
    rng = random.Random(1)
    tables = [tuple(rng.randint(0, 10 ** rng.randint(0, 4)) for _ in "abcd") for _ in range(300)]
    huge = [(250_000_000 + k, 250_000_000, 250_000_000, 250_000_000) for k in (-50_000, 0, 30_000, 200_000)]
    huge += [(3, 1, 2, 10**9), (40, 10**5, 10**5, 10**9)]
    found = log_p_values([table for table in tables if sum(table)] + huge)
    assert len(found) > 250
    for table, log_p in found.items():
        assert math.exp(log_p) == pytest.approx(fisher(*table), rel=1e-5 if table in huge else 1e-8, abs=1e-300)


def test_a_p_value_below_the_smallest_double_still_sorts():
    source = open_baskets([["a", "b"]] * 2000 + [["c", "d"]] * 3000 + [["e"]] * 3000)
    assert [(rule.antecedent, rule.p_value) for rule in source.mine(sort="p_value")] == [(("c",), 0), (("a",), 0)]


@pytest.mark.parametrize("target", [None, "a"])
@pytest.mark.parametrize("seed", [1, 3, 4, 8])
def test_significance_is_corrected_for_the_search_space(seed, target):
    baskets = oracle.random_baskets(seed, most_baskets=100)
    source, m = open_baskets(baskets), len(oracle.all_items(baskets))
    options = {"min_count": 1, "min_confidence": 0.3, "target": target, "max_size": 4, "p_values": True}

    def allowed(rule):
        k = len(rule.antecedent) + len(rule.consequent)
        return 0.05 / 2 ** (k - 1) / (math.comb(m - 1, k - 1) if target else math.comb(m, k) * (2 ** (k - 1) - 1))

    every = list(source.classic_rules(**options))
    assert list(source.classic_rules(**options, significant=0.05)) == [r for r in every if r.p_value <= allowed(r)]


def test_noise_has_no_significant_rule_and_a_planted_one_survives():
    rng = random.Random(0)
    baskets = [{f"i{rng.randrange(4000)}" for _ in range(6)} for _ in range(1500)]
    for basket in baskets[:12]:
        basket |= {"fish", "chips"}
    source = open_baskets(baskets)
    assert len(source.mine(min_count=1, max_size=2)) > 10
    assert [str(rule) for rule in source.mine(min_count=1, max_size=2, significant=0.05)] == ["chips => fish"]


def test_sort_and_top(bakery):
    source = open_baskets(bakery)
    lifts = sorted((rule.lift for rule in source.mine()), reverse=True)
    assert [rule.lift for rule in source.mine(sort="lift", top=4)] == lifts[:4]
