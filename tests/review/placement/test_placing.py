"""The calls of a placement."""

import pytest

from quizzes.models import Answer, Event
from review.placement import placing
from tests.review.placement.steps import (
    RIGHT,
    WRONG,
    list_placed,
    name_lessons,
    place,
    reply,
    write_chain,
)
from tests.support.client import Api, point_at
from tests.support.content import lesson, question


@pytest.mark.parametrize(
    ("level", "otherwise"), [(0, {"unknown": True}), (5, {"response": WRONG}), (8, None)]
)
def test_it_finds_the_level_and_makes_no_card(chain, learner, level, otherwise):
    known = name_lessons(level)
    state = place(learner, known, otherwise=otherwise)
    assert state["known"] == list_placed(learner) == known
    assert state["answered"] < 8
    home = learner.get("progress/")
    states = ["completed"] * level + ["ready"] + ["locked"] * 7
    assert [item["state"] for item in home["lessons"]] == states[:8]
    assert home["next_lesson"] == (f"T.{level + 1}" if level < 8 else None)
    assert learner.all("review/cards/") == learner.all("review/due/") == []


def test_it_infers_across_courses_and_leaves_unrelated_ones_alone(publish, learner):
    publish(*write_chain(4, "A"), code="A")
    publish(*write_chain(2, "B"), code="B")
    publish(*write_chain(4, first_needs=["A.3"]))
    state = place(learner, {*name_lessons(4, "A"), "B.1", "T.1", "T.2"})
    assert state["known"] == ["A.1", "A.2", "A.3", "T.1", "T.2"]
    assert "A.1" not in state["asked"]
    assert learner.get("progress/")["next_lesson"] == "T.3"


def test_it_stops_at_30_questions(publish, learner):
    publish(*(lesson(f"T.{n}", question(f"q{n}")) for n in range(45)))
    assert place(learner, {f"T.{n}" for n in range(0, 45, 2)})["answered"] == 30


def test_it_is_resumed_and_a_repeat_does_nothing(chain, learner):
    first = learner.post("placement/", {"course": "T"}, 201)
    assert learner.post("placement/", {"course": "T"}) == first
    second = reply(learner, first, response=RIGHT)
    assert reply(learner, first, response=RIGHT) == second
    assert learner.post("placement/", {"course": "T"}) == second
    assert learner.get(f"placement/{first['id']}/") == second
    assert reply(learner, first, 409, response=WRONG)["code"] == "already_answered"
    assert reply(learner, first, 409, unknown=True)["code"] == "already_answered"
    assert (Answer.objects.count(), Event.objects.count()) == (1, 1)


def test_of_two_replies_at_once_one_counts(chain, learner, monkeypatch):
    first = learner.post("placement/", {"course": "T"}, 201)
    others = []
    # The other tab's request runs whole while this one's is being marked.
    monkeypatch.setattr(
        placing, "grade", lambda *_: others.append(reply(learner, first, unknown=True))
    )
    assert reply(learner, first, 409, response=RIGHT)["code"] == "already_answered"
    assert [learner.get(f"placement/{first['id']}/")] == others
    assert (Answer.objects.count(), Event.objects.count()) == (0, 1)


def test_a_reply_that_is_refused_costs_nothing(chain, learner):
    state = learner.post("placement/", {"course": "T"}, 201)
    assert reply(learner, state, 422, response={"value": "seven-ish"})["part"] == "value"
    reply(learner, state, 400, response={"other": "7"})
    reply(learner, state, 400)
    reply(learner, state, 400, response=RIGHT, unknown=True)
    unasked = point_at(learner.questions("T.1")["a1"])
    assert reply(learner, state, 409, response=RIGHT, **unasked)["code"] == "not_asked"
    reply(Api.guest(), state, 404, response=RIGHT)
    assert learner.post("placement/", {"course": "NO"}, 404)["field"] == "course"
    assert learner.get(f"placement/{state['id']}/") == state
    assert not Event.objects.exists()


def test_it_prefers_a_typed_answer_with_new_numbers_and_never_asks_for_a_rating(publish, learner):
    choices = "[{key: a, text: A, correct: true}, {key: b, text: B}]"
    drawn = "kind: number\ngiven:\n  n: {first: 3, from: 2, to: 9}\nanswer: 2 * n"
    questions = [
        question("typed", drawn, prompt="Double {{n}}."),
        question("pick", f"kind: choice\nchoices: {choices}"),
        question("fact", "kind: recall", solution="So."),
    ]
    publish(lesson("T.1", *questions))
    state = learner.post("placement/", {"course": "T"}, 201)
    shown = [learner.questions("T.1")["typed"]]
    while state["question"]:
        shown.append(state["question"])
        wrong = {"value": "1"} if shown[-1]["key"] == "typed" else {"choice": ["a"]}
        state = reply(learner, state, response=wrong)
    assert [item["key"] for item in shown[1:]] == ["typed", "pick", "typed"]
    assert len({item["prompt_html"] for item in shown if item["key"] == "typed"}) == 3
    assert [event.detail["guess"] for event in Event.objects.order_by("pk")] == [0, 0.5, 0]


def test_a_course_with_nothing_to_ask_ends_at_once(publish, learner):
    publish(lesson("T.1", question("fact", "kind: recall", solution="So.")))
    state = learner.post("placement/", {"course": "T"}, 201)
    assert (state["question"], state["known"]) == (None, [])
    assert learner.post("placement/", {"course": "T"}) == state


def test_a_question_that_is_retired_while_it_waits_is_replaced(chain, publish, learner):
    state = reply(learner, learner.post("placement/", {"course": "T"}, 201), response=RIGHT)
    key = state["question"]["key"]
    publish(*(text.replace(f"#{key}", "#new") for text in write_chain(8)))
    assert learner.get(f"placement/{state['id']}/")["question"]["key"] != key


def test_a_second_placement_asks_only_about_what_is_left(chain, learner):
    place(learner, name_lessons(3))
    again = place(learner, name_lessons(6))
    assert not set(again["asked"]) & set(name_lessons(3))
    assert list_placed(learner) == name_lessons(6)


def test_a_binding_lock_opens_only_for_a_right_answer_and_shows_nothing_behind_it(publish, learner):
    publish(*write_chain(5), settings="locks: binding\n")
    state = place(learner, name_lessons(3))
    assert list(dict.fromkeys(state["asked"])) == name_lessons(4)
    assert state["known"] == name_lessons(3)
    learner.get("lessons/T.4/")
    learner.get("lessons/T.5/", 403)


def test_it_asks_a_typed_question_rather_than_one_that_can_be_guessed(publish, learner):
    choice = "kind: choice\nchoices: [{key: a, text: A, correct: true}, {key: b, text: B}]"
    lessons = write_chain(8)
    publish(*lessons)
    first = learner.post("placement/", {"course": "T"}, 201)["question"]["lesson"]["code"]
    number = int(first.removeprefix("T."))
    lessons[number - 1] = lesson(first, question("pick", choice), needs=[f"T.{number - 1}"])
    publish(*lessons)
    asked = Api.guest().post("placement/", {"course": "T"}, 201)["question"]
    assert asked["kind"] == "number"
    assert asked["lesson"]["code"] in (f"T.{number - 1}", f"T.{number + 1}")
