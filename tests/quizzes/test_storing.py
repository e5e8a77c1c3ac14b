"""What is stored of an answer, how much of it, and which later requests count as retries."""

from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID, uuid4

import pytest

from accounts.models import Learner
from quizzes import answering
from quizzes.answering import Submission, submit_answers
from quizzes.models import Answer, Event
from quizzes.storage_limits import StorageLimit
from tests.support.client import Api, answer_body
from tests.support.content import RIGHT, lesson, question

ESSAY = question("why", "kind: explain\nrubric: [{key: a, text: A}]", solution="Because.")
RESIDUALS = question(
    "gaps",
    "kind: least_squares\ndata: {x: [1, 2, 3], y: [1, 1, 4]}\nask: [residuals]",
)


def upload(learner, *answers):
    results = learner.post("answers/batch/", {"answers": answers})["results"]
    return [item["status"] for item in results]


def submission(shown, value):
    return Submission(uuid4(), shown["id"], shown["variant"], {"value": value})


def test_an_answer_is_stored_without_padding_and_its_retry_still_matches(publish, learner, asked):
    publish(lesson("T.2", ESSAY, RESIDUALS))
    asked |= learner.questions("T.2")
    spaces = " \n" * 10_000
    for key, sent, stored in [
        ("way", {"choice": ["up"] * 20_000}, {"choice": ["up"]}),
        ("seven", {"value": f"{spaces}7{spaces}"}, {"value": "7"}),
        (
            "why",
            {"text": f"A\n\n b{spaces}", "ticked": ["a"] * 99},
            {"text": "A\n\n b", "ticked": ["a"]},
        ),
        ("gaps", {"residuals": ["1 ", "1", 1]}, {"residuals": ["1", "1", 1]}),
    ]:
        body = answer_body(asked[key], sent)
        first = learner.post("answers/", body, 201)
        assert Answer.objects.get(pk=body["id"]).response == stored
        assert learner.post("answers/", body, 200) == first
        assert upload(learner, body, body | {"response": stored}) == [200, 409]


def test_fingerprints_match_those_of_0_1_0_even_after_a_field_is_added():
    @dataclass(frozen=True)
    class Later(Submission):
        assignment: int | None = None

    plain = UUID(int=1), 12, "abc", {"value": " 7"}
    full = *plain, datetime(2030, 3, 1, 12, tzinfo=UTC), "Europe/Paris", 2, True
    # Both were printed by 0.1.0.
    for values, stored in [
        (plain, "cbdd193680840237a5fcee2801a5eed1cae60316cdbfa2f3868862ff0731bf3f"),
        (full, "812de34f611d78a720cb0240a44ab8e87539a12d2f1b07d6f590154553ed6142"),
    ]:
        assert Submission(*values).fingerprint() == Later(*values).fingerprint() == stored
        assert Later(*values, assignment=3).fingerprint() != stored


def test_an_upload_out_of_time_marks_one_answer_even_if_that_is_sent_back(learner, asked):
    row = Learner.objects.get()
    answers = [submission(asked["seven"], value) for value in ("7", "8", "7 +", "9")]

    def send():
        outcomes = submit_answers(row, answers, is_time_up=lambda: True)
        return [getattr(item, "code", type(item).__name__) for item in outcomes]

    assert send() == ["Receipt", "throttled", "throttled", "throttled"]
    assert send() == ["Receipt", "Receipt", "throttled", "throttled"]
    assert send() == ["Receipt", "Receipt", "AskAgain", "throttled"]


def test_an_answer_that_another_device_stores_during_an_upload_is_a_retry(learner, asked):
    row = Learner.objects.get()
    answers = [submission(asked["seven"], value) for value in ("7", "8")]

    def store_the_first():
        answering.submit_answer(row, answers[0])
        return False

    receipts = submit_answers(row, answers, is_time_up=store_the_first)
    assert [(item.is_new, item.correct) for item in receipts] == [(False, True), (True, False)]
    assert Answer.objects.count() == 2


def test_a_full_log_refuses_new_answers_and_nothing_else(learner, asked, monkeypatch):
    monkeypatch.setattr(answering, "ANSWER_LIMIT", StorageLimit(Answer, "response", 40, 10**6))
    bodies = [answer_body(asked["seven"], RIGHT["seven"]) for _ in range(42)]
    assert set(upload(learner, *bodies[:3])) == {201}
    statuses = [learner.send("POST", "answers/", body).status_code for body in bodies[3:]]
    assert statuses == [201] * 37 + [403] * 2
    refused = learner.post("answers/", bodies[-1], 403)
    assert (refused["code"], "at most 40 answers" in refused["detail"]) == ("storage_full", True)
    learner.post("answers/", bodies[0], 200)
    assert upload(learner, bodies[0], bodies[-1], bodies[-1]) == [200, 403, 403]
    assert learner.card(asked["seven"])["reviews"] == 1
    learner.reveal(asked["seven"], "hint")
    Api.guest().answer(asked["seven"], RIGHT["seven"])
    assert Answer.objects.count() == 41


@pytest.mark.parametrize(("rows", "characters"), [(2, 10**6), (1000, 2500)])
def test_drafts_and_other_events_are_limited_too(publish, learner, monkeypatch, rows, characters):
    publish(lesson("T.1", ESSAY))
    limit = StorageLimit(Event, "detail", rows, characters)
    monkeypatch.setattr("quizzes.events.EVENT_LIMIT", limit)
    shown = learner.questions("T.1")["why"]
    for letter, status in [("a", 200), ("b", 200), ("c", 403)]:
        learner.reveal(shown, "solution", status, response={"text": letter * 1000})
    # A short event still fits where only the text has run out.
    learner.post("lessons/T.1/events/", {"kind": "visit"}, 403 if rows == 2 else 204)
