"""Finding a lesson, reading it, and saying what is wrong with it."""

import pytest
from playwright.sync_api import expect

from accounts.models import Learner
from feedback.models import Report
from tests.support import content
from tests.support.site import wait_for
from tests.web.visitor import press

LONG = "\n".join(f"## Part {n}\n\n{'Words to fill the page. ' * 150}\n" for n in range(1, 5))
MEASURE_BARS = """bars => bars.map((bar) => {
    const base = bar.parentElement.firstElementChild, box = base.getBoundingClientRect();
    const letters = [...base.children].map((letter) => letter.getBoundingClientRect());
    return parseFloat(getComputedStyle(base).borderTopWidth) > 0 && letters.length === 2
        && letters.every(({left, right, top}) =>
            left >= box.left && right <= box.right + 0.5 && top > box.top);
})"""


def test_reading_stores_nothing_anywhere(asked, arrive):
    visitor = arrive()
    for path in ("/", "/lessons/T.1/", "/review/", "/progress/", "/reports/", "/account/"):
        visitor.open(path).mouse.wheel(0, 2000)
    assert visitor.context.storage_state() == {"cookies": [], "origins": []}
    assert {request.method for request in visitor.requests} == {"GET"}
    assert not Learner.objects.exists()


def test_a_lesson_can_be_found_and_read_without_javascript(asked, arrive):
    page = arrive(java_script_enabled=False).page
    page.goto("/")
    page.get_by_role("link", name="About T.1").click()
    expect(page.get_by_text("Some prose with")).to_be_visible()
    expect(page.locator("#fit table")).to_be_visible()


def test_an_overline_covers_both_letters_in_prose_and_in_questions(publish, visitor):
    bars = r"$\overline{xy}$ and $\overline{x^2}$"
    publish(content.lesson("T.1", f"{bars}\n", content.question("q", prompt=bars)))
    page = visitor.open("/lessons/T.1/")
    loaded = "document.fonts.ready.then((fonts) => [...fonts].map((f) => [f.family, f.status]))"
    assert page.evaluate(loaded) == [["STIX Two Math", "loaded"]]
    assert page.locator("mover > mo").evaluate_all(MEASURE_BARS) == [True] * 4


def test_a_vectors_arrow_is_over_its_letter(publish, visitor):
    publish(content.lesson("T.1", r"$\vec v$"))
    page = visitor.open("/lessons/T.1/")
    page.evaluate("document.fonts.ready")
    letter, arrow = (page.locator(f"mover > {tag}").bounding_box() for tag in ("mi", "mo"))
    assert arrow["y"] + arrow["height"] <= letter["y"] + 1
    assert arrow["x"] < letter["x"] + letter["width"] / 2 < arrow["x"] + arrow["width"]


def test_wide_maths_scrolls_by_itself_on_a_phone(publish, arrive):
    formula = " + ".join(f"x_{{{n}}}" for n in range(30))
    publish(content.lesson("T.1", f"Inline ${formula}$.\n\n$${formula}$$\n\n$$x$$"))
    visitor = arrive("phone")
    expect(visitor.open("/lessons/T.1/").locator("[tabindex]:has(> math)")).to_have_count(2)
    visitor.audit()


def test_a_link_to_a_folded_block_unfolds_it(publish, visitor):
    folded = "::: {.deeper #proof}\nFolded words.\n:::\n"
    publish(content.lesson("T.1", "See [the proof](#proof).\n", folded))
    page = visitor.open("/lessons/T.1/")
    expect(page.get_by_text("Folded words.")).to_be_hidden()
    page.get_by_role("link", name="the proof").click()
    expect(page.get_by_text("Folded words.")).to_be_visible()
    visitor.open("/")
    expect(visitor.open("/lessons/T.1/#proof").get_by_text("Folded words.")).to_be_visible()


def test_the_first_key_press_offers_to_skip_to_the_content(asked, visitor):
    page = visitor.open("/lessons/T.1/")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()


