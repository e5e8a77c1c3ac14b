"""The live lessons and questions, which the statistics are about."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from courses.catalogue import list_entries
from courses.models import Course
from quizzes.grading.kinds.registry import KINDS
from quizzes.models import Edit, Question


@dataclass(frozen=True)
class Item:
    """A live question."""

    id: int
    lesson_id: int
    course_id: int
    is_self_rated: bool
    makes_card: bool
    # The revisions that asked what the live one asks.
    revisions: frozenset[int]


@dataclass(frozen=True)
class Unit:
    """A public lesson."""

    id: int
    code: str
    title: str
    course_id: int


@dataclass(frozen=True)
class Syllabus:
    items: dict[int, Item]
    units: dict[int, Unit]
    # In reading order.
    courses: dict[int, list[Unit]]


def load_syllabus() -> Syllabus:
    entries = list_entries()
    items = _load_items({entry.id for entry in entries})
    course_ids = dict(Course.objects.values_list("code", "pk"))
    syllabus = Syllabus(items, {}, {})
    for entry in entries:
        course_id = course_ids[entry.course]
        syllabus.units[entry.id] = unit = Unit(entry.id, entry.code, entry.title, course_id)
        syllabus.courses.setdefault(course_id, []).append(unit)
    return syllabus


def _load_items(lesson_ids: set[int]) -> dict[int, Item]:
    edits: dict[int, list[Edit]] = defaultdict(list)
    for edit in Edit.objects.order_by("-pk"):
        edits[edit.question_id].append(edit)
    rows = Question.objects.exclude(live=None).values_list(
        "pk", "lesson", "course", "live", "live__kind"
    )
    return {
        pk: Item(
            pk,
            lesson_id,
            course_id,
            KINDS[kind].self_rated,
            KINDS[kind].makes_card,
            _trace_back(live_id, edits[pk]),
        )
        for pk, lesson_id, course_id, live_id, kind in rows
        if lesson_id in lesson_ids
    }


def _trace_back(live_id: int, newest_first: Iterable[Edit]) -> frozenset[int]:
    alike = {live_id}
    for edit in newest_first:
        # No mark depends on this, so assume that new wording with the same key asks the same thing.
        is_reworded = edit.same_data and not edit.changes_marking and edit.declared is None
        if edit.after_id in alike and (edit.carries_answers_over or is_reworded):
            alike.add(edit.before_id)
    return frozenset(alike)
