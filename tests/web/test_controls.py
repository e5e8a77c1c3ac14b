"""Ordering and matching in a browser, and the controls on staff's pages."""

from playwright.sync_api import expect

from courses.models import Lesson
from quizzes.models import Answer
from tests.api.samples import SETTINGS, answer_rightly, publish_everything
from tests.support.content import lesson, question
from tests.web.visitor import press

BOTH = lesson("T.1", question("order", SETTINGS["order"]), question("match", SETTINGS["match"]))


def test_items_are_ordered_by_keyboard_and_a_draft_outlives_a_reload(publish, visitor):
    publish(BOTH)
    page, card = visitor.open("/lessons/T.1/"), visitor.block("order")
    announcer, placed = page.locator("#page-announcer"), card.locator(".placed > li > div")
    press(card, "Check")
    expect(card.locator(":focus")).to_have_class("option")
    for text in ("Guess", "Square", "Average", "Subtract"):
        card.get_by_role("button", name=f"Add: {text}").press("Enter")
    card.get_by_role("button", name="Move up: Subtract").press("Space")
    expect(announcer).to_have_text("Moved. Subtract: position 3 of 4.")
    card.get_by_role("button", name="Remove: Guess").press("Enter")
    expect(card.get_by_role("button", name="Add: Guess")).to_be_focused()

    page.reload()
    expect(placed).to_have_text(["Square", "Subtract", "Average"])
    press(card, "Check")
    expect(card).to_contain_text("Partly right: 67%")
    expect(card).to_contain_text("One pair is the wrong way round.")
    card.get_by_role("button", name="Move up: Subtract").press("Enter")
    page.keyboard.press("Enter")
    expect(announcer).to_have_text("Already first.")
    press(card, "Check again")
    expect(card).to_contain_text("Done")
    press(card, "Answer it afresh")
    expect(placed).to_have_count(0)


def test_both_are_answered_on_a_phone(publish, arrive):
    publish(BOTH)
    visitor = arrive("phone")
    page, order, match = visitor.open("/lessons/T.1/"), *map(visitor.block, ("order", "match"))
    for name in ("Add: Square", "Add: Subtract", "Move down: Square"):
        order.get_by_role("button", name=name).tap()
    expect(order.locator(".placed > li > div")).to_have_text(["Subtract", "Square"])
    square = match.locator("option", has_text="x²").first.get_attribute("value")
    match.get_by_label("Line").select_option(square)
    expect(page.locator("#page-announcer")).to_contain_text("x². 1 of 2 matched.")
    press(match, "Check")
    expect(match.get_by_label("Parabola")).to_be_focused()

    page.reload()
    match.get_by_label("Parabola").select_option(square)
    match.get_by_role("button", name="Check").tap()
    expect(match).to_contain_text("Partly right: 50%")
    expect(match.get_by_label("Line")).to_have_accessible_description("Not right")
    visitor.audit()


def test_reviews_shortcuts_place_items_and_leave_a_menu_its_letters(
    publish, learner, visitor, clock
):
    publish(BOTH)
    for shown in learner.questions("T.1").values():
        learner.answer(shown, answer_rightly(shown))
    clock("2030-03-20 12:00")
    visitor.become(learner)
    page = visitor.open("/review/")
    expect(page.locator(".question")).to_be_visible()
    for _ in range(2):
        if page.locator(".ordering").count():
            for text in ("Subtract", "Square", "Average"):
                offer = page.get_by_role("button", name=f"Add: {text}")
                page.keyboard.press(offer.get_attribute("data-key"))
            press(page, "Check")
            press(page, "Next")
        else:
            page.get_by_label("Line").press("n")
            expect(page.get_by_label("Line")).to_be_focused()
            press(page, "Skip")
    newest, *earlier = learner.all("answers/")
    assert (newest["key"], newest["correct"], len(earlier)) == ("order", True, 2)


def test_staff_get_the_same_controls_in_the_preview_and_beside_an_answer(
    publish, learner, admin_client, arrive
):
    publish_everything(publish)
    asked, visitor = learner.questions("T.1"), arrive()
    session = {"name": "sessionid", "value": admin_client.cookies["sessionid"].value}
    visitor.context.add_cookies([session | {"url": visitor.origin}])
    page = visitor.page
    page.goto(f"/admin/courses/lesson/{Lesson.objects.get(code='T.1').pk}/change/")
    preview = page.frame_locator("iframe")
    expect(preview.locator(".for-control")).to_have_count(len(asked))
    for key in ("several", "ticked", "descent"):
        visitor.answer_rightly(preview.locator(f"#{key}"), asked[key])
        expect(preview.locator(f"#{key}")).to_contain_text("Score: 100%.")
    assert not Answer.objects.exists()

    def open_answer(key):
        answer = learner.answer(asked[key], answer_rightly(asked[key]))
        page.goto(f"/admin/quizzes/answer/{answer['id']}/change/")
        return page.locator(".for-control")

    placed = open_answer("order").locator(".placed > li > div")
    expect(placed).to_have_text(["Subtract", "Square", "Average"])
    expect(open_answer("one").get_by_role("radio", name="A")).to_be_checked()
    expect(open_answer("descent")).to_contain_text("What is the slope w after this step?")
