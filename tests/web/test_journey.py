"""The bundled lessons, from a first visit to a later day's review."""

import pytest
from playwright.sync_api import expect

from tests.web.visitor import find_kind, press

FULL_LESSONS = ["ML01.4.2", "ML01.5.1"]


@pytest.mark.parametrize(("screen", "scheme"), [("desktop", "light"), ("phone", "dark")])
def test_a_newcomer_finishes_both_full_lessons_and_a_later_review(
    arrive, library, anyone, clock, screen, scheme
):
    visitor = arrive(screen, color_scheme=scheme)
    page = visitor.open("/")
    visitor.audit()

    for code in FULL_LESSONS:
        visitor.open("/").locator(f'[data-lesson="{code}"] > a').click()
        page.wait_for_url(f"/lessons/{code}/")
        visitor.settle()
        questions = anyone.get(f"lessons/{code}/")["questions"]
        expect(page.locator(".question")).to_have_count(len(questions))
        for card, question in zip(page.locator(".question").all(), questions, strict=True):
            status = card.locator(".question-head .status")
            # A question that both lessons ask is done already.
            if status.text_content() != "Done":
                visitor.answer_rightly(card, question)
            expect(status).to_have_text("Done")
        expect(page.get_by_role("heading", name="Lesson completed")).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach((box) => (box.open = true))")
        visitor.audit()

    clock("2030-03-20 12:00")
    due = [item["question"] for item in visitor.api.all("review/due/")]
    assert len(due) == len(visitor.api.all("review/cards/")) > 10
    visitor.open("/")
    visitor.audit()
    links = page.locator(".masthead nav a:not([hidden])")
    tops = links.evaluate_all("links => links.map((a) => a.offsetTop)")
    assert len(set(tops)) == 1
    page.get_by_role("link", name=f"{len(due)} due", exact=True).click()
    learner, answered, covered = visitor.api, 0, set()
    for question in due:
        if question["id"] in covered:
            continue
        title = f"Card {answered + 1} of {len(due) - len(covered)}"
        card = page.get_by_role("group", name=title, exact=True)
        visitor.answer_rightly(card, question)
        answered += 1
        if question["kind"] not in ("recall", "explain"):
            expect(card.locator(".verdict")).to_have_text("Right.")
            excused = learner.get("review/summary/")["covered"]
            covered = {item["question_id"] for item in excused}
            if any(item["covered_by"] == question["id"] for item in excused):
                expect(page.get_by_text("That answer also counts for")).to_be_visible()
            press(page, "Next")
    assert answered + len(covered) == len(due)
    expect(page.locator(".tile")).to_have_text(
        [f"Remembered{answered}", "Missed0", f"Covered{len(covered)}"]
    )
    visitor.audit()

    # Being covered does nothing towards mastery, so those cards need answers of their own.
    for question in due:
        if question["id"] in covered:
            assert learner.answer(question, dict(find_kind(question).model_response()))["correct"]
    states = visitor.api.states()
    assert [states[code] for code in FULL_LESSONS] == ["mastered", "mastered"]
    visitor.open("/progress/")
    expect(page.locator("main .state[data-state=mastered]")).to_have_count(
        list(states.values()).count("mastered")
    )
    visitor.audit()
