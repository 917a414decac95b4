"""A walk through the pages in Firefox. Playwright drives only its own build of it, so this uses Marionette."""

from base64 import b64decode

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from coherent_sql import open_baskets


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=program("firefox-esr"), headless=True, port=0, gecko_log=str(folder / "log"), workspace=str(folder)
    )
    driver.start_session()
    driver.set_window_rect(width=1280, height=900)
    yield driver
    driver.quit()
    driver.cleanup()


def texts(firefox, selector):
    return [element.text for element in firefox.find_elements("css selector", selector)]


def test_the_rules_page(firefox, bakery, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    open_baskets(bakery).mine().write_report(tmp_path / "rules.html")
    firefox.navigate((tmp_path / "rules.html").as_uri())
    assert texts(firefox, "[data-cell]") == ["9", "1", "2", "13"]
    find("[name=size]").send_keys("2")
    Wait(firefox).until(lambda _: find("#shown").text == "9 of 15 rules")
    firefox.find_element("xpath", "//th[.//span='Lift']").click()
    Wait(firefox).until(lambda _: find(".names").text == "Tea <=> Milk")
    find("#pick").click()

    find("[aria-controls=plot-view]").click()
    find("#plot").send_keys(Keys.ARROW_RIGHT)
    assert texts(firefox, "[data-cell]") == ["5", "4", "4", "12"]
    find("[aria-controls=network-view]").click()
    assert texts(firefox, "figcaption") == ["1 rule", "4 rules", "4 rules"]  # as --families has them
    find("#network circle").click()
    assert find("#held").text.startswith("Holds Tea")

    firefox.go_back()
    Wait(firefox).until(lambda _: find("#shown").text == "9 of 15 rules")
    firefox.refresh()
    assert (find("#shown").text, find("#network-view").is_displayed()) == ("9 of 15 rules", True)

    find("#take").click()
    find("[data-copy=command]").click()
    assert find("#copied").text == "Copied."
    assert find("#command").text.endswith("bakery.csv --rule 'Tea => Milk' --out release.csv")


def test_the_audit_in_print(firefox, long_verdict, check_print, tmp_path):
    long_verdict.write_report(tmp_path / "audit.html")
    firefox.navigate((tmp_path / "audit.html").as_uri())
    assert texts(firefox, "#answers strong")[:2] == ["No", "Not measured"]
    # Marionette's Python client has no method for this command.
    check_print(b64decode(firefox._send_message("WebDriver:Print", {}, key="value")))
