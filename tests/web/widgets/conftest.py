"""The widgets are tested on a bare page with a strict policy, against a real site."""

from contextlib import closing

import pytest

from tests.support import content
from tests.support.site_templates import find_suite_postgres, make_migrated_site
from tests.web.visitor import Visitor

PAGE = """<!doctype html><html lang="en"><title>Widgets</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/static/web/lesson.css">
<link rel="stylesheet" href="/static/web/widgets/widgets.css">
<main class="lesson"><h1>Widgets</h1><div id="here"><p>The fallback.</p></div></main>"""
RUN = f"""kind: descent
{content.FOUR_POINTS}
rate: 0.1
steps: [slope, {{ask: intercept, value: true}}, loss]"""


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("widgets")
    lesson = content.lesson("T.1", content.question("run", RUN, solution="It zigzags."))
    with closing(make_migrated_site(folder, find_suite_postgres(), "library")) as site:
        imported = site.run("import_course", content.write_course(folder / "T", [lesson]))
        assert imported.returncode == 0, imported.stderr
        site.serve()
        yield site


@pytest.fixture(scope="package")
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
