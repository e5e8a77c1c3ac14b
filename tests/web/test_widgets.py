"""The widgets in a real browser, on a bare page with a strict policy, against a real site."""

import random
import uuid
from statistics import linear_regression

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import content
from tests.support.site import Site
from tests.support.site_templates import find_suite_postgres
from tests.web.visitor import Visitor, press

PAGE = """<!doctype html><html lang="en"><title>Widgets</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/static/web/lesson.css">
<link rel="stylesheet" href="/static/web/widgets/widgets.css">
<main class="lesson"><h1>Widgets</h1><div id="here"><p>The fallback.</p></div></main>"""
POINTS = {"x": ["1", "2", "3", "4"], "y": ["2", "3", "5", "6"]}
VIEW = {"x": ["0", "5"], "y": ["0", "10"]}
FITTER = {"data": POINTS, "view": VIEW, "start": {"slope": "1", "intercept": "3/2"}}
PLAYGROUND = {
    "data": POINTS,
    "view": VIEW,
    "rate": "0.05",
    "playground": "true",
    "presets": [
        {"label": "Outlier", "data": {**POINTS, "y": ["9", "3", "5", "6"]}, "note": "<b>Far</b>"},
        {"label": "On a line", "data": {**POINTS, "y": ["3", "5", "7", "9"]}},
        {"label": "Just small enough", "rate": "0.119"},
        {"label": "Too large", "rate": "0.121"},
    ],
}
RUN = f"""kind: descent
{content.FOUR_POINTS}
rate: 0.1
steps: [slope, {{ask: intercept, value: true}}, loss]"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("widgets")
    site = Site(folder, find_suite_postgres())
    lesson = content.lesson("T.1", content.question("run", RUN, solution="It zigzags."))
    try:
        site.serve("--demo")
        imported = site.run("import_course", content.write_course(folder / "T", [lesson]))
        assert imported.returncode == 0, imported.stderr
        yield site
    finally:
        site.close()


@pytest.fixture(scope="module")
def shared_window(served, browser):
    window = open_window(browser, served)
    yield window
    window.context.close()


@pytest.fixture
def open_page(served, browser, shared_window):
    """Load the bare page. Only a test that gives options pays for a window of its own."""
    own = []

    def open_page(**options):
        if options:
            own.append(open_window(browser, served, **options))
        page = (own[-1] if options else shared_window).page
        page.goto("/bare")
        page.evaluate("document.body.style.background = 'var(--paper)'")
        return page

    yield open_page
    for window in own:
        window.context.close()
    shared_window.page.mouse.up()
    assert [fault for window in (*own, shared_window) for fault in window.take_faults()] == []


def open_window(browser, site, screen="desktop", **options):
    window = Visitor(browser, site.url, screen, **options)
    policy = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
    window.page.route(
        "**/bare", lambda route: route.fulfill(body=PAGE, content_type="text/html", headers=policy)
    )
    return window


def mount(page, name, settings):
    return page.evaluate(
        """async (widget) => (await import("/static/web/widgets/index.js"))
            .mountWidget(document.getElementById("here"), widget)""",
        {"name": name, "settings": settings},
    )


def mount_run(page, site, token):
    (question,) = site.call("lessons/T.1/").json()["questions"]

    def submit(response):
        shown = {"question": question["id"], "variant": question["variant"]}
        body = {"id": str(uuid.uuid4()), "response": response, **shown}
        return site.call("answers/", body, token).json()

    # A window keeps its exposed functions, and refuses a name twice.
    name = f"send_{uuid.uuid4().hex}"
    page.expose_function(name, submit)
    page.evaluate(
        """async ([question, run, name]) => (await import("/static/web/widgets/index.js"))
            .mountRun(document.getElementById("here"), question, {
                load: async () => run,
                async submit(response) {
                    const receipt = await window[name](response);
                    if (receipt.detail) throw new Error(receipt.detail);
                    return receipt;
                },
            })""",
        [question, site.call(f"runs/{question['id']}/", token=token).json(), name],
    )


def read_out(page):
    return [float(text.replace("−", "-")) for text in page.locator("dd").all_inner_texts()]


def point(page, number):
    return page.get_by_role("slider", name=f"Point {number}")


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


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


def test_points_that_share_one_x_have_no_best_line(open_page):
    page = open_page()
    mount(page, "line-fitter", {"data": {"x": ["0.1"] * 3, "y": ["1", "2", "3"]}})
    expect(page.get_by_text("no one line is best")).to_be_visible()
    assert read_out(page)[1] == pytest.approx(2 / 3, abs=1e-3)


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
