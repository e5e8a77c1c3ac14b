"""Credit follows from the log, and Review checks it."""

from datetime import timedelta

import pytest
from django.core.management import call_command

from accounts.models import Learner
from review.placement.checks import list_checks
from review.placement.models import Placement
from tests.accounts.people import sign_up
from tests.review.placement.steps import (
    RIGHT,
    WRONG,
    list_placed,
    name_lessons,
    place,
    reply,
    write_chain,
)
from tests.support.content import lesson, question


@pytest.fixture
def placed(clock, chain, learner):
    place(learner, name_lessons(5))
    return learner


def test_a_regrade_changes_the_credit(publish, learner):
    publish(*write_chain(3, answer=9))
    state = place(learner, name_lessons(3))
    assert state["known"] == []
    publish(*write_chain(3))
    call_command("regrade", verbosity=0)
    assert set(list_placed(learner)) >= set(state["asked"])


def test_a_rebuild_and_a_merge_agree(placed):
    Placement.objects.update(credit=[])
    call_command("rebuild", verbosity=0)
    assert list_placed(placed) == name_lessons(5)
    account = sign_up("account@example.com")
    account.post("placement/", {"course": "T"}, 201)
    account.post("auth/merge/", {"guest_token": placed.token}, 204)
    assert list_placed(account) == name_lessons(5)
    assert account.all("review/cards/") == []


def test_a_later_edit_of_the_course_neither_adds_credit_nor_takes_any(placed, publish):
    publish(lesson("T.0", question("new")), *write_chain(8, first_needs=["T.0"]))
    call_command("rebuild", verbosity=0)
    assert list_placed(placed) == name_lessons(5)


def test_an_answer_after_its_solution_earns_nothing(publish, learner):
    publish(lesson("T.1", question("only", solution="Seven.")))
    state = learner.post("placement/", {"course": "T"}, 201)
    learner.reveal(state["question"], "solution")
    assert reply(learner, state, response=RIGHT)["known"] == []


def test_the_learner_can_give_a_lesson_back(placed):
    placed.post("lessons/T.5/events/", {"kind": "not_known"}, 204)
    assert list_placed(placed) == name_lessons(4)
    assert placed.states()["T.5"] == "ready"


def test_checks_come_three_a_day_from_the_next_day_the_least_sure_first(placed):
    row = Learner.objects.get()
    checks = list_checks(row, row.today(), days=7)
    assert [(check.due - row.today()) / timedelta(days=1) for check in checks] == [1, 1, 1, 2, 2]
    assert [check.lesson_id for check in checks] == Placement.objects.get().credit


def test_a_miss_reopens_a_lesson_whenever_it_arrives_until_it_is_worked_through(placed, clock):
    asked = placed.questions("T.3")
    clock("2030-03-05 12:00")
    placed.answer(asked["a3"], RIGHT)
    assert list_placed(placed) == name_lessons(5)
    placed.answer(asked["a3"], WRONG, answered_at="2030-03-02T12:00:00Z")
    assert list_placed(placed) == ["T.1", "T.2", "T.4", "T.5"]
    assert placed.states()["T.3"] == "started"
    assert placed.get("progress/")["next_lesson"] == "T.3"
    placed.answer(asked["b3"], RIGHT)
    assert placed.states()["T.3"] == "completed"


def test_other_misses_reopen_nothing(placed, clock):
    clock("2030-04-01 12:00")
    placed.answer(placed.questions("T.1")["a1"], WRONG, answered_at="2030-02-01T12:00:00Z")
    placed.answer(placed.questions("T.2")["a2"], WRONG, practice=True)
    confirmed = placed.questions("T.3")["a3"]
    for day, response in (("02", RIGHT), ("06", RIGHT), ("25", WRONG)):
        placed.answer(confirmed, response, answered_at=f"2030-03-{day}T12:00:00Z")
    assert list_placed(placed) == name_lessons(5)
