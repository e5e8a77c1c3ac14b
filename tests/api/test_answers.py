from datetime import UTC, datetime

import pytest

from quizzes.models import Answer, Event, Mark
from tests.support import content
from tests.support.client import Api, answer_body, point_at
from tests.support.content import LINES, RIGHT, RIGHT_LINE, lesson


@pytest.mark.parametrize("key", RIGHT)
def test_a_right_answer_is_stored_and_brings_the_solution(learner, asked, key):
    receipt = learner.answer(asked[key], RIGHT[key])
    assert (receipt["correct"], receipt["score"]) == (True, 1)
    assert receipt["solution_html"]
    assert Answer.objects.get().response == RIGHT[key]


def test_a_wrong_answer_names_its_mistake_and_keeps_the_solution_back(learner, asked):
    receipt = learner.answer(asked["fit"], {"slope": "28/15", "intercept": "-2/3", "mse": "9"})
    assert {name: part["verdict"] for name, part in receipt["parts"].items()} == {
        "slope": "wrong",
        "intercept": "follow_through",
        "mse": "wrong",
    }
    assert receipt["parts"]["slope"]["mistake"] == "mixed_divisors"
    assert (receipt["correct"], receipt["solution_html"]) == (False, None)
    assert receipt["score"] == pytest.approx(1 / 3)


def test_json_numbers_are_read_as_their_digits(learner, asked):
    assert learner.answer(asked["fit"], {"slope": 1.4, "intercept": 0.5, "mse": 0.05})["correct"]


def test_the_same_body_again_is_one_answer(learner, asked):
    body = answer_body(asked["fit"], RIGHT_LINE, answered_at="2999-01-01T00:00:00Z")
    assert learner.post("answers/", body, 201) == learner.post("answers/", body, 200)
    assert (Answer.objects.count(), Mark.objects.count()) == (1, 1)


@pytest.mark.parametrize(
    "change", [{"response": {"value": "8"}}, {"response": {"value": "?"}}, {"hints_used": 1}]
)
def test_the_same_id_with_another_body_is_a_conflict(learner, asked, change):
    body = answer_body(asked["seven"], {"value": "7"})
    learner.post("answers/", body, 201)
    assert learner.post("answers/", body | change, 409)["field"] == "id"
    assert Answer.objects.get().response == {"value": "7"}


def test_one_learner_cannot_reach_anothers_work(learner, asked):
    body = answer_body(asked["seven"], {"value": "7"}, answered_at="2020-01-01T12:00:00Z")
    learner.post("answers/", body, 201)
    other = Api.guest()
    assert "parts" not in other.post("answers/", body, 409)
    assert [other.all(path) for path in ("answers/", "review/cards/", "review/due/")] == [[]] * 3
    assert other.states() == {"T.1": "ready"}
    report = {"lesson": "T.1", "message": "Look", "answer": body["id"]}
    assert other.post("tell-us/", report, 400)["field"] == "answer"


@pytest.mark.parametrize("path", ["answers/", "review/due/", "review/cards/", "progress/", "me/"])
def test_a_learners_own_calls_need_a_token(anyone, path):
    assert anyone.get(path, 401)["code"] == "not_authenticated"


@pytest.mark.parametrize(
    ("typed", "code"), [("idk", "unreadable"), ("1,400", "ambiguous"), ("1", "too_coarse")]
)
def test_a_part_that_cannot_be_marked_is_named_and_costs_no_try(learner, asked, typed, code):
    problem = learner.answer(asked["fit"], RIGHT_LINE | {"slope": typed}, 422)
    assert (problem["code"], problem["part"], problem["field"]) == (code, "slope", "response.slope")
    assert not Answer.objects.exists()


def test_every_part_to_retype_is_listed_at_once(learner, asked):
    problem = learner.answer(asked["fit"], {"slope": "", "intercept": "0.5", "mse": "1 4"}, 422)
    assert [error["part"] for error in problem["errors"]] == ["slope", "mse"]


