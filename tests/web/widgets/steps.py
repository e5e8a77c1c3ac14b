"""Settings for the widgets, and ways to start and read them."""

import uuid

import pytest
from playwright.sync_api import expect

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


def test_points_that_share_one_x_have_no_best_line(open_page):
    page = open_page()
    mount(page, "line-fitter", {"data": {"x": ["0.1"] * 3, "y": ["1", "2", "3"]}})
    expect(page.get_by_text("no one line is best")).to_be_visible()
    assert read_out(page)[1] == pytest.approx(2 / 3, abs=1e-3)
