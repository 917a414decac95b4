"""The HTML pages, in Debian's headless browsers."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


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
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))

    def show(result, width=1280):
        if isinstance(result, str):
            file.write_text(result, encoding="utf-8")
        else:
            result.write_report(file, force=True)
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert faults == []
