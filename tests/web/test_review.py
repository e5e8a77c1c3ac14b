"""A sitting in Review, and what Progress then shows."""

from playwright.sync_api import expect

from tests.support import content
from tests.web.visitor import find_kind, press


def test_a_sitting_can_be_done_by_keyboard_alone_with_fresh_numbers(sit, asked, learner, visitor):
    page = sit("fit", "way", "fact")
    fit = learner.all("review/due/")[0]["question"]
    assert fit["data"] != asked["fit"]["data"]
    expect(page.get_by_label("Slope")).to_be_focused()
    visitor.audit()
    for text in find_kind(fit).model_response().values():
        page.keyboard.type(f"{text}\n")
    for words, key in [
        ("Right.", "Enter"),
        ("Card 2 of 3", "1"),
        ("Card 2 of 3", "Enter"),
        ("Right.", "Enter"),
        ("Card 3 of 3", "Space"),
        ("A secret fact.", "3"),
    ]:
        expect(page.locator(".sitting")).to_contain_text(words)
        page.keyboard.press(key)
    expect(page.locator(".tile")).to_have_text(["Remembered3", "Missed0"])
    assert learner.due_keys() == []


def test_undo_takes_back_a_rating_even_from_the_summary(sit, asked, learner):
    page = sit("fact")
    before = learner.card(asked["fact"])
    press(page, "Show answer")
    page.get_by_role("button", name="Easy").click()
    expect(page.get_by_text("You rated this “easy”.").first).to_be_visible()
    assert learner.card(asked["fact"]) != before
    press(page, "Undo")
    expect(page.get_by_role("button", name="Show answer")).to_be_visible()
    assert learner.card(asked["fact"]) == before


def test_a_rating_that_was_undone_shows_neither_in_the_lesson_nor_in_progress(
    asked, learner, visitor
):
    learner.answer(asked["seven"], {"value": "7"})
    rating = learner.answer(asked["fact"], {"rating": "easy"})
    learner.post("review/undo/", {"answer": rating["id"]})
    visitor.become(learner)
    expect(visitor.open("/lessons/T.1/").locator("#page-tally")).to_contain_text("1 of 4")
    expect(visitor.block("fact")).not_to_contain_text("You rated")
    expect(visitor.open("/progress/").get_by_role("link", name="T.1 ·")).to_have_text("T.1 · Seven")


def test_a_skipped_card_is_still_counted_as_due(sit):
    page = sit("fit", "way", "fact")
    press(page, "Skip")
    expect(page.locator(".sitting")).to_contain_text("Card 2 of 3")
    expect(page.locator("#page-due")).to_have_text("3 due")
    press(page, "Suspend this card")
    expect(page.locator("#page-due")).to_have_text("2 due")
    press(page, "Skip")
    expect(page.locator(".tile")).to_have_text(["Remembered0", "Missed0", "Skipped2", "Suspended1"])


def test_a_missed_card_comes_round_once_more_and_is_in_the_forecast(sit, learner, visitor):
    page = sit("seven")
    for title in ("Card 1 of 1", "Card 2 of 2"):
        visitor.type_in(page.get_by_role("group", name=title), {"value": "8"})
        press(page, "Next")
    expect(page.locator(".tile")).to_have_text(["Remembered0", "Missed1"])
    expect(page.get_by_role("button", name="Go on with 1 card still due")).to_be_visible()
    counts = [day["offered"] for day in learner.all("review/forecast/?days=14")]
    assert any(counts)
    expect(page.locator(".forecast .unseen")).to_contain_text([f": {due} due" for due in counts])


def test_a_suspended_card_is_resumed_from_the_progress_page(sit, learner, visitor):
    page = sit("seven")
    press(page, "Suspend this card")
    expect(page.get_by_role("heading", name="sitting done")).to_be_visible()
    assert learner.due_keys() == []
    press(visitor.open("/progress/").locator("li", has_text="T.1 · Seven"), "Resume")
    expect(page.get_by_text("Back in Review")).to_be_visible()
    assert learner.due_keys() == ["seven"]
    expect(page.locator(".cell:not([data-level='0'])")).to_have_attribute(
        "title", "Fri 1 Mar: 1 answer"
    )


def test_a_card_that_keeps_failing_points_back_to_what_it_builds_on(
    publish, learner, visitor, clock
):
    publish(content.LINES, content.lesson("T.2", content.question("hard"), needs=["T.1"]))
    for day in range(1, 5):
        clock(f"2030-03-0{day} 12:00")
        learner.answer(learner.questions("T.2")["hard"], {"value": "8"})
    visitor.become(learner)
    links = visitor.open("/review/").locator(".banner").get_by_role("link")
    expect(links).to_have_text(["About T.2", "About T.1"])


def test_practice_is_offered_when_nothing_is_due(asked, learner, visitor, clock):
    learner.answer(asked["seven"], {"value": "7"})
    clock("2030-03-02 12:00")
    visitor.become(learner)
    page = visitor.open("/review/")
    expect(page.get_by_role("heading", name="Nothing is due")).to_be_visible()
    press(page, "Practise your weakest questions")
    visitor.type_in(page.get_by_role("group", name="Practice 1 of 1"), {"value": "7"})
    press(page, "Next")
    expect(page.get_by_role("heading", name="practice done")).to_be_visible()
    assert learner.card(asked["seven"])["due"] == "2030-03-03"
