"""The HTML pages, in Debian's headless browsers."""

import csv
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from coherent_sql import open_baskets

LONG_NAMES = [[f"WATERCOLOURPENCILS{n:02}", f"HOGSHAIRPAINTBRUSH{n:02}"] for n in range(50)]


@pytest.fixture(scope="session")
def program():
    """Find a program. Without it a test skips, except in CI."""

    def find(name):
        path = shutil.which(name)
        if not path and not os.environ.get("CI"):
            pytest.skip(f"{name} is not on PATH")
        assert path, f"{name} is not on PATH"
        return path

    return find


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def view(browser, tmp_path):
    """Open a result's report, or a page's text. The page must raise no error and ask for nothing but itself."""
    page, faults, file = browser.new_page(permissions=["clipboard-read"]), [], tmp_path / "report.html"
    page.set_default_timeout(20_000)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("request", lambda request: request.url.partition("#")[0] == file.as_uri() or faults.append(request.url))

    def show(result, width=1280):
        if isinstance(result, str):
            file.write_text(result, encoding="utf-8")
        else:
            result.write_report(file, force=True)
        page.set_viewport_size({"width": width, "height": 720})
        page.goto("about:blank")  # or else an address with a fragment would keep the earlier page
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert faults == []


@pytest.fixture
def shop(tmp_path):
    """The item `a, b` sells with c, and the items a and b sell with d. Two of them share a label."""
    labels = {"a, b": 'Nuts, 12" bag', "c": "Tea", "a": "Jam", "b": "Bread", "d": "Tea"}
    baskets = [["a, b", "c"]] * 20 + [["a", "b", "d"]] * 20 + [[f"x{n % 23}", f"y{n % 29}"] for n in range(200)]
    with (tmp_path / "shop.csv").open("w", newline="") as file:
        lines = [(tid, item, labels.get(item, item)) for tid, basket in enumerate(baskets) for item in basket]
        csv.writer(file).writerows([("tid", "item", "label"), *lines])
    return tmp_path / "shop.csv"


@pytest.fixture
def long_verdict():
    return open_baskets(LONG_NAMES * 2).verify(itemsets=LONG_NAMES, goal="rule")


@pytest.fixture
def check_print(program):
    """Check a PDF of `long_verdict`: each sheet is marked, headers repeat, and names stay whole."""

    def check(pdf):
        printed = subprocess.run(
            [program("pdftotext"), "-layout", "-", "-"], input=pdf, capture_output=True, check=True
        )
        sheets = printed.stdout.decode().split("\f")[:-1]
        assert all("PRIVATE: this names the secrets" in sheet for sheet in sheets)
        with_rules = [sheet for sheet in sheets if "100.00%" in sheet]
        assert len(with_rules) > 1
        assert all("Neither" in sheet for sheet in with_rules)
        assert all(name in "".join(with_rules) for pair in LONG_NAMES for name in pair)

    return check
