"""Both classic hiders against the oracle: nothing stays exposed, and every term and bound is honoured."""

import math
import random
from fractions import Fraction
from itertools import product

import duckdb
import oracle
import pytest

from coherent_sql import open_baskets
from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide import tuning
from coherent_sql.hide.conditions.confidence import Confidence

PAPER_TERMS = {"items": ["TSHIRT", "SHOES"], "min_support": "0.6", "min_confidence": "0.7"}


def hide(baskets, **terms):
    """The baskets afterwards, and the audit."""
    after = [set(basket) for basket in baskets]
    with open_baskets([sorted(basket) for basket in baskets]).classic_hide(**{"seed": 1} | terms) as plan:
        for tid, item in plan.removed():
            after[tid - 1].remove(item)
        for tid, item in plan.added():
            assert item not in baskets[tid - 1]
            after[tid - 1].add(item)
        return after, plan.audit


def table(**counts):
    """table(ab=2, c=1) is two baskets of a and b, and one of c."""
    return [set(items) for items, n in counts.items() for _ in range(n)]


def edits(before, after):
    return sum(len(old ^ new) for old, new in zip(before, after, strict=True))


def random_terms(baskets, rng, kinds):
    """Thresholds that one rule meets exactly, and secrets of the given kinds among what then holds."""
    x, y = rng.choice(sorted(map(sides, oracle.classic_rules(baskets, 1, 0, 3))))
    both = oracle.count(baskets, x + y)
    terms = {
        "min_count": rng.choice([both, (both + 1) // 2]),
        "min_confidence": Fraction(both, oracle.count(baskets, x)),
    }
    holding = sorted(map(sides, oracle.classic_rules(baskets, *terms.values())))
    chosen = rng.sample(holding, min(len(holding), rng.randint(1, 3)))
    secret = {"rules": [(x, y), *chosen[1:]], "itemsets": [x + y for x, y in chosen], "items": chosen[0][0][:2]}
    return terms | {kind: secret[kind] for kind in kinds}


def sides(rule):
    return tuple(tuple(sorted(side)) for side in rule)


def damage(before, after, min_count, min_confidence, itemsets=(), rules=()):
    secret = [{*items} for items in itemsets] + [{*x, *y} for x, y in rules]
    if not rules:
        lost = oracle.frequent_itemsets(before, min_count).keys() - oracle.frequent_itemsets(after, min_count).keys()
        return sum(not any(items <= whole for items in secret) for whole in lost)
    old, new = (oracle.classic_rules(baskets, min_count, min_confidence).keys() for baskets in (before, after))
    return sum(not any(items <= x | y for items in secret) for x, y in old - new) + len(new - old)


def every_plan(baskets, terms):
    """Each way of removing lines that hides the secrets."""
    plans = product(*(oracle.subsets(basket, 0) for basket in baskets))
    return [plan for plan in plans if not oracle.exposed_classic(plan, **terms)]


def tiny(rng):
    return [set("abc"), *(set(rng.sample("abcd", size)) for size in rng.choice([(3, 2, 2), (2, 2, 2, 1), (4, 3)]))]


def test_one_removal_hides_the_papers_secrets(clothing):
    plan = open_baskets(clothing).classic_hide(**PAPER_TERMS, margin=0)
    assert plan.removed() in ([("T1", "JEANS")], [("T5", "JEANS")])
    assert (plan.added(), plan.audit.lower_bound) == ([], 1)


def test_the_paper_takes_each_secret_from_its_first_basket(clothing):
    plan = open_baskets(clothing).classic_hide(**PAPER_TERMS, method="paper")
    assert sorted(plan.removed()) == [("T1", "SHOES"), ("T1", "TSHIRT")]
    assert "invents purchases" in plan.audit.notes[0]


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ({"c": 4}, table(hy=3, h=1, ch=1, c=3)),  # 3 of 5 is under 0.75
        ({}, table(y=1, hy=2, h=1)),  # no basket to add to, so it removes
    ],
)
def test_the_paper_adds_a_left_side_where_it_can(others, expected):
    baskets = table(hy=3, h=1, **others) + table(y=9)
    after, _ = hide(baskets, items=["h"], min_count=2, min_confidence="0.75", method="paper")
    assert after == expected + table(y=9)


