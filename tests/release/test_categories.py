"""Secrets by category, checked for the category and for each of its items."""

import logging

import link_oracle
import oracle
import pytest
from helpers import connect, shell, stored_baskets
from sales import BABY, rows, sales

from coherent_sql import OptionError, UnknownItemError, open_baskets, sql_script

pytestmark = pytest.mark.usefixtures("repeatable_seeds")

DRINK = {"beer", "b"}


def baskets(connection, table):
    return stored_baskets(connection, f"(SELECT tid, item FROM {table})")


def rolled_up(data):
    return [{"BABY" if item in BABY else "DRINK" if item in DRINK else item for item in basket} for basket in data]


def hidden(call, **options):
    connection = sales()
    source = open_baskets(connection, table="transactions", catalogue="products")
    verify = call.replace("hide", "verify")
    assert not getattr(source, verify)(**options)
    getattr(source, call)(**options, seed=1).to_table("released")
    assert getattr(open_baskets(connection, table="released", catalogue="products"), verify)(**options)
    return baskets(connection, "transactions"), baskets(connection, "released")


@pytest.mark.parametrize(
    "secret", [{"items": ["category=BABY"]}, {"itemsets": ["category=BABY,beer"], "protect": ["beer"]}]
)
def test_a_swap_unlinks_both_levels_and_moves_a_baskets_lines_together(secret):
    before, after = hidden("hide", **secret)
    for side in [set(BABY), *({item} for item in BABY)]:
        assert link_oracle.binomial_p(before, side, {"beer"}) < 1e-4 < link_oracle.binomial_p(after, side, {"beer"})
    assert link_oracle.totals(after) == link_oracle.totals(before)
    assert sorted(sorted(b & set(BABY)) for b in after) == sorted(sorted(b & set(BABY)) for b in before)


def test_insertion_breaks_the_rules_of_both_levels():
    _, after = hidden("hide", itemsets=["category=BABY,category=DRINK"], goal="rule")
    assert not oracle.exposed_coherent(rolled_up(after), [["BABY", "DRINK"]])
    assert not oracle.exposed_coherent(after, [[jar, drink] for jar in BABY for drink in DRINK])
    assert not any("=" in item for item in oracle.all_items(after))


@pytest.mark.parametrize("method", ["optimal", "paper"])
def test_classic_hiding_of_both_levels(method):
    _, after = hidden(
        "classic_hide", items=["category=BABY"], min_count=8, min_confidence=0.7, max_size=2, method=method
    )
    assert not oracle.exposed_classic(after, 8, "0.7", BABY, max_size=2)
    babies = [{"BABY" if item in BABY else item for item in basket} for basket in after]
    assert not oracle.exposed_classic(babies, 8, "0.7", ["BABY"], max_size=2)


def test_a_link_of_one_item_shows_though_its_category_has_none():
    connection = sales()
    connection.execute("UPDATE products SET category = 'MIXED' WHERE item = 'a' OR item SIMILAR TO 'i[0-9]'")
    verdict = open_baskets(connection, catalogue="products").verify(itemsets=["category=MIXED,b"])
    assert [link.pair[1:] for link in verdict.links if link.view.linked] == [(("a",), ("b",))]


def test_no_query_runs_for_each_item(caplog):
    connection = sales()

    def queries(category):
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "coherent_sql.sql"):
            source = open_baskets(connection, catalogue="products")
            source.classic_verify(items=[f"category={category}"], min_count=5, min_confidence=0.9, max_size=2)
        return len(caplog.records)

    assert queries("OTHER") == queries("BABY")


def test_names_that_the_catalogue_knows_are_absent_and_others_misspelt():
    source = open_baskets(sales(), catalogue="products")
    assert source.hide(itemsets=["jar9,beer", "a,b"]).audit.absent == ("jar9",)
    assert source.hide(itemsets=["jar9,beer"], goal="rule").audit.verdict.startswith("Nothing had to change")
    with pytest.raises(
        UnknownItemError, match=r"'category=BABBY' is not in the catalogue. Did you mean 'category=BABY'"
    ):
        source.hide(items=["category=BABBY"])
    with pytest.raises(UnknownItemError, match=r"2 items are not in the data: 'beeer' .*'jar8'"):
        source.hide(itemsets=["beeer,jar8"])
    with pytest.raises(OptionError, match="both stand for the item 'jar1'"):
        source.hide(itemsets=["category=BABY,jar1"])


