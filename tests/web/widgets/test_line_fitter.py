"""The widget in which a line is fitted by hand."""

import pytest
from playwright.sync_api import expect

from tests.web.visitor import press
from tests.web.widgets.steps import FITTER, POINTS, centre, mount, point, read_out


def test_the_sliders_bring_your_loss_down_to_the_best(open_page):
    page = open_page()
    mount(page, "line-fitter", FITTER)
    assert read_out(page) == [0.25, 0.05]
    expect(page.get_by_text("The best line is")).to_have_count(0)
    page.get_by_role("slider", name="Slope").fill("1.4")
    page.get_by_role("slider", name="Intercept").fill("0.5")
    assert read_out(page) == [0.05, 0.05]
    press(page, "Show best fit")
    expect(page.get_by_role("status")).to_contain_text(
        "You have matched the best loss. The best line is ŷ = 1.4x + 0.5."
    )
    press(page, "Reset")
    assert read_out(page) == [0.25, 0.05]


def test_the_squares_have_areas_in_the_ratio_of_the_squared_residuals(open_page):
    page = open_page()
    mount(page, "line-fitter", {**FITTER, "start": {"intercept": "1"}})
    areas = page.locator("rect").evaluate_all(
        "all => all.map(square => square.getBBox()).map(box => box.width * box.height)"
    )
    assert [area / areas[0] for area in areas] == pytest.approx([1, 4, 16, 25], rel=1e-4)


@pytest.mark.parametrize("way", ["mouse", "touch", "keyboard"])
def test_moving_a_point_gives_the_best_loss_that_the_server_finds(open_page, served, way):
    page = open_page(screen="phone") if way == "touch" else open_page()
    mount(page, "line-fitter", FITTER)
    start = centre(point(page, 1))
    end = {**start, "y": centre(point(page, 4))["y"]}
    if way == "mouse":
        page.mouse.move(**start)
        page.mouse.down()
        page.mouse.move(**end, steps=3)
    elif way == "touch":
        screen = page.context.new_cdp_session(page)
        for event, at in [("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])]:
            screen.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": at})
    else:
        for key in ["Tab", *["Shift+ArrowUp"] * 8, "ArrowUp", "ArrowDown"]:
            page.keyboard.press(key)
    expect(point(page, 1)).to_have_attribute("aria-valuetext", "x 1, y 6")
    fit = served.call("fit/", {**POINTS, "y": [6, 3, 5, 6]}).json()
    assert read_out(page)[1] == pytest.approx(float(fit["mse_decimal"]), abs=5e-4)
