"""The HTML reports, in headless Chromium."""

import os
import shutil

import pytest
from helpers import AWKWARD, PAPER_ITEMSETS
from playwright.sync_api import sync_playwright

from coherent_sql import open_baskets
from coherent_sql.report import html

HOSTILE = [*AWKWARD, "<img src=x onerror=alert(1)>", "<!--"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def view(browser, tmp_path):
    """Open a result's report. The page must raise no error and ask for nothing but itself."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.endswith("report.html") or faults.append(request.url))

    def show(result):
        result.write_report(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert faults == []


def column(page, number):
    return page.locator(f"#rules tbody td:nth-child({number})").all_text_contents()


def test_search_sort_and_cells(view, bakery):
    page = view(open_baskets(bakery).mine())
    assert (len(column(page, 1)), page.locator("#network circle").count()) == (15, 9)
    assert page.locator("#cells td").all_text_contents() == ["9", "1", "2", "13"]
    page.get_by_role("button", name="lift").click()
    assert column(page, 1)[0] == "Tea ⇔ Milk"
    page.get_by_role("button", name="lift").click()
    assert column(page, 1)[0] == "Cheese ⇔ Bread"
    page.fill("#search", "cereal CHOC")
    assert column(page, 1) == ["Cereal ⇔ Chocolate"]
    page.fill("#search", "nothing")
    assert page.text_content("#shown") == "Showing 0 of 0 matching rules"
    page.fill("#search", "")
    page.get_by_role("cell", name="Tea ⇔ Milk").click()
    assert page.locator("#cells td").all_text_contents() == ["4", "0", "2", "19"]


def test_a_long_list_says_that_it_is_cut(view, bakery, monkeypatch):
    monkeypatch.setattr(html, "MOST_RULES", 150)
    page = view(open_baskets(bakery).classic_rules(min_count=1, min_confidence=0))
    assert "This page holds only the first 150" in page.text_content("body")
    assert page.text_content("#shown") == "Showing 100 of 150 matching rules"
    page.click("#more")
    assert len(column(page, 1)) == 150


def test_no_rules(view, bakery):
    assert view(open_baskets(bakery).mine(min_count=20)).text_content("h1") == "0 coherent rules in 25 baskets"


def test_hostile_names_in_rules(view):
    page = view(open_baskets([HOSTILE[k : k + 2] for k in range(0, len(HOSTILE), 2)] * 2).mine())
    assert {name for rule in column(page, 1) for name in rule.split(" ⇔ ")} == set(HOSTILE)
    assert page.locator("img, b").count() == 0


def test_hostile_names_in_an_audit(view):
    secret = ["</script><b>", "<img src=x onerror=alert(1)>"]
    page = view(open_baskets([secret] * 3 + [[name] for name in HOSTILE]).hide(itemsets=[secret]))
    assert " ⇔ ".join(secret) in page.text_content("#secrets")
    assert page.locator("img, b, script").count() == 0


def test_the_audit_puts_its_verdict_first(view, bakery):
    page = view(open_baskets(bakery).hide(itemsets=PAPER_ITEMSETS, fewest_rows=True))
    text = page.inner_text("body")
    order = [
        "PRIVATE",
        "HIDDEN",
        "Secrets",
        "proven minimal",
        "Rules lost",
        "drifts",
        "Hashes",
        "anonymous",
        "Signature",
    ]
    assert sorted(order, key=text.index) == order
    assert page.locator("#secrets svg").count() == 16


def test_a_failed_verdict(view, clothing):
    page = view(open_baskets(clothing).classic_verify(items=["SHOES"], min_support=0.6, min_confidence=0.7))
    assert "EXPOSED" in page.text_content("#verdict")
    assert "SHOES ⇒ JEANS" in page.text_content("#secrets")
