"""The link test and the recipient's view, against brute force."""

import math
import random

import link_oracle
import oracle
import pytest
from helpers import connect, csv_baskets, shell
from link_oracle import shop

from coherent_sql import open_baskets, sql_script

pytestmark = pytest.mark.usefixtures("repeatable_seeds")


def shuffled(rng, n_baskets):
    """Lines dealt at random into baskets of very different lengths: items go together, but by length alone."""
    weights = [1 / (k + 1) for k in range(12)]
    return [set(rng.choices("abcdefghijkl", weights, k=rng.choice([1, 1, 2, 4, 9]))) for _ in range(n_baskets)]


@pytest.mark.parametrize("seed", range(24))
def test_the_view_equals_the_oracle(seed):
    baskets, rng = oracle.random_baskets(seed, 8, 60), random.Random(seed)
    present = sorted(oracle.all_items(baskets))
    secrets = {"itemsets": [rng.sample(present, min(3, len(present)))], "items": [rng.choice(present)]}
    verdict = open_baskets([sorted(basket) * rng.randint(1, 2) for basket in baskets]).verify(**secrets)
    for link in verdict.links:
        view, (a, b) = link.view, ({name} for name in link.pair[1:])
        assert view[:3] == tuple(oracle.count(baskets, items) for items in (a | b, a, b))
        assert view.chance == pytest.approx(link_oracle.chance(baskets, a, b))
        exact = link_oracle.binomial_p(baskets, a, b)
        assert 0.999 * exact <= view.p_value <= (1.3 * exact if exact < link_oracle.RATE else 1)
        assert exact > link_oracle.RATE or view.p_value >= 0.999 * link_oracle.permutation_p(baskets, a, b)
    found = {frozenset(link.pair[1:]) for link in verdict.links if link.view.linked}
    assert (
        link_oracle.linked(baskets, **secrets, slack=1.3)
        <= found
        <= link_oracle.linked(baskets, **secrets, slack=0.999)
    )
    assert verdict.hidden == (
        not found and not oracle.exposed_coherent(baskets, [*secrets["itemsets"], secrets["items"]])
    )


def test_the_place_among_recommendations():
    baskets = shop(1, 200)

    def place(item, partner):
        def cosine(other):
            return oracle.count(baskets, {item, other}) / math.sqrt(oracle.count(baskets, {other}))

        return 1 + sum(cosine(other) > cosine(partner) + 1e-12 for other in oracle.all_items(baskets) - {item})

    for link in open_baskets(baskets).verify(itemsets=["a,b,i3,i7"]).links:
        _, item, partner = link.pair
        assert link.view.place == min(place(item, partner), place(partner, item))


@pytest.mark.parametrize("n_baskets", [25, 300])
def test_false_alarms_stay_under_the_stated_rate(n_baskets):
    rng, trials = random.Random(n_baskets), 20
    alarms = sum(
        open_baskets(shuffled(rng, n_baskets)).verify(itemsets=["a,b,c"], items=["a"]).linked for _ in range(trials)
    )
    assert alarms <= link_oracle.RATE * trials


def test_insertion_meets_its_goal_and_says_that_the_link_still_shows(bakery, cli):
    ran = cli("hide", bakery, "--itemset", "Milk,Tea", "--method", "paper", "--out", "inserted.csv")
    assert (ran.code, "HIDDEN" in ran.out) == (0, False)
    assert ran.out.startswith("The rules no longer hold in 27 baskets, but the link still shows. Milk and Tea share 4")
    by_rule, by_link = (
        open_baskets("inserted.csv").verify(itemsets=["Milk,Tea"], goal=goal) for goal in ("rule", None)
    )
    assert (by_rule.hidden, by_rule.linked, by_link.hidden, by_link.exposed) == (True, True, False, [])
    assert cli("verify", "inserted.csv", "--itemset", "Milk,Tea").code == 1


