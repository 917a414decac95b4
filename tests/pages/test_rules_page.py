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


def test_groups_are_named_in_order_and_side_by_side(view, tmp_path):
    months = {"10": ["ab"] * 3 + ["b"], "2": ["ab"] * 4 + ["a"] + ["cd"] * 2, "1": ["cd"] * 5}
    lines = [
        f"{month}-{n},{item},{month}"
        for month, baskets in months.items()
        for n, basket in enumerate(baskets + ["z"] * 4)
        for item in basket
    ]
    (tmp_path / "months.csv").write_text("\n".join(["tid,item,<b>month", *lines]))
    page = view(open_baskets(tmp_path / "months.csv").mine(by="<b>month"))
    in_order = ["1", "2", "2", "10"]
    assert page.locator("td.group").all_text_contents() == in_order
    for wanted in (in_order, in_order[::-1]):
        sort_by(page, "<b>month")
        expect(page.locator("td.group")).to_have_text(wanted)

    show(page, "Side by side")
    rows = page.locator("#comparison tr")
    table = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    # In month 2 the rule is b <=> a.
    assert rows.evaluate_all(table) == [
        ["X <=> Y", "1", "2", "10"],
        ["a <=> b", "", "4", "3"],
        ["c <=> d", "5", "2", ""],
    ]
    page.click("#groups summary")
    for month in ("2", "10"):
        page.get_by_label(month, exact=True).check()
    expect(page.locator("#shown")).to_have_text("3 of 4 rules")
    page.keyboard.press("Escape")
    page.select_option("#compared", "SCD")
    page.reload()
    assert rows.evaluate_all(table) == [["X <=> Y", "2", "10"], ["a <=> b", "3", "2"], ["c <=> d", "2", ""]]
    page.locator("#comparison button").first.click()
    assert page.inner_text("#sentence").startswith("<b>month: 2. Y is in 4 of the 4 baskets")


def state(page):
    """What the user sees of the view, the filters, the order and the picks."""
    return (
        page.inner_text("#views [aria-pressed=true]"),
        page.input_value("#search"),
        page.input_value("[name=size]"),
        page.text_content("#held"),
        names(page).all_text_contents(),
        page.locator("#rules tr:has(:checked) .names").all_text_contents(),
        page.inner_text("#take"),
    )


def test_back_reload_and_a_bookmark_bring_back_what_was_shown(view, bakery, tmp_path):
    page = view(open_baskets(bakery).mine())
    steps = [
        lambda: page.locator("#search").press_sequentially("ee"),
        lambda: page.fill("[name=size]", "2"),
        lambda: sort_by(page, "Lift"),
        lambda: page.locator("#rules input").nth(1).check(),
        lambda: show(page, "Network"),
        lambda: page.get_by_role("button", name="Bread", exact=True).locator("circle").click(),
    ]
    states = [state(page)]
    for step in steps:
        step()
        page.wait_for_timeout(100)  # filtering and sorting wait for the next turn of the event loop
        states.append(state(page))
    assert len(set(map(repr, states))) == len(states)
    bookmark = page.url
    for wanted in states[-2::-1]:
        page.go_back()
        assert state(page) == wanted
    page.go_back()  # away from the page
    page.go_forward()
    assert state(page) == states[0]
    for wanted in states[1:]:
        page.go_forward()
        assert state(page) == wanted
    page.reload()
    assert state(page) == states[-1]
    page.goto("about:blank")
    page.goto(bookmark)
    assert state(page) == states[-1]
    with page.expect_download() as download:
        page.click("#download")
    assert len(download.value.path().read_text().splitlines()) == 1 + len(states[-1][4]) == 3


def test_an_address_for_other_rules_picks_nothing(view, bakery):
    page = view(open_baskets(bakery).mine())
    page.goto(page.url + "#view=groups&item=Gone&sort=gone+up&pick=Gone+%3D%3E+Tea&pick=Tea+%3D%3E+Milk")
    tab, *_, shown, ticked, button = state(page)
    assert (tab, len(shown), ticked, button) == ("Table", 15, ["Tea <=> Milk"], "Hide 1 picked…")


def test_right_to_left_names_keep_their_sides(view):
    a, b, c = "\u05d0\u05d0", "\u05d1\u05d1", "\u0633\u0633"

    def left_to_right(selector):
        boxes = [(name.bounding_box()["x"], name.inner_text()) for name in page.locator(f"{selector} bdi").all()]
        return [name for _, name in sorted(boxes) if name in (a, b, c)]

    page = view(open_baskets([[a, b, c]] * 4 + [[c]] + [["z"]] * 9).mine(target=c, containing=f"{a},{b}"))
    page.check("#pick")
    page.click("#take")
    assert left_to_right(".names") == left_to_right("#picked") == left_to_right("#command") == [a, b, c]
    page.goto(page.url + "&view=network")
    assert f"\u2068{b}\u2069 <=> \u2068{c}\u2069" in page.locator(".link title").first.text_content()
    page = view(open_baskets([[a, b]] * 2 + [[b]] * 4 + [["z"]] * 4).mine())
    assert left_to_right("#near") == [a, b]