def test_scripts_know_categories(tmp_path):
    database, secret = tmp_path / "shop.duckdb", {"items": ["category=BABY"]}
    sales(path=database).close()
    check = sql_script(catalogue="products").verify(**secret)
    assert "exposed" in shell(database, check).stderr
    assert shell(database, open_baskets(database, catalogue="products").hide(**secret).to_sql()).returncode == 0
    assert shell(database, check).returncode == 0


def test_a_policy_file_brings_its_catalogue_and_ledger(tmp_path):
    connection = sales()
    connection.execute(f"COPY products TO '{tmp_path}/products.csv'")
    (tmp_path / "policy.toml").write_text(
        'items = ["category=BABY"]\ncatalogue = "products.csv"\n'
        'ledger = "acme.ledger"\nnew_ledger = true\ncarry = ["store"]\nwithin = "store"\n'
    )
    open_baskets(connection).hide(tmp_path / "policy.toml").write(tmp_path / "release.parquet")
    assert open_baskets(tmp_path / "release.parquet").verify(tmp_path / "policy.toml", by="store")
    assert rows(connection, f"SELECT count(*) FROM read_parquet('{tmp_path}/acme.ledger') WHERE kind = 'basket'") == [
        (360,)
    ]


def test_a_category_is_checked_against_the_other_categories(tmp_path):
    """Each pair of products meets once at most, so only the two categories show the link."""
    baskets = [{f"jar{k % 30}", f"nappy{k % 31}", f"i{k % 7}"} for k in range(60)] + [{f"i{k % 7}"} for k in range(600)]
    with connect(baskets, tmp_path / "shop.duckdb") as connection:
        connection.execute(
            "CREATE TABLE products AS SELECT DISTINCT item, rtrim(item, '0123456789') AS kind FROM transactions"
        )
    verdict = open_baskets(tmp_path / "shop.duckdb", catalogue="products").verify(items=["kind=jar"])
    assert [(*k.pair[1:], k.view.n_both) for k in verdict.findings.showing[:1]] == [
        (("kind=jar",), ("kind=nappy",), 60)
    ]
    assert (
        "exposed" in shell(tmp_path / "shop.duckdb", sql_script(catalogue="products").verify(items=["kind=jar"])).stderr
    )


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("0012x", "INFANT"),
        ("0012x", "Food|Infant"),
        ("0012x", "Infant, Food"),
        ("0012x", "['Food', 'Infant']"),
        ("12x", "Infant"),
        ("0012X", "Infant"),
    ],
)
def test_a_catalogue_as_people_keep_it_leaves_no_item_out(code, kind, tmp_path):
    baskets = [{"0012x", "wine"}] * 15 + [{"0011", "tea"}, {"tea"}, {"jam"}, {"jam", "bun"}] * 3 + [{"tea"}] * 30
    with connect(baskets, tmp_path / "shop.duckdb") as connection:
        connection.execute("CREATE TABLE products (item TEXT, kind TEXT)")
        connection.execute("INSERT INTO products VALUES ('0011', 'Infant'), ('jam', 'Infants'), (?, ?)", [code, kind])
    source, secret = open_baskets(tmp_path / "shop.duckdb", catalogue="products"), {"items": ["kind=Infant"]}
    assert {item for _, item in source.hide(**secret, method="withhold").removed()} == {"0011", "0012x"}
    assert (source.verify(**secret).hidden, source.verify(**secret, match_case=True).hidden) == (False, True)
    assert "exposed" in shell(tmp_path / "shop.duckdb", sql_script(catalogue="products").verify(**secret)).stderr


def test_siblings_that_still_show_the_link_are_named():
    audit = open_baskets(sales(), catalogue="products").hide(itemsets=["jar1,beer"], seed=1).audit
    assert {sibling[:3] for sibling in audit.siblings} == {("jar1", "jar2", "beer"), ("jar1", "jar3", "beer")}
    assert (audit.verdict[:6], audit.advice.action) == ("HIDDEN", "send only if")
