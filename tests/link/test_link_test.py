"""The link test and the recipient's view, against brute force."""

import math
import random

import link_oracle
import oracle
import pytest
from helpers import connect, csv_baskets, shell
from link_oracle import shop

from coherent_sql import CannotHideError, OptionError, open_baskets, sql_script
from coherent_sql.hide import tuning

pytestmark = pytest.mark.usefixtures("repeatable_seeds")


def one_line_orders(rng, n_baskets):
    """Four orders in five hold one line, and items are drawn independently."""
    names = ["a", "b", "c", *(f"i{k}" for k in range(12))]
    weights = [1 / (k + 2) for k in range(len(names))]
    return [
        set(rng.choices(names, weights, k=1 if rng.random() < 0.8 else rng.randint(2, 5))) for _ in range(n_baskets)
    ]


def fillers(rng, length):
    return set(rng.sample([f"i{k}" for k in range(200)], length))


@pytest.mark.parametrize("seed", range(12))
def test_the_view_equals_the_oracle(seed):
    baskets, rng = oracle.random_baskets(seed, 8, 60), random.Random(seed)
    present = sorted(oracle.all_items(baskets))
    secrets = {"itemsets": [rng.sample(present, 2)], "items": [rng.choice(present)]}
    verdict = open_baskets([sorted(basket) * rng.randint(1, 2) for basket in baskets]).verify(**secrets)
    for link in verdict.links:
        view, (a, b) = link.view, map(set, link.pair[1:])
        assert view[:3] == tuple(oracle.count(baskets, items) for items in (a | b, a, b))
        assert view.chance in [pytest.approx(link_oracle.chance(baskets, a, b, unit)) for unit in (None, a, b)]
        exact = link_oracle.binomial_p(baskets, a, b)
        assert 0.999 * exact <= view.p_value <= (1.3 * exact if exact < link_oracle.RATE else 1)
    found = {frozenset(link.pair.x + link.pair.y) for link in verdict.findings.showing}
    surely, maybe = (link_oracle.linked(baskets, **secrets, slack=slack) for slack in (1.3, 0.999))
    assert surely <= found <= maybe
    rules = oracle.exposed_coherent(baskets, [*secrets["itemsets"], secrets["items"]])
    assert verdict.hidden == (not found and not rules)


@pytest.mark.parametrize("n_baskets", [25, 200, 1500])
def test_the_stated_strength_is_one_that_shuffles_seldom_reach(n_baskets):
    """Shuffles know nothing of the test. They must fall short of `shows_at`, but not by far."""
    rng = random.Random(n_baskets)
    baskets = [{item for item in "abcd" if rng.random() < 0.3} for _ in range(n_baskets)]
    verdict = open_baskets(baskets).verify(itemsets=["a,b"])
    view, counts = verdict.links[0].view, link_oracle.shuffled_counts(baskets, "a", "b", rng, 2000)
    assert sum(counts) / len(counts) == pytest.approx(view.chance, rel=0.05)
    assert sum(count >= view.shows_at for count in counts) <= link_oracle.RATE / 3 * len(counts)
    assert max(counts) >= view.shows_at - 2
    assert f"would have shown from {view.shows_at} shared baskets" in verdict.to_dict()["sensitivity"]


def test_a_pass_says_so_when_no_link_could_show():
    verdict = open_baskets([["a", "b"], ["a"], ["b"], ["c"], ["c"]]).verify(itemsets=["a,b"])
    assert verdict.to_dict()["sensitivity"] == "The baskets are too few for any link of a and b to show."


def short_baskets(rng):
    """Below plain chance, since both items mostly sell alone; but each is the other's only company."""
    return [{"a"}] * 150 + [{"b"}] * 150 + [{"a", "b"}] * 30 + [fillers(rng, rng.randint(1, 3)) for _ in range(400)]


def all_the_short_ones(rng):
    return [{"a", "b"}] * 20 + [{"a"}, {"b"}] * 21 + [fillers(rng, rng.randint(8, 12)) for _ in range(400)]


def three_way(rng):
    """c is there when both or neither of a and b are, so every pair is independent."""
    return [fillers(rng, rng.randint(2, 9)) | set(kind) for kind in ["abc", "c", "a", "b"] * 100]


def never_together(rng):
    return [fillers(rng, rng.randint(2, 12)) | set(kind) for kind in ["a", "b", ""] * 700]


