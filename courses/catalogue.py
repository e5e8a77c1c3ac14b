"""What learners may see of the courses. Drafts and retired lessons are filtered out here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus

from django.db.models import Q

from accounts.models import Learner
from common.refusal import Refusal
from courses.content_version import cached_until_content_changes
from courses.graph import natural_key
from courses.models import PUBLIC_STATUSES, Lesson, LessonRevision, Prerequisite
from courses.visibility import list_hidden_courses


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


def find_public_lesson(
    code: str, learner: Learner | None, field: str = "code"
) -> tuple[Lesson, LessonRevision]:
    return find_lesson_outside(list_hidden_courses(learner), code, field)


def find_lesson_outside(
    hidden: frozenset[str], code: str, field: str = "code"
) -> tuple[Lesson, LessonRevision]:
    """A hidden course's lesson gets the same refusal as one that doesn't exist."""
    lessons = Lesson.objects.public().select_related("live", "course", "module")
    lesson = lessons.filter(code=code).first()
    if lesson is None or lesson.live is None or lesson.course.code in hidden:
        raise Refusal(
            "not_found", "No lesson has this code.", field=field, status=HTTPStatus.NOT_FOUND
        )
    return lesson, lesson.live


def list_visible_entries(learner: Learner | None) -> Sequence[Entry]:
    return list_entries_outside(list_hidden_courses(learner))


def list_entries_outside(hidden: frozenset[str]) -> Sequence[Entry]:
    """Return `list_entries` as if the hidden courses didn't exist, even as prerequisites."""
    return _list_entries_outside(hidden) if hidden else list_entries()


@cached_until_content_changes(50)
def _list_entries_outside(hidden: frozenset[str]) -> Sequence[Entry]:
    entries = list_entries()
    codes = {entry.code for entry in entries if entry.course in hidden}

    def drop_links(entry: Entry) -> Entry:
        links = tuple(link for link in entry.prerequisites if link.code not in codes)
        return entry if links == entry.prerequisites else replace(entry, prerequisites=links)

    return [drop_links(entry) for entry in entries if entry.course not in hidden]


@cached_until_content_changes(1)
def list_entries() -> Sequence[Entry]:
    """Return the public lessons in reading order, course by course, hidden courses included."""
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


@dataclass(frozen=True)
class Neighbours:
    needs: list[LessonLink]
    unlocks: list[LessonLink]
    # The codes of the courses that they are in.
    courses: set[str]


def list_neighbours(lesson: Lesson, revision: LessonRevision, hidden: frozenset[str]) -> Neighbours:
    edges = Prerequisite.objects.filter(
        Q(lesson=lesson) | Q(needs=lesson),
        lesson__live__status__in=PUBLIC_STATUSES,
        needs__live__status__in=PUBLIC_STATUSES,
    ).order_by("id")
    found = Neighbours([], [], set())
    for row in edges.values_list(
        *("lesson__code", "lesson__live__title", "lesson__course__code"),
        *("needs__code", "needs__live__title", "needs__course__code"),
    ):
        is_needed = row[0] == lesson.code
        code, title, course = row[3:] if is_needed else row[:3]
        if course not in hidden:
            (found.needs if is_needed else found.unlocks).append(LessonLink(code, title))
            found.courses.add(course)
    found.unlocks.sort(key=lambda link: natural_key(link.code))
    found.needs.extend(_link_outside(revision.front["outside"]))
    return found


def _link_outside(items: list[dict[str, str]]) -> list[LessonLink]:
    return [LessonLink(item["code"], item["title"], outside=True) for item in items]


def _none_last(number: int | None) -> tuple[bool, int]:
    return number is None, number or 0
