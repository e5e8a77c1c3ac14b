from collections import defaultdict

import pytest

from courses.models import Course
from review import ahead
from tests.review.covering import RIGHT, WRONG, covering
from tests.review.placement.steps import name_lessons, place, write_chain
from tests.support.content import lesson


@pytest.fixture
def met(publish, learner, clock):
    publish(lesson("T.1", *(covering(key, is_drawn=True) for key in "abc")))
    publish(lesson("U.1", covering("top", "T.1#a", is_drawn=True)), code="U")
    asked = learner.questions("T.1") | learner.questions("U.1")
    for key, shown in asked.items():
        learner.answer(shown, WRONG if key == "b" else RIGHT)
    return asked


@pytest.mark.parametrize("limit", [100, 1])
def test_the_days_ahead_are_those_that_a_learner_then_gets(learner, met, clock, monkeypatch, limit):
    monkeypatch.setattr(ahead, "PAGE_SIZE", 3)
    learner.patch("me/", {"daily_limit": limit})
    cards, planned = learner.all("review/ahead/?days=20"), defaultdict(set)
    assert sorted(card["question"]["key"] for card in cards) == sorted(met)
    for card in cards:
        for review in [{**card, "date": card["offered_on"]}, *card["later"]]:
            if review["date"]:
                planned[review["date"]].add(review["question"]["variant"])
    asked = defaultdict(set)
    for day in (f"2030-03-{number:02}" for number in range(1, 22)):
        clock(f"{day} 13:00")
        while due := learner.all("review/due/"):
            asked[day].add(due[0]["question"]["variant"])
            learner.answer(due[0]["question"], RIGHT)
    assert asked == planned
    assert sum(map(len, asked.values())) > 7


def test_it_reaches_as_far_as_asked(learner, met):
    def list_keys(query):
        return [card["question"]["key"] for card in learner.all(f"review/ahead/?{query}")]

    assert list_keys("days=1") == ["b"]
    assert list_keys("days=2") == ["b", "a", "c", "top"]
    assert list_keys("course=U") == ["top"]


def test_review_can_be_narrowed_to_a_course(learner, met, clock):
    clock("2030-03-03 12:00")
    learner.patch("me/", {"daily_limit": 2})
    narrowed = learner.all("review/due/?course=T")
    assert [item["question"]["key"] for item in narrowed] == ["b", "a"]
    summary = learner.get("review/summary/?course=U")
    assert (summary["due_count"], summary["held_back"]) == (1, 0)
    assert {item["code"]: item["due_count"] for item in summary["courses"]} == {"T": 2, "U": 1}
    assert learner.all("review/forecast/?course=U&days=1")[0]["due"] == 1
    assert learner.get("review/due/?course=V", 404)["field"] == "course"


def test_a_hidden_courses_cards_are_offered_nowhere(learner, met, clock):
    clock("2030-03-03 12:00")
    for _ in range(2):
        learner.answer(met["top"], WRONG)
    Course.objects.filter(code="T").update(classes_only=True)
    assert learner.due_keys() == ["top"]
    assert [len(learner.all(f"review/{name}/")) for name in ("ahead", "cards")] == [1, 1]
    assert learner.all("review/practice/") == []
    assert learner.get(f"review/after-miss/{met['top']['id']}/")["step_back"] is None
    learner.get(f"review/after-miss/{met['a']['id']}/", 404)
    learner.get("review/practice/?lesson=T.1", 404)


def test_placed_lessons_come_into_the_queue_as_the_days_ahead_said(publish, learner, clock):
    publish(*write_chain(4))
    place(learner, name_lessons(4))
    coming = learner.all("review/ahead/?days=2")
    assert [card["offered_on"][-2:] for card in coming] == ["02", "02", "02", "03"]
    assert [day["due"] for day in learner.all("review/forecast/?days=3")] == [0, 3, 1]
    clock("2030-03-02 12:00")
    due = learner.all("review/due/?course=T")
    assert all(item["placed"] for item in due)
    assert all(item["question"] in [card["question"] for card in coming[:3]] for item in due)
    learner.answer(due[0]["question"], RIGHT)
    summary = learner.get("review/summary/")
    assert (summary["remembered"], summary["due_count"]) == (1, 2)
