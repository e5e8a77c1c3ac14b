"""Reads a question's data from CSV text, as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from quizzes.grading.fields import Settings
from quizzes.grading.regression.cells import could_be_dates, find_decimal_mark, is_number, read_cell
from quizzes.grading.regression.fit import MAX_POINTS

_SUMMARY_LABEL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sums?|means?|averages?|avg\.?|median|[Σ∑]):?", re.IGNORECASE
)
_YEARS = range(1900, 2101)


class DataFile(Settings):
    file: str
    x: str | tuple[str, ...] | None = None
    y: str | None = None
    decimal: Literal[".", ","] | None = None
    # Whether the first row holds headings. It is needed only where they are numbers.
    header: bool | None = None
    # Whether cells such as 1/2 are fractions, though they could be dates.
    fractions: bool = False


class Labels(Settings):
    x: str | Annotated[tuple[str, ...], Field(min_length=1)] = "x"
    y: str = "y"

    @property
    def features(self) -> tuple[str, ...]:
        return (self.x,) if isinstance(self.x, str) else self.x


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def count_numbers(self) -> int:
        return sum(map(is_number, self.cells))

    def list_filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def read_table(
    text: str, spec: DataFile, labels: Labels | None = None, *, many_features: bool
) -> list[list[Fraction]]:
    """Return the rows of numbers: each point's features, then its y. Raises ValueError."""
    labels = labels or Labels()
    rows, delimiter = _split(text, spec.file)
    header, rows = _find_header(rows, spec, labels)
    if not rows:
        raise ValueError(f"{spec.file} has no rows of numbers.")
    if len(rows) > MAX_POINTS:
        raise ValueError(f"{spec.file} has more than {MAX_POINTS:,} rows.")
    # Without a header, the first row may be the very one that lacks a cell.
    filled = (header or max(rows[:2], key=Row.count_numbers)).list_filled()
    columns = _choose_columns(header, filled, spec, labels, many_features)
    for at in columns:
        if not spec.fractions and could_be_dates([row.cell(at) for row in rows]):
            raise ValueError(
                f"{spec.file}, row {rows[0].line}, column {at + 1}: “{rows[0].cell(at)}” and the "
                "cells below it could be dates. If they are fractions, add `fractions: true`."
            )
    cells = [row.cell(at) for row in rows for at in columns]
    decimal = spec.decimal or find_decimal_mark(cells, delimiter)
    table = []
    for row in rows:
        where = f"{spec.file}, row {row.line}"
        if row.list_filled()[-1] > filled[-1]:
            raise ValueError(
                f"{where} has more cells than the first row. If it has decimal commas, "
                "save the file with semicolons between cells."
            )
        if label := next(filter(_SUMMARY_LABEL.fullmatch, row.cells), None):
            raise ValueError(f"{where} is labelled “{label}”, so it is no point. Remove it.")
        table.append(
            [
                read_cell(
                    row.cell(at), decimal, f"{where}, column {at + 1}", fractions=spec.fractions
                )
                for at in columns
            ]
        )
    if header is None and spec.header is None and _starts_with_headings(table):
        raise ValueError(
            f"{spec.file}, row {rows[0].line} could be headings or a point. Say which: "
            f"`data: {{file: {spec.file}, header: true}}`, or `header: false`."
        )
    return table


def _split(text: str, name: str) -> tuple[list[Row], str]:
    lines = [line for line in text.splitlines() if re.search(r"\d", line)]
    # A comma can sit inside a number, so it separates cells only where nothing else does.
    delimiter = next(
        (mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)), ","
    )
    if named := re.match(r'"?sep=([\t;|,])', text):
        delimiter = named[1]
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    try:
        for cells in reader:
            row = Row(reader.line_num, [cell.strip().strip("\u200b") for cell in cells])
            if any(row.cells) and not row.cells[0].startswith("sep="):
                rows.append(row)
    except csv.Error as error:
        raise ValueError(f"{name}, row {reader.line_num}: {error}. Check its quotes.") from error
    return rows, delimiter


