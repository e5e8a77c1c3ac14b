"""Reads the logs of a few learners at a time."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.db.models import Case, TextField, When
from django.db.models.fields.json import KT, KeyTextTransform
from django.db.models.functions import Cast

from accounts.models import Learner
from quizzes.grading.results import Rating
from quizzes.models import Answer, Event, Mark
from review.replay import Help, Try, rate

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
    # As Review has it: a right answer that was copied from the solution is a miss.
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
    """One learner's, oldest first, without the answers that they undid."""

    attempts: list[Attempt] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)


def find_window_end(after: int) -> int | None:
    """Return the last learner to read together with the one after `after`, if any is left."""
    learners = Learner.objects.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)
    ends = list(learners[:LEARNERS_AT_ONCE])[-1:]
    if not ends:
        return None
    owners = Answer.objects.filter(learner__gt=after).order_by("learner")
    return min([*ends, *owners.values_list("learner", flat=True)[ANSWERS_AT_ONCE:][:1]])


def read_logs(after: int, end: int) -> list[Log]:
    """Staff are left out: they try wrong answers on purpose."""
    logs: dict[int, Log] = defaultdict(Log)
    help_given: dict[tuple[int, int | None], list[Help]] = defaultdict(list)
    undone: set[UUID] = set()
    events = Event.objects.filter(learner__gt=after, learner__lte=end)
    for learner_id, kind, question_id, lesson_id, at, day, undoes in events.order_by(
        "learner", "happened_at", "pk"
    ).values_list(
        "learner", "kind", "question", "lesson", "happened_at", "study_date", KT("detail__answer")
    )[: 2 * _LONGEST_LOG]:
        if kind in (Event.Kind.HINT, Event.Kind.SOLUTION):
            help_given[learner_id, question_id].append(Help(at, day, kind == Event.Kind.SOLUTION))
        elif kind == Event.Kind.UNDO:
            undone.add(UUID(undoes))
        elif lesson_id is not None:
            logs[learner_id].visits.append(Visit(lesson_id, kind, at))
    for answer_id, row in _read_answers(after, end).items():
        if answer_id in undone:
            continue
        learner_id, question_id, at, day, correct, own, hints, saw, *rest = row
        revision_id, variant_id, step, wrong_parts, predicted = rest
        tried = Try(answer_id, at, day, correct, own and Rating(own), hints, saw)
        rating = rate(tried, help_given.get((learner_id, question_id), ()))
        logs[learner_id].attempts.append(
            Attempt(
                *(question_id, revision_id, variant_id, None if step is None else str(step)),
                *(at, day, correct, rating, wrong_parts, predicted),
            )
        )
    staff = Learner.objects.filter(pk__gt=after, pk__lte=end, is_staff=True)
    return [logs[pk] for pk in sorted(logs.keys() - set(staff.values_list("pk", flat=True)))]


def _read_answers(after: int, end: int) -> dict[UUID, list[Any]]:
    marks = Mark.objects.filter(answer__learner__gt=after, answer__learner__lte=end)
    rows = marks.order_by("answer__learner", "answer__answered_at", "answer", "pk").values_list(
        *("answer", "answer__learner", "answer__question"),
        *("answer__answered_at", "answer__study_date", "correct", "rating"),
        *("answer__hints_used", "answer__saw_solution"),
        *(
            "answer__variant__revision",
            "answer__variant",
            KeyTextTransform("step", "answer__response"),
        ),
        Case(When(correct=False, then=Cast("parts", TextField()))),
        "answer__prediction__probability",
    )
    # An answer's later mark takes the place of its earlier one.
    return {answer_id: row for answer_id, *row in rows[: ANSWERS_AT_ONCE + _LONGEST_LOG]}
