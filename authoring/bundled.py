"""Loads the courses that ship with Slopewise, and updates a site that has older ones.

An update imports a temporary copy of the library, edited so that it replaces nothing that the site
has changed. A lesson, file or set of settings counts as changed unless it is exactly as some
version of the library had it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from authoring.exporting import write_settings
from authoring.fingerprints import fingerprint_settings, list_fingerprints
from authoring.importing import Imported, import_courses
from authoring.parsing.course import CourseSettings, parse_course
from authoring.parsing.faults import Fault, FaultLog, Faulty
from authoring.parsing.files import COURSE_FILE, File, decode, fingerprint_file, fingerprint_text
from authoring.parsing.folder import EXPORT_RECORD, is_lesson
from authoring.parsing.lesson import read_code
from authoring.stored import read_asset, read_settings
from courses.models import Course, Lesson, LessonRevision

LIBRARY = Path(__file__).parent / "library"
# Later versions note what they load in `Course.bundled_fingerprints`. The first release didn't.
_FIRST_RELEASE = LIBRARY / "fingerprints-0.1.0.txt"


@dataclass(frozen=True)
class Update:
    added: list[str]
    updated: list[str]
    other_changes: list[str]
    # Why each lesson, file or course was left as it is, by its name.
    left: dict[str, str]
    warnings: list[Fault]


def list_bundled_folders() -> list[Path]:
    return sorted(file.parent for file in LIBRARY.glob(f"*/{COURSE_FILE}"))


def load_bundled_courses() -> int:
    """Import them into a site that has no courses, and return how many lessons that added."""
    return 0 if Course.objects.exists() else len(update_bundled_courses().added)


def update_bundled_courses() -> Update:
    """Raises Faulty or ContentBusy. The site is then as it was."""
    had = set(Lesson.objects.values_list("code", flat=True))
    left: dict[str, str] = {}
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        copies = [_CourseCopy(folder, root / folder.name) for folder in list_bundled_folders()]
        for copy in copies:
            left |= copy.keep_own_changes()
        copies = [copy for copy in copies if copy.code not in left]
        imported = _import_what_fits(root, [copy.folder for copy in copies], left)
    for copy in copies:
        copy.record_origins()
    return Update(
        added=[code for code in imported.changed if code not in had],
        updated=[code for code in imported.changed if code in had],
        other_changes=imported.other_changes,
        left=left,
        # Skip the warnings on course.yaml. They only say that the copy lacks the lessons that were
        # left as they are.
        warnings=[item for item in imported.warnings if is_lesson(item.path)],
    )


def _import_what_fits(root: Path, folders: Sequence[Path], left: dict[str, str]) -> Imported:
    """Leave out each lesson that the site's changes would break, and then those that need it."""
    while True:
        try:
            return import_courses(folders, shown_from=root)
        except Faulty as error:
            broken = {
                fault.path: fault.message
                for fault in error.faults
                if not fault.is_warning and is_lesson(fault.path)
            }
            if not broken:
                raise
            for path, message in broken.items():
                code = read_code(decode((root / path).read_bytes()))
                left[code] = f"the new text doesn't fit this site: {message}"
                (root / path).unlink()


class _CourseCopy:
    """A temporary copy of one bundled course's folder."""

    def __init__(self, source: Path, folder: Path) -> None:
        self.folder = folder
        settings = parse_course(decode((source / COURSE_FILE).read_bytes()), FaultLog(""))
        assert settings is not None
        self.settings, self.code = settings, settings.code
        self.lesson_paths: dict[str, str] = {}
        self.shipped = {*_FIRST_RELEASE.read_text().split(), fingerprint_settings(settings)}
        # What the copy takes from the site, which had been changed in the admin.
        self.from_admin: set[str] = set()
        for file in filter(Path.is_file, source.rglob("*")):
            path, content = file.relative_to(source).as_posix(), file.read_bytes()
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
            if is_lesson(path):
                self.lesson_paths[read_code(decode(content))] = path
                self.shipped.add(fingerprint_text(decode(content)))
            elif path != COURSE_FILE:
                self.shipped.add(fingerprint_file(path, File(path, content).digest))

    def keep_own_changes(self) -> dict[str, str]:
        """Edit the copy so that importing it keeps the site's own changes, and return those."""
        course = Course.objects.filter(code=self.code).first()
        if course is None:
            return {}
        self.shipped.update(course.bundled_fingerprints)
        sources = LessonRevision.objects.filter(lesson__course=course).values_list("source")
        if self.shipped.isdisjoint(fingerprint_text(source) for (source,) in sources.iterator()):
            return {self.code: "this site has a course of its own with that code."}
        # The export record lists what the import may replace. With it, the import still refuses to
        # replace anything saved in the admin meanwhile, and a link that an edit broke is only a
        # warning.
        seen = self.shipped | {fingerprint_settings(read_settings(course))}
        (self.folder / EXPORT_RECORD).parent.mkdir()
        (self.folder / EXPORT_RECORD).write_text("\n".join(seen))
        return self._keep_settings(course) | self._keep_files(course) | self._keep_lessons(course)

    def record_origins(self) -> None:
        """Record what came from the library, so that later imports keep the site's changes."""
        course = Course.objects.get(code=self.code)
        Course.objects.filter(pk=course.pk).update(
            bundled_fingerprints=sorted(
                self.shipped & list_fingerprints(course) | set(course.bundled_fingerprints)
            ),
            imported_fingerprints=sorted(set(course.imported_fingerprints) - self.from_admin),
        )

    def _keep_settings(self, course: Course) -> dict[str, str]:
        own = read_settings(course)
        if fingerprint_settings(own) in self.shipped:
            return {}
        merged = _extend_settings(own, self.settings, course)
        (self.folder / COURSE_FILE).write_bytes(write_settings(merged, course.source).encode())
        if fingerprint_settings(own) not in course.imported_fingerprints:
            self.from_admin.add(fingerprint_settings(merged))
        return {f"{self.code}'s settings": "they were changed on this site."}

    def _keep_files(self, course: Course) -> dict[str, str]:
        left = {}
        for path, digest in course.files.values_list("path", "asset"):
            fingerprint = fingerprint_file(path, digest)
            if fingerprint not in self.shipped and (self.folder / path).is_file():
                (self.folder / path).write_bytes(read_asset(digest))
                self.from_admin |= {fingerprint}.difference(course.imported_fingerprints)
                left[f"{self.code}/{path}"] = "this site has its own form of that file."
        return left

    def _keep_lessons(self, course: Course) -> dict[str, str]:
        left = {}
        lessons = course.lessons.filter(code__in=self.lesson_paths)
        for code, live, draft in lessons.values_list("code", "live__source", "draft__source"):
            if draft is not None:
                left[code] = "it has a draft on this site."
            elif fingerprint_text(live) not in self.shipped:
                left[code] = "it was edited or signed off on this site."
            else:
                continue
            (self.folder / self.lesson_paths[code]).unlink()
        return left


def _extend_settings(
    own: CourseSettings, bundled: CourseSettings, course: Course
) -> CourseSettings:
    """Return the site's settings, with the macros and modules that the new lessons need."""
    known = {module.code for module in own.modules}
    # If the site has a module's lessons but not the module, it was removed on purpose.
    known.update(
        bundled.find_module(code) or "" for code in course.lessons.values_list("code", flat=True)
    )
    new = [module for module in bundled.modules if module.code not in known]
    return own.model_copy(
        update={"macros": bundled.macros | own.macros, "modules": (*own.modules, *new)}
    )
