"""Reads a number, a list or a matrix, with or without units."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from quizzes.grading.typed.errors import Ambiguous, NotRead, Unreadable
from quizzes.grading.typed.lists import check_rows, split_list, split_matrix
from quizzes.grading.typed.numbers import Reading, read_number
from quizzes.grading.typed.quantities import read_quantity
from quizzes.grading.typed.spelling import MAX_LENGTH
from quizzes.grading.typed.units import MAX_UNIT_LENGTH, read_unit

MAX_ENTRIES_ASKED = 100
# Room for a float as Python prints it. The whole may be MAX_LENGTH longer.
LENGTH_PER_ENTRY = 50
# In all the entries that are more than a decimal. Only these take time to read.
MAX_WORKING_LENGTH = 2000

Shape = tuple[int, ...]
# One text, or a text for each entry.
Texts = str | Sequence[str] | Sequence[Sequence[str]]

_DECIMAL = re.compile(r"(?:np\.float\d\d\()?-?[\d.]+(?:e[-+]?\d+)?\)?")
_STARTS_WRAPPED = re.compile(r"[^\[(]*\[|[^\d]*(?:\(|\\begin)")
_END_OF_WRAPPING = re.compile(r"\\end\{\w+\}(?:\\right[)\]])?|[)\]]")


@dataclass(frozen=True)
class Entry:
    reading: Reading
    # As typed, and known to be readable. It is empty where no unit is needed.
    unit: str = ""

    @property
    def read_as(self) -> str:
        number = self.reading.read_as
        return read_unit(self.unit).write_after(number) if self.unit else number


def read_entries(
    typed: Texts, shape: Shape, *, with_unit: bool = False, unit_optional: bool = False
) -> list[Entry]:
    """Return the entries row by row, or raise NotRead saying which is at fault."""
    texts, shared_unit = _split(typed, shape, with_unit)
    working = sum(len(text) for text in texts if not _DECIMAL.fullmatch(text))
    if shape and working > MAX_WORKING_LENGTH:
        raise Unreadable("That has too much arithmetic in it. Work the values out first.")
    entries = []
    for at, text in enumerate(texts):
        try:
            entries.append(Entry(*read_quantity(text)) if with_unit else Entry(read_number(text)))
        except NotRead as error:
            if not shape:
                raise
            fault = Ambiguous if isinstance(error, Ambiguous) else Unreadable
            raise fault(f"{name_entry(at, shape)}: {error}") from error
    has_unit = shared_unit or any(entry.unit for entry in entries)
    if not with_unit or (unit_optional and not has_unit):
        return entries
    return _share_unit(entries, shared_unit)


def name_entry(at: int, shape: Shape) -> str:
    if len(shape) == 1:
        return f"Value {at + 1}"
    return f"Row {at // shape[1] + 1}, column {at % shape[1] + 1}"


def join_entries(texts: Sequence[str], shape: Shape, unit: str | None = None) -> str:
    """Return them as they could be typed again: `1; 2` or `[[1, 2], [3, 4]] cm`."""
    if unit:
        text = join_entries(texts, shape)
        return read_unit(unit).write_after(f"[{text}]" if len(shape) == 1 else text)
    if len(shape) < 2:
        return "; ".join(texts)
    rows = (", ".join(texts[at : at + shape[1]]) for at in range(0, len(texts), shape[1]))
    return f"[[{'], ['.join(rows)}]]"


def write_entries(entries: Sequence[Entry], shape: Shape) -> str:
    if len({entry.unit for entry in entries}) > 1:
        return join_entries([entry.read_as for entry in entries], shape)
    return join_entries([entry.reading.read_as for entry in entries], shape, entries[0].unit)


def _split(typed: Texts, shape: Shape, with_unit: bool) -> tuple[Sequence[str], str]:
    """Return each entry's text, and any unit that follows them all."""
    if not isinstance(typed, str):
        texts = _flatten(typed, shape)
        check_length(sum(map(len, texts)), shape)
        return texts, ""
    if not shape:
        return [typed], ""
    check_length(len(typed), shape)
    typed, unit = _cut_shared_unit(typed.strip()) if with_unit else (typed, "")
    if len(shape) == 1:
        return split_list(typed, *shape), unit
    return [text for row in split_matrix(typed, *shape) for text in row], unit


def check_length(length: int, shape: Shape) -> None:
    if length > (limit := MAX_LENGTH + LENGTH_PER_ENTRY * math.prod(shape)):
        raise Unreadable(f"That is too long: the limit is {limit:,} characters in all.")


def _flatten(typed: Sequence[str] | Sequence[Sequence[str]], shape: Shape) -> list[str]:
    """A list may be sent as one row or column of a matrix, and the other way round."""
    if not shape:
        raise Unreadable("That is a list. Give one number.")
    rows = [[item] if isinstance(item, str) else item for item in typed]
    texts = [text for row in rows for text in row]
    is_flat = all(isinstance(item, str) for item in typed)
    if len(shape) == 2 and not (is_flat and 1 in shape):
        check_rows([texts] if is_flat else rows, *shape)
    elif len(rows) > 1 and any(len(row) != 1 for row in rows):
        raise Unreadable(f"That is a matrix. Give {shape[0]} values, in one row or one column.")
    elif len(texts) != math.prod(shape):
        raise Unreadable(f"Give {math.prod(shape)} values, not {len(texts)}.")
    return texts


def _cut_shared_unit(text: str) -> tuple[str, str]:
    """Take the unit off the end of `[1, 2] J/(kg K)`."""
    if _STARTS_WRAPPED.match(text[:MAX_LENGTH]):
        for end in _END_OF_WRAPPING.finditer(text, max(len(text) - MAX_UNIT_LENGTH, 0)):
            unit = text[end.end() :].strip()
            try:
                read_unit(unit)
            except NotRead:
                if re.fullmatch(r"[^\W\d][^\d\[\](),;]*", unit):
                    raise
            else:
                return text[: end.end()], unit
    return text, ""


def _share_unit(entries: list[Entry], shared: str) -> list[Entry]:
    """In `1, 2, 3 cm` the last unit serves them all."""
    *others, last = entries
    if shared and any(entry.unit for entry in entries):
        raise Unreadable("Give the unit once at the end, or after each value, but not both.")
    if all(entry.unit for entry in entries):
        return entries
    if any(entry.unit for entry in others):
        raise Unreadable("Some values have no unit. Give one after each, or one at the end.")
    if not (unit := shared or last.unit):
        raise Unreadable(f"The unit is missing. Type it after the number{'s' if others else ''}.")
    return [Entry(entry.reading, unit) for entry in entries]
