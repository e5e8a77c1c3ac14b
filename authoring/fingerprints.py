"""Keeps an import from replacing edits that were made in the admin and never exported.

A fingerprint is a hash of one lesson text, file or set of course settings. A course keeps the
fingerprints that came from a folder, and an export writes down those that went to one.
"""

from collections.abc import Iterator
from pathlib import Path

from authoring.parsing.course import CourseSettings
from authoring.parsing.faults import Fault
from authoring.parsing.files import fingerprint_file
from authoring.parsing.folder import ParsedCourse
from authoring.stored import read_settings
from common.digest import digest_of
from courses.models import Course

_ADVICE = "Export the course and merge the two, or import with --overwrite."


def fingerprint_text(source: str) -> str:
    return digest_of(source.strip())[:24]


def fingerprint_settings(settings: CourseSettings) -> str:
    outside = {item.code: item.title for item in settings.outside}
    return digest_of(settings.model_dump() | {"outside": outside})[:24]


def list_fingerprints(course: Course) -> set[str]:
    """Return the fingerprints of all that the course holds now."""
    sources = course.lessons.values_list("live__source", "draft__source")
    return {
        fingerprint_settings(read_settings(course)),
        *(fingerprint_text(source) for pair in sources for source in pair if source),
        *(fingerprint_file(*file) for file in course.files.values_list("path", "asset")),
    }


def find_overwrites(folder: ParsedCourse) -> Iterator[Fault]:
    """Yield an error for each admin edit that the folder would replace without having seen it."""
    course = Course.objects.filter(code=folder.settings.code).first()
    if course is None:
        return
    seen = _list_seen(course, folder)
    if fingerprint_settings(read_settings(course)) not in seen:
        yield Fault(folder.shown_path, 1, f"the course was edited in the admin. {_ADVICE}")
    for path, digest in course.files.values_list("path", "asset"):
        if path in folder.files and fingerprint_file(path, digest) not in seen:
            shown = str(Path(folder.shown_path).parent / path)
            yield Fault(shown, 1, f"another form of this file was uploaded in the admin. {_ADVICE}")
    lessons = {item.code: item for item in course.lessons.select_related("live", "draft")}
    for parsed in (*folder.lessons, *folder.drafts):
        if (lesson := lessons.get(parsed.code)) is None:
            continue
        current = lesson.draft if parsed.is_draft else lesson.live
        if current and current.digest == parsed.digest:
            continue
        for revision in filter(None, [lesson.draft, None if parsed.is_draft else lesson.live]):
            if fingerprint_text(revision.source) not in seen:
                when = f"on {revision.created_at:%Y-%m-%d} (revision {revision.number})"
                message = f"this lesson was edited in the admin {when}, and this file differs."
                yield Fault(parsed.shown_path, 1, f"{message} {_ADVICE}")


def remember_import(course: Course, folder: ParsedCourse) -> None:
    course.imported_marks = sorted(list_fingerprints(course) & _list_seen(course, folder))
    course.save(update_fields=["imported_marks"])


def _list_seen(course: Course, folder: ParsedCourse) -> set[str]:
    lessons = *folder.lessons, *folder.drafts
    files = *folder.files.values(), *(file for lesson in lessons for file in lesson.files)
    return {
        *course.imported_marks,
        *folder.exported_fingerprints,
        fingerprint_settings(folder.settings),
        *(fingerprint_text(lesson.source) for lesson in lessons),
        *(fingerprint_file(file.path, file.digest) for file in files),
    }
