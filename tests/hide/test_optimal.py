"""The optimal hider, against the oracle and an exhaustive search that shares no code with it."""

import random
from collections import Counter

import oracle
import pytest
from helpers import PAPER_ITEMSETS

from coherent_sql import open_baskets
from coherent_sql.errors import CannotHideError, OptionError


def hide(baskets, **options):
    with open_baskets([sorted(basket) for basket in baskets]).hide(
        **{"seed": 1, "method": "optimal", **options}
    ) as plan:
        return [set(basket) for basket in plan.inserted()], plan.audit


def table(**counts):
    """table(ab=2, _=1) is two baskets {a, b} and an empty one."""
    return [set(items.strip("_")) for items, n in counts.items() for _ in range(n)]


def random_case(seed, most_items, most_baskets):
    """Baskets, and secrets of which at least one is exposed."""
    rng = random.Random(seed)
    while True:
        baskets = oracle.random_baskets(rng.random(), most_items, most_baskets)
        rules = sorted(sorted(map(sorted, rule)) for rule in oracle.coherent_rules(baskets, 4))
        if rules:
            break
    secrets = {"itemsets": [], "rules": [], "max_size": rng.choice([None, None, 4])}
    for x, y in rng.sample(rules, min(len(rules), rng.randint(1, 3))):
        if rng.random() < 0.3:
            secrets["rules"].append((x, y))
        else:  # at times one item short, so that only a wider rule is exposed
            secrets["itemsets"].append((x + y)[: max(2, len(x + y) - rng.randint(0, 1))])
    return baskets, secrets


def fewest_rows(baskets, patterns, most, itemsets, rules, max_size, keep=()):
    """The size of the smallest multiset of patterns that hides the secrets, or None if it is over `most`."""
    floors = {}
    for secret in map(frozenset, itemsets):
        for extra in oracle.subsets(oracle.all_items(baskets) - secret, 1, max(1, (max_size or 0) - len(secret))):
            floors |= dict.fromkeys(oracle.splits(secret | extra), 2)
    floors |= {split: 1 for secret in itemsets for split in oracle.splits(secret)}
    aims = [*floors.items(), *((rule, 1) for rule in rules), *((rule, None) for rule in keep)]
    steps = {tuple(n for split, _ in aims for n in oracle.cells([p], *split)) for p in patterns}

    def shortfall(state):
        """Rows still needed at the least, since one row moves one cell by one."""
        needs = [0]
        for place, (_, floor) in enumerate(aims):
            four = state[4 * place : 4 * place + 4]
            needs.append(1 - oracle.scd(four) if floor is None else oracle.scd(four) * (four[0] >= floor))
        return max(needs)

    start = tuple(n for split, _ in aims for n in oracle.cells(baskets, *split))
    for size in range(most + 1):
        states = {start}
        for left in reversed(range(size)):
            grown = {tuple(map(int.__add__, state, step)) for state in states for step in steps}
            states = {state for state in grown if shortfall(state) <= left}
        if any(shortfall(state) == 0 for state in states):
            return size
    return None


def test_the_papers_itemsets_take_seven_rows(bakery):
    with open_baskets(bakery).hide(method="optimal", itemsets=PAPER_ITEMSETS, fewest_rows=True, seed=1) as plan:
        assert (plan.audit.rows_added, plan.audit.lower_bound, plan.audit.hidden) == (7, 7, True)


@pytest.mark.parametrize("seed", range(12))
def test_fewest_rows_equal_an_exhaustive_search(seed):
    baskets, secrets = random_case(seed, 4, 6)
    rows, audit = hide(baskets, fewest_rows=True, **secrets)
    assert not oracle.exposed_coherent(baskets + rows, **secrets)
    patterns = list(oracle.subsets(oracle.all_items(baskets), 0))
    assert len(rows) == audit.lower_bound == fewest_rows(baskets, patterns, len(rows), **secrets)


@pytest.mark.parametrize("seed", range(100, 110))
def test_the_default_is_the_fewest_rows_of_real_combinations(seed):
    baskets, secrets = random_case(seed, 4, 6)
    rows, audit = hide(baskets, margin=0, **secrets)
    sensitive = set().union(*secrets["itemsets"], *(x + y for x, y in secrets["rules"]))
    seen = [basket & sensitive for basket in baskets]
    patterns = [p for p in oracle.subsets(oracle.all_items(baskets), 0) if p & sensitive in seen]
    fewest = fewest_rows(baskets, patterns, len(rows) + 2, **secrets)
    if all(row & sensitive in seen for row in rows):
        assert len(rows) == audit.lower_bound == fewest
    else:
        assert fewest is None
        assert "no real basket shows" in audit.notes[0]


