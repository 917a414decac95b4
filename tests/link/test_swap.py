"""Swapping and withholding, recounted by the oracles."""

import random
from collections import Counter

import link_oracle
import oracle
import pytest
from helpers import PAPER_ITEMSETS, bag, connect, csv_baskets, shell, stored_baskets
from link_oracle import shop, totals

from coherent_sql import CannotHideError, OptionError, Policy, UnknownItemError, open_baskets

pytestmark = pytest.mark.usefixtures("repeatable_seeds")


def changed(baskets, plan):
    """The baskets after the plan, in their own order."""
    after = [set(basket) for basket in baskets]
    for tid, item in plan.removed():
        after[int(tid) - 1].remove(item)
    for tid, item in plan.added():
        assert item not in after[int(tid) - 1]
        after[int(tid) - 1].add(item)
    return after


def swapped(baskets, **options):
    after = changed(baskets, open_baskets(baskets).hide(**{"seed": 1} | options))
    assert totals(after) == totals(baskets)
    assert all(now for was, now in zip(baskets, after, strict=True) if was)
    return after


def exposed(baskets, itemsets=(), rules=(), items=()):
    rules_found = oracle.exposed_coherent(baskets, [*itemsets, *([item] for item in items)], rules)
    return rules_found | link_oracle.linked(baskets, itemsets, rules, items, slack=1.3)


@pytest.mark.parametrize("seed", range(18))
def test_random_tables(seed):
    baskets, rng = oracle.random_baskets(seed, 8), random.Random(seed)
    present = sorted(oracle.all_items(baskets))
    some = rng.sample(present, rng.randint(2, min(3, len(present))))
    secrets = [{"itemsets": [some, rng.sample(present, 2)]}, {"rules": [(some[:1], some[1:])]}, {"items": some[:1]}][
        seed % 3
    ]
    try:
        after = swapped(baskets, **secrets, seed=seed)
    except CannotHideError as error:
        assert "--method withhold" in str(error)  # noqa: PT017
        after = changed(baskets, open_baskets(baskets).hide(**secrets, method="withhold"))
    assert not exposed(after, **secrets)


@pytest.mark.parametrize("seed", range(6))
def test_the_bakery_can_always_be_hidden(bakery, seed):
    itemsets = [itemset.split(",") for itemset in PAPER_ITEMSETS]
    assert not exposed(swapped(csv_baskets(bakery), itemsets=itemsets, seed=seed), itemsets)


@pytest.mark.parametrize(
    "baskets",
    [[{"a", "b"}] * 6, [{"a", "b"}, set()], [{"a", "b", "c"}] * 30 + [{"c"}] * 30, [{"a", "b"}] * 9 + [{"c", "d"}] * 9],
    ids=["everywhere", "alone", "by length", "two kinds"],
)
def test_degenerate_tables_are_hidden(baskets):
    assert not exposed(swapped(baskets, itemsets=["a,b"]), ["ab"])


def test_baskets_that_hold_every_item_do_not_stop_a_swap():
    baskets = shop(1, 200)
    after = swapped([*baskets, *[oracle.all_items(baskets)] * 2], itemsets=["a,b"], items=["i5"])
    assert not exposed(after, ["ab"], items=["i5"])


def test_a_rule_that_holds_wherever_an_item_falls_is_refused():
    baskets = [{"a", "b", "c"}] * 200 + [{"a", "d"}] * 200 + [{"d"}] * 10
    with pytest.raises(CannotHideError, match=r"No deal hides a,b: .*--method withhold.*--protect"):
        open_baskets(baskets).hide(itemsets=["a,b"])
    assert not exposed(swapped(baskets, itemsets=["a,b"], protect=["a"]), ["ab"])


def test_the_joint_count_ends_as_chance_would_leave_it():
    baskets = shop(0, 1500, share=0.25)
    with open_baskets(baskets).prepare() as source:
        runs = [changed(baskets, source.hide(itemsets=["a,b"], seed=seed)) for seed in range(8)]
    counts = [oracle.count(after, "ab") for after in runs]
    assert sum(counts) / len(counts) == pytest.approx(link_oracle.chance(baskets, {"a"}, {"b"}), rel=0.1)
    assert len(set(counts)) > 3


