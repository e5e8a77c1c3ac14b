"""Covered cards, one course's queue, and what follows a miss."""

import pytest
from playwright.sync_api import expect

from tests.review.covering import RIGHT, WRONG, covering
from tests.support.content import lesson, question
from tests.web.visitor import press


@pytest.fixture
def asked(publish, learner, visitor, clock):
    fact = question("fact", "kind: recall\ncovers: [base]", solution="So.")
    publish(lesson("T.1", covering("base"), covering("spare"), fact))
    publish(lesson("U.1", covering("top", "T.1#base", is_drawn=True)), code="U")
    visitor.become(learner)
    return learner.questions("T.1") | learner.questions("U.1")


def test_a_covered_card_is_named_and_skipped_until_the_rating_is_undone(
    asked, learner, visitor, clock
):
    for key in ("base", "spare", "top"):
        learner.answer(asked[key], RIGHT)
    learner.answer(asked["fact"], {"rating": "good"})
    clock("2030-03-03 12:00")
    page = visitor.open("/review/")
    page.get_by_role("link", name="Course T · 3").click()
    expect(page.locator(".sitting")).to_contain_text("Card 1 of 3")
    for is_undone in (True, False):
        press(page, "Show answer")
        page.get_by_role("button", name="Good").click()
        expect(page.get_by_role("group", name="Card 2 of 2")).to_be_visible()
        expect(page.locator(".news")).to_contain_text("1 other card: T.1 · Base")
        if is_undone:
            press(page, "Undo")
            expect(page.get_by_role("group", name="Card 1 of 3")).to_be_visible()
    visitor.type_in(page.get_by_role("group", name="Card 2 of 2"), RIGHT)
    press(page, "Next")
    expect(page.locator(".tile")).to_have_text(["Remembered2", "Missed0", "Covered1"])
    expect(page.locator("#page-due")).to_have_text("1 due")
    visitor.audit()


def test_two_misses_in_review_lead_to_an_easier_question_and_back(asked, learner, visitor, clock):
    learner.answer(asked["top"], RIGHT)
    clock("2030-03-03 12:00")
    page = visitor.open("/review/")
    visitor.type_in(page.get_by_role("group", name="Card 1 of 1"), WRONG)
    press(page, "Try it with new numbers")
    missed = learner.all("review/cards/")
    retry = page.get_by_role("group", name="New numbers")
    retry.get_by_role("textbox").fill("8")
    page.reload()
    expect(retry.get_by_role("textbox")).to_have_value("8")
    press(retry, "Check")
    press(page, "Step back to “About T.1”")
    visitor.type_in(page.get_by_role("group", name="A step back"), RIGHT)
    press(page, "Back to the question, with new numbers")
    visitor.type_in(retry, RIGHT)
    press(page, "Next")
    expect(page.get_by_role("heading", name="sitting done")).to_be_visible()
    assert learner.all("review/cards/") == missed
    assert len({answer["variant"] for answer in learner.all("answers/")}) == 5


def test_new_numbers_can_complete_a_lesson_and_more_practice_follows(asked, learner, visitor):
    page = visitor.open("/lessons/U.1/")
    visitor.type_in(page.get_by_role("group", name="Question 1"), WRONG)
    press(page, "Try it with new numbers")
    visitor.type_in(page.get_by_role("group", name="New numbers"), RIGHT)
    expect(page.get_by_role("heading", name="Lesson completed")).to_be_visible()
    card = learner.card(asked["top"])
    page.get_by_role("link", name="More practice").click()
    visitor.type_in(page.get_by_role("group", name="Practice 1 of 1"), WRONG)
    press(page, "Next")
    page.get_by_role("link", name="Back to the lesson").click()
    expect(page.locator("#page-tally")).to_contain_text("1 of 1")
    expect(page.get_by_role("textbox").first).to_have_value("8")
    assert learner.card(asked["top"]) == card
