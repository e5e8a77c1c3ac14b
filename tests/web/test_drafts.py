"""Typed text is never lost."""

import pytest
from playwright.sync_api import expect

from quizzes.models import Answer
from tests.support import content
from tests.web.visitor import press

ESSAY = content.question("why", "kind: explain\nrubric: [{key: a, text: A}]", solution="Because.")
RUN = f"kind: descent\n{content.FOUR_POINTS}\nrate: 0.1\nsteps: [{{ask: slope, value: true}}]"
BLOCK_STORAGE = """for (const name of ['localStorage', 'sessionStorage'])
    Object.defineProperty(window, name, {get() { throw new Error('Denied') }})"""


@pytest.mark.parametrize("blocked", [False, True])
def test_every_kind_of_box_outlives_a_reload_and_back(publish, arrive, blocked):
    publish(content.LINES + ESSAY + content.question("run", RUN))
    visitor = arrive()
    if blocked:
        visitor.page.add_init_script(BLOCK_STORAGE)
    page = visitor.open("/lessons/T.1/")
    typed = {"#fit [name=mse]": "1/", "#why textarea": "Two\nlines", "#run .sw-input": "2,35"}
    for box, text in typed.items():
        page.locator(box).fill(text)
    page.get_by_label("Down").check()
    press(page, "Compare with the model answer")
    page.locator("#why [value=a]").check()

    page.reload()
    visitor.open("/search/")
    page.go_back()
    for box, text in typed.items():
        expect(page.locator(box)).to_have_value(text)
    expect(page.get_by_label("Down")).to_be_checked()
    press(page, "Compare with the model answer")
    press(page, "Save")
    expect(visitor.block("why")).to_contain_text("Done")
    assert Answer.objects.get().response == {"text": "Two\nlines", "ticked": ["a"]}


def test_a_second_tab_carries_on_from_the_first_ones_text(asked, visitor):
    page, other = visitor.open("/lessons/T.1/"), visitor.open_tab("/lessons/T.1/")
    page.get_by_label("Slope").fill("1.4")
    expect(other.get_by_label("Slope")).to_have_value("1.4")
    other.get_by_label("Intercept").fill("0.5")
    page.reload()
    expect(page.get_by_label("Slope")).to_have_value("1.4")
    expect(page.get_by_label("Intercept")).to_have_value("0.5")


@pytest.mark.parametrize(
    ("sent", "words"), [("7", "was right"), ("8", "wasn’t right"), ("7/", "couldn’t be marked")]
)
def test_a_late_mark_leaves_newer_text_alone(asked, visitor, sent, words):
    page, card = visitor.open("/lessons/T.1/"), visitor.block("seven")
    visitor.go_offline()
    visitor.type_in(card, {"value": sent})
    expect(card).to_contain_text("Waiting to be sent")
    card.get_by_role("textbox").fill("21/3")
    visitor.context.set_offline(False)
    expect(card).to_contain_text(f"before this change {words}")
    expect(card.get_by_role("textbox")).to_have_value("21/3")
    expect(card.get_by_role("textbox")).to_be_editable()
    expect(card.locator(".verdict")).to_be_hidden()
    page.reload()
    expect(visitor.settle().locator("#seven input")).to_have_value("21/3")


def test_an_answer_on_a_stalled_network_is_back_at_once_after_a_reload(asked, learner, visitor):
    visitor.become(learner)
    page, card, stalled = visitor.open("/lessons/T.1/"), visitor.block("seven"), []
    page.route("**/api/v1/answers/**", lambda route: stalled.append(route))
    with page.expect_request("**/answers/"):
        visitor.type_in(card, {"value": "14/2"})
    with page.expect_request("**/answers/batch/"):
        page.reload()
    expect(card.get_by_role("textbox")).to_have_value("14/2")
    expect(card).to_contain_text("Waiting to be sent")
    page.unroute_all()
    expect(card.locator(".verdict")).to_have_text("Right.")
    assert Answer.objects.count() == 1
    assert visitor.list_stored() == ["owner", "token"]


def test_a_refused_answer_is_still_there_after_a_reload(asked, visitor):
    visitor.expected_failures.append("422")
    page = visitor.open("/lessons/T.1/")
    visitor.type_in(visitor.block("seven"), {"value": "7/"})
    expect(page.locator("[aria-invalid=true]")).to_be_visible()
    page.reload()
    expect(page.locator("#seven input")).to_have_value("7/")


def test_undo_gives_an_explanation_back(publish, learner, visitor, clock):
    publish(content.lesson("T.1", ESSAY))
    learner.answer(learner.questions("T.1")["why"], {"text": "Old words.", "ticked": ["a"]})
    clock("2030-03-20 12:00")
    visitor.become(learner)
    page = visitor.open("/review/")
    page.get_by_role("textbox").fill("New words.")
    press(page, "Compare with the model answer")
    page.get_by_role("checkbox").check()
    press(page, "Save")
    press(page, "Undo")
    expect(page.get_by_role("textbox")).to_have_value("New words.")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("New words.")


def test_a_full_storage_does_not_bring_older_text_back(asked, visitor):
    page = visitor.open("/lessons/T.1/")
    page.get_by_label("Slope").fill("1")
    page.evaluate(
        """() => {
            for (let size = 2 ** 22, count = 0; size >= 1; ) {
                try { localStorage.setItem(count++, "x".repeat(size)) } catch { size /= 2 }
            }
        }"""
    )
    text = "1.4" + "0" * 200
    page.get_by_label("Slope").fill(text)
    expect(page.locator("#page-notices")).to_contain_text("won’t store anything")
    page.reload()
    expect(page.get_by_label("Slope")).to_have_value(text)
