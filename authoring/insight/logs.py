"""Reads the logs of a few learners at a time."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.db.models import Case, TextField, When
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from accounts.models import Learner
from quizzes.grading.results import Rating
from quizzes.log import ANSWER_COLUMNS, EVENT_COLUMNS, build_histories
from quizzes.models import Answer, Event
from review.progress.completion import load_outline, load_work
from review.replay import rate

LEARNERS_AT_ONCE = 500
ANSWERS_AT_ONCE = 3000
# No person gets near this. It bounds what a script's log costs.
_LONGEST_LOG = 50_000


@dataclass(frozen=True, slots=True)
class Attempt:
    """An answer with its current mark."""

    question_id: int
    revision_id: int
    variant_id: int
    # Which prediction of a run it is.
    step: str | None
    at: datetime
    study_date: date
    correct: bool
    # Rated as in Review: a right answer that was copied from the solution is a miss.
    rating: Rating
    # The mark's parts as JSON text, if it is wrong.
    wrong_parts: str | None
    predicted: float | None

    @property
    def is_recalled(self) -> bool:
        return self.rating is not Rating.AGAIN


@dataclass(frozen=True, slots=True)
class Visit:
    lesson_id: int
    kind: str
    at: datetime


@dataclass
class Log:
    """One learner's log, oldest first, without the answers that they undid."""

    attempts: list[Attempt] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    completed_lessons: set[int] = field(default_factory=set)


def find_window_end(after: int) -> int | None:
    """Return the id of the last learner in the next group after `after`, if any are left."""
    learners = Learner.objects.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)
    ends = list(learners[:LEARNERS_AT_ONCE])[-1:]
    if not ends:
        return None
    owners = Answer.objects.filter(learner__gt=after).order_by("learner")
    return min([*ends, *owners.values_list("learner", flat=True)[ANSWERS_AT_ONCE:][:1]])


def read_logs(after: int, end: int) -> list[Log]:
    """Staff are left out: they try wrong answers on purpose."""
    logs: dict[int, Log] = defaultdict(Log)
    events = Event.objects.filter(learner__gt=after, learner__lte=end)
    in_order = events.order_by("learner", "happened_at", "pk")
    on_questions = []
    for lesson_id, *event in in_order.values_list("lesson", *EVENT_COLUMNS)[: 2 * _LONGEST_LOG]:
        learner_id, _, kind, at, *_ = event
        if lesson_id is None:
            on_questions.append(event)
        else:
            logs[learner_id].visits.append(Visit(lesson_id, kind, at))
    rows, split = _read_answers(after, end), len(ANSWER_COLUMNS)
    histories = build_histories((row[:split] for row in rows), on_questions)
    counted = {item.id: item for history in histories.values() for item in history.counted_answers}
    # An answer's later mark takes the place of its earlier one.
    for answer_id, row in {row[ANSWER_COLUMNS.index("pk")]: row for row in rows}.items():
        if answer := counted.get(answer_id):
            learner_id, question_id = row[:2]
            revision_id, variant_id, step, wrong_parts, predicted = row[split:]
            logs[learner_id].attempts.append(
                Attempt(
                    *(question_id, revision_id, variant_id, None if step is None else str(step)),
                    *(answer.answered_at, answer.study_date, answer.correct, rate(answer)),
                    *(wrong_parts, predicted),
                )
            )
    staff = Learner.objects.filter(pk__gt=after, pk__lte=end, is_staff=True)
    learner_ids = sorted(logs.keys() - set(staff.values_list("pk", flat=True)))
    for learner_id, work in load_work(learner_ids, load_outline()).items():
        logs[learner_id].completed_lessons = {pk for pk, own in work.items() if own.is_done}
    return [logs[pk] for pk in learner_ids]


def _read_answers(after: int, end: int) -> list[tuple[Any, ...]]:
    answers = Answer.objects.filter(learner__gt=after, learner__lte=end)
    rows = answers.order_by("learner", "answered_at", "pk", "marks").values_list(
        *ANSWER_COLUMNS,
        *("variant__revision", "variant", KeyTextTransform("step", "response")),
        Case(When(marks__correct=False, then=Cast("marks__parts", TextField()))),
        "prediction__probability",
    )
    return list(rows[: ANSWERS_AT_ONCE + _LONGEST_LOG])
