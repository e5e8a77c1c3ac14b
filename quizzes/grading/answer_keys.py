"""A question's key as its author checks it: in the preview, and against `expect:`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from quizzes.grading.fields import Foreseen
from quizzes.grading.figures import unit
from quizzes.grading.typed.errors import NotRead
from quizzes.grading.typed.numbers import read_number

# A key that is too long to type is written to 17 figures.
_WRITING_ERROR = Fraction(1, 10**15)


@dataclass(frozen=True)
class KeyEntry:
    # What `expect:` calls it.
    name: str
    label: str
    value: str


@dataclass(frozen=True)
class NamedMistake:
    part: str
    answer: str
    code: str
    feedback_html: str


def name_foreseen(mistakes: Iterable[tuple[str, str, Foreseen]]) -> list[NamedMistake]:
    """Name an author's mistakes, each given with its part and its answer."""
    return [
        NamedMistake(part, answer, item.name(position), item.feedback)
        for position, (part, answer, item) in enumerate(mistakes, start=1)
    ]


def compare_numbers(key: str, expected: object) -> bool | None:
    """Say whether expected numbers are the key's, or return None if either side is words.

    The tolerances that learners get don't apply here.
    """
    is_matrix = key.startswith("[[")
    if is_matrix and not isinstance(expected, list):
        return None
    keys = re.findall(r"[^][,\s]+", key) if is_matrix else key.split(";")
    rows = expected if isinstance(expected, list) else str(expected).split(";")
    values = [value for row in rows for value in (row if isinstance(row, list) else [row])]
    try:
        return len(keys) == len(values) and all(map(_is_same_number, keys, values))
    except NotRead:
        return None


def _is_same_number(key: str, value: object) -> bool:
    """A decimal may be the key rounded at its own last place. Anything else has to be exact."""
    exact, reading = read_number(key.strip()).value, read_number(str(value).strip())
    place = reading.last_place
    slack = unit(place) / 2 if place is not None and place < 0 else 0
    return abs(reading.value - exact) <= slack + abs(exact) * _WRITING_ERROR
