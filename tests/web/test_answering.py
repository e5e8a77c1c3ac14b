"""Questions in a lesson."""

from django.core.management import call_command
from playwright.sync_api import expect

from accounts.models import Learner
from quizzes.models import Answer
from tests.support import content
from tests.web.visitor import find_kind, press

EVERY_KIND = content.lesson(
    "T.1",
    content.question("list", f"kind: least_squares\n{content.FOUR_POINTS}\nask: [line, residuals]"),
    content.question("word", "kind: text\nanswer: least squares"),
    content.question("formula", "kind: formula\nvariables: [x]\nanswer: 2x"),
    content.question(
        "several",
        "kind: choice\nmultiple: true\nchoices: [{key: a, text: A, correct: true}, "
        "{key: b, text: B}, {key: c, text: C, correct: true}]",
    ),
    content.question("plain", "kind: explain", solution="Because."),
    content.question("ticked", "kind: explain\nrubric: [{key: a, text: A}]", solution="Because."),
    content.question("run", f"kind: descent\n{content.FOUR_POINTS}\nrate: 0.1\nsteps: [slope]"),
)


def test_every_kind_can_be_answered_and_is_still_done_on_return(publish, anyone, visitor):
    publish(EVERY_KIND)
    page = visitor.open("/lessons/T.1/")
    for key, question in anyone.questions("T.1").items():
        visitor.answer_rightly(visitor.block(key), question)
        expect(visitor.block(key).locator(".question-head")).to_contain_text("Done")
    assert [answer["correct"] for answer in visitor.api.all("answers/")] == [True] * 7
    visitor.open("/lessons/T.1/")
    expect(page.locator(".question-head .status")).to_have_text(["Done"] * 7)
    expect(visitor.block("word").get_by_role("textbox")).to_have_value("least squares")
    press(visitor.block("word"), "Answer it afresh")
    expect(visitor.block("word").get_by_role("textbox")).to_be_empty()


def test_the_first_answer_makes_one_guest_in_the_browsers_zone_and_says_so(asked, arrive):
    visitor = arrive(timezone_id="Asia/Tokyo")
    page = visitor.open("/lessons/T.1/")
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(visitor.block("seven")).to_contain_text("made you an anonymous guest")
    expect(visitor.block("seven")).to_contain_text("will come back in Review")
    visitor.answer_rightly(visitor.block("way"), asked["way"])
    expect(page.locator("#page-tally")).to_have_text("2 of 4 questions done")
    expect(visitor.block("way")).not_to_contain_text("anonymous guest")
    assert Learner.objects.get().time_zone == "Asia/Tokyo"


def test_a_slip_is_named_under_its_part_and_can_be_put_right(asked, visitor):
    page, card = visitor.open("/lessons/T.1/"), visitor.block("fit")
    card.get_by_label("Slope").fill("1.4")
    expect(card.locator(".part").first).to_contain_text("7/5")
    visitor.type_in(card, {"slope": "28/15", "intercept": "-2/3", "mse": "29/90"})
    expect(card.locator(".part .status")).to_have_text(["Not right", *["Follows through"] * 2])
    slip = visitor.api.all("answers/")[0]["parts"]["slope"]
    assert slip["mistake"]
    expect(page.locator("#page-announcer")).to_contain_text(f"Not right. {slip['feedback']}")
    expect(card.locator(".part").first.locator(".feedback")).to_be_visible()

    press(card, "Hint")
    press(card, "Another hint")
    expect(card.locator(".hint")).to_contain_text(["First hint.", "Second hint."])
    press(card, "Show solution")
    expect(card.locator("svg.plot")).to_contain_text("Your line")
    visitor.audit()
    visitor.type_in(card, content.RIGHT_LINE)
    expect(card.locator(".verdict")).to_have_text("Right.")

    visitor.open("/progress/")
    expect(page.locator("li", has_text=slip["feedback"])).to_contain_text("1 time")


def test_each_value_of_a_list_and_a_typed_prediction_is_previewed(publish, visitor):
    run = f"kind: descent\n{content.FOUR_POINTS}\nrate: 0.1\nsteps: [{{ask: slope, value: true}}]"
    publish(EVERY_KIND + content.question("typed", run))
    visitor.open("/lessons/T.1/")
    part = visitor.block("list").locator("[data-input=numbers]")
    for text, preview in {
        "-0,1; 3/10; 0; 0;": "Read as 4 values: -0.1 = -1/10; 3/10; 0; 0",
        "r = [1 2 1+2 4]": "Read as 4 values: 1; 2; 3; 4",
        "1; 2": "That looks like 2 values. Give 4",
        "1; 1,234; 0; 0": "Value 2: 1,234 could be",
    }.items():
        part.get_by_role("textbox").fill(text)
        expect(part).to_contain_text(preview)
    visitor.block("typed").get_by_role("textbox").fill("2,35")
    expect(visitor.block("typed")).to_contain_text("Read as 2.35")


def test_a_borrowed_question_shows_the_answer_given_in_its_own_lesson(publish, learner, visitor):
    publish(content.LINES, content.lesson("T.2", '::: {.question from="T.1#seven"}\n:::\n'))
    learner.answer(learner.questions("T.1")["seven"], {"value": "14/2"})
    visitor.become(learner)
    expect(visitor.open("/lessons/T.2/").get_by_role("textbox")).to_have_value("14/2")


def test_a_part_that_cannot_be_read_is_asked_again_with_the_rest_kept(asked, visitor):
    visitor.expected_failures.append("422")
    visitor.open("/lessons/T.1/")
    card = visitor.block("fit")
    visitor.type_in(card, {"slope": "1.4"})
    expect(card.get_by_label("Intercept")).to_be_focused()
    visitor.type_in(card, content.RIGHT_LINE | {"intercept": "1/"})
    expect(card.locator("[aria-invalid=true]")).to_have_value("1/")
    expect(card.get_by_label("Slope")).to_have_value("1.4")
    assert not Answer.objects.exists()


def test_a_run_resumes_at_the_next_prediction_wherever_it_is_kept(publish, anyone, visitor):
    run = f"kind: descent\n{content.FOUR_POINTS}\nrate: 0.1\nsteps: [slope, intercept, loss]"
    publish(content.lesson("T.1", content.question("run", run)))
    kind, card = find_kind(anyone.questions("T.1")["run"]), visitor.block("run")
    for step, browser_only in [(1, False), (2, True), (3, True)]:
        visitor.open("/lessons/T.1/")
        visitor.keep_to_browser(browser_only)
        visitor.predict(card, kind, [step])
    expect(card).to_contain_text("3 of 3 right")
    assert Answer.objects.count() == 1


def test_a_mark_that_a_regrade_changed_says_so(publish, learner, visitor):
    publish(content.lesson("T.1", content.question("q", "kind: number\nanswer: 8")))
    learner.answer(learner.questions("T.1")["q"], {"value": "7"})
    publish(content.lesson("T.1", content.question("q", "kind: number\nanswer: 7")))
    call_command("regrade")
    visitor.become(learner)
    for path in ("/lessons/T.1/", "/progress/"):
        expect(visitor.open(path).get_by_role("main")).to_contain_text(
            "was wrong, and is now right"
        )