@pytest.mark.parametrize(
    ("terms", "treated"),
    [
        ({"itemsets": ["a,b"]}, {"a"}),
        ({"itemsets": ["i9,i0"]}, {"i9"}),  # no link shows, and it is treated all the same
        ({"itemsets": ["a,i1,b"]}, {"a", "i1"}),
        ({"rules": ["a,i1 => b,i2"]}, {"a", "i1"}),
        ({"itemsets": ["a,b", "i1,a"]}, {"a"}),
        ({"itemsets": ["a,b"], "items": ["b"]}, {"b"}),
        ({"itemsets": ["a,b"], "protect": ["a"]}, {"b"}),
        ({"itemsets": ["a,i1,b"], "protect": ["i1"]}, {"a", "b"}),
        ({"rules": ["a,i1 => b"], "protect": ["i1"]}, {"b"}),
    ],
)
def test_the_treated_items_follow_from_the_secrets_as_typed(terms, treated):
    baskets = shop(4, 100)
    plan = open_baskets(baskets).hide(**terms, method="withhold")
    assert {unit.name for unit in plan.audit.treated} == treated
    assert Counter(item for _, item in plan.removed()) == {item: totals(baskets)[item] for item in treated}


def test_a_much_cheaper_choice_is_pointed_out():
    baskets = shop(4)
    common, rare = totals(baskets)["i0"], totals(baskets)["i30"]
    (note,) = open_baskets(baskets).hide(itemsets=["i0,i30"]).audit.notes
    assert note.startswith(f"--protect 'i0' would treat {rare} lines instead of {common}.")
    assert open_baskets(baskets).hide(itemsets=["i30,i0"]).audit.notes == ()


@pytest.mark.parametrize("seed", range(8))
def test_the_damage_around_the_treated_items_is_all_the_damage(seed):
    baskets, rng = oracle.random_baskets(seed, 8), random.Random(seed)
    secret = rng.sample(sorted(oracle.all_items(baskets)), 2)
    baskets += [{"y"}, {"z"}] * len(baskets)  # or the secret's items would be too common for any deal
    plan = open_baskets(baskets).hide(itemsets=[secret], seed=seed)
    old, new = (oracle.coherent_rules(data).keys() for data in (baskets, changed(baskets, plan)))
    harm = plan.audit.damage["rules"]
    lost, created = ({frozenset(map(frozenset, rule[:2])) for rule in rules} for rules in (harm.lost, harm.created))
    assert (lost, created) == ({rule for rule in old - new if not set(secret) <= frozenset().union(*rule)}, new - old)
    assert plan.audit.lines_moved == len(plan.removed()) == len(plan.added())


def test_an_item_that_often_sells_alone_reads_back(shared, cli):
    ran = cli("hide", shared / "data/BreadBasket_DMS.csv", "--item", "Cake", "--out", "r.csv")
    assert (ran.code, ran.out.splitlines()[0]) == (0, "HIDDEN: nothing is exposed in 9,531 baskets.")


def test_protected_items_never_move():
    baskets = shop(5)
    plan = open_baskets(baskets).hide(itemsets=["a,b"], protect=["a", "i0", "i1"])
    assert not {item for _, item in plan.added() + plan.removed()} & {"a", "i0", "i1"}
    assert not exposed(changed(baskets, plan), ["ab"])


def test_a_kept_rule_of_a_moved_item_keeps_its_cells():
    baskets = shop(6, 600, share=0.2)
    after = swapped(baskets, itemsets=["a,b"], keep=["a => i0", "a,i1 => i2"], accept_totals=True)
    for x, y in [({"a"}, {"i0"}), ({"a", "i1"}, {"i2"})]:
        assert oracle.cells(after, x, y) == oracle.cells(baskets, x, y)
    assert oracle.count(after, "ab") < oracle.count(baskets, "ab") / 2


