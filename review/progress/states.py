"""Where a learner stands in each lesson. All of it is derived from cards and events."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from django.db.models import Count, F, Max, Min, Q, QuerySet

from accounts.models import Learner
from common.prepared import prepared
from courses.catalogue import Entry, list_entries
from courses.models import PUBLIC_STATUSES, LessonRevision
from quizzes.models import Event, Placement
from review.scheduling import catch_up


class State(StrEnum):
    LOCKED = "locked"
    READY = "ready"
    STARTED = "started"
    COMPLETED = "completed"
    MASTERED = "mastered"


@dataclass(frozen=True)
class Standing:
    lesson: Entry
    state: State
    missing: list[str]
    questions_known: int
    questions_recalled: int
    # The learner said so, as against having worked through it.
    already_known: bool
    started: bool

    @property
    def is_under_way(self) -> bool:
        return self.started and not self.is_done

    @property
    def is_done(self) -> bool:
        return self.state in (State.COMPLETED, State.MASTERED)


@dataclass
class _Work:
    started: bool = False
    completed: bool = False
    already_known: bool = False
    read_at: datetime | None = None
    known: int = 0
    recalled: int = 0


def list_standings(learner: Learner | None) -> list[Standing]:
    """Return every public lesson's state, in reading order. Without a learner, a newcomer's."""
    entries = list_entries()
    work: dict[int, _Work] = defaultdict(_Work)
    if learner is not None:
        catch_up(learner.pk)
        _add_answers(learner, work)
        _add_events(learner, work)
    done = {
        entry.code for entry in entries if work[entry.id].completed or work[entry.id].already_known
    }
    standings = []
    for entry in entries:
        own = work[entry.id]
        missing = [
            link.code for link in entry.prerequisites if not link.outside and link.code not in done
        ]
        if entry.code in done:
            mastered = 0 < entry.question_count <= own.recalled
            state = State.MASTERED if mastered else State.COMPLETED
        else:
            state = State.LOCKED if missing else State.STARTED if own.started else State.READY
        standings.append(
            Standing(entry, state, missing, own.known, own.recalled, own.already_known, own.started)
        )
    return standings


def _add_answers(learner: Learner, work: dict[int, _Work]) -> None:
    """A lesson is completed if all of a revision's questions were known before it was replaced.

    So a later edit takes nothing away, even from answers that are uploaded after it.
    """
    rows = _select_work_by_revision(learner.pk)
    for lesson_id, count, replaced_at, _, own, known, last_known_at, recalled in rows:
        lesson = work[lesson_id]
        lesson.started |= own > 0
        if replaced_at is None:
            lesson.known, lesson.recalled = known, recalled
        if 0 < count <= known and (replaced_at is None or last_known_at <= replaced_at):
            lesson.completed = True


def _add_events(learner: Learner, work: dict[int, _Work]) -> None:
    for lesson_id, kind, first_at, _, _ in _select_events_by_kind(learner.pk):
        if kind in (Event.Kind.KNOWN, Event.Kind.NOT_KNOWN):
            work[lesson_id].already_known = kind == Event.Kind.KNOWN
        else:
            work[lesson_id].started = True
            if kind == Event.Kind.READ:
                work[lesson_id].read_at = first_at
    read = [lesson_id for lesson_id, own in work.items() if own.read_at]
    for lesson_id, replaced_at in _select_without_questions(read) if read else ():
        read_at = work[lesson_id].read_at
        if read_at and (replaced_at is None or read_at <= replaced_at):
            work[lesson_id].completed = True


@prepared
def _select_work_by_revision(learner_id: int) -> QuerySet[Placement, tuple[Any, ...]]:
    return (
        Placement.objects.filter(
            question__cards__learner=learner_id, lesson_revision__status__in=PUBLIC_STATUSES
        )
        .values_list(
            "lesson_revision__lesson_id",
            "lesson_revision__question_count",
            "lesson_revision__replaced_at",
            "lesson_revision_id",
        )
        .annotate(
            own=Count("pk", filter=Q(question__lesson=F("lesson_revision__lesson"))),
            known=Count("question__cards__known_at"),
            last_known_at=Max("question__cards__known_at"),
            recalled=Count("pk", filter=Q(question__cards__recalled=True)),
        )
    )


@prepared
def _select_events_by_kind(learner_id: int) -> QuerySet[Event, tuple[Any, ...]]:
    # Only the first or last of each kind matters, however long the log.
    return (
        Event.objects.filter(learner=learner_id, lesson__isnull=False)
        .values_list("lesson_id", "kind")
        .annotate(first_at=Min("happened_at"), last_at=Max("happened_at"), last_id=Max("pk"))
        .order_by("last_at", "last_id")
    )


@prepared
def _select_without_questions(
    lesson_ids: list[int],
) -> QuerySet[LessonRevision, tuple[int, datetime | None]]:
    return LessonRevision.objects.filter(
        lesson__in=lesson_ids, status__in=PUBLIC_STATUSES, question_count=0
    ).values_list("lesson_id", "replaced_at")
