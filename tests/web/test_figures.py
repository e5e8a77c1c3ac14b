"""What a screen says agrees with the log."""

import pytest
from playwright.sync_api import expect

from tests.support import content
from tests.web.visitor import find_kind, press

TICKS = """kind: choice
multiple: true
choices:
  - {key: a, text: Apples, correct: true, feedback: They grow on trees.}
  - {key: b, text: Bricks, feedback: They are baked.}
  - {key: c, text: Cherries, correct: true}
"""
COUNT_LINES = """titles => titles.map((title) => {
    const range = document.createRange();
    range.selectNodeContents(title);
    return range.getClientRects().length;
})"""
WITHOUT_NEWER_FEATURES = """
    for (const name of ["at", "findLast", "findLastIndex", "toReversed", "toSorted", "with"])
        delete Array.prototype[name];
    delete AbortSignal.timeout; delete Object.hasOwn; delete window.structuredClone;
    delete Intl.supportedValuesOf; delete Navigator.prototype.locks;
    delete HTMLDialogElement.prototype.showModal; delete HTMLDialogElement.prototype.close;
"""


def test_a_miss_stays_a_miss_through_undo_and_reload(publish, learner, visitor, clock):
    fact = content.question("fact", "kind: recall", solution="A fact.")
    publish(content.lesson("T.1", fact, content.question("seven")))
    asked = learner.questions("T.1")
    for key, question in asked.items():
        learner.answer(question, content.RIGHT[key])
    clock("2030-03-20 12:00")
    visitor.become(learner)
    page = visitor.open("/review/")
    visitor.answer_rightly(page, asked["fact"])
    visitor.type_in(page, {"value": "8"})
    expect(page.locator(".verdict")).to_contain_text("Not right")
    press(page, "Undo")
    visitor.answer_rightly(page, asked["fact"])
    visitor.type_in(page, {"value": "7"})
    press(page, "Next")
    expect(page.locator(".tile")).to_have_text(["Remembered1", "Missed1"])
    page.reload()
    expect(page.locator(".tile")).to_have_text(["Remembered1", "Missed1"])


def test_a_card_whose_solution_was_seen_before_a_skip_counts_as_missed(sit, visitor):
    page = sit("seven")
    press(page, "Show solution")
    expect(page.get_by_text("Seven secrets.")).to_be_visible()
    press(page, "Skip")
    press(page, "Go on with 1 card still due")
    visitor.type_in(page, {"value": "7"})
    press(page, "Next")
    if visitor.api.all("review/due/"):
        expect(page.get_by_role("group", name="Card 2 of 2")).to_be_visible()
        press(page, "Skip")
    expect(page.locator(".tile")).to_contain_text(["Remembered0", "Missed1"])


def test_cards_past_the_daily_limit_are_said_to_wait(sit, learner, visitor):
    learner.patch("me/", {"daily_limit": 1})
    page = sit("seven", "way", "fact")
    visitor.type_in(page, {"value": "7"})
    press(page, "Next")
    expect(page.get_by_text("2 more cards wait for tomorrow")).to_be_visible()
    expect(visitor.open("/review/").get_by_role("main")).not_to_contain_text("Nothing is due")
    expect(page.locator(".forecast .unseen").first).to_contain_text(": 0 due")
    expect(visitor.open("/").locator("#page-today")).to_contain_text("2 more for tomorrow")


def test_a_sitting_finished_offline_catches_up(sit, asked, visitor):
    page = sit("seven", "way")
    visitor.go_offline()
    visitor.type_in(page, {"value": "7"})
    press(page, "Next")
    visitor.answer_rightly(page, asked["way"])
    press(page, "Next")
    expect(page.locator(".tile")).to_have_text(["Waiting to be sent2"])
    visitor.context.set_offline(False)
    expect(page.locator(".tile")).to_have_text(["Remembered2", "Missed0"])
    expect(page.locator("#page-notices")).to_be_empty()
    expect(page.locator("#page-due")).to_be_hidden()


def test_what_was_said_while_offline_is_taken_back_on_reconnecting(asked, visitor):
    page = visitor.open("/lessons/T.1/")
    visitor.keep_to_browser()
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(visitor.block("seven")).to_contain_text("Right.")
    visitor.go_offline()
    visitor.keep_to_browser(False)
    press(visitor.block("fit"), "Hint")
    expect(page.locator(".colophon")).to_contain_text("when the connection is back")
    expect(visitor.block("fit")).to_contain_text("can’t be reached")
    visitor.context.set_offline(False)
    expect(page.locator(".colophon")).to_contain_text("1 answer uploaded")
    expect(page.locator("body")).not_to_contain_text("can’t be reached")


def test_the_badge_is_on_every_page_and_follows_resume(sit, learner, asked, visitor):
    sit("seven", "way")
    learner.post(f"review/cards/{asked['way']['id']}/suspend/", status=204)
    expect(visitor.open("/account/").locator("#page-due")).to_have_text("1 due")
    press(visitor.open("/progress/"), "Resume")
    expect(visitor.page.locator("#page-due")).to_have_text("2 due")