def test_a_kept_rule_that_leads_to_the_partner_is_refused():
    baskets = [basket | ({"c"} if "b" in basket else set()) for basket in shop(6)]
    with pytest.raises(CannotHideError, match=r"(?s)totals by the kept rules keep .*fewer rules in --keep"):
        open_baskets(baskets).hide(itemsets=["a,b"], keep=["a => c"])


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"protect": ["a", "b"]}, "barred by --protect a and --protect b. Leave one item free"),
        ({"keep": ["a => b,i0"]}, "would give away the secret a,b. Leave it out of --keep"),
        ({"max_edits": 5}, "but --max-edits is 5. Raise it"),
        ({"keep": ["a,i0", "b,i1"], "method": "withhold"}, "holds an item that --method withhold leaves out"),
    ],
)
def test_conflicts_are_named(terms, message):
    with pytest.raises(CannotHideError, match=message):
        open_baskets(shop(7)).hide(itemsets=["a,b"], **terms)


def test_a_conflict_exits_1_and_writes_nothing(bakery, cli, tmp_path):
    ran = cli("hide", bakery, "--itemset", "Milk,Tea", "--protect", "Milk", "--protect", "Tea", "--out", "release.csv")
    assert (ran.code, list(tmp_path.iterdir())) == (1, [])


def test_a_seed_repeats_a_release(tmp_path):
    source = open_baskets(shop(8))
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        source.hide(itemsets=["a,b"], seed=seed).write(tmp_path / f"{name}.csv")
    a, b, c = ((tmp_path / f"{name}.csv").read_text() for name in "abc")
    assert a == b != c


@pytest.mark.parametrize("seed", range(4))
def test_attributes_are_exchanged_within_their_column(seed):
    rng = random.Random(seed)
    rows = []
    for _ in range(300):
        kind = rng.choice("pq")
        row = {f"kind={kind}", f"smell={kind if rng.random() < 0.9 else 'n'}", f"size={rng.randint(1, 3)}"}
        rows.append(
            row
            | ({f"root={kind}"} if rng.random() < 0.8 else set())
            | ({"flag"} if kind == "p" else set())
            | {rng.choice(["x", "y", "z"])}
        )
    itemsets = [["kind=p", "smell=p"], ["smell=q", "root=q"], ["flag", "root=p"]]
    after = swapped(rows, itemsets=itemsets, seed=seed)

    def columns(row):
        return sorted(item.partition("=")[0] for item in row if "=" in item and not item.startswith("root"))

    assert list(map(columns, after)) == list(map(columns, rows))
    assert not any(link_oracle.binomial_tails(after, {a}, {b})[0] < 1e-3 for a, b in itemsets)


def test_a_withheld_attribute_takes_its_whole_column_along():
    rows = [{f"kind={k % 2}", f"smell={k % 2 + k % 7 // 6}", f"size={k % 3}"} for k in range(60)]
    after = changed(rows, open_baskets(rows).hide(itemsets=["smell=0,kind=0"], method="withhold"))
    assert after == [{item for item in row if not item.startswith("smell")} for row in rows]


def test_values_that_share_baskets_are_no_attribute():
    baskets = [{f"tag={item}" for item in basket} for basket in shop(2)]
    after = swapped(baskets, itemsets=["tag=a,tag=b"])
    assert [basket - {"tag=a"} for basket in after] == [basket - {"tag=a"} for basket in baskets]
    assert oracle.count(after, ["tag=a", "tag=b"]) < oracle.count(baskets, ["tag=a", "tag=b"]) / 2


def test_a_withheld_item_is_absent_and_not_misspelt(bakery, tmp_path):
    source, secret, ledger = open_baskets(bakery), {"itemsets": ["Milk,Tea"]}, tmp_path / "sent.ledger"
    source.hide(**secret, method="withhold", ledger=ledger, new_ledger=True).write(tmp_path / "release.csv")
    release = open_baskets(tmp_path / "release.csv")
    with pytest.raises(UnknownItemError, match="give --original"):
        release.verify(**secret)
    assert (
        release.verify(**secret, original=source).absent == release.verify(**secret, ledger=ledger).absent == ("Milk",)
    )