def _find_header(rows: list[Row], spec: DataFile, labels: Labels) -> tuple[Row | None, list[Row]]:
    """Return the header, if there is one, and the rows below it. What is above it is a title."""
    comments = [row for row in rows if re.match(r"#\s", row.cells[0])]
    rows = [row for row in rows if not re.match(r"#\s", row.cells[0])]
    start = next((at for at, row in enumerate(rows) if row.count_numbers() >= 2), len(rows))
    above = [at for at, row in enumerate(rows[:start]) if _is_all_words(row)]
    if above and spec.header is not False:
        if named := [at for at in above if _fold(spec.y or "y") in map(_fold, rows[at].cells)]:
            return rows[named[-1]], rows[named[-1] + 1 :]
        # A row of units may stand between the headings and the points.
        labelled = [at for at in above if _find_labelled(rows[at], labels.y) is not None]
        return rows[(labelled or above)[-1]], rows[above[-1] + 1 :]
    first = next((at for at, row in enumerate(rows) if row.count_numbers()), len(rows))
    if spec.header is not None:
        first = next((at for at, row in enumerate(rows) if len(row.list_filled()) >= 2), first)
    if first == len(rows) or spec.header is False:
        return None, rows[first:]
    # NumPy writes its headings as a comment.
    for row in reversed(comments):
        if row.line < rows[first].line and _is_all_words(row):
            header = Row(row.line, [row.cells[0][1:].strip(), *row.cells[1:]])
            if header.list_filled() == rows[first].list_filled():
                return header, rows[first:]
    # Naming a column says that there are headings.
    if spec.header or spec.x or spec.y:
        return rows[first], rows[first + 1 :]
    return None, rows[first:]


def _is_all_words(row: Row) -> bool:
    return len(row.list_filled()) >= 2 and not row.count_numbers()


def _starts_with_headings(table: list[list[Fraction]]) -> bool:
    """Say whether the first row could well be numbers that head the columns."""
    first, *rest = table
    if not rest or any(value.denominator != 1 for value in first):
        return False
    if first == list(range(len(first))):
        return True  # As pandas numbers the columns that have no names.
    if all(map(_is_year, first)) and not all(_is_year(value) for row in rest for value in row):
        return True
    return len(rest) >= 3 and all(map(_is_far_outside, first, zip(*rest, strict=True)))


def _is_year(value: Fraction) -> bool:
    return value.denominator == 1 and value.numerator in _YEARS


def _is_far_outside(value: Fraction, column: Sequence[Fraction]) -> bool:
    low, high = min(column), max(column)
    return max(low - value, value - high) > 5 * (high - low)


def _choose_columns(
    header: Row | None, filled: list[int], spec: DataFile, labels: Labels, many_features: bool
) -> list[int]:
    """Go by the names in `spec`, then the headings x and y, then the labels, then the order."""
    # A column with no heading under a header is a row number, as pandas writes one.
    names = {column: _fold(header.cells[column]) for column in filled} if header else {}

    def find(name: str) -> int:
        matches = [column for column in names if names[column] == _fold(name)]
        if len(matches) != 1:
            raise ValueError(
                f"{spec.file} needs exactly one column headed “{name}”. "
                f"Its headings are: {', '.join(names.values()) or 'none'}."
            )
        return matches[0]

    y = find(spec.y or "y") if spec.y or "y" in names.values() else None
    x = None
    if spec.x is not None:
        x = [find(name) for name in ([spec.x] if isinstance(spec.x, str) else spec.x)]
    elif "x" in names.values() and not many_features:
        x = [find("x")]
    if header and y is None and (found := _find_labelled(header, labels.y)) not in (x or ()):
        y = found
    if header and x is None and many_features == (len(labels.features) > 1):
        labelled = [_find_labelled(header, label) for label in labels.features]
        # Once one feature is known by its label, the others can't be taken in order.
        if any(column not in (None, y) for column in labelled):
            x = [
                find(label) if column is None else column
                for label, column in zip(labels.features, labelled, strict=True)
            ]
    if x is None:
        others = [column for column in filled if column != y]
        x = others if y is not None else others[:-1]
    rest = [column for column in filled if column not in x] if y is None else [y]
    if not x or len(rest) != 1 or rest[0] in x or (len(x) > 1 and not many_features):
        raise ValueError(
            f"{spec.file} has {len(filled)} column(s), and it isn't clear which hold x and y. "
            f"Head them x and y, or write `data: {{file: {spec.file}, x: NAME, y: NAME}}`."
        )
    return x + rest


def _find_labelled(header: Row, label: str) -> int | None:
    """Return the one column that a label names. Either may have a unit that the other lacks."""
    for fold in (_fold, _fold_without_unit):
        matches = [at for at in header.list_filled() if fold(header.cells[at]) == fold(label)]
        if len(matches) == 1:
            return matches[0]
    return None


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def _fold_without_unit(name: str) -> str:
    return _fold(re.split(r"[(\[,]| / ", name)[0])