@pytest.mark.parametrize("method", ["paper", "optimal"])
@pytest.mark.parametrize("seed", range(16))
def test_nothing_stays_exposed(seed, method):
    baskets, rng = oracle.random_baskets(seed, most_items=6), random.Random(seed)
    kinds = [["items"], ["rules"], ["itemsets"], ["items", "rules", "itemsets"]][seed % 4]
    terms = random_terms(baskets, rng, kinds) | {"max_size": rng.choice([None, None, 2, 3])}
    margin = rng.choice([None, 0, "0.3"]) if method == "optimal" else None
    after, audit = hide(baskets, **terms, method=method, margin=margin, seed=seed)
    assert not oracle.exposed_classic(after, **terms)
    assert audit.lower_bound <= edits(baskets, after)
    assert method == "paper" or all(new <= old for old, new in zip(baskets, after, strict=True))


@pytest.mark.parametrize("method", ["paper", "optimal"])
@pytest.mark.parametrize("seed", [2, 5, 11])
def test_a_problem_over_every_limit_is_hidden_in_rounds(seed, method, monkeypatch):
    for limit in ["MOST_GROUPS", "MOST_HITS", "MOST_ITEM_RULES"]:
        monkeypatch.setattr(tuning, limit, 6)
    baskets = oracle.random_baskets(seed, most_items=5)
    terms = random_terms(baskets, random.Random(seed), ["items", "rules"])
    after, audit = hide(baskets, **terms, method=method)
    assert not oracle.exposed_classic(after, **terms)
    assert audit.lower_bound <= edits(baskets, after)


@pytest.mark.parametrize("seed", range(10))
def test_plans_and_bounds_agree_with_an_exhaustive_search(seed):
    rng = random.Random(seed)
    baskets, kind = tiny(rng), ["itemsets", "rules"][seed % 2]
    terms = random_terms(baskets, rng, [kind])
    scores = [(damage(baskets, plan, **terms), edits(baskets, plan)) for plan in every_plan(baskets, terms)]
    after, audit = hide(baskets, **terms, margin=0)
    assert audit.lower_bound == min(size for _, size in scores)
    assert audit.damage_bound <= min(scores)[0]
    if kind == "itemsets":
        assert (damage(baskets, after, **terms), edits(baskets, after)) == min(scores)
        assert audit.damage_bound == min(scores)[0]


@pytest.mark.parametrize("seed", range(12))
def test_a_policy_is_refused_only_when_no_plan_meets_it(seed):
    rng = random.Random(seed)
    baskets = tiny(rng)
    terms = random_terms(baskets, rng, [["itemsets", "rules", "items"][seed % 3]])
    thresholds = terms["min_count"], terms["min_confidence"]
    kept = rng.choice(sorted(map(sides, oracle.classic_rules(baskets, *thresholds))))
    protected, budget = rng.choice("abc"), rng.randint(2, 5)

    def allowed(plan):
        untouched = oracle.count(plan, protected) == oracle.count(baskets, protected)
        holding = map(sides, oracle.classic_rules(plan, *thresholds))
        return untouched and edits(baskets, plan) <= budget and kept in holding

    policy = terms | {"keep": [kept], "protect": [protected], "max_edits": budget, "margin": 0}
    if any(map(allowed, every_plan(baskets, terms))):
        assert allowed(hide(baskets, **policy)[0])
    else:
        with pytest.raises(CannotHideError):
            hide(baskets, **policy)


def test_a_rule_goes_by_whichever_threshold_is_nearer():
    baskets = table(ab=20, a=5, b=30)
    by_confidence, _ = hide(baskets, rules=["a => b"], min_count=5, min_confidence="0.8", margin=0)
    assert oracle.cells(by_confidence, "a", "b")[:2] == (19, 6)
    by_support, _ = hide(baskets, rules=["a => b"], min_count=19, min_confidence="0.5", margin=0)
    assert (oracle.count(by_support, "ab"), edits(baskets, by_support)) == (18, 2)


def test_a_kept_rule_is_propped_up_by_thinning_its_left_side():
    baskets = table(abc=4, ac=2, a=2)  # hiding b,c must take c, which leaves a => c at 5 of 8
    terms = {"itemsets": ["b,c"], "min_count": 4, "min_confidence": "0.7", "margin": 0}
    after, _ = hide(baskets, **terms, keep=["a => c"], protect=["b"])
    assert oracle.cells(after, "a", "c")[:2] == (5, 2)


def test_a_protected_secret_item_is_hidden_through_its_partners():
    terms = {"items": ["h"], "min_count": 3, "min_confidence": "0.5"}
    after, _ = hide(table(hab=5, ha=2, b=3), **terms, protect=["h"])
    assert oracle.count(after, "h") == 7
    assert not oracle.exposed_classic(after, **terms)


