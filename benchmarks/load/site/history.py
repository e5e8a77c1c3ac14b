"""Fills a site with simulated learners' past answers and reports."""

import math
import random
import uuid
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Learner
from common.inserting import Rows, insert
from feedback.models import Report
from quizzes.answering import build_mark
from quizzes.models import Answer, Mark, Question, Variant
from quizzes.variants import LoadedVariant
from review.practice.models import Weights

_ROWS_AT_ONCE = 20_000
_ANSWERS_PER_REPORT = 100


class Sent(NamedTuple):
    id: uuid.UUID
    learner_id: int
    question: Question
    # Which of the question's few responses. The first is right.
    response: int
    at: datetime


def load_answers(count: int) -> None:
    """The same count always gives the same history, and a larger one begins with it."""
    questions = Question.objects.filter(course__code="B").select_related("lesson__live")
    stream = _simulate(list(questions.order_by("pk")), random.Random(1))
    for start in range(0, count, _ROWS_AT_ONCE):
        with transaction.atomic():
            sent = list(islice(stream, min(_ROWS_AT_ONCE, count - start)))
            insert_answers(sent)
            Report.objects.bulk_create(map(_complain, sent[::_ANSWERS_PER_REPORT]))
    # Otherwise the learner model would still be training on the history while the site is timed.
    Weights.objects.create(pk=1, weights=[], covariance=[], learned_until=timezone.now())


def analyse_tables() -> None:
    if connection.vendor == "postgresql":
        # Autovacuum would have done so while a real site grew.
        connection.cursor().execute("VACUUM ANALYZE")


def _simulate(questions: list[Question], rng: random.Random) -> Iterator[Sent]:
    """Each learner works in order, stops somewhere, and reviews some questions days later."""
    hardness = [rng.gauss(-0.8, 0.8) for _ in questions]
    while True:
        learner, ability = Learner.objects.create(), rng.gauss(0, 1)
        began = timezone.now() - timedelta(days=rng.uniform(15, 200))
        for place, question in enumerate(questions[: rng.randint(5, 120)]):
            chance = 1 / (1 + math.exp(hardness[place] - ability))
            for days in (0, rng.randint(1, 9))[: 1 + (rng.random() < 0.6)]:
                response = 0 if rng.random() < chance else rng.randint(1, 9)
                at = began + timedelta(days=days, minutes=place)
                yield Sent(uuid.uuid4(), learner.pk, question, response, at)


def insert_answers(sent: Sequence[Sent]) -> None:
    answers, marks = [], []
    for answer_id, learner_id, question, response, at in sent:
        answer, mark = _mark(question.live_id, response)
        times = {"answered_at": at, "received_at": at, "study_date": at.date()}
        answers.append(answer | times | {"id": answer_id, "learner_id": learner_id})
        marks.append(mark | {"answer_id": answer_id, "created_at": at})
    insert(Rows(Answer, answers), Rows(Mark, marks))


@cache
def _mark(revision_id: int, slip: int) -> tuple[dict[str, Any], dict[str, Any]]:
    variant = LoadedVariant(Variant.objects.get(revision=revision_id, number=0))
    response = dict(variant.kind.model_response())
    if variant.kind_name == "number":
        response["value"] = str(7 + slip)
    elif slip:
        response["mse"] = str(500 + slip)
    answer = {"question_id": variant.question_id, "variant_id": variant.id, "response": response}
    answer |= {"hints_used": 0, "saw_solution": False, "fingerprint": "0" * 64}
    return answer, vars(build_mark(variant, variant.kind.mark(response)))


def _complain(sent: Sent) -> Report:
    return Report(
        revision=sent.question.lesson.latest,
        block=sent.question.key,
        question=sent.question,
        answer_id=sent.id,
        learner_id=sent.learner_id,
        message="I think that my answer is right.",
        created_at=sent.at,
    )
