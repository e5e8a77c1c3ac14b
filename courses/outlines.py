"""Courses as learners see them: their public lessons, grouped into modules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from django.db.models import QuerySet

from accounts.models import Learner
from common.refusal import Refusal
from courses.catalogue import Entry, list_entries_outside
from courses.models import Course, Lesson, Module
from courses.visibility import list_hidden_courses


@dataclass(frozen=True)
class ModuleOutline:
    code: str
    title: str
    lessons: list[Entry]


@dataclass(frozen=True)
class Outline:
    course: Course
    modules: list[ModuleOutline]
    lessons: list[Entry]


def select_public_courses(hidden: frozenset[str]) -> QuerySet[Course]:
    courses = Course.objects.filter(pk__in=Lesson.objects.public().values("course"))
    return courses.exclude(code__in=hidden)


def find_public_course(code: str, learner: Learner | None, field: str = "code") -> Course:
    return find_course_outside(list_hidden_courses(learner), code, field)


def find_course_outside(hidden: frozenset[str], code: str, field: str = "code") -> Course:
    course = select_public_courses(hidden).filter(code=code).first()
    if course is None:
        raise Refusal(
            "not_found", "No course has this code.", field=field, status=HTTPStatus.NOT_FOUND
        )
    return course


def outline_courses(courses: Sequence[Course], hidden: frozenset[str]) -> list[Outline]:
    in_course: dict[str, list[Entry]] = defaultdict(list)
    in_module: dict[tuple[str, str | None], list[Entry]] = defaultdict(list)
    for entry in list_entries_outside(hidden):
        in_course[entry.course].append(entry)
        in_module[entry.course, entry.module].append(entry)
    modules: dict[str, list[ModuleOutline]] = defaultdict(list)
    rows = Module.objects.filter(course__in=courses).values_list("course__code", "code", "title")
    for course_code, code, title in rows:
        if lessons := in_module[course_code, code]:
            modules[course_code].append(ModuleOutline(code, title, lessons))
    return [Outline(course, modules[course.code], in_course[course.code]) for course in courses]