@pytest.mark.parametrize("browser_only", [False, True])
def test_help_that_the_server_did_not_see_counts_after_a_reload(asked, visitor, browser_only):
    page, card = visitor.open("/lessons/T.1/"), visitor.block("seven")
    visitor.keep_to_browser(browser_only)
    press(card, "Hint")
    press(card, "Show solution")
    expect(card).to_contain_text("Seven secrets.")
    page.reload()
    visitor.type_in(card, {"value": "7"})
    expect(card).to_contain_text("Right.")
    visitor.keep_to_browser(False)
    visitor.open("/")
    (answer,) = visitor.api.all("answers/")
    assert (answer["hints_used"], answer["saw_solution"]) == (1, True)
    assert visitor.api.get("review/summary/")["missed"] == 1


def test_the_calendar_has_a_cell_for_every_day_that_it_lists(asked, learner, visitor, clock):
    for moment in ("2029-09-04T12:00:00Z", "2030-03-04T11:00:00Z"):
        clock("2030-03-04 12:00")
        learner.answer(asked["seven"], {"value": "7"}, answered_at=moment)
    learner.patch("me/", {"time_zone": "Pacific/Pago_Pago"})
    visitor.become(learner)
    cells = visitor.open("/progress/").locator(".cell[data-level='1']")
    titles = cells.evaluate_all("cells => cells.map((cell) => cell.title.slice(0, 9))")
    assert titles == ["Tue 4 Sep", "Mon 4 Mar"]


def test_each_tick_is_shown_for_what_it_is(publish, visitor):
    publish(content.lesson("T.1", content.question("q", TICKS)))
    page = visitor.open("/lessons/T.1/")
    for fruit in ("Apples", "Bricks"):
        page.get_by_label(fruit).check()
    press(page, "Check")
    for _ in range(2):
        expect(page.locator(".option")).to_have_text(["ApplesRight", "BricksNot right", "Cherries"])
        expect(page.locator(".feedback")).to_have_text(
            "Right: ApplesThey grow on trees. Not right: BricksThey are baked."
        )
        visitor.open("/lessons/T.1/")
    visitor.audit()
    page.get_by_label("Bricks").uncheck()
    press(page, "Check again")
    expect(page.locator(".feedback")).to_contain_text("there is more to tick")


def test_a_run_ends_with_its_solution_even_after_a_wrong_prediction(publish, anyone, visitor):
    run = f"kind: descent\n{content.FOUR_POINTS}\nrate: 0.1\nsteps: [slope]"
    publish(content.lesson("T.1", content.question("run", run, solution="Step by step.")))
    assert find_kind(anyone.questions("T.1")["run"]).predict(1)["prediction"] == "up"
    page = visitor.open("/lessons/T.1/")
    press(page, "Down")
    press(page, "See how you did")
    for _ in range(2):
        page.get_by_text("Worked solution").click()
        expect(page.get_by_text("Step by step.")).to_be_visible()
        visitor.open("/lessons/T.1/")


def test_the_pages_need_nothing_that_safari_15_lacks(asked, arrive):
    visitor = arrive()
    visitor.page.add_init_script(WITHOUT_NEWER_FEATURES)
    page = visitor.open("/lessons/T.1/")
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(visitor.block("seven")).to_contain_text("Right.")
    press(page, "Tell us about this lesson")
    page.get_by_label("Your message").fill("Hello.")
    press(page, "Send")
    press(page, "Close")
    expect(page.get_by_role("dialog")).to_be_hidden()
    for path in ("/", "/review/", "/progress/", "/reports/", "/account/"):
        expect(visitor.open(path).locator("#page-failure")).to_be_empty()


def test_with_large_text_on_a_phone_no_title_breaks_inside_a_word(publish, arrive):
    word = "multicollinearity"
    publish(content.lesson("T.1", f"## {word}\n").replace("About T.1", word))
    visitor = arrive("phone")
    for path, titles in [("/", ".trail li > a"), ("/lessons/T.1/", "main h1, .block h2")]:
        page = visitor.open(path)
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert set(page.locator(titles).evaluate_all(COUNT_LINES)) == {1}


def test_a_lesson_marked_as_read_offline_says_so_and_catches_up(publish, visitor):
    publish(content.lesson("T.1", "Words."))
    page = visitor.open("/lessons/T.1/")
    visitor.go_offline()
    press(page, "Mark as read")
    expect(page.locator("#page-notices")).to_contain_text("1 change saved here")
    visitor.context.set_offline(False)
    expect(page.locator("#page-notices")).to_be_empty()
    expect(page.get_by_role("heading", name="Lesson completed")).to_be_visible()
    assert visitor.api.states() == {"T.1": "completed"}


def test_a_slow_clock_does_not_date_an_answer_before_the_solution(asked, learner, arrive):
    visitor = arrive()
    visitor.page.add_init_script("const real = Date.now; Date.now = () => real() - 60_000")
    visitor.become(learner)
    visitor.open("/lessons/T.1/")
    learner.reveal(asked["seven"], "solution")
    visitor.open("/lessons/T.1/")
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(visitor.block("seven")).to_contain_text("Right")
    assert [answer["saw_solution"] for answer in learner.all("answers/")] == [True]
