"""Decides which lessons learners have completed. Progress and the statistics both ask here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, F, Max, Min, Q, QuerySet

from common.prepared import prepared
from courses.catalogue import Entry, list_entries
from courses.content_version import cached_until_content_changes
from courses.models import PUBLIC_STATUSES, Course, LessonRevision
from quizzes.models import Event
from review.models import Card
from review.scheduling import catch_up


@dataclass(frozen=True)
class Outline:
    # The public lessons, in reading order.
    entries: Sequence[Entry]
    # The ids of lessons where "already known" doesn't count, since it would open a binding lock.
    unskippable: frozenset[int]


@dataclass
class LessonWork:
    """What one learner has done in one lesson."""

    started: bool = False
    worked_through: bool = False
    already_known: bool = False
    # Counts of its live questions.
    known: int = 0
    recalled: int = 0

    @property
    def is_done(self) -> bool:
        return self.worked_through or self.already_known


# By the learner's id, and then the lesson's.
Work = dict[int, dict[int, LessonWork]]


@cached_until_content_changes(1)
def load_outline() -> Outline:
    entries = list_entries()
    binding = set(Course.objects.filter(binding_locks=True).values_list("code", flat=True))
    locked = [entry for entry in entries if entry.course in binding]
    needed = {link.code for entry in locked for link in entry.prerequisites}
    unskippable = (entry.id for entry in entries if entry.course in binding or entry.code in needed)
    return Outline(entries, frozenset(unskippable))


def load_work(learner_ids: list[int], outline: Outline) -> Work:
    """A lesson is worked through if some revision of it was finished before it was replaced.

    So a later edit takes nothing away, even from answers that are uploaded after it.
    """
    catch_up(*learner_ids)
    work: Work = {learner_id: defaultdict(LessonWork) for learner_id in learner_ids}
    _add_cards(work)
    _add_events(work, outline)
    return work


def _add_cards(work: Work) -> None:
    for learner_id, lesson_id, _, question_count, replaced_at, *cards in _select_cards(list(work)):
        own, known, last_known_at, recalled = cards
        lesson = work[learner_id][lesson_id]
        lesson.started |= own > 0
        if replaced_at is None:
            lesson.known, lesson.recalled = known, recalled
        if 0 < question_count <= known and _is_in_time(last_known_at, replaced_at):
            lesson.worked_through = True


def _add_events(work: Work, outline: Outline) -> None:
    readings: dict[int, list[tuple[LessonWork, datetime]]] = defaultdict(list)
    for learner_id, lesson_id, kind, first_at, _, _ in _select_events_by_kind(list(work)):
        lesson = work[learner_id][lesson_id]
        if kind in (Event.Kind.KNOWN, Event.Kind.NOT_KNOWN):
            lesson.already_known = kind == Event.Kind.KNOWN and lesson_id not in outline.unskippable
        elif kind in (Event.Kind.VISIT, Event.Kind.READ):
            lesson.started = True
            if kind == Event.Kind.READ:
                readings[lesson_id].append((lesson, first_at))
    for lesson_id, replaced_at in _select_without_questions(list(readings)) if readings else ():
        for lesson, read_at in readings[lesson_id]:
            lesson.worked_through |= _is_in_time(read_at, replaced_at)


def _is_in_time(finished_at: datetime, replaced_at: datetime | None) -> bool:
    return replaced_at is None or finished_at <= replaced_at


@prepared
def _select_cards(learner_ids: list[int]) -> QuerySet[Card, tuple[Any, ...]]:
    """Add up each learner's cards for each revision of a lesson that asks their questions."""
    revision = "question__slots__lesson_revision"
    return (
        Card.objects.filter(learner__in=learner_ids, **{f"{revision}__status__in": PUBLIC_STATUSES})
        .values_list(
            *("learner", f"{revision}__lesson", revision),
            *(f"{revision}__question_count", f"{revision}__replaced_at"),
        )
        .annotate(
            # A question that is reused from another lesson doesn't start this one.
            own=Count("pk", filter=Q(question__lesson=F(f"{revision}__lesson"))),
            known=Count("known_at"),
            last_known_at=Max("known_at"),
            recalled_count=Count("pk", filter=Q(recalled=True)),
        )
    )


@prepared
def _select_events_by_kind(learner_ids: list[int]) -> QuerySet[Event, tuple[Any, ...]]:
    # Only the first or last of each kind matters, however long the log.
    return (
        Event.objects.filter(learner__in=learner_ids, lesson__isnull=False)
        .values_list("learner", "lesson", "kind")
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
