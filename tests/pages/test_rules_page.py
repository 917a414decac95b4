"""Finding rules on the rules page: the table, the filters and the two plots."""

import random
from itertools import combinations

import pytest
from playwright.sync_api import expect

from coherent_sql import open_baskets
from coherent_sql.report import html


def names(page):
    return page.locator("#rules .names")


def cells(page):
    return page.locator("[data-cell]").all_text_contents()


def sort_by(page, title):
    page.locator("#rules th", has_text=title).click()


def show(page, tab):
    page.get_by_role("button", name=tab, exact=True).click()


def test_search_sort_and_cells(view, bakery):
    page = view(open_baskets(bakery).mine())
    assert (names(page).count(), cells(page)) == (15, ["9", "1", "2", "13"])
    assert "Y is in 9 of the 10 baskets with X (90%), and in 44% of all 25." in page.inner_text("#sentence")
    assert "1 means no link" in page.inner_text("#measures")
    sort_by(page, "Lift")
    expect(names(page).first).to_have_text("Tea <=> Milk")
    sort_by(page, "Lift")
    expect(names(page).first).to_have_text("Cheese <=> Bread")
    page.fill("#search", "cereal CHOC")
    expect(names(page)).to_have_text(["Cereal <=> Chocolate"])
    page.fill("#search", "nothing")
    expect(page.locator("#shown")).to_have_text("0 of 15 rules")
    assert "Loosen a filter" in page.inner_text("#rules")
    show(page, "Clear")
    page.get_by_text("Tea <=> Milk").click()
    assert cells(page) == ["4", "0", "2", "19"]


@pytest.mark.parametrize(
    ("column", "typed", "passes"),
    [
        ("n_both", "8", lambda rule: rule.n_both >= 8),
        ("scd", "5", lambda rule: rule.scd >= 5),
        ("support", "28", lambda rule: rule.n_both >= 7),
        ("confidence", "90", lambda rule: rule.n_both >= 9 * rule.n_antecedent_only),
        ("lift", "2.5", lambda rule: rule.lift >= 2.5),
        ("size", "2", lambda rule: len(rule.antecedent + rule.consequent) == 2),
    ],
)
def test_a_limit_includes_its_bound(view, bakery, column, typed, passes):
    rules = open_baskets(bakery).mine()
    page = view(rules)
    page.fill(f"[name={column}]", typed)
    wanted = [f"{', '.join(rule.antecedent)} <=> {', '.join(rule.consequent)}" for rule in rules if passes(rule)]
    assert 0 < len(wanted) < len(rules)
    expect(names(page)).to_have_text(wanted)


def test_coincidences_sort_last(view):
    page = view(open_baskets([["a", "b"]] * 2 + [["c", "d"]] * 20 + [["e", "f"]] * 30 + [["g"]] * 50).mine())
    sort_by(page, "Lift")
    expect(names(page)).to_have_text(["c <=> d", "e <=> f", "a <=> b"])
    page.uncheck("#thin input")
    expect(names(page)).to_have_text(["a <=> b", "c <=> d", "e <=> f"])


