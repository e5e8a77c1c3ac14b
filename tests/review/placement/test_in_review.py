"""Placed lessons come up in Review a few at a time."""

from tests.review.placement.steps import RIGHT, WRONG, list_placed, name_lessons, place


def test_review_checks_three_lessons_a_day_and_a_miss_reopens_one(clock, chain, learner):
    place(learner, name_lessons(5))
    clock("2030-03-02 12:00")
    first, second, third = (item["question"] for item in learner.all("review/due/"))
    assert learner.get("progress/")["due_count"] == 3
    learner.answer(first, RIGHT)
    learner.answer(second, RIGHT)
    assert learner.due_keys() == [third["key"]]
    learner.answer(third, WRONG)
    assert not any(item["placed"] for item in learner.all("review/due/"))
    assert set(list_placed(learner)) == set(name_lessons(5)) - {third["lesson"]["code"]}
    clock("2030-03-03 12:00")
    checks = [item["question"] for item in learner.all("review/due/") if item["placed"]]
    checked = [item["lesson"]["code"] for item in (first, second, third, *checks)]
    assert sorted(checked) == name_lessons(5)