@pytest.mark.parametrize("browser_only", [False, True])
def test_continue_leads_back_to_where_the_reader_left(publish, learner, arrive, browser_only):
    publish(content.lesson("T.1", LONG, content.question("q")))
    visitor = arrive()
    visitor.become(learner)
    visitor.open("/search/")
    visitor.keep_to_browser(browser_only)
    visitor.page.clock.install()
    page = visitor.open("/lessons/T.1/")
    page.get_by_role("link", name="Part 3").click()
    expect(page.get_by_role("link", name="Part 3")).to_have_attribute("aria-current", "location")
    page.clock.run_for(5000)
    page.get_by_role("link", name="Courses").click()
    page.wait_for_url("/")
    wait_for(lambda: browser_only or learner.get("progress/")["resume"])
    visitor.open("/").locator(".tile").get_by_role("link", name="About T.1").click()
    page.wait_for_url("/lessons/T.1/#*")
    expect(visitor.settle().locator("#part-3 + .block")).to_be_in_viewport()
    expect(visitor.open("/lessons/T.1/").locator(".resume")).to_contain_text("Part 3")
    assert (learner.get("progress/")["resume"] is None) == browser_only


def test_a_lock_says_why_and_opens_once_the_prerequisite_is_completed(publish, visitor):
    later = content.lesson("T.2", "Later words.\n", content.question("q"), needs=["T.1"])
    publish(content.lesson("T.1", content.question("p")), later, settings="locks: binding")
    visitor.expected_failures.append("403")
    page = visitor.open("/")
    expect(page.locator('[data-lesson="T.2"]')).to_contain_text("Opens after About T.1")
    visitor.open("/lessons/T.2/")
    visitor.audit()
    visitor.open("/lessons/T.1/")
    visitor.type_in(visitor.block("p"), {"value": "7"})
    expect(page.get_by_role("heading", name="Lesson completed")).to_be_visible()
    visitor.open("/lessons/T.2/")
    expect(page.get_by_text("Later words.")).to_be_visible()
    visitor.type_in(visitor.block("q"), {"value": "7"})
    expect(page.get_by_role("heading", name="Lesson completed")).to_be_visible()


def test_a_lesson_without_questions_is_completed_by_saying_so(publish, visitor):
    publish(content.lesson("T.1", "Words."), content.lesson("T.2", "More.", needs=["T.1"]))
    page = visitor.open("/lessons/T.1/")
    press(page, "Mark as read")
    expect(page.get_by_role("link", name="Next: About T.2")).to_be_visible()
    assert visitor.api.states() == {"T.1": "completed", "T.2": "ready"}


def test_search_leads_to_the_block_and_keeps_the_query_as_text(publish, visitor):
    publish(content.lesson("T.1", LONG, "The rare (word) is here."))
    page = visitor.open("/search/?q=<b>nothing</b>")
    expect(page.locator("#page-count")).to_have_text("No lesson has “<b>nothing</b>”.")
    page.get_by_role("searchbox").fill("(word)")
    expect(page.locator("mark")).to_have_text("(word)")
    visitor.audit()
    page.get_by_role("link", name="About T.1").click()
    expect(page.get_by_text("The rare (word) is here.", exact=True)).to_be_in_viewport()


def test_a_report_names_its_block_or_answer_and_shows_the_reply(asked, visitor):
    page = visitor.open("/lessons/T.1/")
    visitor.type_in(visitor.block("seven"), {"value": "8"})
    expect(visitor.block("seven")).to_contain_text("Not right")
    paragraph = page.locator(".block", has_text="Some prose")

    def send(message):
        page.get_by_label("Your message").fill(message)
        press(page, "Send")
        press(page, "Close")
        return Report.objects.get(message=message)

    visitor.block("seven").get_by_role("button", name="Tell us").click()
    visitor.audit()
    assert send("Surely 8.").answer.response == {"value": "8"}
    paragraph.hover()
    press(page, "Tell us")
    report = send("<i>Unclear</i>")
    assert report.block == paragraph.get_attribute("id")

    report.replies.create(message="Reworded, thanks.")
    for path in ("/lessons/T.1/", "/reports/"):
        shown = visitor.open(path).locator(".report", has_text="<i>Unclear</i>")
        expect(shown).to_contain_text("Reworded, thanks.")