def test_classic_verify_accepts_an_item_that_hiding_removed(bakery, tmp_path):
    secret = {"items": ["Tea"], "min_count": 2, "min_confidence": 0.3}
    open_baskets(bakery).classic_hide(**secret).write(tmp_path / "release.csv")
    verdict = open_baskets(tmp_path / "release.csv").classic_verify(**secret, original=open_baskets(bakery))
    assert (verdict.hidden, verdict.absent) == (True, ("Tea",))


def test_the_script_and_the_applied_plan_equal_the_release(tmp_path):
    baskets = [*shop(9, 120), {"a"}, {"a"}]
    connect(baskets, tmp_path / "shop.duckdb").close()
    plan = open_baskets(tmp_path / "shop.duckdb").hide(itemsets=["a,b"], seed=1)
    plan.write(tmp_path / "release.csv")
    assert shell(tmp_path / "shop.duckdb", plan.to_sql()).returncode == 0
    assert open_baskets(tmp_path / "shop.duckdb").verify(itemsets=["a,b"])
    connection = connect(baskets)
    open_baskets(connection).hide(itemsets=["a,b"], seed=1).apply_to_source()
    assert bag(stored_baskets(connection)) == bag(csv_baskets(tmp_path / "release.csv"))


@pytest.mark.parametrize(
    ("options", "goal", "method"),
    [
        ({}, "link", "swap"),
        ({"goal": "rule"}, "rule", "optimal"),
        ({"method": "paper"}, "rule", "paper"),
        ({"margin": 0}, "rule", "optimal"),
        ({"max_rows": 0}, "rule", "optimal"),
        ({"fewest_rows": True}, "rule", "optimal"),
        ({"method": "withhold", "max_edits": 3}, "link", "withhold"),
    ],
)
def test_options_select_their_goal(options, goal, method):
    policy = Policy(itemsets=["a,b"], **options).settled("coherent")
    assert (policy.goal, policy.method) == (goal, method)


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "link", "margin": 0.1},
        {"method": "swap", "goal": "rule"},
        {"items": ["a"], "method": "paper"},
        {"within": "store", "max_rows": 3},
    ],
)
def test_options_of_two_goals_are_refused(options):
    with pytest.raises(OptionError, match="selects the goal"):
        Policy(itemsets=["a,b"], **options).settled("coherent")


def test_mined_rules_and_labels_are_secrets(bakery):
    source = open_baskets(bakery, names={"Donuts": "Ring cake"})
    audit = source.hide(rules=source.mine(top=1), itemsets=["Ring cake,Chocolate"]).audit
    assert {link.pair.secret for link in audit.links} == {"Donuts <=> Juice", "Donuts,Chocolate"}
    assert audit.labels == {"Donuts": "Ring cake"}


def test_reprs(bakery):
    plan, verdict = (
        call(itemsets=["Donuts,Juice"]) for call in (open_baskets(bakery).hide, open_baskets(bakery).verify)
    )
    assert (repr(plan).startswith("HIDDEN"), repr(verdict).startswith("EXPOSED")) == (True, True)
    assert "Donuts,Juice</td>" in plan._repr_html_()


def test_luck_does_not_leave_the_partner_among_the_first_recommendations():
    rng = random.Random(0)
    baskets = [{f"i{k}" for k in range(100) if rng.random() < 0.1} | {"x"} for _ in range(600)]
    baskets = [basket | {"a", "b"} if k % 10 == 0 else basket for k, basket in enumerate(baskets)]
    for seed in range(6):
        (link,) = open_baskets(baskets).hide(itemsets=["a,b"], seed=seed).audit.links
        assert link.view.place > 20 or link.view.chance_place <= max(20, 2 * link.view.place)