def test_a_future_time_becomes_now_and_a_past_one_is_kept(learner, asked, clock):
    learner.answer(asked["seven"], RIGHT["seven"], answered_at="2031-01-01T00:00:00Z")
    learner.answer(asked["seven"], RIGHT["seven"], answered_at="2029-01-01T09:00:00+02:00")
    past, future = Answer.objects.order_by("answered_at")
    assert past.answered_at == datetime(2029, 1, 1, 7, tzinfo=UTC)
    assert future.answered_at == future.received_at


def test_an_answer_to_a_replaced_or_retired_question_is_marked_as_shown(publish, learner, asked):
    publish(LINES.replace("[2, 3, 5, 6]", "[9, 3, 5, 6]"))
    assert learner.answer(asked["fit"], RIGHT_LINE)["correct"]
    publish(lesson("T.1"))
    assert learner.answer(asked["fit"], RIGHT_LINE)["correct"]


def test_a_variant_of_another_question_is_refused(learner, asked):
    mixed = asked["seven"] | {"variant": asked["way"]["variant"]}
    assert learner.answer(mixed, RIGHT["way"], 404)["field"] == "variant"


def test_the_log_pages_through_answers_that_share_a_time(learner, asked):
    at = "2020-01-01T12:00:00Z"
    sent = {learner.answer(asked["seven"], {"value": n}, answered_at=at)["id"] for n in range(2, 9)}
    rows = learner.all("answers/?limit=2")
    assert sorted(row["id"] for row in rows) == sorted(sent)
    assert [row["response"] for row in rows if row["correct"]] == [{"value": 7}]


def test_grading_needs_no_token_and_stores_nothing(anyone, asked):
    assert anyone.post("grade/", {**point_at(asked["fit"]), "response": RIGHT_LINE})["correct"]
    assert not Answer.objects.exists()


def test_hints_come_one_at_a_time_and_are_recorded(learner, asked):
    hints = [learner.reveal(asked["fit"], "hint") for _ in range(3)]
    assert [hint["html"] for hint in hints] == ["<p>First hint.</p>", *["<p>Second hint.</p>"] * 2]
    assert [hint["hints_left"] for hint in hints] == [1, 0, 0]
    assert Event.objects.filter(kind="hint").count() == 3
    assert learner.reveal(asked["way"], "hint", 404)["code"] == "no_hint"


def test_anyone_may_ask_for_help_and_without_a_token_nothing_is_stored(anyone, asked):
    assert "Second hint" in anyone.reveal(asked["fit"], "hint", index=1)["html"]
    assert "The author's secret." in anyone.reveal(asked["fit"], "solution")["html"]
    assert not Event.objects.exists()


def test_a_revealed_solution_draws_the_learners_latest_line(learner, asked):
    learner.answer(asked["fit"], {"slope": "3", "intercept": "-7", "mse": "90"})
    html = learner.reveal(asked["fit"], "solution")["html"]
    assert "Your line, dashed, has slope 3 and intercept -7." in html


def test_the_log_can_be_narrowed_to_what_a_lesson_asks_and_shows_what_was_undone(
    publish, asked, learner
):
    again = '::: {.question from="T.1#fact"}\n:::\n'
    publish(content.lesson("T.2", again, content.question("own")))
    learner.answer(asked["seven"], {"value": "7"})
    learner.answer(asked["fact"], {"rating": "good"})
    learner.post("review/undo/")
    learner.answer(learner.questions("T.2")["own"], {"value": "7"})

    listed = learner.all("answers/?lesson=T.2&limit=1")

    assert [(item["key"], item["undone"]) for item in listed] == [("own", False), ("fact", True)]
    assert learner.get("answers/?lesson=T.9", 404)["field"] == "lesson"
    cards = learner.all("review/cards/")
    assert [(card["lesson"], card["key"]) for card in cards] == [("T.1", "seven"), ("T.2", "own")]
