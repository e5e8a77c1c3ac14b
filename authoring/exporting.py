"""Writes a stored course as a folder that can be imported again."""

import hashlib
import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml

from authoring.fingerprints import fingerprint_settings, list_fingerprints
from authoring.locking import reserve_content
from authoring.organising import list_lessons
from authoring.parsing.course import CourseSettings, parse_course
from authoring.parsing.faults import FaultLog
from authoring.parsing.files import COURSE_FILE, File, NotText, decode, fingerprint_text
from authoring.parsing.folder import DRAFTS_FOLDER, EXPORT_RECORD
from authoring.review_record import REVIEW_RECORD, write_review_record
from authoring.stored import read_asset, read_settings, reads_the_same
from courses.models import Asset, Course, Lesson, LessonRevision


class InTheWay(Exception):
    pass


@dataclass(frozen=True)
class Exported:
    files: dict[str, File]
    lesson_count: int
    warnings: list[str]


@reserve_content()
def gather_course(course: Course) -> Exported:
    course.refresh_from_db()
    lessons = list_lessons(course)
    shown = [lesson.live or lesson.latest for lesson in lessons]
    drafts = [lesson.draft for lesson in lessons if lesson.live and lesson.draft]
    # A lesson that hasn't been saved since an upload still shows the earlier file.
    behind = [revision for revision in shown if not reads_the_same(revision)]
    pinned = {path: digest for revision in behind for path, digest in revision.files.items()}

    record = "".join(f"{line}\n" for line in sorted(list_fingerprints(course)))
    files: dict[str, bytes | Callable[[], bytes]] = {
        COURSE_FILE: write_settings(read_settings(course), course.source).encode(),
        EXPORT_RECORD: record.encode(),
    }
    if reviews := write_review_record(lessons):
        files[REVIEW_RECORD] = reviews
    for path, digest in course.files.values_list("path", "asset"):
        files[path] = partial(read_asset, pinned.get(path, digest))
        if pinned.get(path, digest) != digest:
            files[f"{DRAFTS_FOLDER}/{path}"] = partial(read_asset, digest)
    paths = _choose_paths(lessons)
    files |= {paths[item.lesson_id]: item.source.encode() for item in shown}
    files |= {f"{DRAFTS_FOLDER}/{paths[item.lesson_id]}": item.source.encode() for item in drafts}

    differing = [item for item in (shown if behind else []) if not reads_the_same(item, pinned)]
    differing += [item for item in drafts if not reads_the_same(item)]
    warnings = [
        f"{revision} was saved with other macros or files than the folder can hold, "
        "so it will change when the folder is imported."
        for revision in differing
    ]
    return Exported(
        {path: File(path, item) for path, item in files.items()}, len(lessons), warnings
    )


def export_course(course: Course, folder: Path, *, overwrite: bool = False) -> Exported:
    """Write the folder. Raises InTheWay, having written nothing, rather than lose any work."""
    exported = gather_course(course)
    old_drafts = (file for file in (folder / DRAFTS_FOLDER).rglob("*") if file.is_file())
    stale = {file.relative_to(folder).as_posix() for file in old_drafts} - exported.files.keys()
    if REVIEW_RECORD not in exported.files and (folder / REVIEW_RECORD).is_file():
        stale.add(REVIEW_RECORD)
    changing = []
    for path in (*exported.files, *stale):
        file = folder / path
        if not file.resolve().is_relative_to(folder.resolve()):
            raise InTheWay(f"{file} links to a place outside the folder.")
        if path in stale or not file.exists() or file.read_bytes() != exported.files[path].content:
            changing.append(path)
    if not overwrite and (unknown := _list_unknown(course, folder, changing)):
        raise InTheWay(
            f"The site has never had what is in {', '.join(unknown)}. "
            "Import that first, export to another folder, or add --overwrite."
        )
    for path in changing:
        file = folder / path
        if path in stale:
            file.unlink()
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(exported.files[path].content)
    return exported


def write_settings(settings: CourseSettings, imported_text: str) -> str:
    """Return course.yaml: the imported text with its comments, unless the settings have changed."""
    imported = parse_course(imported_text, FaultLog(""))
    if imported and fingerprint_settings(imported) == fingerprint_settings(settings):
        return imported_text
    values = settings.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(values, allow_unicode=True, sort_keys=False, width=100)


def _choose_paths(lessons: list[Lesson]) -> dict[int, str]:
    """A file whose code was changed leaves two lessons with one path. The newer keeps it."""
    paths: dict[str, int] = {}
    for lesson in sorted(lessons, key=lambda lesson: -lesson.pk):
        path = lesson.path
        while path in paths:
            path = f"{posixpath.splitext(path)[0]}-{lesson.code}.md"
        paths[path] = lesson.pk
    return {pk: path for path, pk in paths.items()}


def _list_unknown(course: Course, folder: Path, paths: list[str]) -> list[str]:
    sources = LessonRevision.objects.filter(lesson__course=course).values_list("source", flat=True)
    known = {
        *map(fingerprint_text, sources.iterator()),
        fingerprint_text(course.source),
        *course.imported_fingerprints,
    }
    if (folder / EXPORT_RECORD).is_file():
        known.update((folder / EXPORT_RECORD).read_text(errors="replace").split())

    def is_known(path: str) -> bool:
        content = (folder / path).read_bytes()
        if Asset.objects.filter(pk=hashlib.sha256(content).hexdigest()).exists():
            return True
        try:
            text = decode(content)
        except NotText:
            return False
        settings = parse_course(text, FaultLog("")) if path == COURSE_FILE else None
        return fingerprint_text(text) in known or bool(
            settings and fingerprint_settings(settings) in known
        )

    records = EXPORT_RECORD, REVIEW_RECORD
    there = (path for path in paths if path not in records and (folder / path).exists())
    return sorted(str(folder / path) for path in there if not is_known(path))
