from datetime import timedelta

import pytest
from django.db.models import F

from quizzes.models import Answer
from review.practice import training
from review.practice.learner_model import Encounter, LearnerModel
from review.practice.models import Estimate, Prediction
from review.practice.tasks import train_learner_model
from tests.support.client import Api
from tests.support.content import RIGHT, lesson, question


def test_only_a_days_first_marked_answer_is_predicted_and_only_once(learner, asked):
    learner.reveal(asked["way"], "solution")
    for key, response in [("seven", {"value": "8"}), *RIGHT.items()]:
        learner.answer(asked[key], response)
    for _ in range(2):
        train_learner_model()
    outcomes = Prediction.objects.values_list("answer__question__key", "correct")
    assert sorted(outcomes) == [("fit", True), ("seven", False), ("way", False)]


def test_the_stored_model_predicts_as_the_one_in_memory_does(asked, clock, monkeypatch):
    monkeypatch.setattr(training, "BATCH_SIZE", 2)
    learners = [Api.guest() for _ in range(3)]
    for day in range(1, 5):
        clock(f"2030-03-0{day} 12:00")
        for number, learner in enumerate(learners):
            learner.answer(asked["seven"], {"value": str(6 + (day + number) % 3)})
            learner.answer(asked["way"], RIGHT["way"])
        train_learner_model()
    model = LearnerModel()
    answers = Answer.objects.order_by("answered_at")
    assert len(answers) == 24
    for answer in answers:
        encounter = Encounter(
            answer.learner_id, answer.question_id, 0, answer.study_date.toordinal()
        )
        expected = model.learn(encounter, answer.prediction.correct)
        assert answer.prediction.probability == pytest.approx(expected)


def test_an_answer_that_commits_late_is_still_learned_from(learner, asked):
    learner.answer(asked["way"], RIGHT["way"])
    train_learner_model()
    late = learner.answer(asked["seven"], RIGHT["seven"])
    Answer.objects.filter(pk=late["id"]).update(
        received_at=F("received_at") - timedelta(seconds=30)
    )
    train_learner_model()
    assert Prediction.objects.count() == 2


def test_practice_comes_from_the_weakest_lesson_and_not_twice_in_a_day(publish, learner, clock):
    publish(*(lesson(f"T.{n}", question(f"a{n}"), question(f"b{n}")) for n in (1, 2)))
    for code, typed in (("T.1", "7"), ("T.2", "8")):
        for shown in learner.questions(code).values():
            learner.answer(shown, {"value": typed})
    train_learner_model()
    weakest = learner.all("progress/weakest/")
    assert [item["code"] for item in weakest] == ["T.2", "T.1"]
    assert weakest[0]["chance"] < 0.5 < weakest[1]["chance"]
    assert learner.all("review/practice/") == []
    clock("2030-03-02 12:00")
    offered = [item["question"]["lesson"]["code"] for item in learner.all("review/practice/")]
    assert offered == ["T.2", "T.2", "T.1", "T.1"]


def test_of_two_trainers_at_once_only_one_keeps_its_work(learner, asked, monkeypatch):
    learner.answer(asked["seven"], {"value": "7"})
    learn = training._learn

    def be_overtaken(weights, batch):
        monkeypatch.setattr(training, "_learn", learn)
        training.take_turn()
        return learn(weights, batch)

    monkeypatch.setattr(training, "_learn", be_overtaken)
    training.take_turn()
    assert Prediction.objects.count() == 1
    assert set(Estimate.objects.values_list("seen", flat=True)) == {1}