def test_choice_of_group(view, tmp_path):
    shops = {"north": "ab", "north east": "cd"}
    lines = [
        f"{shop}{n},{item},{shop}" for shop, pair in shops.items() for n in range(4) for item in (pair, "z")[n // 2]
    ]
    (tmp_path / "shops.csv").write_text("\n".join(["tid,item,shop", *lines]))
    page = view(open_baskets(tmp_path / "shops.csv").mine(by="shop"))
    assert page.locator("td.group").all_text_contents() == list(shops)
    page.select_option("#group", "north")
    expect(names(page)).to_have_text(["a <=> b"])
    assert "50% of all 4" in page.inner_text("#sentence")


def test_an_item_filters_exactly(view):
    page = view(open_baskets([["tea", "milk"]] * 4 + [["teapot", "cosy"]] * 3 + [["jam"]] * 5).mine())
    show(page, "Network")
    page.get_by_role("button", name="tea", exact=True).locator("circle").click()
    expect(names(page)).to_have_text(["milk <=> tea"])
    page.click("#held button")
    expect(names(page)).to_have_count(2)


def test_links_by_mouse_and_keyboard(view, bakery):
    page = view(open_baskets(bakery).mine())
    show(page, "Network")
    weak, strong = (page.locator(".link", has_text=rule) for rule in ["Tea <=> Milk", "Donuts <=> Juice"])
    widths = [float(link.locator("[stroke-width]").get_attribute("stroke-width")) for link in (weak, strong)]
    assert widths[0] < widths[1]
    strong.locator("text").click()
    assert cells(page) == ["9", "1", "2", "13"]
    page.focus("#zoom")
    for key in ["Tab", "ArrowDown", "ArrowDown", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    assert cells(page) == ["4", "0", "2", "19"]


def test_the_families_are_those_of_the_command(view):
    chance = random.Random(3)
    baskets = [chance.sample(range(90), chance.choice([2, 3])) for _ in range(45)]
    rules = open_baskets([basket for basket in baskets for _ in range(chance.randint(2, 9))]).mine()
    page = view(rules)
    show(page, "Network")
    sizes = [int(caption.split()[0]) for caption in page.locator("figcaption").all_text_contents()]
    assert sizes == [family.n_rules for family in rules.families()]
    assert len(set(sizes)) > 3


def test_a_weak_rule_does_not_crowd_a_family(view):
    baskets = [["a", "b"]] * 20 + [["c", "d"]] * 20 + [["a", "c", "rare"]] * 2 + [["z"]] * 30
    page = view(open_baskets(baskets).mine())
    show(page, "Network")
    assert page.locator("figcaption").all_text_contents() == ["2 rules, 1 drawn", "1 rule"]
    assert page.locator(".item text").all_text_contents() == ["b", "a", "d", "c"]


def test_every_family_is_drawn_with_whole_labels(view):
    long = [f"A VERY LONG PRODUCT NAME THAT GOES ON AND ON NUMBER {n}" for n in range(7)] + ["W" * 40]
    page = view(open_baskets([long] * 3 + [[f"x{n}", f"y{n}"] for n in range(200)] * 2).mine(max_size=2))
    show(page, "Network")
    assert page.locator("#network figure").count() == 201
    card = page.locator("#network svg").first
    drawn = card.locator(".item").evaluate_all("all => all.map(g => [...g.children].slice(2).map(t => t.textContent))")
    assert {"".join(lines).replace(" ", "") for lines in drawn} == {name.replace(" ", "") for name in long}
    frame, boxes = card.bounding_box(), [item.bounding_box() for item in card.locator(".item").all()]
    assert all(frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"] for box in boxes)
    for a, b in combinations(boxes, 2):
        assert any(a[at] + a[by] <= b[at] or b[at] + b[by] <= a[at] for at, by in [("x", "width"), ("y", "height")])
    page.fill("#zoom", "2")
    assert card.bounding_box()["width"] == pytest.approx(2 * frame["width"], rel=0.02)


def test_points_by_mouse_and_keyboard(view):
    page = view(open_baskets([["a", "b"]] * 30 + [["c", "d"]] * 10 + [["z"]] * 60).mine())
    show(page, "Plot")
    page.press("#plot", "ArrowLeft")
    assert cells(page) == ["10", "0", "0", "90"]
    page.press("#plot", "ArrowRight")
    assert cells(page) == ["30", "0", "0", "70"]
    page.click("#plot", position={"x": 64, "y": 12})  # support 10% and confidence 100%: the top left corner
    assert cells(page) == ["10", "0", "0", "90"]


@pytest.mark.parametrize("width", [390, 1280])
def test_headers_and_cells_stay_in_sight(view, bakery, width):
    page = view(open_baskets(bakery).classic_rules(min_count=2, min_confidence=0), width)
    names(page).nth(80).click()
    page.keyboard.press("ArrowDown")
    assert page.inner_text(".chosen .names") == names(page).nth(81).inner_text()
    for part in ["#rules thead", "#cells", ".chosen"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert names(page).first.bounding_box()["width"] > 250


def test_dark_theme(view, bakery):
    page = view(open_baskets(bakery).mine())
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 30)")


def test_a_long_list_says_that_it_is_cut(view, bakery, monkeypatch):
    monkeypatch.setattr(html, "MOST_RULES", 150)
    page = view(open_baskets(bakery).classic_rules(min_count=1, min_confidence=0))
    assert "This page holds only the first 150" in page.inner_text("header")
    assert (page.inner_text("#shown"), names(page).count()) == ("150 rules", 100)
    page.get_by_text("Next").click()
    expect(names(page)).to_have_count(50)


def test_no_rules(view):
    page = view(open_baskets([["a", "b"]] * 2 + [["a"]] * 4 + [["c"]] * 4).mine())
    assert page.inner_text("h1") == "0 coherent rules in 10 baskets"
    assert "No rule is coherent" in page.inner_text("#why")
    assert page.locator("#near td").all_text_contents() == ["b <=> a", "2", "0", "4", "4", "0.50"]
    assert "classic rules SOURCE" in page.inner_text("ul")


def test_near_misses_are_not_called_coherent(view, bakery):
    page = view(open_baskets(bakery).mine(near=10))
    assert page.inner_text("h1") == "10 near-coherent pairs in 25 baskets"
    assert "Closeness" in page.inner_text("#rules thead")


def test_a_negative_rule_is_no_secret(view, bakery):
    page = view(open_baskets(bakery).mine(negative=True, max_size=2))
    assert names(page).first.inner_text() == "Coffee <=> not Donuts"
    assert "Pick" not in page.inner_text("body")
