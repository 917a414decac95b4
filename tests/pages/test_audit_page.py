"""The audit page and the certificate, on screen and in print."""

import datetime
import hashlib
import re
from pathlib import Path

import pytest
from helpers import AWKWARD, connect
from playwright.sync_api import expect
from sales import sales

from coherent_sql import open_baskets

HOSTILE = [*AWKWARD, "<img src=x onerror=alert(1)>", "<!--"]


@pytest.fixture
def audit(view, cli):
    """Run a command with --report, and open its page."""

    def run(*arguments, width=1280):
        done = cli(*arguments, "--report", "audit.html")
        assert done.code in (0, 1), done.err
        return view(Path("audit.html").read_text(encoding="utf-8"), width)

    return run


def answers(page):
    return page.locator("#answers strong").all_inner_texts()


def rows(page, table):
    return [row.locator("td").all_inner_texts() for row in page.locator(f"{table} tbody tr").all()]


def test_a_hidden_link(audit, shop):
    page = audit("hide", shop, "--names", "label", "--rule", '"a, b" => c', "--seed", 1, "--out", "release.csv")
    assert (page.inner_text("h1"), page.inner_text("#verdict p")[:6]) == ("Send it.", "HIDDEN")
    assert answers(page)[::2] == ["Yes", "No link"]
    expect(page.locator("#answers")).to_be_in_viewport(ratio=1)
    for fact in ["shop.csv", "release.csv", datetime.date.today().isoformat()]:
        assert fact in page.inner_text("#about")
    before, after = rows(page, "#links")
    assert before[:4] == ['"Nuts, 12"" bag" <=> Tea [c]', "before", "shows", "20"]
    assert after[:2] == ["after", "none"]
    assert "Signature" in page.inner_text(".sign")


def test_broken_rules_with_the_link_left(audit, shop):
    page = audit("hide", shop, "--rule", '"a, b" => c', "--fewest-rows", "--out", "release.csv")
    assert answers(page) == ["Only the rules", "20 baskets added", "1 link"]
    assert page.inner_text("h1").startswith("Send it only if it may be known that")
    assert "HIDDEN" not in page.inner_text("body")
    assert "share 20 baskets" in page.inner_text("#what-shows")
    assert "20 baskets: proven minimal" in page.inner_text("#cost")


def test_a_dry_run_is_not_for_signing(audit, bakery):
    page = audit("hide", bakery, "--itemset", "Milk,Tea", "--fewest-rows", "--dry-run")
    expect(page.locator("#dry-run")).to_be_in_viewport()
    assert "Signature" not in page.inner_text("body")


def test_a_failed_check(audit, clothing):
    page = audit("classic", "verify", clothing, "--item", "SHOES", "--min-support", 0.6, "--min-confidence", 0.7)
    assert page.inner_text("h1") == "Do not send it: it gives away SHOES."
    assert answers(page)[:2] == ["No", "Not measured"]
    assert "SHOES => JEANS" in page.inner_text("#secrets")
    assert "Signature" not in page.inner_text("body")


def test_an_itemset_has_no_lift(audit, clothing):
    terms = ["--itemset", "JEANS,SHOES", "--min-count", 3, "--margin", 0]
    page = audit("classic", "hide", clothing, *terms, "--out", "release.csv")
    assert rows(page, "#itemsets") == [
        ["JEANS, SHOES", "before", "holds", "3", "1"],
        ["after", "does not hold", "2", "0"],
    ]
    assert answers(page)[::2] == ["Only the rules", "The rules, at lower thresholds"]
    assert page.locator("#answers .good").count() == 0
    assert "Lift" not in page.inner_text("#itemsets")


def test_hostile_names(view):
    secret = ["</script><b>", "<img src=x onerror=alert(1)>"]
    baskets = open_baskets([secret] * 3 + [[name] for name in HOSTILE])
    page = view(baskets.hide(itemsets=[secret], fewest_rows=True))
    assert " <=> ".join(secret) in page.text_content("#secrets")
    assert page.locator("img, td b, script").count() == 0


@pytest.mark.parametrize(("letters", "width"), [(40, 390), (150, 680)], ids=["phone", "sheet"])
def test_a_long_name_pushes_no_figure_out_of_sight(view, letters, width):
    secret = ["W" * letters, "M" * letters]
    page = view(open_baskets([secret] * 9 + [["x"], ["y"]] * 20).hide(itemsets=[secret], seed=1), width=width)
    page.emulate_media(media="screen" if width < 400 else "print")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    box = page.locator("#links tbody td").last.bounding_box()
    assert box["x"] + box["width"] <= width


