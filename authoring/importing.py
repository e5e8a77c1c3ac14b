"""Course folders to the database: all of them, or nothing."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from django.db import transaction

from accounts.models import Learner
from authoring.editing import hold_for_sign_off, needs_sign_off
from authoring.fingerprints import find_overwrites, forget_replaced, list_seen
from authoring.locking import reserve_content
from authoring.organising import store_modules
from authoring.parsing.consistency import find_course_conflicts
from authoring.parsing.faults import Fault, raise_errors
from authoring.parsing.folder import ParsedCourse, read_folders
from authoring.parsing.lesson import ParsedLesson
from authoring.releasing import release
from authoring.review_record import ReviewState, apply_review_record, read_review_record
from authoring.reviewing import ask_for_review
from authoring.staging import Change, stage_lessons
from authoring.stored import read_settings
from authoring.storing import describe_site, name_files
from courses.models import Course, Lesson, LessonRevision, Status
from quizzes.search.indexing import update_index


@dataclass(frozen=True)
class Imported:
    lessons: list[str]
    changed: list[str]
    # What changed besides lessons, such as "ML01: title".
    other_changes: list[str]
    warnings: list[Fault]


def import_courses(
    folders: Sequence[Path],
    *,
    overwrite: bool = False,
    author: Learner | None = None,
    may_publish: bool = True,
    shown_from: Path | None = None,
    how_to_overwrite: str = "import with --overwrite",
) -> Imported:
    """Raises Faulty if any folder has an error, or ContentBusy. The site is then as it was."""
    faults: list[Fault] = []
    courses = read_folders(folders, faults, shown_from)
    raise_errors(faults)
    states: dict[str, ReviewState] = {}
    for folder, course in zip(folders, courses, strict=True):
        states |= read_review_record(folder, course)
    with reserve_content():
        asking = _list_asking(courses, states, may_publish=may_publish)
        if not may_publish:
            for course in courses:
                course.lessons = [_withhold(lesson, faults) for lesson in course.lessons]
        lessons = [item for course in courses for item in (*course.lessons, *course.drafts)]
        if not overwrite:
            overwrites = (find_overwrites(course, how_to_overwrite) for course in courses)
            raise_errors(faults + list(chain.from_iterable(overwrites)))
        faults += find_course_conflicts(courses, describe_site(lessons))
        raise_errors(faults)

        rows = [_stage_course(course) for course in courses]
        files = [file for course in courses for file in course.files.values()]
        staged = stage_lessons(lessons, Change(LessonRevision.Origin.IMPORT, author), files)
        changed = list(dict.fromkeys(lesson.code for lesson in staged.lessons))
        seen = list(map(list_seen, rows, courses))
        with transaction.atomic():
            release(staged)
            other_changes = list(chain.from_iterable(map(_store_course, rows, courses, seen)))
            Lesson.objects.filter(code__in=changed).exclude(kept_files={}).update(kept_files={})
            apply_review_record(states, changed)
            ask_for_review(asking.intersection(changed))
        for row, course in zip(rows, courses, strict=True):
            forget_replaced(row)
            faults += _find_lessons_without_files(course)
    update_index()
    codes = list(dict.fromkeys(lesson.code for lesson in lessons))
    return Imported(codes, changed, other_changes, sorted(set(faults)))


def _list_asking(
    courses: Sequence[ParsedCourse], recorded: Container[str], *, may_publish: bool
) -> set[str]:
    """Return the lessons whose latest text asks for review by its status alone."""
    latest = {item.code: item for course in courses for item in (*course.lessons, *course.drafts)}
    return {
        code
        for code, lesson in latest.items()
        if (lesson.front.status == "in_review" and code not in recorded)
        or (not may_publish and needs_sign_off(lesson))
    }


def _withhold(lesson: ParsedLesson, faults: list[Fault]) -> ParsedLesson:
    """Keep a lesson that needs sign-off from being published by an import.

    If it is published already, the new text waits as a draft. Otherwise it goes live as
    `in_review`.
    """
    if not needs_sign_off(lesson):
        return lesson
    if Lesson.objects.filter(code=lesson.code, live__status=Status.PUBLISHED).exists():
        return hold_for_sign_off(lesson, faults)
    message = "publishing takes a second person's sign-off, so this is `in_review` until then."
    faults.append(Fault(lesson.shown_path, lesson.line_of("status"), message, is_warning=True))
    return lesson.with_status("in_review")


def _stage_course(folder: ParsedCourse) -> Course:
    course, _ = Course.with_staged.get_or_create(
        code=folder.settings.code, defaults={"title": folder.settings.title, "staged": True}
    )
    return course


def _store_course(course: Course, folder: ParsedCourse, seen: set[str]) -> list[str]:
    """Store all but the lessons' revisions, and describe what that changed."""
    settings, before, is_new = folder.settings, read_settings(course), course.staged
    course.title, course.summary, course.macros = settings.title, settings.summary, settings.macros
    course.outside = {item.code: item.title for item in settings.outside}
    course.binding_locks = settings.locks == "binding"
    course.classes_only = settings.visibility == "classes"
    course.source, course.imported_fingerprints, course.staged = folder.source, sorted(seen), False
    course.save()
    store_modules(course, settings.modules)
    paths = name_files(course, folder.files.values(), replace=True)
    _store_paths(course, folder)
    if is_new:
        return [f"{course.code}: a new course"]
    after = read_settings(course)
    changes = [name for name, value in after if value != getattr(before, name)] + paths
    return [f"{course.code}: {', '.join(changes)}"] if changes else []


def _store_paths(course: Course, folder: ParsedCourse) -> None:
    paths = {lesson.code: lesson.path for lesson in (*folder.lessons, *folder.drafts)}
    moved = [
        Lesson(pk=pk, path=paths[code])
        for pk, code, path in course.lessons.values_list("pk", "code", "path")
        if paths.get(code, path) != path
    ]
    Lesson.objects.bulk_update(moved, ["path"], batch_size=200)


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
