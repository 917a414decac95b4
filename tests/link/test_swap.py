"""Swapping and withholding, recounted by the oracles."""

import random
from collections import Counter

import link_oracle
import oracle
import pytest
from helpers import PAPER_ITEMSETS, bag, connect, csv_baskets, shell, stored_baskets
from link_oracle import shop, totals

from coherent_sql import CannotHideError, OptionError, Policy, UnknownItemError, open_baskets
from coherent_sql.audit import links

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
    after = changed(baskets, open_baskets(baskets).hide(ledger=False, **{"seed": 1} | options))
    assert (totals(after), list(map(len, after))) == (totals(baskets), list(map(len, baskets)))
    return after


def exposed(baskets, itemsets=(), rules=(), items=()):
    rules_found = oracle.exposed_coherent(baskets, [*itemsets, *([item] for item in items)], rules)
    return rules_found | link_oracle.linked(baskets, itemsets, rules, items, slack=1.3)


@pytest.mark.parametrize("seed", range(30))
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
        after = changed(baskets, open_baskets(baskets).hide(**secrets, method="withhold", ledger=False))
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
def test_degenerate_tables_are_hidden_or_refused(baskets):
    try:
        after = swapped(baskets, itemsets=["a,b"])
    except CannotHideError:
        assert oracle.all_items(baskets) <= {"a", "b", "c"}  # no line can come back in exchange
    else:
        assert not exposed(after, ["ab"])


def test_the_joint_count_ends_as_chance_would_leave_it():
    baskets = shop(0, 1500, share=0.25)
    with open_baskets(baskets).prepare() as source:
        runs = [changed(baskets, source.hide(itemsets=["a,b"], seed=seed, ledger=False)) for seed in range(8)]
    counts = [oracle.count(after, "ab") for after in runs]
    expected = sum(link_oracle.chance(after, {"a"}, {"b"}) for after in runs)
    assert 0.9 * expected < sum(counts) < 1.05 * expected
    assert len(set(counts)) > 3


def test_a_pair_that_a_larger_pool_would_call_linked_is_mended_now(monkeypatch):
    """Most baskets of one small store hold x, so dealing within it often leaves the pair together."""
    monkeypatch.setattr(links, "FALSE_ALARMS", 1e-8)  # as strict as it is among millions of pairs
    baskets = [{"a" if k < 3 else f"j{k}", "x" if k < 16 else f"y{k}", f"i{k}"} for k in range(21)]
    connection = connect(baskets + [{f"p{k % 50}", f"q{k % 47}", f"r{k % 43}"} for k in range(3000)])
    connection.execute(
        "ALTER TABLE transactions ADD store INTEGER; UPDATE transactions SET store = (tid > 21)::INTEGER"
    )
    with open_baskets(connection, table="transactions").prepare() as source:
        for seed in range(6):
            source.hide(items=["a"], within="store", seed=seed, ledger=False).to_table(f"r{seed}")
            after = stored_baskets(connection, f"r{seed}")
            assert oracle.count(after, "ax") < 3


def test_the_cheapest_cover_is_dealt():
    baskets = shop(4, pairs=[("hub", "x"), ("hub", "y"), ("hub", "z")], share=0.05)
    plan = open_baskets(baskets).hide(itemsets=["hub,x", "hub,y", "hub,z"], method="withhold")
    n = totals(baskets)
    assert n["hub"] < n["x"] + n["y"] + n["z"]
    assert (Counter(item for _, item in plan.removed()), plan.added()) == ({"hub": n["hub"]}, [])


def test_protected_items_never_move():
    baskets = shop(5)
    plan = open_baskets(baskets).hide(itemsets=["a,b"], protect=["a", "i0", "i1"])
    assert not {item for _, item in plan.added() + plan.removed()} & {"a", "i0", "i1"}
    assert not exposed(changed(baskets, plan), ["ab"])