@pytest.mark.parametrize("tab", ["Network", "Plot"])
def test_the_table_follows_a_link_or_a_point(view, tab):
    pairs = [[f"x{n}", f"y{n}"] for n in range(149)]
    page = view(open_baskets(pairs * 4 + [["last", "one"]] * 2 + [["z"]] * 1402).mine())
    show(page, tab)
    if tab == "Plot":
        page.click("#plot", position={"x": 64, "y": 12})
    else:
        page.locator(".link text").last.click()
    show(page, "Table")
    assert page.inner_text("#rules .chosen .names") == "last <=> one"
    expect(page.locator("#rules .chosen")).to_be_in_viewport()


def test_a_link_shows_only_its_own_pairs_count(view):
    # Only a,b <=> c holds, and a shares 8 baskets with c.
    page = view(open_baskets([["a", "b", "c"]] * 6 + [["a", "c"]] * 2 + [["a"], ["b"]] * 20 + [["d", "e"]] * 3).mine())
    show(page, "Network")
    assert page.locator(".link text").all_text_contents() == ["3"]
    assert set(page.locator(".indirect title").all_text_contents()) >= {"a, b <=> c: 6 baskets"}


def test_sorting_leaves_the_families_as_they_are(view, bakery):
    def cards():
        drawn = "all => all.map(card => card.textContent)"
        return page.locator("#network figure").evaluate_all(drawn)

    page = view(open_baskets(bakery).classic_rules(min_count=3, min_confidence=0.7))
    show(page, "Network")
    before = cards()
    page.goto(page.url + "&sort=n_both+asc")
    assert cards() != before
    assert sorted(cards()) == sorted(before)


def test_items_with_one_label_look_different(view, shop):
    page = view(open_baskets(shop, names="label").mine())
    show(page, "Network")
    assert {"Tea [c]", "Tea [d]", "Jam"} <= set(page.locator(".item text").all_text_contents())


def test_one_family_fills_the_pane(view):
    page = view(open_baskets([list("abcdef")] * 3 + [["z"]] * 5).mine())
    show(page, "Network")
    pane, card = page.locator("#network").bounding_box(), page.locator("#network figure").bounding_box()
    assert card["width"] > 0.75 * pane["width"]
    assert card["height"] <= pane["height"]


def test_on_a_phone_the_next_page_starts_at_its_top(view, bakery):
    page = view(open_baskets(bakery).classic_rules(min_count=2, min_confidence=0), width=390)
    page.get_by_text("Next").click()
    expect(names(page).first).to_be_in_viewport(ratio=1)
    assert all(box.bounding_box()["width"] >= 24 for box in (page.locator("#rules input").first, page.locator("#pick")))


def test_sort_buttons_have_plain_names(view, bakery):
    page = view(open_baskets(bakery).mine())
    spoken = page.locator("#rules thead [role=button]").evaluate_all("all => all.map(button => button.ariaLabel)")
    assert [name.split(":")[0] for name in spoken[:3]] == ["X <=> Y", "Both", "X only"]


def test_the_licence_notices_can_be_read(view, bakery):
    page = view(open_baskets(bakery).mine())
    page.click("#show-licences")
    assert "SpryMedia Ltd" in page.inner_text("#licences")


def test_a_minimum_count_is_blamed_for_its_empty_page(view, bakery):
    page = view(open_baskets(bakery).mine(min_count=11))
    assert page.inner_text("#why") == "No coherent rule rests on 11 baskets or more. The most is 9: lower --min-count."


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


@pytest.mark.parametrize(
    ("apart", "first", "both"), [(False, "Frosting => Cake mix", "43"), (True, "Medium eggs => Large eggs", "0")]
)
def test_links(view, bakery, apart, first, both):
    names_from = f"{bakery.with_name('grocer_products.csv')}:name"
    page = view(open_baskets(bakery.with_name("grocer_sales.csv"), names=names_from).links(apart=apart))
    assert (names(page).first.inner_text(), cells(page)[0]) == (first, both)
    assert "Chance" in page.inner_text("#rules thead")
    show(page, "Network")
    assert page.locator(".link text").first.text_content() == both
    show(page, "Plot")
    page.check("#pick")
    expect(page.locator("#take")).to_have_text("Hide 1 picked…")


def test_a_negative_rule_is_no_secret(view, bakery):
    page = view(open_baskets(bakery).mine(negative=True, max_size=2))
    assert names(page).first.inner_text() == "Coffee <=> not Donuts"
    assert "Pick" not in page.inner_text("body")
