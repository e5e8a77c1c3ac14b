"""A stored course as the parser sees a folder: its settings, and its files by path."""

from collections.abc import Mapping

from authoring.parsing.course import CourseSettings, Named
from authoring.parsing.faults import FaultLog
from authoring.parsing.files import Opener, unify_newlines
from authoring.parsing.lesson import ParsedLesson, parse_lesson
from courses.graph import natural_key
from courses.models import Asset, Course, Lesson, LessonRevision


def read_settings(course: Course) -> CourseSettings:
    outside = sorted(course.outside, key=natural_key)
    return CourseSettings(
        code=course.code,
        title=course.title,
        summary=course.summary,
        macros=course.macros,
        modules=tuple(Named(code=item.code, title=item.title) for item in course.modules.all()),
        outside=tuple(Named(code=code, title=course.outside[code]) for code in outside),
        locks="binding" if course.binding_locks else "advisory",
        visibility="classes" if course.classes_only else "everyone",
    )


def read_asset(digest: str) -> bytes:
    return bytes(Asset.objects.get(pk=digest).content)


def open_files(course: Course, pinned: Mapping[str, str] | None = None) -> Opener:
    """`pinned` names earlier forms of some files, by their digests."""

    def open_file(path: str) -> bytes:
        digest = (pinned or {}).get(path)
        digest = digest or course.files.filter(path=path).values_list("asset", flat=True).first()
        if digest:
            return read_asset(digest)
        if lesson := course.lessons.filter(path=path).order_by("pk").last():
            return lesson.latest.source.encode()
        raise ValueError(f"the course has no file {path}. Upload it.")

    return open_file


def parse_text(
    lesson: Lesson, text: str, log: FaultLog, pinned: Mapping[str, str] | None = None
) -> ParsedLesson | None:
    """Read a text that is meant for a lesson, which may not be saved yet."""
    course, text = lesson.course, unify_newlines(text).removeprefix("\ufeff")
    parsed = parse_lesson(text, lesson.path, read_settings(course), open_files(course, pinned), log)
    if parsed and lesson.pk and parsed.code != lesson.code:
        log.error(parsed.line_of("code"), f"a lesson keeps its code. Put {lesson.code} back.")
    return parsed


def reads_the_same(revision: LessonRevision, pinned: Mapping[str, str] | None = None) -> bool:
    """Say whether a revision's text still gives the same result with today's macros and files."""
    parsed = parse_text(revision.lesson, revision.source, FaultLog(""), pinned)
    return parsed is not None and parsed.digest == revision.digest
