"""Saving lessons' text as it was typed in the admin."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from accounts.models import Learner
from authoring.locking import lock_content
from authoring.organising import assign_modules
from authoring.parsing.consistency import find_conflicts
from authoring.parsing.faults import Fault, FaultLog, Faulty, raise_errors
from authoring.parsing.files import check_size, unify_newlines
from authoring.parsing.folder import is_lesson
from authoring.parsing.front_matter import write_setting
from authoring.parsing.lesson import ParsedLesson, parse_lesson, read_code
from authoring.reviewing import REVIEWABLE, ask_for_review
from authoring.staging import Change
from authoring.stored import open_files, parse_text, read_settings
from authoring.storing import describe_site, store_lessons
from courses.models import Course, Lesson, LessonRevision

HELD_FOR_SIGN_OFF = (
    "publishing takes a second person's sign-off, so this is kept as a draft for a reviewer. "
    "To show it to learners before then, use `status: in_review`."
)


class EditedMeanwhile(Exception):
    def __init__(self, revision: LessonRevision) -> None:
        editor = revision.author or "an import"
        super().__init__(
            f"Revision {revision.number} was saved by {editor} "
            f"while you had {revision.lesson.code} open."
        )


@dataclass(frozen=True)
class Arrangement:
    lesson_id: int
    order: int | None
    prerequisites: Sequence[str]


def take_lesson(lesson_id: int, based_on: int) -> Lesson:
    """Return a lesson to write to, within a transaction. Raises EditedMeanwhile."""
    lock_content()
    lesson = Lesson.objects.get(pk=lesson_id)
    if lesson.latest.number != based_on:
        raise EditedMeanwhile(lesson.latest)
    return lesson


@transaction.atomic
def save_lesson_text(
    lesson_id: int, text: str, author: Learner, based_on: int, *, is_ready: bool = False
) -> list[Fault]:
    """Save a new revision and return its warnings. Raises Faulty or EditedMeanwhile.

    `is_ready` asks for review. So does changing the status to `in_review` or `published`.
    """
    lesson = take_lesson(lesson_id, based_on)
    log = FaultLog(lesson.path)
    parsed = parse_text(lesson, text, log, lesson.kept_files)
    if parsed and parsed.is_public and parsed.front.status != lesson.latest.status:
        is_ready = True
    _store([parsed], author, log.faults, {lesson.code} if is_ready else ())
    return log.faults


@transaction.atomic
def create_lesson(
    course: Course,
    text: str,
    author: Learner,
    files: Mapping[str, bytes],
    faults: list[Fault] | None = None,
    *,
    is_ready: bool = False,
) -> Lesson:
    """Add a lesson, and any of the files that it uses. Raises Faulty; warnings go to `faults`."""
    lock_content()
    text = unify_newlines(text).removeprefix("\ufeff")
    path, open_stored = _choose_path(course, read_code(text)), open_files(course)

    def open_file(name: str) -> bytes:
        if name not in files:
            return open_stored(name)
        check_size(name, len(files[name]))
        if course.files.filter(path=name).exists() and open_stored(name) != files[name]:
            raise ValueError(f"the course already has another file called {name}. Rename this one.")
        return files[name]

    log = FaultLog(path, [] if faults is None else faults)
    parsed = parse_lesson(text, path, read_settings(course), open_file, log)
    refuse_taken_code(parsed, log)
    code = read_code(text)
    _store(
        [parsed], author, log.faults, {code} if is_ready or (parsed and parsed.is_public) else ()
    )
    assign_modules(course)
    return Lesson.objects.get(code=code)


@transaction.atomic
def arrange_lessons(
    arrangements: Sequence[Arrangement], author: Learner, *, is_ready: bool = False
) -> list[Fault]:
    """Write order and prerequisites into lessons' texts, all together so that two can swap.

    The words stay as they are, so a lesson that is waiting for sign-off goes on waiting.
    """
    lock_content()
    faults: list[Fault] = []
    lessons, ready = [], set()
    for item in arrangements:
        lesson = Lesson.objects.get(pk=item.lesson_id)
        if is_ready or lesson.proposed:
            ready.add(lesson.code)
        order = None if item.order is None else str(item.order)
        codes = (
            code if re.fullmatch(r"\w[\w.-]*", code) else json.dumps(code)
            for code in item.prerequisites
        )
        needs = f"[{', '.join(codes)}]" if item.prerequisites else None
        text = write_setting(lesson.latest.source, "order", order)
        text = write_setting(text, "prerequisites", needs)
        lessons.append(parse_text(lesson, text, FaultLog(lesson.path, faults), lesson.latest.files))
    _store(lessons, author, faults, ready)
    return faults


def refuse_taken_code(parsed: ParsedLesson | None, log: FaultLog) -> None:
    if parsed and Lesson.objects.filter(code=parsed.code).exists():
        log.error(
            parsed.line_of("code"), f"there is a lesson {parsed.code} already. Change the code."
        )


def needs_sign_off(parsed: ParsedLesson) -> bool:
    is_live = Lesson.objects.filter(code=parsed.code, live__digest=parsed.digest)
    return parsed.front.status == "published" and not is_live.exists()


def hold_for_sign_off(parsed: ParsedLesson, faults: list[Fault]) -> ParsedLesson:
    line = parsed.line_of("status")
    faults.append(Fault(parsed.shown_path, line, HELD_FOR_SIGN_OFF, is_warning=True))
    return parsed.with_status("draft")


def _store(
    read: Sequence[ParsedLesson | None],
    author: Learner,
    faults: list[Fault],
    ready: Collection[str],
) -> None:
    lessons = [parsed for parsed in read if parsed]
    if len(lessons) < len(read):
        raise Faulty(faults)
    raise_errors(faults)
    lessons = [hold_for_sign_off(one, faults) if needs_sign_off(one) else one for one in lessons]
    store_lessons(lessons, Change(LessonRevision.Origin.ADMIN, author), faults)
    asking = [one for one in lessons if one.code in ready and one.front.status in REVIEWABLE]
    ask_for_review([parsed.code for parsed in asking])
    faults += _foresee_sign_off([parsed for parsed in asking if parsed.is_draft])


def _foresee_sign_off(drafts: Sequence[ParsedLesson]) -> list[Fault]:
    """Warn the author now of what would block sign-off. Signing off another lesson may fix it."""
    published = [parsed.with_status("published") for parsed in drafts]
    return [
        fault
        if fault.is_warning
        else replace(fault, is_warning=True, message=f"before sign-off: {fault.message}")
        for fault in (find_conflicts(published, describe_site(published)) if drafts else ())
    ]


def _choose_path(course: Course, code: str) -> str:
    """Return a file name that an export can use, and that an import would read."""
    path = f"{code.replace('/', '-')[:100].lstrip('._~')}.md"
    while not is_lesson(path) or course.lessons.filter(path__iexact=path).exists():
        path = f"lesson-{path}"
    return path
