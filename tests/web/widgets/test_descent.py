"""The widget that plays gradient descent, freely or after each prediction."""

import random
from statistics import linear_regression

import pytest
from playwright.sync_api import expect

from tests.web.visitor import press
from tests.web.widgets.steps import (
    PLAYGROUND,
    POINTS,
    VIEW,
    centre,
    mount,
    mount_run,
    point,
    read_out,
)


def test_each_step_is_the_one_that_the_server_takes(open_page, served):
    page = open_page()
    mount(page, "descent", PLAYGROUND)
    run = served.call("descend/", {**POINTS, "rate": 0.05, "steps": 3}).json()
    for step in range(4):
        expected = [step, *(run[name][step] for name in ("slope", "intercept", "loss"))]
        assert read_out(page) == pytest.approx(expected, abs=5.1e-3)
        press(page, "Step")
    press(page, "Restart")
    assert read_out(page) == [0, 0, 0, 18.5]


def test_each_preset_ends_where_the_mathematics_says(open_page):
    page = open_page()
    mount(page, "descent", PLAYGROUND)
    for label, ending in {
        "On a line": [2, 1, 0],
        "Just small enough": [1.4, 0.5, 0.05],
        "Outlier": [-0.7, 7.5, 4.075],
    }.items():
        press(page, label)
        assert read_out(page)[1:] == ending
    expect(page.get_by_role("status")).to_contain_text("<b>Far</b> Settled")
    press(page, "Too large")
    assert read_out(page)[3] > 18.5
    expect(page.get_by_role("status")).to_contain_text("any rate above about 0.1198")


def test_dragging_a_point_restarts_the_fit(open_page):
    page = open_page()
    mount(page, "descent", PLAYGROUND)
    press(page, "Play")
    start, height = centre(point(page, 1)), centre(point(page, 4))["y"]
    page.mouse.move(**start)
    page.mouse.down()
    page.mouse.move(start["x"], height)
    assert read_out(page)[:3] == [0, 1.4, 0.5]
    page.mouse.up()
    expect(page.locator(".sw-note")).to_contain_text("Settled")
    assert read_out(page)[1:] == [0.2, 4.5, 1.45]


def test_a_settled_descent_shows_the_best_line_to_every_figure(open_page):
    draw = random.Random(1)
    moved = [(2, 7), *((draw.randint(0, 100) / 20, draw.randint(0, 100) / 10) for _ in range(60))]
    page = open_page()
    settled = page.evaluate(
        """async ([settings, moved]) => {
            const { mountWidget } = await import("/static/web/widgets/index.js");
            const here = document.getElementById("here");
            return moved.map(([x, y]) => {
                const data = { x: [`${x}`, "2", "3", "4"], y: [`${y}`, "3", "5", "6"] };
                mountWidget(here, { name: "descent", settings: { ...settings, data } });
                here.querySelector(".sw-main").click();
                const figures = [...here.querySelectorAll("dd")].map((dd) => dd.textContent);
                return here.textContent.includes("the best line, to the figures") && figures;
            });
        }""",
        [{"view": VIEW, "rate": "0.05"}, moved],
    )
    assert settled[0][1] == "0.45"
    assert sum(map(bool, settled)) > 50
    for (x, y), figures in zip(moved, settled, strict=True):
        best = linear_regression([x, 2, 3, 4], [y, 3, 5, 6])
        if figures:
            shown = [float(text.replace("−", "-")) for text in figures[1:3]]
            assert shown == pytest.approx(best, abs=0.005 + 1e-9)


def test_play_moves_until_it_is_paused_and_then_runs_to_the_end(open_page):
    page = open_page(reduced_motion="no-preference")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    mount(page, "descent", {"data": POINTS, "rate": "0.01", "steps": "12"})
    expect(page.get_by_role("slider")).to_have_count(0)
    press(page, "Play")
    page.clock.run_for(1000)
    press(page, "Pause")
    paused = read_out(page)
    page.clock.run_for(1000)
    assert read_out(page) == paused
    assert 0 < paused[0] < 12
    press(page, "Play")
    page.clock.run_for(3000)
    assert read_out(page)[0] == 12
    expect(page.locator(".sw-note")).to_contain_text("Stopped after 12 steps")


def test_a_step_plays_only_after_its_prediction_and_a_run_resumes(open_page, served):
    page, token = open_page(), served.guest()
    mount_run(page, served, token)
    expect(page.get_by_text("1 of 3")).to_be_visible()
    assert read_out(page) == [0, 0, 18.5]
    press(page, "Down")
    expect(page.get_by_role("status")).to_contain_text("Not quite")
    assert read_out(page)[:2] == [2.35, 0.8]
    expect(page.get_by_role("button", name="Up")).to_be_disabled()

    page = open_page()
    mount_run(page, served, token)
    expect(page.get_by_text("2 of 3")).to_be_visible()
    page.get_by_role("textbox").fill("about a half")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).not_to_be_empty()
    assert read_out(page)[:2] == [2.35, 0.8]
    page.get_by_role("textbox").fill("0.265")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Right")
    expect(page.get_by_role("button", name="Next prediction")).to_be_focused()
    page.keyboard.press("Enter")
    press(page, "Down")
    press(page, "See how you did")
    expect(page.get_by_text("You got 2 of 3 right.")).to_be_focused()
    page.get_by_text("Worked solution").click()
    expect(page.get_by_text("It zigzags.")).to_be_visible()
    assert len(served.call("answers/", token=token).json()["results"]) == 3

    page = open_page()
    mount_run(page, served, token)
    expect(page.get_by_text("You got 2 of 3 right.")).to_be_visible()
