"""The audit page."""

from helpers import AWKWARD, PAPER_ITEMSETS

from coherent_sql import open_baskets

HOSTILE = [*AWKWARD, "<img src=x onerror=alert(1)>", "<!--"]


def test_hostile_names_in_an_audit(view):
    secret = ["</script><b>", "<img src=x onerror=alert(1)>"]
    page = view(open_baskets([secret] * 3 + [[name] for name in HOSTILE]).hide(itemsets=[secret]))
    assert " <=> ".join(secret) in page.text_content("#secrets")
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
    assert "SHOES => JEANS" in page.text_content("#secrets")
