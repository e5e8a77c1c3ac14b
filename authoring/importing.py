"""Course folders to the database: all of them, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from accounts.models import Learner
from authoring.editing import hold_for_sign_off, needs_sign_off
from authoring.fingerprints import find_overwrites, remember_import
from authoring.organising import assign_modules
from authoring.parsing.faults import Fault, raise_errors
from authoring.parsing.folder import ParsedCourse, read_folders
from authoring.parsing.lesson import ParsedLesson
from authoring.storing import Change, lock_content, store_files, store_lessons
from courses.models import Course, Lesson, LessonRevision, Status
from quizzes.search.indexing import update_index


@dataclass(frozen=True)
class Imported:
    lessons: list[str]
    changed: list[str]
    warnings: list[Fault]


def import_courses(
    folders: Sequence[Path],
    *,
    overwrite: bool = False,
    author: Learner | None = None,
    may_publish: bool = True,
    shown_from: Path | None = None,
) -> Imported:
    """Raises Faulty, having stored nothing, if any folder has an error."""
    faults: list[Fault] = []
    courses = read_folders(folders, faults, shown_from)
    raise_errors(faults)
    with transaction.atomic():
        lock_content()
        written = {item.code: item for course in courses for item in course.lessons}
        if not may_publish:
            for course in courses:
                course.lessons = [_withhold(lesson, faults) for lesson in course.lessons]
        if not overwrite:
            raise_errors(faults + [fault for item in courses for fault in find_overwrites(item)])
        stored = [_store_course(course) for course in courses]
        change = Change(LessonRevision.Origin.IMPORT, author)
        lessons = [lesson for course in courses for lesson in course.lessons]
        changed = store_lessons(lessons, change, faults)
        if drafts := [draft for course in courses for draft in course.drafts]:
            changed += store_lessons(drafts, change, faults)
        held = [item.code for item in lessons if item.is_draft and not written[item.code].is_draft]
        Lesson.objects.filter(code__in=held).update(proposed=True)
        for row, course in zip(stored, courses, strict=True):
            store_files(row, course.files.values(), replace=True)
            assign_modules(row)
            remember_import(row, course)
            faults += _find_lessons_without_files(course)
    update_index()
    codes = dict.fromkeys(item.code for item in (*lessons, *drafts))
    return Imported(list(codes), list(dict.fromkeys(changed)), sorted(set(faults)))


def _withhold(lesson: ParsedLesson, faults: list[Fault]) -> ParsedLesson:
    """A published lesson stays as it was signed off. Any other may as well be read meanwhile."""
    if not needs_sign_off(lesson):
        return lesson
    if Lesson.objects.filter(code=lesson.code, live__status=Status.PUBLISHED).exists():
        return hold_for_sign_off(lesson, faults)
    message = "publishing takes a second person's sign-off, so this is `in_review` until then."
    faults.append(Fault(lesson.shown_path, lesson.line_of("status"), message, is_warning=True))
    return lesson.with_status("in_review")


def _store_course(folder: ParsedCourse) -> Course:
    settings = folder.settings
    course, _ = Course.objects.update_or_create(
        code=settings.code,
        defaults={
            "title": settings.title,
            "summary": settings.summary,
            "macros": settings.macros,
            "outside": {item.code: item.title for item in settings.outside},
            "binding_locks": settings.locks == "binding",
            "source": folder.source,
        },
    )
    course.modules.exclude(code__in=[module.code for module in settings.modules]).delete()
    for position, module in enumerate(settings.modules):
        course.modules.update_or_create(
            code=module.code, defaults={"title": module.title, "position": position}
        )
    return course


def _find_lessons_without_files(course: ParsedCourse) -> list[Fault]:
    codes = Lesson.objects.public().filter(course__code=course.settings.code).values_list("code")
    missing = {code for (code,) in codes} - {lesson.code for lesson in course.lessons}
    return [
        Fault(
            course.shown_path,
            1,
            f"{code} isn't in this folder, and stays as it is. `status: retired` withdraws it.",
            is_warning=True,
        )
        for code in missing
    ]
