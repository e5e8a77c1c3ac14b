"""What learners may see of the courses. Drafts and retired lessons stop here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from django.db.models import Q

from common.refusal import Refusal
from courses.content_version import cached_until_content_changes
from courses.graph import natural_key
from courses.models import PUBLIC_STATUSES, Lesson, LessonRevision, Prerequisite


@dataclass(frozen=True)
class LessonLink:
    code: str
    title: str
    outside: bool = False


@dataclass(frozen=True)
class Entry:
    """A lesson as an outline lists it."""

    id: int
    code: str
    title: str
    status: str
    minutes: int | None
    course: str
    course_title: str
    module: str | None
    revision_id: int
    question_count: int
    prerequisites: tuple[LessonLink, ...]


def find_public_lesson(code: str, field: str = "code") -> tuple[Lesson, LessonRevision]:
    lessons = Lesson.objects.public().select_related("live", "course", "module")
    lesson = lessons.filter(code=code).first()
    if lesson is None or lesson.live is None:
        raise Refusal(
            "not_found", "No lesson has this code.", field=field, status=HTTPStatus.NOT_FOUND
        )
    return lesson, lesson.live


@cached_until_content_changes(1)
def list_entries() -> Sequence[Entry]:
    """Return the public lessons, course by course, in reading order."""
    lessons = Lesson.objects.public()
    needs: dict[int, list[LessonLink]] = defaultdict(list)
    edges = Prerequisite.objects.filter(lesson__in=lessons, needs__live__status__in=PUBLIC_STATUSES)
    for lesson_id, code, title in edges.order_by("id").values_list(
        "lesson_id", "needs__code", "needs__live__title"
    ):
        needs[lesson_id].append(LessonLink(code, title))
    rows = lessons.values(
        "id",
        "code",
        "course__code",
        "course__title",
        "module__code",
        "module__position",
        "live_id",
        "live__title",
        "live__status",
        "live__minutes",
        "live__order",
        "live__question_count",
        "live__front__outside",
    )
    return [
        Entry(
            id=row["id"],
            code=row["code"],
            title=row["live__title"],
            status=row["live__status"],
            minutes=row["live__minutes"],
            course=row["course__code"],
            course_title=row["course__title"],
            module=row["module__code"],
            revision_id=row["live_id"],
            question_count=row["live__question_count"],
            prerequisites=(*needs[row["id"]], *_link_outside(row["live__front__outside"])),
        )
        for row in sorted(
            rows,
            key=lambda row: (
                natural_key(row["course__code"]),
                _none_last(row["module__position"]),
                _none_last(row["live__order"]),
                natural_key(row["code"]),
            ),
        )
    ]


def list_neighbours(
    lesson: Lesson, revision: LessonRevision
) -> tuple[list[LessonLink], list[LessonLink]]:
    """Return what a lesson needs and what it unlocks."""
    edges = Prerequisite.objects.filter(
        Q(lesson=lesson) | Q(needs=lesson),
        lesson__live__status__in=PUBLIC_STATUSES,
        needs__live__status__in=PUBLIC_STATUSES,
    ).order_by("id")
    needs, unlocks = [], []
    for later, later_title, earlier, earlier_title in edges.values_list(
        "lesson__code", "lesson__live__title", "needs__code", "needs__live__title"
    ):
        if later == lesson.code:
            needs.append(LessonLink(earlier, earlier_title))
        else:
            unlocks.append(LessonLink(later, later_title))
    unlocks.sort(key=lambda link: natural_key(link.code))
    return needs + _link_outside(revision.front["outside"]), unlocks


def _link_outside(items: list[dict[str, str]]) -> list[LessonLink]:
    return [LessonLink(item["code"], item["title"], outside=True) for item in items]


def _none_last(number: int | None) -> tuple[bool, int]:
    return number is None, number or 0
