"""Appends to the log whatever a learner does besides answering."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models import Learner
from quizzes.log import request_replay
from quizzes.models import Event
from quizzes.storage_limits import EVENT_LIMIT


def log_event(
    learner: Learner,
    kind: Event.Kind,
    *,
    question_id: int | None = None,
    lesson_id: int | None = None,
    detail: dict[str, Any] | None = None,
    happened_at: datetime | None = None,
    client_id: UUID | None = None,
) -> None:
    """Raises Refusal if the learner has no room left for it."""
    EVENT_LIMIT.reserve(learner, [detail or {}])
    now = timezone.now()
    moment = min(happened_at or now, now)
    with transaction.atomic():
        Event.objects.create(
            learner=learner,
            kind=kind,
            question_id=question_id,
            lesson_id=lesson_id,
            detail=detail or {},
            happened_at=moment,
            study_date=learner.study_date_at(moment),
            client_id=client_id,
        )
        if question_id is not None:
            request_replay([(learner.pk, question_id)])
