"""Turns a bank into a draft lesson, and a list of everything that couldn't be converted."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from pydantic import TypeAdapter, ValidationError

from authoring.banks.bank import BankError, CannotCarry, Entry, shorten
from authoring.banks.blocks import write_heading
from authoring.banks.naming import choose_keys
from authoring.banks.pictures import Pictures
from authoring.banks.question import write_comments, write_question, write_yaml
from authoring.banks.reading import read_bank
from authoring.banks.tidying import Tidier
from authoring.checking.draws import check_draws
from authoring.parsing.course import Code, CourseSettings
from authoring.parsing.faults import FaultLog
from authoring.parsing.files import MAX_TEXT_BYTES, Opener
from authoring.parsing.folder import is_lesson
from authoring.parsing.lesson import MAX_QUESTIONS, parse_lesson
from authoring.parsing.questions import OwnQuestion
from courses.markup.maths import Typesetter

_TOO_LONG = (
    f"its lesson would be over the limit of {MAX_TEXT_BYTES // 2**20} MiB of text. "
    "Export a category at a time."
)


@dataclass(frozen=True)
class Remark:
    line: int
    name: str
    message: str

    def __str__(self) -> str:
        return f"line {self.line}{f', “{self.name}”' if self.name else ''}: {self.message}"


@dataclass
class Report:
    carried: int = 0
    descriptions: int = 0
    left_out: list[Remark] = field(default_factory=list)
    to_check: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def summarise(self) -> str:
        texts = f" Descriptions kept as text: {self.descriptions}." if self.descriptions else ""
        return f"Questions carried over: {self.carried}. Left out: {len(self.left_out)}.{texts}"


@dataclass(frozen=True)
class Draft:
    text: str
    # By their paths in the course.
    pictures: dict[str, bytes]
    report: Report


class NothingCarried(BankError):
    def __init__(self, left_out: list[Remark]) -> None:
        super().__init__(
            "none of its questions can be carried over."
            if left_out
            else "it holds no questions. It should be GIFT or Moodle XML."
        )
        self.left_out = left_out


def check_code(code: str) -> None:
    try:
        TypeAdapter(Code).validate_python(code)
    except ValidationError as error:
        raise BankError(
            f"“{shorten(code)}” can't be a lesson's code. Use up to 40 letters, digits, full "
            "stops, hyphens and underscores, and start with a letter or a digit."
        ) from error
    if not is_lesson(f"{code}.md"):
        raise BankError(f"a file named {code}.md isn't read as a lesson. Choose another code.")


def convert_bank(
    name: str,
    content: bytes,
    code: str,
    course: CourseSettings,
    *,
    title: str = "",
    taken_keys: Collection[str] = (),
    open_beside: Opener | None = None,
) -> Draft:
    """Raises BankError. `open_beside` finds the pictures that a bank names but doesn't hold."""
    check_code(code)
    bank = read_bank(name, content)
    if len(bank.entries) > MAX_QUESTIONS:
        raise BankError(
            f"it has {len(bank.entries):,} questions, and a lesson can have {MAX_QUESTIONS:,}. "
            "Export a category at a time."
        )
    writer = _Writer(code, course, Pictures(f"figures/{code}", open_beside))
    keys = choose_keys(bank.entries, code, taken_keys)
    body = "\n\n".join(writer.write_all(bank.entries, keys))
    report = writer.report
    report.notes = bank.notes
    if not report.carried:
        raise NothingCarried(report.left_out)
    title = shorten(title, 200) or shorten(PurePath(name).stem.replace("_", " "), 200) or code
    comments = write_comments([f"Left out of the import: {item}" for item in report.left_out])
    text = f"{_write_front(code, title, comments)}{body}\n"
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise BankError(_TOO_LONG)
    return Draft(text, writer.used_pictures, report)


def _write_front(code: str, title: str, comments: str = "") -> str:
    return (
        f"---\n{write_yaml({'code': code, 'title': title, 'status': 'draft'})}\n{comments}---\n\n"
    )


class _Writer:
    def __init__(self, code: str, course: CourseSettings, pictures: Pictures) -> None:
        self.report = Report()
        self.used_pictures: dict[str, bytes] = {}
        self._front = _write_front(code, code)
        self._course = course
        self._pictures = pictures
        self._typesetter = Typesetter(course.macros)

    def write_all(self, entries: list[Entry], keys: list[str]) -> Iterator[str]:
        category, length = "", 0
        for entry, key in zip(entries, keys, strict=True):
            try:
                text = self._write(entry, key)
            except CannotCarry as reason:
                self.report.left_out.append(Remark(entry.line, shorten(entry.name), str(reason)))
                continue
            if (length := length + len(text)) > MAX_TEXT_BYTES:
                raise BankError(_TOO_LONG)
            if entry.category != category:
                category = entry.category
                yield write_heading([shorten(category, 200) or "Other questions"], 2)
            yield text

    def _write(self, entry: Entry, key: str) -> str:
        if isinstance(entry.question, CannotCarry):
            raise entry.question
        is_question = entry.question.type != "description"
        tidier = Tidier(self._pictures, self._typesetter)
        text = write_question(entry.question, key, entry.name, tidier)
        if doubts := self._prove(text, [key] if is_question else []):
            tidier.notes += doubts
            text = write_question(entry.question, key, entry.name, tidier)
        self.report.carried += is_question
        self.report.descriptions += not is_question
        self.report.to_check += [
            Remark(entry.line, shorten(entry.name), note) for note in dict.fromkeys(tidier.notes)
        ]
        self.used_pictures |= {path: self._pictures.files[path] for path in tidier.used_pictures}
        return text

    def _prove(self, text: str, keys: list[str]) -> list[str]:
        """Parse a question as an import will, so that one bad question can't spoil the lesson.

        Return what goes wrong on some of its sets of numbers.
        """
        log = FaultLog("")
        lesson = parse_lesson(self._front + text, "bank.md", self._course, self._pictures.open, log)
        drawing = FaultLog("")
        for question in lesson.questions if lesson else ():
            if isinstance(question, OwnQuestion) and question.kind.draws_numbers:
                check_draws(question, drawing)
        faults = [*log.faults, *drawing.faults]
        if errors := [fault.message for fault in faults if not fault.is_warning]:
            raise CannotCarry(f"a lesson can't hold it: {errors[0]}")
        if lesson is None or [question.key for question in lesson.questions] != keys:
            raise CannotCarry("its text would be misread in a lesson.")
        return [fault.message for fault in drawing.faults]
