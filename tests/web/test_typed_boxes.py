"""The grid for a matrix, and the preview under each typed box."""

from playwright.sync_api import expect

from tests.api.test_typed_answers import TYPED
from tests.web.visitor import press

PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const options = {clipboardData, bubbles: true, cancelable: true};
    cell.dispatchEvent(new ClipboardEvent("paste", options));
}"""


def test_a_grid_is_filled_by_keyboard_kept_on_reload_and_shows_its_wrong_entries(publish, visitor):
    publish(TYPED)
    page, card = visitor.open("/lessons/T.1/"), visitor.block("inverse")
    card.get_by_label("Row 1, column 1").click()
    page.keyboard.type("-2\n1\n3/2")
    press(card, "Check")
    expect(card).to_contain_text("Fill in every entry.")
    page.keyboard.type("1/2")
    expect(card.locator(".reading mtable")).to_be_visible()

    visitor.open("/lessons/T.1/")
    expect(card.get_by_label("Row 2, column 1")).to_have_value("3/2")
    press(card, "Check")
    expect(card.locator("[aria-invalid=true]")).to_have_accessible_name("Row 2, column 2")
    expect(card).to_contain_text("Check row 2, column 2.")
    visitor.audit()
    card.get_by_label("Row 1, column 2").fill("1.0")
    expect(card.locator("[aria-invalid=true]")).to_have_count(1)

    press(card, "Type or paste it as text")
    expect(card.get_by_role("textbox")).to_have_value("-2; 1.0\n3/2; 1/2")
    card.get_by_role("textbox").fill("1/2 [[-4, 2], [3, 1]]")
    press(card, "Use the grid")
    expect(card).to_contain_text("This text doesn't fit the grid.")
    card.get_by_role("textbox").fill("[[-2, 1], [1.5, 1/3]]")
    press(card, "Use the grid")
    expect(card.get_by_label("Row 2, column 2")).to_have_value("1/3")
    visitor.open("/lessons/T.1/")
    expect(card.get_by_label("Row 2, column 2")).to_have_value("1/3")
    card.get_by_label("Row 1, column 1").evaluate(PASTE, "[[-2.   1. ]\n [ 1.5 -0.5]]")
    press(card, "Check")
    expect(card.locator(".verdict")).to_have_text("Right.")
    visitor.open("/lessons/T.1/")
    expect(card.get_by_role("textbox")).to_have_value("[[-2.   1. ]\n [ 1.5 -0.5]]")


def test_a_late_reply_replaces_neither_a_newer_preview_nor_a_mark(publish, visitor):
    publish(TYPED)
    page, card = visitor.open("/lessons/T.1/"), visitor.block("drift")
    box, reply = card.get_by_role("textbox"), card.locator(".reply-to-part")
    held = []

    def hold_next(path, act):
        page.route(f"**/{path}", lambda route: held.append(route), times=1)
        with page.expect_request(f"**/{path}"):
            act()

    hold_next("typed/read/", lambda: box.fill("1 m"))
    box.fill("9 cm/yr")
    expect(reply).to_have_text("Read as 9 cm/yr")
    held.pop().continue_()

    hold_next("answers/", lambda: press(card, "Check"))
    box.fill("25 mm a year")
    expect(reply).to_have_text("Read as 25 mm/year")
    held.pop().continue_()
    expect(card).to_contain_text("before this change wasn’t right")
    expect(reply).to_have_text("Read as 25 mm/year")

    hold_next("typed/read/", lambda: box.fill("2.5 cm/year"))
    press(card, "Check")
    expect(reply).to_have_text("Right")
    held.pop().continue_()
    visitor.api.all("answers/")
    expect(reply).to_have_text("Right")
