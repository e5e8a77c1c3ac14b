"""What comes next follows the learner's choice, and a retired course drops out of it."""

import json

import pytest
from django.core.management import CommandError, call_command

from authoring.bundled import load_bundled_courses
from tests.accounts.people import sign_up
from tests.review.placement.steps import RIGHT, write_chain


@pytest.fixture
def library(publish):
    """Three chains of three lessons. C starts from A.2."""
    publish(*write_chain(3, "A"), code="A")
    publish(*write_chain(3, "B"), code="B")
    publish(*write_chain(3, "C", first_needs=["A.2"]), code="C")


def complete(learner, *codes):
    for code in codes:
        for question in learner.questions(code).values():
            learner.answer(question, RIGHT)


def find_next(learner):
    return learner.get("progress/")["next_lesson"]


def test_with_no_choice_next_stays_in_the_course_last_worked_on(library, learner):
    assert find_next(learner) == "A.1"
    complete(learner, "A.1", "B.1")
    assert find_next(learner) == "B.2"
    complete(learner, "B.2", "B.3")
    assert find_next(learner) == "A.2"


def test_next_follows_the_chosen_courses_through_just_what_they_need(library, learner):
    learner.post("lessons/B.1/events/", {"kind": "visit"}, 204)
    assert learner.patch("me/courses/", {"courses": ["C", "C"]}) == {"courses": ["C"], "goal": None}
    home = learner.get("progress/")
    assert [course["chosen"] for course in home["courses"]] == [False, False, True]
    assert home["resume"] is None
    taken = []
    while code := find_next(learner):
        taken.append(code)
        complete(learner, code)
    assert taken == ["A.1", "A.2", "C.1", "C.2", "C.3"]
    learner.patch("me/courses/", {"courses": []})
    assert find_next(learner) == "B.1"


def test_a_goal_comes_first_until_it_is_reached(library, learner):
    learner.patch("me/courses/", {"courses": ["B"], "goal": "C.1"})
    assert (find_next(learner), learner.get("progress/")["goal"]) == ("A.1", "C.1")
    complete(learner, "A.1", "A.2", "C.1")
    assert find_next(learner) == "B.1"
    assert learner.patch("me/courses/", {"goal": None}) == {"courses": ["B"], "goal": None}


def test_a_refused_choice_changes_nothing(library, learner):
    assert learner.patch("me/courses/", {"courses": ["A", "NO"]}, 404)["field"] == "courses"
    assert learner.patch("me/courses/", {"courses": ["A"], "goal": "NO"}, 404)["field"] == "goal"
    assert learner.get("me/courses/") == {"courses": [], "goal": None}


def test_a_merge_joins_the_courses_and_keeps_the_accounts_goal(library, learner):
    account = sign_up("account@example.com")
    account.patch("me/courses/", {"courses": ["A", "B"], "goal": "B.2"})
    learner.patch("me/courses/", {"courses": ["B", "C"], "goal": "C.2"})
    account.post("auth/merge/", {"guest_token": learner.token}, 204)
    assert account.get("me/courses/") == {"courses": ["A", "B", "C"], "goal": "B.2"}


def test_a_retired_course_stays_away_locks_nothing_and_loses_nothing(library, publish, learner):
    complete(learner, "A.1")
    learner.patch("me/courses/", {"courses": ["A"], "goal": "A.3"})
    before, late = learner.get("progress/"), learner.questions("A.3")["a3"]
    call_command("retire_course", "A")
    publish(*write_chain(4, "A"), code="A")
    assert load_bundled_courses() == 0
    states = learner.states()
    assert (sorted(states)[0], states["C.1"], find_next(learner)) == ("B.1", "ready", "B.1")
    assert learner.patch("me/courses/", {"courses": []}) == {"courses": [], "goal": None}
    learner.post("placement/", {"course": "A"}, 404)
    learner.answer(late, RIGHT)
    assert len(json.loads(learner.send("GET", "me/export/").getvalue())["answers"]) == 3
    call_command("retire_course", "A", "--undo")
    assert learner.get("progress/")["lessons"][:2] == before["lessons"][:2]
    assert learner.get("me/courses/") == {"courses": ["A"], "goal": "A.3"}
    with pytest.raises(CommandError, match="This site has: A, B, C"):
        call_command("retire_course", "NO")
