"""What holds for every widget."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.visitor import press
from tests.web.widgets.steps import FITTER, PLAYGROUND, mount, mount_run


def test_an_unknown_widget_leaves_its_fallback(open_page):
    page = open_page()
    assert mount(page, "constructor", {}) is False
    expect(page.locator("#here")).to_have_text("The fallback.")


def test_settings_that_cannot_be_used_are_named_below_the_fallback(open_page):
    page = open_page()
    for name, settings, reason in [
        ("line-fitter", None, "“data” takes x, y"),
        ("line-fitter", {"data": {"x": ["1", "2"], "y": ["1"]}}, "of one length"),
        ("line-fitter", {"data": {"x": ["1", "two"], "y": ["1", "2"]}}, "“x” needs a number"),
        ("line-fitter", {**FITTER, "view": {"x": ["5", "0"]}}, "[lowest, highest]"),
        ("descent", {**PLAYGROUND, "speed": "2"}, "“speed” is unknown"),
        ("descent", {**PLAYGROUND, "rate": "0"}, "above 0"),
        ("descent", {**PLAYGROUND, "steps": "1e6"}, "from 1 to 10,000"),
        ("descent", {**PLAYGROUND, "presets": [{"rate": "1"}]}, "needs a label"),
    ]:
        assert mount(page, name, settings) is True
        expect(page.locator("#here p").last).to_contain_text(reason)
        expect(page.get_by_text("The fallback.")).to_be_visible()


def test_every_bundled_widget_starts(open_page, served):
    page = open_page()
    lessons = [served.call(f"lessons/{code}/").json() for code in ("ML01.4.1", "ML01.5.1")]
    widgets = [block for item in lessons for block in item["blocks"] if block["type"] == "widget"]
    assert len(widgets) == 3
    for widget in widgets:
        assert mount(page, widget["name"], widget["settings"]) is True
        expect(page.locator(".sw-fault")).to_have_count(0)
        expect(page.locator(".sw-points circle")).to_have_count(4)


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", "screen": "phone"}])
def test_every_widget_fits_the_page_and_passes_axe(open_page, served, options):
    page = open_page(**options)

    def check():
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]

    mount(page, "line-fitter", FITTER)
    check()
    mount(page, "descent", PLAYGROUND)
    press(page, "Too large")
    check()
    mount_run(page, served, served.guest())
    press(page, "Up")
    expect(page.get_by_role("status")).to_contain_text("Right")
    check()