def test_a_confidence_breaks_ties_between_plans_that_spare_every_itemset():
    baskets = table(abc=6, ab=4, ac=1, bc=1, c=2, a=9, b=9)  # c => a and c => b both sit on 0.7
    terms = {"itemsets": ["a,b"], "min_count": 7, "min_confidence": "0.7", "margin": 0}
    _, audit = hide(baskets, **terms)
    assert [(len(part.lost), len(part.created)) for part in audit.damage.values()] == [(0, 0), (0, 0)]


@pytest.mark.parametrize(("margin", "least", "most"), [(0, 99, 99), ("0.3", 69, 69), (1, 0, 0), (None, 89, 97)])
def test_the_margin_is_a_share_of_the_count(margin, least, most):
    after, _ = hide(table(ab=150, a=200, b=200), itemsets=["a,b"], min_count=100, margin=margin)
    assert least <= oracle.count(after, "ab") <= most


def test_the_margin_is_a_share_of_the_confidence():
    after, _ = hide(table(ab=90, a=10, b=200), rules=["a => b"], min_count=5, min_confidence="0.8", margin="0.1")
    assert oracle.cells(after, "a", "b")[:2] == (79 - 8, 29)


@pytest.mark.parametrize("method", ["paper", "optimal"])
def test_what_is_already_hidden_is_left_alone(method):
    baskets = table(ab=2, a=5, b=5, c=1)
    terms = {"itemsets": ["a,b"], "rules": ["a => c"], "items": ["c"], "min_count": 3, "min_confidence": "0.5"}
    assert hide(baskets, **terms, method=method)[0] == baskets


def test_a_seed_repeats_on_any_number_of_threads():
    baskets = [sorted(basket) for seed in range(8) for basket in oracle.random_baskets(seed)]
    terms = {"rules": ["a => b", "b,c => a"], "min_count": 20, "min_confidence": "0.3"}
    one, again, other = (
        open_baskets(baskets, threads=threads).classic_hide(**terms, seed=seed).removed()
        for threads, seed in [(1, 7), (4, 7), (1, 8)]
    )
    assert one == again != other


@pytest.mark.parametrize(
    ("terms", "error", "message"),
    [
        ({"protect": ["a", "b"]}, CannotHideError, "Cannot hide a,b: --protect covers all"),
        ({"keep": ["a => b"]}, CannotHideError, "--keep a => b conflicts with hiding the itemset a,b"),
        ({"keep": ["a,c", "b,c"]}, CannotHideError, "No plan can hide .* --keep a,c and --keep b,c"),
        ({"keep": ["d => a"]}, OptionError, "--keep d => a does not hold now"),
        ({"max_edits": 1}, CannotHideError, "at least 2 edits, over --max-edits 1"),
        ({"max_edits": 1, "method": "paper"}, CannotHideError, "at least 2 edits, over --max-edits 1"),
        ({"protect": ["a"], "method": "paper"}, OptionError, "takes no --keep, --protect or --margin"),
    ],
)
def test_a_conflict_is_named(terms, error, message):
    with pytest.raises(error, match=message):
        hide(table(abc=4, ab=1, d=1), itemsets=["a,b"], min_count=4, min_confidence="0.5", margin=0, **terms)


def test_a_simpler_confidence_decides_every_rule_alike():
    rng = random.Random(0)
    for _ in range(300):
        confidence, n = Fraction(rng.randrange(10**20), 10**20), rng.randint(1, 40)
        simple = Fraction(*vars(Confidence.of(confidence, n)).values())
        assert simple.denominator <= n
        assert all(math.ceil(simple * left) == math.ceil(confidence * left) for left in range(n + 1))


@pytest.mark.parametrize("method", ["paper", "optimal"])
def test_a_seed_repeats_whether_tids_are_numbers_or_text(method):
    connection, rng = duckdb.connect(), random.Random(1)
    lines = [(tid, item) for tid in range(1, 120) for item in rng.choice(["ab", "abc", "abd", "ac", "bd"])]
    connection.execute(
        "CREATE TABLE numbers AS SELECT unnest($1) AS tid, unnest($2) AS item", [*zip(*lines, strict=True)]
    )
    connection.execute("CREATE TABLE texts AS SELECT tid::VARCHAR AS tid, item FROM numbers")
    terms = {"itemsets": ["a,b"], "min_count": 20, "method": method, "seed": 1}
    numbers, texts = (open_baskets(connection, table=t).classic_hide(**terms).removed() for t in ("numbers", "texts"))
    assert {(str(tid), item) for tid, item in numbers} == set(texts)
