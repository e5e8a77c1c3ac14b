"""Reads a course folder from disk."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from authoring.parsing.course import CourseSettings, parse_course
from authoring.parsing.faults import Fault, FaultLog
from authoring.parsing.files import (
    COURSE_FILE,
    EXPORT_FOLDER,
    KEPT_SUFFIXES,
    LESSON_SUFFIXES,
    File,
    NotText,
    Opener,
    check_size,
    decode,
    fingerprint_file,
    fingerprint_text,
)
from authoring.parsing.lesson import ParsedLesson, parse_lesson, read_code

# An export writes these two. The first holds the drafts of live lessons, and the files that no live
# lesson shows yet. The second lists the fingerprints of what was exported.
DRAFTS_FOLDER = f"{EXPORT_FOLDER}/drafts"
EXPORT_RECORD = f"{EXPORT_FOLDER}/exported.txt"

_NOT_LESSONS = ("readme", "license", "licence", "changelog", "contributing")


@dataclass
class ParsedCourse:
    shown_path: str
    source: str
    settings: CourseSettings
    lessons: list[ParsedLesson] = field(default_factory=list)
    drafts: list[ParsedLesson] = field(default_factory=list)
    # The lessons whose front matter has an error.
    unread_codes: set[str] = field(default_factory=set)
    # Every file that the course keeps, used or not, in its newest form.
    files: dict[str, File] = field(default_factory=dict)
    exported_fingerprints: set[str] = field(default_factory=set)
    # The shown paths of the lessons that are as an export wrote them.
    unedited_paths: set[str] = field(default_factory=set)


def is_hidden(path: str) -> bool:
    return any(part.startswith((".", "_", "~$")) for part in path.split("/"))


def is_lesson(path: str) -> bool:
    stem, suffix = posixpath.splitext(posixpath.basename(path).lower())
    return suffix in LESSON_SUFFIXES and stem not in _NOT_LESSONS and not is_hidden(path)


class _Folder:
    def __init__(self, root: Path, prefix: str, shown_root: Path, faults: list[Fault]) -> None:
        self._root = root
        self._prefix = prefix
        self._shown_root = shown_root
        self._faults = faults

    @cached_property
    def paths(self) -> list[str]:
        top = self._root / self._prefix
        return sorted(file.relative_to(top).as_posix() for file in top.rglob("*") if file.is_file())

    def log_for(self, path: str) -> FaultLog:
        return FaultLog(str(self._shown_root / self._prefix / path), self._faults)

    def open(self, path: str) -> bytes:
        # Python spells a name's stray bytes as surrogates, which no database can store.
        if any("\ud800" <= char <= "\udfff" for char in path):
            raise ValueError("this file's name isn't UTF-8. Rename it.")
        try:
            # A Mac may write the é of a file's name as e and an accent, unlike the link to it.
            spellings = (path, normalize("NFD", path), normalize("NFC", path))
            files = [self._root / self._prefix / name for name in spellings]
            file = next(filter(Path.exists, files), files[0]).resolve()
            if not file.is_relative_to(self._root.resolve()):
                raise ValueError(f"{path} links to a file outside the course folder. Copy it in.")
            if not file.is_file():
                raise ValueError(f"there is no file {path} in the course folder.")
            check_size(path, file.stat().st_size)
            return file.read_bytes()
        except (OSError, RuntimeError) as error:
            raise ValueError(
                f"{path} can't be read: {getattr(error, 'strerror', error)}."
            ) from error

    def read_text(self, path: str) -> str | None:
        try:
            return decode(self.open(path))
        except ValueError as error:
            self.log_for(path).error(error.line if isinstance(error, NotText) else 1, str(error))
            return None

    def read_lessons(self, course: ParsedCourse, opener: Opener) -> list[ParsedLesson]:
        lessons = []
        for path in filter(is_lesson, self.paths):
            text = self.read_text(path)
            if text is None:
                continue
            if lesson := parse_lesson(text, path, course.settings, opener, self.log_for(path)):
                lessons.append(lesson)
                course.files |= {file.path: file for file in lesson.files}
            else:
                course.unread_codes.add(read_code(text))
        return lessons

    def read_files(self, course: ParsedCourse) -> None:
        for path in self.paths:
            is_kept = path.lower().endswith(KEPT_SUFFIXES) and not is_hidden(path)
            if is_kept or (self._prefix and not is_lesson(path) and path in course.files):
                try:
                    course.files[path] = File.open(path, self.open)
                except ValueError as error:
                    self.log_for(path).warn(1, f"this file is left out: {error}")
            elif course.exported_fingerprints and not (is_hidden(path) or is_lesson(path)):
                # An upload that no lesson links to yet comes back if it came from an export.
                with suppress(ValueError):
                    file = File.open(path, self.open)
                    if fingerprint_file(path, file.digest) in course.exported_fingerprints:
                        course.files[path] = file


def read_folders(
    roots: Sequence[Path], faults: list[Fault], shown_from: Path | None = None
) -> list[ParsedCourse]:
    first: dict[str, ParsedCourse] = {}
    for course in filter(None, [read_folder(root, faults, shown_from) for root in roots]):
        if (other := first.setdefault(course.settings.code, course)) is not course:
            faults.append(Fault(course.shown_path, 1, f"{other.shown_path} has this code too."))
    return list(first.values())


def read_folder(
    root: Path, faults: list[Fault], shown_from: Path | None = None
) -> ParsedCourse | None:
    """Return the course, or None if course.yaml is unusable.

    Faults are added to the list, with paths from `shown_from` if that is given.
    """
    shown_root = root.relative_to(shown_from) if shown_from else root
    folder, drafts = (_Folder(root, name, shown_root, faults) for name in ("", DRAFTS_FOLDER))
    log = folder.log_for(COURSE_FILE)
    text = folder.read_text(COURSE_FILE)
    settings = None if text is None else parse_course(text, log)
    if text is None or settings is None:
        return None
    course = ParsedCourse(log.path, text, settings)
    if EXPORT_RECORD in folder.paths:
        course.exported_fingerprints = set((folder.read_text(EXPORT_RECORD) or "").split())
    course.lessons = folder.read_lessons(course, folder.open)
    folder.read_files(course)
    course.drafts = drafts.read_lessons(
        course, lambda path: (drafts if path in drafts.paths else folder).open(path)
    )
    drafts.read_files(course)
    for draft in course.drafts:
        if not draft.is_draft:
            message = f"only a draft can be in {DRAFTS_FOLDER}. Move it over the lesson's own file."
            faults.append(Fault(draft.shown_path, draft.line_of("status"), message))
    course.unedited_paths = {
        lesson.shown_path
        for lesson in (*course.lessons, *course.drafts)
        if fingerprint_text(lesson.source) in course.exported_fingerprints
    }
    return course