def test_a_store_that_fails_is_shown(view):
    connection = connect([{"a", "b"}, {"x", "y"}] * 20 + [{"a", "x"}, {"b", "y"}] * 20)
    connection.execute("CREATE TABLE sales AS SELECT *, if(tid <= 40, 'east', 'west') AS store FROM transactions")
    source = open_baskets(connection, table="sales")
    page = view(source.verify(itemsets=["a,b"], by="store", original=source))
    assert answers(page) == ["No", "No basket was changed", "1 link"]
    assert all("in east" in page.inner_text(part) for part in ("#what-shows", "#links", "#secrets"))


def test_the_largest_drift_is_the_largest_share(view):
    connection = connect([{"a", "b"}] * 2 + [{"c", "d"}] * 30 + [{"c"}] * 90)
    connection.execute("CREATE TABLE sales AS SELECT *, if(item < 'c', 1, 900) AS price FROM transactions")
    terms = {"itemsets": ["a,b", "c,d"], "protect": ["b", "d"], "min_count": 2, "margin": 0, "value": "price"}
    page = view(open_baskets(connection, table="sales").classic_hide(**terms))
    assert [(row[0], row[3]) for row in rows(page, "#value-items")] == [("a", "-50.0%"), ("c", "-24.2%")]
    assert "is a: -50.0%" in page.inner_text("#what-cost")


def test_a_later_month_lists_the_earlier_releases_and_its_own_rows(audit, cli):
    sales(path="shop.duckdb").close()
    terms = ["hide", "shop.duckdb", "--table", "transactions", "--itemset", "a,b", "--ledger", "l", "--new-ledger"]
    assert cli(*terms, "--seed", 1, "--where", "month(sold_at) = 1", "--out", "january.csv").code == 0
    page = audit(*terms, "--seed", 1, "--where", "month(sold_at) = 2", "--out", "february.csv")
    assert all(text in page.inner_text("#about") for text in ("transactions", "month(sold_at) = 2"))
    assert all(text in page.inner_text("#releases") for text in ("january.csv", "month(sold_at) = 1", "124"))


def test_in_print(view, long_verdict, check_print):
    check_print(view(long_verdict).pdf(format="A4"))


def test_money_and_the_ledger(audit, shop):
    shop.write_text("".join(f"{line},{2 if n else 'price'}\n" for n, line in enumerate(shop.read_text().splitlines())))
    terms = ["--itemset", "a,d", "--method", "withhold", "--value", "price", "--ledger", "sent", "--new-ledger"]
    page = audit("hide", shop, *terms, "--out", "release.csv")
    ((item, before, after, change),) = rows(page, "#value-items")
    left = sum(line.endswith(f",{item}") for line in Path("release.csv").read_text().splitlines())
    assert (before, after, change) == ("40.00", f"{2 * left:.2f}", f"{5 * left - 100:.1f}%")
    assert f"{item}: {change}" in page.inner_text("#what-cost")
    assert f"All lines of {item} are gone" in page.inner_text("#what-cost")
    assert "240 new" in page.inner_text("#ledger")


def test_the_certificate_holds_nothing_private(view, cli, shop):
    secret = ["--names", "label", "--rule", '"a, b" => c', "--seed", 987654]
    assert cli("hide", shop, *secret, "--out", "release.csv", "--certificate", "certificate.html").code == 0
    text = Path("certificate.html").read_text(encoding="utf-8")
    assert hashlib.sha256(Path("release.csv").read_bytes()).hexdigest() in view(text).inner_text(".facts")
    for private in ["a, b", "Nuts", "Tea", "987654", "shop.csv", "PRIVATE", "coherent", "secret"]:
        assert private not in text


def test_a_checked_swap_is_not_called_free(audit, cli, shop):
    assert cli("hide", shop, "--itemset", "a,d", "--seed", 1, "--out", "release.csv").code == 0
    page = audit("verify", "release.csv", "--itemset", "a,d", "--original", shop)
    assert re.fullmatch(r"Yes At least \d+ lines moved No link", " ".join(answers(page)))
    assert "lost" in page.inner_text("#what-cost")
