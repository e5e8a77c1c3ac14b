"""A lesson, a review and the admin's editor, in Firefox and in WebKit."""

import pytest

from accounts.models import Learner
from feedback.models import Report
from tests.accounts.people import PASSWORD
from tests.authoring.steps import find, lesson_url, save
from tests.support import content
from tests.support.browsers import BACKSPACE, ENTER, start_firefox, start_webkit

LONG = " + ".join(["x_i^2"] * 40)
WIDE = r"$a\hspace{90em}b$"
MATHS = rf"""
Within a line, $\frac{{a}}{{b}}$ is short, and ${LONG}$ is not.

$${LONG}$$

$$\boxed{{y = mx + c}}$$ {{#eq-line}}
"""
MEASURE = """
    const measure = (selector) => document.querySelector(selector).getBoundingClientRect();
    const [column, boxed] = [measure("p:has(mfrac)"), measure("menclose")];
    return {
        fractionIsStacked: measure("mfrac > :first-child").top < measure("mfrac > :last-child").top,
        longFormulasScroll: [...document.querySelectorAll(".scrolls")].map((box) => {
            box.scrollLeft = 50;
            return box.scrollLeft === 50 && box.getBoundingClientRect().right <= column.right;
        }),
        numberedIsInSight: column.left <= boxed.left && boxed.right <= column.right,
        secondBox: getComputedStyle(document.querySelector("menclose")).borderTopWidth,
        fonts: [...document.fonts].map((font) => font.status),
    };
"""


@pytest.fixture(scope="module", params=[start_firefox, start_webkit], ids=["firefox", "webkit"])
def started(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def window(started, live_server, transactional_db):
    # A file of the site that starts no script, where its storage can be reached.
    blank = f"{live_server.url}/static/web/icon.svg"
    started.open(blank)
    started.run("localStorage.clear(); sessionStorage.clear()")
    started.delete_cookies()
    yield started
    started.open(blank)


def test_a_lesson_is_typeset_answered_and_reported(window, publish, live_server):
    publish(content.lesson("T.1", MATHS, content.question("seven")))
    window.open(f"{live_server.url}/lessons/T.1/")
    window.find(".scrolls")
    window.wait_until("return document.fonts.status === 'loaded'")
    assert window.run(MEASURE) == {
        "fractionIsStacked": True,
        "longFormulasScroll": [True, True],
        "numberedIsInSight": True,
        "secondBox": "0px",
        "fonts": ["loaded"],
    }

    window.type("[name=value]", "14/2")
    window.reload()
    window.wait_until("return document.querySelector('[name=value]')?.value === '14/2'")
    window.click("#seven button", "Check")
    window.find("#seven .verdict", "Right.")
    window.click("#seven button", "Tell us")
    window.type("dialog textarea", "Too easy")
    window.click("dialog button", "Send")
    window.find("dialog p", "has reached us")
    report = Report.objects.get()
    assert (report.message, report.answer.response) == ("Too easy", {"value": "14/2"})

    window.click("dialog button", "Close")
    window.click("a", "Progress")
    window.find("h1", "Progress")
    window.go_back()
    window.find("#seven .verdict", "Right.")


def test_a_review_with_an_undo_ends_in_a_true_summary(window, asked, learner, clock, live_server):
    for key in ("fact", "seven"):
        learner.answer(asked[key], content.RIGHT[key])
    clock("2030-03-20 12:00")
    window.run("localStorage['slopewise.token'] = JSON.stringify(arguments[0])", learner.token)
    window.open(f"{live_server.url}/review/")
    window.find(".sitting", "Card 1 of 2")
    window.type(".sitting input", f"8{ENTER}")
    window.find(".verdict", "Not right")
    window.click("button", "Next")
    for rating, then in (("Easy", "Undo"), ("Good", "Skip")):
        window.click("button", "Show answer")
        window.click("button", rating)
        window.find(".sitting", "Missed earlier today")
        window.click("button", then)
    window.find(".tile", "Remembered1")
    window.find(".tile", "Missed1")


def test_the_editor_previews_keeps_its_text_and_merges(window, publish, client, live_server):
    publish(content.lesson("T.1", f"One. {WIDE}\n\nTwo.\n", status="draft"))
    client.force_login(Learner.objects.create_superuser("bob@example.org", PASSWORD))
    ann = Learner.objects.create_superuser("ann@example.org", PASSWORD)
    window.open(live_server.url + lesson_url("change/"))
    window.type("#id_username", ann.email)
    window.type("#id_password", PASSWORD + ENTER)
    # Below the last line, so the caret goes to the end.
    window.click(".ace_content", "Two.")
    window.press_keys(r"So $\nope$")
    window.find(".faults", "Line 11: the formula")
    window.press_keys(BACKSPACE * 5 + "pi$")
    with window.in_frame():
        window.find("math", "π")
        window.find(".wide-formula.scrolls")

    window.click("a", "History")
    window.find("h1", "History")
    save(client, find().latest.source.replace("One.", "Bob's."))
    window.go_back()
    window.find(".ace_content", r"So $\pi$")
    window.click("[name=_save]")
    window.find(".messagelist", "merged with revision 2")
    assert find().latest.author == ann
    assert find().latest.source.endswith(f"Bob's. {WIDE}\n\nTwo.\nSo $\\pi$")