def test_classic_hiding_says_so_too():
    audit = open_baskets(shop(2)).classic_hide(itemsets=["a,b"], min_count=40).audit
    assert (audit.hidden, audit.linked, "HIDDEN" in audit.verdict) == (True, True, False)
    assert audit.to_dict()["secrets"][0]["after"]["lift"] is None


@pytest.mark.parametrize("secret", [{"itemsets": ["a,b"]}, {"rules": ["i0,a => b"]}, {"items": ["a"]}])
def test_the_script_checks_links(secret, tmp_path):
    source = open_baskets(shop(3))
    for method, passes in [("optimal", False), ("swap", True)]:
        source.hide(itemsets=["a,b"], items=["a"] * passes, method=method).write(tmp_path / f"{method}.duckdb")
        ran = shell(tmp_path / f"{method}.duckdb", sql_script().verify(**secret))
        assert (ran.returncode == 0, "exposed" in ran.stderr) == (passes, not passes), ran.stderr


def test_slices_are_checked_apart():
    """The pair goes together in one store and avoids itself in the other."""
    east = [{"a", "b"}, {"x", "y"}] * 20
    west = [{"a", "x"}, {"b", "y"}] * 20
    connection = connect(east + west)
    connection.execute(
        "ALTER TABLE transactions ADD store VARCHAR; UPDATE transactions SET store = if(tid <= 40, 'east', 'west')"
    )
    source = open_baskets(connection)
    assert source.verify(itemsets=["a,b"])
    verdict = source.verify(itemsets=["a,b"], by="store")
    assert {(link.group, link.view.n_both) for link in verdict.links if link.view.linked} == {("east", 20)}
    assert [(check.group, check.cells[:4]) for check in verdict.exposed] == [("east", (20, 0, 0, 20))]
    classic = source.classic_verify(items=["a"], min_support=0.4, min_confidence=0.9, by="store")
    assert {(check.group, *check.antecedent, *check.consequent) for check in classic.exposed} == {
        ("east", "a", "b"), ("east", "b", "a"), ("west", "a", "x"), ("west", "x", "a"),
    }  # fmt: skip


def test_several_releases_are_pooled_without_merging_baskets(bakery, cli, tmp_path):
    months = [shop(seed, 100) for seed in range(3)]
    for k, month in enumerate(months):
        open_baskets(month).hide(itemsets=["a,b"], method="optimal").write(f"rel{k}.csv")
    pool = [basket for k in range(3) for basket in csv_baskets(tmp_path / f"rel{k}.csv")]
    verdict = open_baskets("rel*.csv").verify(itemsets=["a,b"])
    assert (verdict.baskets, verdict.links[0].view.n_both) == (len(pool), oracle.count(pool, "ab"))
    assert f"in {len(pool)} baskets" in cli("verify", "rel0.csv", "rel1.csv", "rel2.csv", "--itemset", "a,b").out
    assert len(verdict.hashes) == 4


def test_a_table_written_in_parts_stays_one_table(tmp_path):
    (tmp_path / "part1.csv").write_text("tid,item\n5,a\n7,a\n9,x\n11,x\n")
    (tmp_path / "part2.csv").write_text("tid,item\n5,b\n7,b\n9,y\n11,y\n")
    verdict = open_baskets(tmp_path / "part*.csv").verify(itemsets=["a,b"])
    assert (verdict.baskets, verdict.hidden) == (4, False)


def test_a_report_has_the_hash_of_what_was_recounted(bakery, tmp_path):
    plan = open_baskets(bakery).hide(itemsets=["Donuts,Juice"])
    plan.write(tmp_path / "release.csv")
    verdict = open_baskets(tmp_path / "release.csv").verify(itemsets=["Donuts,Juice"])
    (tmp_path / "release.csv").write_bytes(bakery.read_bytes())
    verdict.write_report(tmp_path / "report.json")
    assert plan.audit.hashes["release"] in (tmp_path / "report.json").read_text()
    assert plan.audit.hashes["source"] not in (tmp_path / "report.json").read_text()
