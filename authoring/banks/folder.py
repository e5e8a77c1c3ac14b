"""Writes a bank into a course folder."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from secrets import token_hex

from authoring.banks.bank import BankError, shorten
from authoring.banks.lesson import Draft, check_code, convert_bank
from authoring.banks.naming import slugify
from authoring.banks.question import write_yaml
from authoring.banks.reading import MAX_BANK_BYTES
from authoring.parsing.course import CourseSettings
from authoring.parsing.faults import Fault
from authoring.parsing.files import COURSE_FILE, MAX_FILE_BYTES
from authoring.parsing.folder import read_folder
from authoring.parsing.lesson import ParsedLesson


def import_bank(
    file: Path, folder: Path, code: str, *, title: str = "", overwrite: bool = False
) -> Draft:
    """Write CODE.md, its pictures and any missing course.yaml. Raises BankError."""
    check_code(code)
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BANK_BYTES + 1)
        is_new = not (folder / COURSE_FILE).exists()
        course, lessons = (_invent_course(folder, code), []) if is_new else _read_course(folder)
        path = f"{code}.md"
        others = [lesson for lesson in lessons if lesson.path != path]
        if twin := next((lesson for lesson in others if lesson.code == code), None):
            raise BankError(f"{twin.shown_path} has the code {code} already. Choose another.")
        draft = convert_bank(
            file.name,
            content,
            code,
            course,
            title=title,
            taken_keys={item.key for lesson in others for item in lesson.own_questions},
            open_beside=partial(_open_beside, file.parent),
        )
        files = {**draft.pictures, path: draft.text.encode()}
        if is_new:
            settings = write_yaml({"code": course.code, "title": course.title})
            files[COURSE_FILE] = f"{settings}\n".encode()
        _check_places(folder, files, overwrite)
        _write_all(folder, files)
    except OSError as error:
        raise BankError(f"{error.filename or folder}: {error.strerror}.") from error
    return draft


def _invent_course(folder: Path, lesson_code: str) -> CourseSettings:
    name = folder.resolve().name
    code = slugify(name, 40).upper() or lesson_code
    return CourseSettings(code=code, title=shorten(name, 200) or code)


def _read_course(folder: Path) -> tuple[CourseSettings, list[ParsedLesson]]:
    faults: list[Fault] = []
    course = read_folder(folder, faults)
    if course is None:
        raise BankError("\n".join(["the course's settings need mending first.", *map(str, faults)]))
    return course.settings, course.lessons


def _open_beside(root: Path, name: str) -> bytes:
    with suppress(OSError, RuntimeError, ValueError):
        file = (root / name).resolve()
        if file.is_relative_to(root.resolve()) and file.is_file():
            with file.open("rb") as stream:
                return stream.read(MAX_FILE_BYTES + 1)
    raise ValueError(f"the picture {shorten(name)} is neither in the bank nor in its folder")


def _check_places(folder: Path, files: Mapping[str, bytes], overwrite: bool) -> None:
    in_the_way = []
    for path, content in files.items():
        file = folder / path
        if not file.resolve().is_relative_to(folder.resolve()):
            raise BankError(f"{file} links to a place outside the course folder.")
        if file.exists() and file.read_bytes() != content:
            in_the_way.append(str(file))
    if in_the_way and not overwrite:
        raise BankError(
            f"it would replace {', '.join(in_the_way)}. Choose another --code, or add --overwrite."
        )


def _write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write temporary files first, so that a full disk leaves no lesson half replaced."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            file = folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            aside = file.with_name(f".{file.name}.{token_hex(4)}")
            staged[aside] = file
            aside.write_bytes(content)
        for aside, file in staged.items():
            aside.replace(file)
    finally:
        for aside in staged:
            aside.unlink(missing_ok=True)