def test_a_kept_rule_of_a_moved_item_keeps_its_cells():
    baskets = [
        basket | ({"c"} if "a" in basket or k % 5 == 0 else set()) for k, basket in enumerate(shop(6, 600, share=0.2))
    ]
    baskets = [basket | ({"b"} if "c" in basket and k % 3 == 0 else set()) for k, basket in enumerate(baskets)]
    baskets += [{"b", f"i{k % 9}", f"i{9 + k % 7}", "i20", "i21"} for k in range(250)]
    after = swapped(baskets, itemsets=["a,b"], protect=["b"], keep=["a => c"])
    assert oracle.cells(after, "a", "c") == oracle.cells(baskets, "a", "c")
    assert oracle.count(after, "ab") < oracle.count(baskets, "ab")
    assert not exposed(after, ["ab"])


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"protect": ["a", "b"]}, "barred by --protect a and --protect b. Leave one item free"),
        ({"keep": ["a => b,i0"]}, "would give away the secret a,b. Leave it out of --keep"),
        ({"max_edits": 5}, "but --max-edits is 5. Raise it"),
        ({"keep": ["a,i0", "b,i1"], "method": "withhold"}, "barred by --keep a,i0 and --keep b,i1"),
    ],
)
def test_conflicts_are_named(terms, message):
    with pytest.raises(CannotHideError, match=message):
        open_baskets(shop(7)).hide(itemsets=["a,b"], **terms)


def test_a_conflict_exits_1_and_writes_nothing(bakery, cli, tmp_path, state_folder):
    ran = cli("hide", bakery, "--itemset", "Milk,Tea", "--protect", "Milk", "--protect", "Tea", "--out", "release.csv")
    assert (ran.code, list(tmp_path.iterdir()), list(state_folder.iterdir())) == (1, [], [])


def test_nothing_to_change_is_said_first(bakery, cli):
    ran = cli("hide", bakery, "--itemset", "Tea,Donuts", "--out", "release.csv")
    assert ran.out.startswith("Nothing had to change. HIDDEN")
    assert bag(csv_baskets("release.csv")) == bag(csv_baskets(bakery))


def test_a_seed_repeats_a_release(tmp_path):
    source = open_baskets(shop(8))
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        source.hide(itemsets=["a,b"], seed=seed, ledger=False).write(tmp_path / f"{name}.csv")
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
        return sorted(item.partition("=")[0] for item in row if "=" in item)

    assert list(map(columns, after)) == list(map(columns, rows))
    assert not exposed(after, itemsets)


def test_a_withheld_item_is_absent_and_not_misspelt(bakery, tmp_path):
    source, secret = open_baskets(bakery), {"itemsets": ["Milk,Tea"]}
    source.hide(**secret, method="withhold", ledger=False).write(tmp_path / "release.csv")
    release = open_baskets(tmp_path / "release.csv")
    with pytest.raises(UnknownItemError, match="give --original"):
        release.verify(**secret)
    assert release.verify(**secret, original=source).absent == ("Tea",)
    source.hide(**secret, method="withhold").write(tmp_path / "release.csv", force=True)
    assert (release.verify(**secret).hidden, release.verify(**secret).absent) == (True, ("Tea",))


def test_classic_verify_accepts_an_item_that_hiding_removed(bakery, tmp_path):
    secret = {"items": ["Tea"], "min_count": 2, "min_confidence": 0.3}
    open_baskets(bakery).classic_hide(**secret).write(tmp_path / "release.csv")
    verdict = open_baskets(tmp_path / "release.csv").classic_verify(**secret, original=open_baskets(bakery))
    assert (verdict.hidden, verdict.absent) == (True, ("Tea",))


def test_the_script_and_the_applied_plan_equal_the_release(tmp_path):
    baskets = shop(9, 120)
    connect(baskets, tmp_path / "shop.duckdb").close()
    plan = open_baskets(tmp_path / "shop.duckdb").hide(itemsets=["a,b"])
    plan.write(tmp_path / "release.csv")
    assert shell(tmp_path / "shop.duckdb", plan.to_sql()).returncode == 0
    assert open_baskets(tmp_path / "shop.duckdb").verify(itemsets=["a,b"])
    connection = connect(baskets)
    open_baskets(connection).hide(itemsets=["a,b"]).apply_to_source()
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