@pytest.mark.parametrize("seed", range(200, 210))
def test_keep_and_protect_cost_exactly_what_they_must(seed):
    baskets, secrets = random_case(seed, 4, 6)
    rng, items = random.Random(seed), oracle.all_items(baskets)
    innocent = oracle.coherent_rules(baskets).keys() - oracle.exposed_coherent(baskets, **secrets)
    keep = rng.sample(sorted(sorted(map(sorted, rule)) for rule in innocent), min(len(innocent), 2))
    protect = rng.sample(sorted(items), seed % 2)
    patterns = list(oracle.subsets(items - set(protect), 0))
    options = {"keep": [f"{','.join(x)} => {','.join(y)}" for x, y in keep], "protect": protect, **secrets}
    fewest = fewest_rows(baskets, patterns, 8, keep=keep, **secrets)
    if fewest is None:
        with pytest.raises(CannotHideError, match=r"--keep|--protect|--max-rows"):
            hide(baskets, fewest_rows=True, max_rows=8, **options)
    else:
        rows, audit = hide(baskets, fewest_rows=True, max_rows=8, **options)
        assert len(rows) == audit.lower_bound == fewest
        assert not oracle.all_items(rows) & set(protect)
        assert all(oracle.scd(oracle.cells(baskets + rows, *rule)) > 0 for rule in keep)


@pytest.mark.parametrize("seed", range(300, 309))
def test_nothing_is_exposed_and_margins_are_met(seed):
    baskets, secrets = random_case(seed, 7, 30)
    margin = [None, 0, 0.25][seed % 3]
    rows, audit = hide(baskets, margin=margin, seed=seed, **secrets)
    assert not oracle.exposed_coherent(baskets + rows, **secrets)
    assert audit.lower_bound <= len(rows)
    for rule in oracle.exposed_coherent(baskets, **secrets):
        depth = 1 if margin is None else margin * oracle.cells(baskets, *rule)[0]
        assert oracle.scd(oracle.cells(baskets + rows, *rule)) <= -depth


def test_many_unrelated_secrets_share_rows_only_when_asked():
    pairs = ["ab", "cd", "ef", "gh", "ij", "kl"]
    baskets = table(**dict.fromkeys(pairs, 30), **{pair[0]: 2 for pair in pairs}, acegik=1)
    secrets = {"itemsets": [list(pair) for pair in pairs], "margin": 0}
    rows, audit = hide(baskets, fewest_rows=True, **secrets)
    assert len(rows) == audit.lower_bound == 27
    rows, audit = hide(baskets, **secrets)
    assert sum(len(row) > 1 for row in rows) == 17  # the one real basket that mixes them, and the allowance
    assert audit.lower_bound == 27
    assert "--fewest-rows" in audit.notes[0]
    assert len(hide(baskets, max_rows=30, **secrets)[0]) == 27


@pytest.mark.parametrize("fragile", "ab")
def test_a_weak_rule_beside_the_secret_survives(fragile):
    other = "b" if fragile == "a" else "a"
    baskets = table(abc=4, ab=4, _=20, **{fragile + "c": 1, other: 1})
    rows, _ = hide(baskets, rules=["a => b"], margin=0)
    assert len(rows) == 7
    assert oracle.coherent_rules(baskets + rows).keys() == {frozenset(map(frozenset, (fragile, "c")))}


def test_padding_does_not_revive_a_dense_rule():
    baskets = table(abcd=10, ab=20, a=3, b=3, c=1, _=2)  # only *neither* keeps a <=> b from being coherent
    rows, audit = hide(baskets, rules=["a => b", "c => d"], fewest_rows=True)
    assert not oracle.exposed_coherent(baskets + rows, rules=[("a", "b"), ("c", "d")])
    assert len(rows) == audit.lower_bound == 9


def test_a_large_plan_on_dense_data_hides_everything():
    rng = random.Random(3)
    baskets = [{i for i in "abcdefghijkl" if rng.random() < share} for share in [0.95, 0.1] * 30]
    secrets = {"itemsets": [list("abcde"), list("defg"), list("hij"), list("jk")]}
    assert len(oracle.exposed_coherent(baskets, **secrets)) > 200
    rows, audit = hide(baskets, fewest_rows=True, **secrets)
    assert not oracle.exposed_coherent(baskets + rows, **secrets)
    assert audit.lower_bound <= len(rows)


