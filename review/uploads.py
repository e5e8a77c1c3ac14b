"""Logs the events that a client kept while it was offline, each only once."""

from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db import IntegrityError

from accounts.models import Learner
from common.refusal import Refusal
from courses.catalogue import find_lesson_outside
from courses.visibility import is_shut_out, list_hidden_courses
from quizzes.events import log_event
from quizzes.models import Event
from review.actions import check_has_card
from review.progress.locks import check_open

# For each kind that can be uploaded, the field that says what it is about.
SUBJECTS = {
    Event.Kind.VISIT: "lesson",
    Event.Kind.READ: "lesson",
    Event.Kind.KNOWN: "lesson",
    Event.Kind.NOT_KNOWN: "lesson",
    Event.Kind.SUSPEND: "question",
    Event.Kind.RESUME: "question",
    Event.Kind.UNDO: "answer",
}


@dataclass(frozen=True)
class UploadedEvent:
    id: UUID
    kind: Event.Kind
    happened_at: datetime | None = None
    lesson: str | None = None
    block: str | None = None
    question: int | None = None
    answer: UUID | None = None

    @property
    def detail(self) -> dict[str, Any]:
        if self.kind == Event.Kind.UNDO:
            return {"answer": str(self.answer)}
        return {"block": self.block} if self.block and SUBJECTS[self.kind] == "lesson" else {}


def upload_event(learner: Learner, event: UploadedEvent) -> bool:
    """Return whether the event is new. Raises Refusal if it isn't kept."""
    subject = SUBJECTS[event.kind]
    if getattr(event, subject) is None:
        raise Refusal("required", f"A `{event.kind}` event needs this.", field=subject)
    if _is_stored(learner, event):
        return False
    try:
        log_event(
            learner,
            event.kind,
            lesson_id=_find_lesson(learner, event) if subject == "lesson" else None,
            question_id=None if subject == "lesson" else _find_question(learner, event),
            detail=event.detail,
            happened_at=event.happened_at,
            client_id=event.id,
        )
    except IntegrityError:
        # A retry of this request has stored the event first.
        if _is_stored(learner, event):
            return False
        raise
    return True


def _is_stored(learner: Learner, event: UploadedEvent) -> bool:
    rows = learner.events.filter(client_id=event.id)
    stored = rows.values("kind", "detail", "lesson__code", "question").first()
    if stored is None:
        return False
    subjects = {"lesson": stored["lesson__code"], "question": stored["question"]}
    subject = SUBJECTS[event.kind]
    is_same_subject = subject == "answer" or subjects[subject] == getattr(event, subject)
    if not is_same_subject or (stored["kind"], stored["detail"]) != (event.kind, event.detail):
        message = "Another event has this id. Give each event a new UUID."
        raise Refusal("id_conflict", message, field="id", status=HTTPStatus.CONFLICT)
    return True


def _find_lesson(learner: Learner, event: UploadedEvent) -> int:
    # A course that has been retired since still takes what was done in it.
    shut = frozenset(code for code in list_hidden_courses(learner) if is_shut_out(learner, code))
    lesson, _ = find_lesson_outside(shut, str(event.lesson), field="lesson")
    if event.kind == Event.Kind.READ:
        check_open(lesson.course, lesson.code, learner)
    return lesson.pk


def _find_question(learner: Learner, event: UploadedEvent) -> int:
    if event.kind != Event.Kind.UNDO:
        assert event.question is not None
        check_has_card(learner, event.question)
        return event.question
    assert event.answer is not None
    # Accept any rating, not only the latest, since others may have arrived after it was undone
    # offline.
    rated = learner.answers.filter(pk=event.answer, marks__rating__isnull=False).first()
    if rated is None:
        message = "You have no self-rating with this id. Upload answers before events."
        raise Refusal("nothing_to_undo", message, field="answer", status=HTTPStatus.CONFLICT)
    return rated.question_id
