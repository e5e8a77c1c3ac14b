import pytest

from tests.support import content
from tests.support.chromium import start_playwright
from tests.web.visitor import Visitor


# Not for the session: other packages start Playwright themselves, and a thread can have only one.
@pytest.fixture(scope="package")
def launch():
    with start_playwright() as launch:
        yield launch


@pytest.fixture(scope="package")
def browser(launch):
    return launch()


@pytest.fixture
def arrive(live_server, transactional_db, browser):
    """Open a new browser. The test fails if it logs an error or calls another host."""
    visitors = []

    def open_browser(screen="desktop", browser=browser, **options):
        visitors.append(Visitor(browser, live_server.url, screen, **options))
        return visitors[-1]

    yield open_browser
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.take_faults()] == []


@pytest.fixture(scope="package")
def shared_visitor(live_server, browser):
    return Visitor(browser, live_server.url, "desktop")


@pytest.fixture
def visitor(shared_visitor, transactional_db):
    """Like `arrive()`, but in a window that is emptied and used again, which is much quicker.

    A fake clock or an init script can't be taken out, so a test that needs one calls `arrive`.
    """
    yield shared_visitor
    shared_visitor.start_afresh()
    assert shared_visitor.take_faults() == []


@pytest.fixture
def sit(asked, learner, visitor, clock):
    """Learn some questions, and open Review once they are due."""

    def open_review(*keys):
        for key in keys:
            learner.answer(asked[key], content.RIGHT[key])
        clock("2030-03-20 12:00")
        visitor.become(learner)
        return visitor.open("/review/")

    return open_review