def test_nothing_exposed_gives_an_empty_plan():
    rows, audit = hide(table(ab=1, a=3, b=3, _=5), itemsets=["a,b"])
    assert (rows, audit.lower_bound) == ([], 0)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"protect": ["Milk", "Tea"]}, CannotHideError, "Cannot hide Milk,Tea: --protect covers all"),
        ({"keep": ["Milk,Tea"]}, CannotHideError, "--keep Milk <=> Tea conflicts with hiding a secret"),
        ({"max_rows": 1}, CannotHideError, "at least 2 rows, over --max-rows 1"),
        ({"keep": ["Milk => Bread"]}, OptionError, "--keep Bread <=> Milk is not coherent now"),
        ({"keep": ["Milk,Bread"]}, OptionError, "--keep Bread,Milk is not coherent now"),
    ],
)
def test_a_conflict_is_named(bakery, options, error, words):
    with pytest.raises(error, match=words):
        open_baskets(bakery).hide(method="optimal", itemsets=["Milk,Tea"], margin=0, **options)


def test_only_the_terms_that_conflict_are_named():
    with pytest.raises(CannotHideError, match=r"under --keep a <=> c and --protect . and --protect .\. "):
        hide(table(abc=6, de=6, _=6), rules=["a => b"], keep=["a,c", "d,e"], protect=["b", "c", "d"])


@pytest.fixture(scope="module")
def shop():
    """Baskets of a long-tailed catalogue, in which x and y mostly sell together."""
    rng, names = random.Random(5), [f"i{rank}" for rank in range(400)]
    weights = [1 / (rank + 5) for rank in range(400)]
    kinds = table(xy=300, x=100, y=100, _=1500)
    return [kind | set(rng.choices(names, weights, k=rng.randint(4, 14))) for kind in kinds]


def test_filler_looks_real_without_copying(shop):
    rows, _ = hide(shop, itemsets=["x,y"], protect=["i0"])
    assert "i0" not in oracle.all_items(rows)
    assert len(set(map(frozenset, rows)) - set(map(frozenset, shop))) == len(rows) >= 200
    real = [basket - {"i0"} for basket in shop if len(basket & {"x", "y"}) == 1]
    counts = Counter(item for basket in shop for item in basket)

    def nearest(basket):
        return max(len(basket & other) / len(basket | other) for other in shop if other - {"i0"} != basket)

    for measure in (len, lambda basket: sum(counts[i] for i in basket) / len(basket), nearest):
        assert sum(map(measure, rows)) / len(rows) == pytest.approx(sum(map(measure, real)) / len(real), rel=0.15)


def test_a_seed_repeats_on_any_thread_count(shop):
    plans = [
        open_baskets(list(map(sorted, shop)), threads=threads)
        .hide(method="optimal", itemsets=["x,y"], seed=seed)
        .inserted()
        for threads, seed in [(1, 7), (4, 7), (1, 8)]
    ]
    assert plans[0] == plans[1] != plans[2]


def test_retail_is_hidden_at_the_bound_with_little_damage(shared):
    secrets = ["16430,16431", "1819,3311", "3535,3537", "4740,6173", "1384,1385"]
    with open_baskets(shared / "data" / "retail.dat").hide(
        method="optimal", itemsets=secrets, fewest_rows=True, seed=1
    ) as plan:
        damage = plan.audit.damage["rules"]
        assert (plan.audit.rows_added, plan.audit.lower_bound) == (270, 270)
        assert len(damage.lost) + len(damage.created) <= 2


@pytest.mark.parametrize("n_baskets", [126, 127, 128, 253, 254])
def test_the_audit_counts_new_baskets_that_share_a_bitmap_word_with_old_ones(n_baskets):
    rng = random.Random(n_baskets)
    baskets = [set(rng.choice(["ab", "ab", "abc", "cd", "cde", "e", "ae"])) for _ in range(n_baskets)]
    rows, audit = hide(baskets, itemsets=["a,b"])
    before, after = oracle.coherent_rules(baskets), oracle.coherent_rules(baskets + rows)
    created = {frozenset(map(frozenset, rule[:2])): rule.n_both for rule in audit.damage["rules"].created}
    assert created == {rule: n for rule, n in after.items() if rule not in before}
    assert audit.secrets
    for secret in audit.secrets:
        assert secret.after[:4] == oracle.cells(baskets + rows, secret.antecedent, secret.consequent)
