"""Jobs that walk the log: what they cost, and that they work with no lock held."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.db import connection

from accounts.models import Learner
from quizzes.answering import Submission, submit_answers
from quizzes.models import Event, Unscheduled
from review import scheduling
from review.models import Card
from review.practice import training
from review.practice.models import Prediction
from tests.support.content import RIGHT


def answer_after_a_hint_each_day(asked, days):
    learner = Learner.objects.create()
    moments = [datetime(2020, 1, 1, 12, tzinfo=UTC) + timedelta(days=day) for day in range(days)]
    work = [(asked[key], RIGHT[key], at) for at in moments for key in ("seven", "way")]
    submit_answers(
        learner,
        [Submission(uuid4(), shown["id"], shown["variant"], *rest) for shown, *rest in work],
    )
    hint = {"learner": learner, "kind": "hint", "detail": {"index": 0}}
    Event.objects.bulk_create(
        Event(question_id=shown["id"], happened_at=at, study_date=at.date(), **hint)
        for shown, _, at in work
    )
    return learner


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's machine")
def test_ten_times_the_dates_cost_the_database_about_ten_times_as_much(asked, monkeypatch):
    monkeypatch.setattr(training, "BATCH_SIZE", 20)

    def count_steps(days):
        learner, steps = answer_after_a_hint_each_day(asked, days), []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        try:
            scheduling.catch_up(learner.pk)
            while training.take_turn():
                pass
        finally:
            connection.connection.set_progress_handler(None, 0)
        assert Prediction.objects.count() == 2 * learner.cards.first().reviews == 2 * days
        learner.delete()
        return len(steps)

    assert count_steps(500) < 13 * count_steps(50)


def test_a_replay_that_is_overtaken_does_not_store_its_older_card(learner, asked, monkeypatch):
    learner.answer(asked["seven"], RIGHT["seven"], answered_at="2020-01-01T12:00:00Z")
    replay = scheduling.replay_cards

    def be_overtaken(cards):
        monkeypatch.setattr(scheduling, "replay_cards", replay)
        older = replay(cards)
        learner.answer(asked["seven"], RIGHT["seven"])
        learner.get("progress/")
        return older

    monkeypatch.setattr(scheduling, "replay_cards", be_overtaken)
    scheduling.catch_up(Learner.objects.get().pk)
    assert (Card.objects.get().reviews, Unscheduled.objects.count()) == (2, 0)