@pytest.mark.parametrize(
    ("data", "secret", "shown"),
    [
        (short_baskets, {"itemsets": ["a,b"]}, (("a",), ("b",), 30, True)),
        (all_the_short_ones, {"itemsets": ["a,b"]}, (("a",), ("b",), 20, True)),
        (three_way, {"rules": ["a,b => c"]}, (("a", "b"), ("c",), 100, True)),
        (never_together, {"itemsets": ["a,b"]}, (("a",), ("b",), 0, False)),
        (never_together, {"items": ["a"]}, (("a",), ("b",), 0, False)),
    ],
)
def test_links_that_one_figure_alone_would_miss(data, secret, shown, tmp_path):
    baskets = data(random.Random(0))
    verdict = open_baskets(baskets).verify(**secret)
    assert [(*k.pair[1:], k.view.n_both, k.view.linked) for k in verdict.findings.showing] == [shown]
    assert not verdict
    connect(baskets, tmp_path / "shop.duckdb").close()
    assert "exposed" in shell(tmp_path / "shop.duckdb", sql_script().verify(**secret)).stderr


def test_the_place_among_recommendations_has_its_direction():
    baskets = shop(1, 200)

    def place(item, partner):
        def cosine(other):
            return oracle.count(baskets, {item, other}) / math.sqrt(oracle.count(baskets, {other}))

        return 1 + sum(cosine(other) > cosine(partner) + 1e-12 for other in oracle.all_items(baskets) - {item})

    links = open_baskets(baskets).verify(itemsets=["a,b", "a,i3", "i20,i0"]).links
    assert [(k.view.place, k.view.place_back) for k in links] == [
        (place(*k.pair.x, *k.pair.y), place(*k.pair.y, *k.pair.x)) for k in links
    ]
    assert any(link.view.place != link.view.place_back for link in links)


@pytest.mark.parametrize("n_baskets", [25, 3000])
def test_false_alarms_on_what_a_first_deal_leaves(n_baskets, monkeypatch):
    """Several treated items share the baskets that held nothing else, which must not tie them together."""
    monkeypatch.setattr(tuning, "MOST_DEALS", 0)
    rng, trials, alarms = random.Random(n_baskets), 12, 0
    for seed in range(trials):
        baskets = [*one_line_orders(rng, n_baskets), {"a", "b", "c"}]
        try:
            alarms += open_baskets(baskets).hide(itemsets=["a,b,c"], seed=seed).audit.linked
        except CannotHideError:
            alarms += n_baskets > 25  # in a few baskets, chance makes coherent rules
    assert alarms <= 1


def test_customers_are_compared_with_those_who_shop_as_often(tmp_path):
    """Frequent shoppers have bought more of everything, a dealt item included."""
    rng, connection = random.Random(0), connect(shop(0, 3000, n_items=150, share=0.05))
    households = [int(300 * rng.random() ** 3) for _ in range(3001)]
    connection.execute("CREATE TABLE sales AS SELECT *, (?)[tid] AS household FROM transactions", [households])
    open_baskets(connection, table="sales").hide(items=["a"], carry="household", seed=1).write(tmp_path / "r.parquet")
    assert open_baskets(tmp_path / "r.parquet", tid="household").verify(rules=["a => i30"]).findings.showing == []
    assert open_baskets(tmp_path / "r.parquet", tid="household").verify(items=["a"]).findings.showing == []
    assert open_baskets(connection, table="sales", tid="household").verify(itemsets=["a,b"]).findings.showing


@pytest.mark.parametrize("twin", ["oat\u00a0milk", "oat  milk"])
def test_a_twin_in_spaces_stops_the_check(twin, tmp_path):
    baskets = [{twin, "scone"}] * 10 + [{"oat milk", "tea"}] * 3 + [{"tea"}, {"jam"}] * 10
    secret = {"itemsets": ["oat milk,scone"]}
    for call in (open_baskets(baskets).verify, open_baskets(baskets).hide):
        with pytest.raises(OptionError, match="differ only in spaces"):
            call(**secret)
    assert open_baskets(baskets, ignore_case=True).verify(**secret).links[0].view[:2] == (10, 13)
    assert open_baskets(baskets).verify(**secret, match_case=True).links[0].view[:2] == (0, 3)
    connect(baskets, tmp_path / "shop.duckdb").close()
    assert "differ only in spaces" in shell(tmp_path / "shop.duckdb", sql_script().verify(**secret)).stderr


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


@pytest.mark.parametrize("seed", range(2))
def test_the_screens_for_many_pairs_drop_none_that_shows(seed, monkeypatch):
    def showing():
        return open_baskets(shop(seed)).verify(items=["a", "i0", "i30"]).findings.showing

    unscreened = showing()
    monkeypatch.setattr("coherent_sql.audit.links.MANY_PAIRS", 0)
    monkeypatch.setattr("coherent_sql.audit.links.MOST_PLACED", 1)
    assert (
        [(link.pair, link.view[:9]) for link in showing()] == [(link.pair, link.view[:9]) for link in unscreened] != []
    )
