"""What leaves the rules page: the download, and picked rules for `hide` and `verify`."""

import json
import subprocess
from pathlib import Path

import pytest
from helpers import AWKWARD
from playwright.sync_api import expect

from coherent_sql import Policy, open_baskets, read_rules, syntax

HOSTILE = [
    *AWKWARD,
    "<img src=x onerror=alert(1)>",
    "<!--",
    "$(echo x) `y` !!",
    "del\x7f",
    "a<",
    "__proto__",
    "x;=1",
    "x;y",
]
PAIRS = [HOSTILE[k : k + 2] for k in range(0, len(HOSTILE), 2)]


def saved(page, button, path):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path)
    return path


def copied(page, what):
    page.get_by_role("button", name=f"Copy {what}").click()
    return page.evaluate("navigator.clipboard.readText()")


def words(line):
    """A line's arguments, as a real shell splits them."""
    printed = subprocess.run(["bash", "-c", f"printf '%s\\0' {line}"], capture_output=True, text=True, check=True)
    return printed.stdout.split("\0")[:-1]


def secrets(command):
    """What stands between the reading options and --out."""
    split = words(command)
    return split[min(split.index(flag) for flag in ("--rule", "--itemset") if flag in split) : -2]


def test_the_command_reads_the_source_as_the_page_did(view, cli, tmp_path):
    baskets = [["A", "b"]] * 20 + [[f"x{n % 23}", f"y{n % 29}", "bag"] for n in range(200)]
    lines = [f"{n % 2};{n // 2};{item};it's" for n, basket in enumerate(baskets) for item in basket]
    Path("my sales.txt").write_text("\n".join(["till;slip;what;kind", *lines, "0;999;b;other"]))
    reading = ["--tid", "till", "--tid", "slip", "--item-column", "what", "--where", "kind = 'it''s'"]
    reading += ["--exclude", "bag", "--ignore-case"]
    assert cli("mine", "my sales.txt", *reading, "--threads", 1, "--report", "page.html").code == 0
    page = view(Path("page.html").read_text())
    page.check("#pick")
    page.click("#take")
    program, *command = words(copied(page, "command"))
    assert (program, command) == (
        "coherent-sql",
        ["hide", "my sales.txt", *reading, "--rule", "A => b", "--out", "release.csv"],
    )
    assert cli(*command, "--seed", 1).code == 0
    assert open_baskets("release.csv").info().baskets == len(baskets)


@pytest.mark.parametrize("what", ["command", "policy"])
def test_hide_and_verify_take_what_the_page_copies(view, cli, shop, what):
    page = view(open_baskets(shop, names="label").mine())
    page.locator("tr", has_text='"a, b" <=> c').get_by_role("checkbox").check()
    page.click("#take")
    if what == "policy":
        Path("policy.toml").write_text(copied(page, what))
    secret = secrets(copied(page, what)) if what == "command" else ["--policy", "policy.toml"]

    assert cli("verify", shop, *secret).code == 1
    assert cli("hide", shop, *secret, "--seed", 1, "--out", "release.csv").code == 0
    assert cli("verify", "release.csv", *secret).code == 0
    left = [{*rule.antecedent, *rule.consequent} for rule in open_baskets("release.csv").mine()]
    assert {"a, b", "c"} not in left
    assert {"a", "b", "d"} in left


def test_a_rule_in_the_table_can_be_pasted_back(view, cli, shop):
    page = view(open_baskets(shop, names="label").mine(max_size=2))
    row = page.locator("tr", has_text='"a, b" <=> c')
    assert row.locator(".names").inner_text() == '"Nuts, 12"" bag" <=> Tea [c]'
    for line in [".names", ".ids"]:
        checked = cli("verify", shop, "--names", "label", "--rule", row.locator(line).inner_text(), "--format", "json")
        (rule,) = json.loads(checked.out)["exposed"]
        assert (rule["antecedent"], rule["consequent"]) == (["a, b"], ["c"])


def test_hostile_names_stay_text_and_read_back(view, tmp_path):
    rules = open_baskets(PAIRS + [pair[::-1] for pair in PAIRS]).mine()
    splits = [(rule.antecedent, rule.consequent) for rule in rules]
    assert {name for x, y in splits for name in x + y} == set(HOSTILE)
    page = view(rules)
    assert [syntax.rule(text) for text in page.locator("#rules .names").all_text_contents()] == splits
    page.locator("#rules tbody tr").first.focus()
    for _ in splits:
        page.keyboard.press("Space")
        page.keyboard.press("ArrowDown")
    page.get_by_role("button", name="Network").click()
    assert read_rules(saved(page, "Download CSV", tmp_path / "rules.csv")) == list(rules)
    assert ";=" not in (tmp_path / "rules.csv").read_text()

    page.click("#take")
    assert page.locator("img, #rules .names > :not(b, bdi), #picked li > :not(bdi), bdi *").count() == 0
    line = copied(page, "command")
    assert words(line)[:3] == ["coherent-sql", "hide", "SOURCE"]
    assert line.isprintable()
    assert [syntax.rule(text) for text in secrets(line)[1::2]] == splits
    assert list(Policy.read(saved(page, "Download policy", tmp_path / "rules.toml")).rules) == splits
    page.check("#whole")
    itemsets = [x + y for x, y in splits]
    assert [syntax.itemset(text) for text in secrets(copied(page, "command"))[1::2]] == itemsets
    assert list(Policy.read(saved(page, "Download policy", tmp_path / "itemsets.toml")).itemsets) == itemsets


def test_the_download_is_the_filtered_export(view, shop, tmp_path):
    shop.write_text(
        "".join(f"{line},{'=1+1' if n else 'till'}\n" for n, line in enumerate(shop.read_text().splitlines()))
    )
    rules = open_baskets(shop, names="label").classic_rules(min_count=5, min_confidence=0.5, by="till", p_values=True)
    page = view(rules)
    page.fill("#search", "jam")
    wanted = [rule for rule in rules if "a" in rule.antecedent + rule.consequent]
    expect(page.locator("#shown")).to_have_text(f"{len(wanted)} of {len(rules)} rules")
    file = saved(page, "Download CSV", tmp_path / "page.csv")
    assert read_rules(file) == wanted
    rules.write(tmp_path / "all.csv")
    header, first, *_ = file.read_text().splitlines()
    assert header == (tmp_path / "all.csv").read_text().splitlines()[0]
    assert first.startswith('"\'=1+1",')


def test_picks_outlast_filters(view, bakery):
    page = view(open_baskets(bakery).mine())
    page.check("#pick")
    page.fill("#search", "tea")
    expect(page.locator("#shown")).to_have_text("1 of 15 rules")
    page.check("#pick")
    page.click("#take")
    assert secrets(page.text_content("#command")) == ["--rule", "Donuts => Juice", "--rule", "Tea => Milk"]
    page.click("#unpick")
    expect(page.locator("#take")).to_be_disabled()
