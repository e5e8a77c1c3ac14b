"""Which courses an asset belongs to."""

from collections import defaultdict

from courses.content_version import cached_until_content_changes
from courses.models import CourseFile, LessonRevision
from courses.visibility import list_restricted_courses


def list_restricting_courses(digest: str) -> frozenset[str]:
    """Return the codes of the courses that use an asset, or none if any of them is open to all."""
    restricted = list_restricted_courses()
    if not restricted:
        return frozenset()
    files = CourseFile.objects.filter(asset=digest).values_list("course__code", flat=True)
    courses = frozenset(files).union(_map_revisions_assets().get(digest, ()))
    return courses if courses <= restricted else frozenset()


@cached_until_content_changes(1)
def _map_revisions_assets() -> dict[str, set[str]]:
    """A file that has been replaced is still served, for the revisions that were read with it."""
    courses: dict[str, set[str]] = defaultdict(set)
    rows = LessonRevision.objects.values_list("lesson__course__code", "files").distinct()
    for code, files in rows.iterator():
        for digest in files.values():
            courses[digest].add(code)
    return courses
