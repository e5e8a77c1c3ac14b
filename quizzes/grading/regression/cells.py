"""Reads the numbers in a data file's cells."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from quizzes.grading.typed.errors import NotRead
from quizzes.grading.typed.numbers import read_number

# A cell is a numeral or a fraction. Arithmetic isn't read, or the date 2024-01-05 would be 2018.
_NUMBER = re.compile(r"[-+−]?[\d.,'’\s]*\d[.,]?(?:[eE][-+−]?\d+|/\d+)?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"0\d/\d+|\d+/0\d|\d\d?/{_YEAR}|{_YEAR}/(?:\d\d?|{_YEAR})"
    rf"|0\d\.(?:\d\d|{_YEAR})|\d\d?\.\d\d?\.\d*"
)
_DAY_AND_MONTH = re.compile(r"\d\d?/\d\d?")
_OTHER_MARK = {".": ",", ",": "."}


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def could_be_dates(column: Sequence[str]) -> bool:
    """A spreadsheet takes 1/2 for a date. Among other numbers, it is surely a fraction."""
    return all(map(_DAY_AND_MONTH.fullmatch, column))


def find_decimal_mark(cells: Sequence[str], delimiter: str) -> str | None:
    """Return the mark that the file's other numbers settle, which tells how to read 1,234."""
    marks = set(_list_decimal_marks(cells))
    if not marks and delimiter != ";":
        return None if any("," in cell for cell in cells) else "."
    return marks.pop() if len(marks) == 1 else None


def read_cell(cell: str, decimal: str | None, where: str, *, fractions: bool) -> Fraction:
    if not cell:
        raise ValueError(f"{where} is empty. Fill it in, or remove the row.")
    if _DATE.fullmatch(cell) and not (fractions and "/" in cell):
        raise ValueError(f"{where}: “{cell[:40]}” looks like a date. Replace it with a number.")
    if not is_number(cell):
        raise ValueError(f"{where}: “{cell[:40]}” isn't a plain number.")
    if match := _THOUSANDS_OR_DECIMALS.fullmatch(cell):
        whole, with_decimals = cell.replace(match[1], ""), cell.replace(",", ".")
        if decimal is None:
            raise ValueError(
                f"{where}: {cell} could be {whole} or {with_decimals}. Name the decimal mark: "
                '`data: {file: …, decimal: ","}` or `decimal: "."`.'
            )
        cell = with_decimals if match[1] == decimal else whole
    elif decimal and _OTHER_MARK[decimal] in _list_decimal_marks([cell]):
        raise ValueError(
            f'{where}: {cell[:40]} contradicts `decimal: "{decimal}"`. Correct the setting, or '
            "write every number with that decimal mark."
        )
    elif decimal == "," and re.fullmatch(r"[^.,]*,\d+[eE].*", cell):
        cell = cell.replace(",", ".")  # As a spreadsheet writes 1,234E+05.
    try:
        return read_number(cell).value
    except NotRead as error:
        raise ValueError(f"{where}: {error}") from error


def _list_decimal_marks(cells: Iterable[str]) -> Iterable[str]:
    """Yield the decimal mark of each cell that shows which it is."""
    for cell in cells:
        found = re.findall("[.,]", cell)
        if found and is_number(cell) and not _THOUSANDS_OR_DECIMALS.fullmatch(cell):
            is_grouping = found.count(found[-1]) > 1
            yield _OTHER_MARK[found[-1]] if is_grouping else found[-1]
