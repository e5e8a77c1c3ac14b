"""Keeps an import from replacing edits that were made in the admin and never exported.

A fingerprint is a hash of one lesson text, file or set of course settings. A course keeps the
fingerprints that came from a folder, and an export writes down those that went to one.
"""

from collections.abc import Iterator
from pathlib import Path

from authoring.parsing.course import CourseSettings
from authoring.parsing.faults import Fault
from authoring.parsing.files import fingerprint_file, fingerprint_text
from authoring.parsing.folder import ParsedCourse
from authoring.stored import read_settings
from courses.digest import digest_of
from courses.models import Course


def fingerprint_settings(settings: CourseSettings) -> str:
    outside = {item.code: item.title for item in settings.outside}
    values = settings.model_dump() | {"outside": outside}
    # Fingerprints were stored before this setting existed, so its default is left out of them.
    if settings.visibility == "everyone":
        del values["visibility"]
    return digest_of(values)[:24]


def list_fingerprints(course: Course) -> set[str]:
    """Return the fingerprints of all that the course holds now."""
    sources = course.lessons.values_list("live__source", "draft__source")
    return {
        fingerprint_settings(read_settings(course)),
        *(fingerprint_text(source) for pair in sources for source in pair if source),
        *(fingerprint_file(*file) for file in course.files.values_list("path", "asset")),
    }


def find_overwrites(folder: ParsedCourse, how_to_overwrite: str) -> Iterator[Fault]:
    """Yield an error for each admin edit that the folder would replace without having seen it."""
    course = Course.objects.filter(code=folder.settings.code).first()
    if course is None:
        return
    seen = list_seen(course, folder)
    advice = f"Export the course and merge the two, or {how_to_overwrite}."
    if fingerprint_settings(read_settings(course)) not in seen:
        yield Fault(folder.shown_path, 1, f"the course was edited in the admin. {advice}")
    for path, digest in course.files.values_list("path", "asset"):
        if path in folder.files and fingerprint_file(path, digest) not in seen:
            shown = str(Path(folder.shown_path).parent / path)
            yield Fault(shown, 1, f"another form of this file was uploaded in the admin. {advice}")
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
                yield Fault(parsed.shown_path, 1, f"{message} {advice}")


def forget_replaced(course: Course) -> None:
    """Keep only the fingerprints of what the course still holds."""
    kept = list_fingerprints(course).intersection(course.imported_fingerprints)
    Course.objects.filter(pk=course.pk).update(imported_fingerprints=sorted(kept))


def list_seen(course: Course, folder: ParsedCourse) -> set[str]:
    lessons = *folder.lessons, *folder.drafts
    files = *folder.files.values(), *(file for lesson in lessons for file in lesson.files)
    return {
        *course.imported_fingerprints,
        *folder.exported_fingerprints,
        fingerprint_settings(folder.settings),
        *(fingerprint_text(lesson.source) for lesson in lessons),
        *(fingerprint_file(file.path, file.digest) for file in files),
    }
