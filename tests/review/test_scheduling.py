import pytest

from quizzes.models import Unscheduled
from review import scheduling, tasks
from review.models import Card
from tests.support.client import Api
from tests.support.content import RIGHT, RIGHT_LINE

# FSRS-6's stability after a first review.
AGAIN, HARD, GOOD, EASY = 0.212, 1.2931, 2.3065, 8.2956


def test_a_right_answer_comes_back_on_its_due_date(learner, asked, clock):
    learner.answer(asked["seven"], RIGHT["seven"])
    card = learner.card(asked["seven"])
    assert (card["last_reviewed"], card["due"]) == ("2030-03-01", "2030-03-03")
    clock("2030-03-03 03:59")
    assert learner.due_keys() == []
    clock("2030-03-03 04:00")
    (due,) = learner.all("review/due/")
    assert learner.answer(due["question"], RIGHT["seven"])["correct"]
    assert learner.due_keys() == []
    assert learner.card(asked["seven"])["stability"] == pytest.approx(10.9643, rel=1e-4)


@pytest.mark.parametrize(
    ("revealed", "key", "response", "extra", "stability"),
    [
        (None, "seven", {"value": "7"}, {}, GOOD),
        ("hint", "seven", {"value": "7"}, {}, HARD),
        (None, "seven", {"value": "7"}, {"hints_used": 1}, HARD),
        ("solution", "seven", {"value": "7"}, {}, AGAIN),
        (None, "seven", {"value": "7"}, {"saw_solution": True}, AGAIN),
        (None, "seven", {"value": "8"}, {}, AGAIN),
        (None, "fit", RIGHT_LINE | {"mse": "9"}, {}, AGAIN),
        ("solution", "fact", {"rating": "easy"}, {}, EASY),
        ("solution", "fact", {"rating": "hard"}, {}, HARD),
    ],
)
def test_the_rating_follows_the_mark_and_the_help_taken(
    learner, asked, clock, revealed, key, response, extra, stability
):
    if revealed:
        learner.reveal(asked[key], revealed)
    learner.answer(asked[key], response, **extra)
    assert learner.card(asked[key])["stability"] == pytest.approx(stability)


def test_help_counts_only_before_the_answer_and_on_its_day(learner, asked, clock):
    learner.reveal(asked["seven"], "solution")
    assert learner.card(asked["seven"]) is None
    clock("2030-03-02 12:00")
    learner.answer(asked["seven"], RIGHT["seven"])
    learner.reveal(asked["seven"], "solution")
    assert learner.card(asked["seven"])["stability"] == pytest.approx(GOOD)


def test_only_the_first_answer_of_a_day_moves_the_card(learner, asked, clock):
    learner.answer(asked["seven"], {"value": "8"})
    first = learner.card(asked["seven"])
    learner.answer(asked["seven"], {"value": "7"})
    assert learner.card(asked["seven"]) == first


def test_each_review_has_fresh_numbers_and_is_marked_against_them(learner, asked, clock):
    learner.answer(asked["fit"], RIGHT_LINE)
    seen = [asked["fit"]["data"]]
    for day in ("2030-04-01", "2030-05-01", "2030-06-01"):
        clock(f"{day} 12:00")
        question = learner.all("review/due/")[0]["question"]
        assert question["data"] not in seen
        seen.append(question["data"])
        learner.answer(question, {"slope": "-77", "intercept": "-77", "mse": "77777"})
        fit = learner.post("fit/", question["data"])
        intercept, slope = (item["exact"] for item in fit["coefficients"])
        receipt = learner.answer(
            question, {"slope": slope, "intercept": intercept, "mse": fit["mse"]}
        )
        assert receipt["correct"]
        assert "The author's secret" not in receipt["solution_html"]


def test_the_task_schedules_everyone_with_no_read(asked, monkeypatch):
    monkeypatch.setattr(scheduling, "BATCH_SIZE", 2)
    for learner in (Api.guest(), Api.guest()):
        for key, response in RIGHT.items():
            learner.answer(asked[key], response)
    assert not Card.objects.exists()
    tasks.find_unscheduled()
    assert (Card.objects.count(), Unscheduled.objects.count()) == (8, 0)


def test_one_learners_failure_holds_up_nobody_else_and_loses_nothing(asked, monkeypatch):
    for learner in (Api.guest(), Api.guest()):
        learner.answer(asked["seven"], RIGHT["seven"])
    unlucky, replay = Unscheduled.objects.first().learner_id, scheduling.replay_cards

    def fail_for_one(waiting):
        if any(learner_id == unlucky for learner_id, _ in waiting):
            raise RuntimeError
        return replay(waiting)

    monkeypatch.setattr(scheduling, "replay_cards", fail_for_one)
    tasks.find_unscheduled()
    assert Card.objects.get().learner_id != unlucky
    assert Unscheduled.objects.get().learner_id == unlucky
