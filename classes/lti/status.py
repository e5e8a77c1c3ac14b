"""What a teacher is told of their class's link with its LMS."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, F, QuerySet
from django.utils import timezone

from classes.lti.models import Column, LmsCourse, OutgoingScore
from classes.lti.outbox import queue_changed_scores
from classes.lti.sending import select_unsent
from classes.models import Classroom


@dataclass(frozen=True)
class AssignmentStatus:
    id: int
    title: str
    has_column: bool
    wants_column: bool
    sent: int
    waiting: int
    failed: int


@dataclass(frozen=True)
class LmsStatus:
    platform: str
    title: str
    is_active: bool
    has_roster: bool
    may_add_columns: bool
    is_syncing: bool
    synced_at: datetime | None
    sync_problem: str
    assignments: list[AssignmentStatus]


def describe_status(lms_course: LmsCourse, classroom: Classroom) -> LmsStatus:
    titles = dict(classroom.assignments.order_by("due_at", "pk").values_list("pk", "title"))
    queue_changed_scores(titles)
    with_column = set(
        Column.objects.filter(lms_course=lms_course).values_list("assignment", flat=True)
    )
    wanting = set(lms_course.links.filter(wants_column=True).values_list("assignment", flat=True))
    scores = OutgoingScore.objects.filter(column__lms_course=lms_course)
    sent = _count(scores.filter(next_try_at=None))
    unsent = select_unsent().filter(column__lms_course=lms_course)
    waiting, failed = (_count(unsent.filter(is_refused=value)) for value in (False, True))
    next_sync_at = lms_course.next_sync_at
    return LmsStatus(
        platform=lms_course.platform.name,
        title=lms_course.title,
        is_active=lms_course.platform.is_active,
        has_roster=bool(lms_course.roster_url),
        may_add_columns=lms_course.may_add_columns,
        is_syncing=next_sync_at is not None and next_sync_at <= timezone.now(),
        synced_at=lms_course.synced_at,
        sync_problem=lms_course.sync_problem,
        assignments=[
            AssignmentStatus(
                pk,
                title,
                has_column=pk in with_column,
                wants_column=pk in wanting,
                sent=sent.get(pk, 0),
                waiting=waiting.get(pk, 0),
                failed=failed.get(pk, 0),
            )
            for pk, title in titles.items()
        ],
    )


def select_unsent_in(classroom: Classroom) -> QuerySet[OutgoingScore]:
    """Each row also has its student's `member` and `name`, and its `assignment`."""
    ids = select_unsent().filter(column__assignment__classroom=classroom).values("pk")
    rows = OutgoingScore.objects.filter(learner__memberships__classroom=classroom, pk__in=ids)
    return rows.annotate(
        member=F("learner__memberships"),
        name=F("learner__memberships__name"),
        assignment=F("column__assignment"),
    )


def retry_now(classroom: Classroom) -> None:
    unsent = select_unsent().filter(column__assignment__classroom=classroom)
    unsent.update(next_try_at=timezone.now(), failures=0)


def _count(scores: QuerySet[OutgoingScore]) -> dict[int, int]:
    return dict(scores.values_list("column__assignment").annotate(Count("pk")).order_by())
