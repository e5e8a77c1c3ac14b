"""Marks a number, a list or a matrix, with its unit. Each entry goes by the rules for a number."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from html import escape
from typing import Annotated, Any, Protocol

from pydantic import Field, PlainValidator

from courses.markup.maths import typeset
from quizzes.grading.conversion import Converted, find_conversions
from quizzes.grading.display import BoxFormat, FormattedPart, Part
from quizzes.grading.fields import read_exact
from quizzes.grading.figures import write_for_solution, write_typeable
from quizzes.grading.precision import Fit, Precision, Target
from quizzes.grading.results import AskAgain, Malformed, PartFault, PartMark, Verdict
from quizzes.grading.rules import Expected, Mistake, judge, mark_mistakes, mark_with_feedback
from quizzes.grading.steps.showing import lay_out, number_to_tex
from quizzes.grading.steps.values import (
    Place,
    Value,
    arrange,
    find_shape,
    list_entries,
    list_places,
)
from quizzes.grading.typed.errors import NotRead
from quizzes.grading.typed.numbers import Reading
from quizzes.grading.typed.units import read_unit
from quizzes.grading.typed.values import (
    MAX_ENTRIES_ASKED,
    Entry,
    Shape,
    Texts,
    join_entries,
    name_entry,
    read_entries,
    write_entries,
)

# For a value with no, one and two dimensions.
VALUE_INPUTS = ("number", "numbers", "matrix")

_Scalar = str | float
_Json = _Scalar | list[_Scalar] | list[list[_Scalar]]


class KnownMistake(Protocol):
    @property
    def code(self) -> str: ...
    @property
    def value(self) -> Value: ...
    @property
    def feedback_html(self) -> str: ...


@dataclass(frozen=True)
class ValueMistake:
    code: str
    value: Value
    feedback_html: str


@dataclass(frozen=True)
class EntriesMark(PartMark):
    # The verdict on each entry, in the shape of the list or matrix.
    entries: Sequence[Any] = field(default=())


@dataclass(frozen=True)
class ReadValue:
    # Row by row. With a unit, each value is in the author's unit.
    readings: Sequence[Reading]
    read_as: str
    # A unit that was typed and measures something else. The readings then mean nothing.
    wrong_unit: str | None = None


def _check_json(value: object, depth: int = 0) -> Any:
    if isinstance(value, list) and depth < 2:
        return [_check_json(item, depth + 1) for item in value]
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(
            "Send what the learner typed, as a string. A list or matrix may be sent as lists."
        )
    return value.strip() if isinstance(value, str) else value


TypedValue = Annotated[
    _Json,
    PlainValidator(_check_json, json_schema_input_type=_Json),
    Field(description="As it was typed. A list or matrix may also be sent as JSON lists."),
]


def to_texts(typed: object) -> Texts:
    """A JSON number stands for its digits. Raises ValueError for JSON that is no answer."""
    texts: Texts = _to_texts(_check_json(typed))
    return texts


def describe_box(
    name: str,
    label: str,
    key: Value,
    precision: Precision,
    unit: str | None = None,
    *,
    unit_optional: bool = False,
) -> Part:
    """Return what a learner is shown. It has the key's shape, and nothing else of the key."""
    shape, advice = find_shape(key), precision.state_precision()
    box: BoxFormat = {"shape": list(shape)} if shape else {}
    if unit is not None:
        box["unit"] = True
        # A tolerance means nothing without its unit.
        if precision.tolerance not in (None, "0") and not str(precision.tolerance).endswith("%"):
            advice = advice.removesuffix(".") + f" {read_unit(unit)}."
        if unit_optional:
            box["unit_optional"] = True
            advice += f" It is in {read_unit(unit)}, unless you type another unit."
        else:
            advice += " Type the unit too."
    if not box:
        return Part(name, label, "number", advice)
    return FormattedPart(name, label, VALUE_INPUTS[len(shape)], advice, format=box)


def check_askable(entries: int) -> None:
    if entries > MAX_ENTRIES_ASKED:
        raise ValueError(f"at most {MAX_ENTRIES_ASKED} entries can be asked for in one answer.")


def write_answer(
    key: Value, unit: str | None = None, write: Callable[[Fraction], str] = write_typeable
) -> str:
    """Return the value as a learner could type it."""
    return join_entries([write(entry) for entry in list_entries(key)], find_shape(key), unit)


def write_solved(key: Value, unit: str | None, is_right: Callable[[str], bool]) -> str:
    """Return the key as HTML, with long numbers rounded as far as still earns the mark."""
    shape = find_shape(key)
    numbers = write_for_solution(
        lambda write: " ".join(map(write, list_entries(key))),
        lambda spaced: is_right(join_entries(spaced.split(), shape, unit)),
    ).split()
    sign = "" if list(map(read_exact, numbers)) == list_entries(key) else "≈ "
    if len(shape) < 2:
        return sign + escape(join_entries(numbers, shape, unit))
    matrix = typeset(lay_out(arrange(map(number_to_tex, numbers), shape), str))
    return sign + (read_unit(unit).write_after(matrix) if unit else matrix)


def read_value(
    part: str,
    typed: object,
    key: Value,
    precision: Precision,
    unit: str | None = None,
    *,
    unit_optional: bool = False,
) -> ReadValue:
    """Raises AskAgain or Malformed."""
    shape = find_shape(key)
    try:
        texts = to_texts(typed)
    except ValueError as error:
        raise Malformed(part, str(error)) from error
    if not shape and not isinstance(texts, str):
        raise Malformed(part, "Send what the learner typed, as a string.")
    try:
        entries = read_entries(
            texts, shape, with_unit=unit is not None, unit_optional=unit_optional
        )
        if unit is None or not entries[0].unit:
            return ReadValue([entry.reading for entry in entries], write_entries(entries, shape))
        return _convert(entries, key, precision, unit)
    except NotRead as error:
        raise AskAgain(PartFault(part, error.code, str(error))) from error


def mark_value(
    part: str,
    typed: object,
    key: Value,
    precision: Precision,
    *,
    unit: str | None = None,
    mistakes: Iterable[KnownMistake] = (),
    expect: Callable[[Place], Expected] | None = None,
) -> PartMark:
    """Mark a response's part, or a `ReadValue`. Raises AskAgain or Malformed.

    `expect` gives an entry's place in a working, so that it can follow through.
    """
    value = typed if isinstance(typed, ReadValue) else read_value(part, typed, key, precision, unit)
    if value.wrong_unit is not None:
        feedback = f"{escape(value.wrong_unit)} measures something else. Check the unit."
        return mark_with_feedback(Verdict.WRONG, value.read_as, feedback)
    shape = find_shape(key)

    @cache
    def find_fitting() -> list[KnownMistake]:
        return [
            mistake for mistake in mistakes if fits_mistake(value, mistake.value, key, precision)
        ]

    def list_mistakes(at: int, own: Iterable[Mistake]) -> Iterator[Mistake]:
        yield from own
        for mistake in find_fitting():
            yield Mistake(mistake.code, list_entries(mistake.value)[at], mistake.feedback_html)

    marks, faults = [], []
    for at, (place, entry) in enumerate(zip(list_places(key), list_entries(key), strict=True)):
        expected = expect(place) if expect else Expected(Target(entry))
        expected = replace(expected, mistakes=list_mistakes(at, expected.mistakes))
        try:
            marks.append(judge(part, value.readings[at], expected, precision))
        except AskAgain as error:
            if not shape:
                raise
            # The rest are still judged, since later parts may follow from them.
            message = f"{name_entry(at, shape)}: {error}"
            faults.append(replace(error.faults[0], message=message, read_as=value.read_as))
    if faults:
        raise AskAgain(faults[0])
    if not shape:
        return marks[0]
    verdicts = [mark.verdict for mark in marks]
    if Verdict.WRONG not in verdicts:
        followed = (mark for mark in marks if mark.verdict is Verdict.FOLLOW_THROUGH)
        whole = replace(next(followed, marks[0]), read_as=value.read_as)
    elif fitting := find_fitting():
        whole = mark_mistakes(value.read_as, [(item.code, item.feedback_html) for item in fitting])
    else:
        whole = mark_with_feedback(Verdict.WRONG, value.read_as, _point_out(verdicts, shape))
    return EntriesMark(**vars(whole), entries=arrange(iter(verdicts), shape))


def _to_texts(value: Any) -> Any:
    return list(map(_to_texts, value)) if isinstance(value, list) else str(value)


def _convert(entries: Sequence[Entry], key: Value, precision: Precision, unit: str) -> ReadValue:
    shape = find_shape(key)
    found = {text: find_conversions(text, unit) for text in {entry.unit for entry in entries}}
    meant = [Entry(entry.reading, str(found[entry.unit][0])) for entry in entries]
    read_as = write_entries(meant, shape)
    readings = []
    for entry, own_key in zip(entries, list_entries(key), strict=True):
        typed_unit, conversions = found[entry.unit]
        if not conversions:
            return ReadValue([entry.reading for entry in entries], read_as, str(typed_unit))
        options = [Converted.of(entry.reading, typed_unit, each) for each in conversions]
        readings.append(_choose_nearest(options, Target(own_key), precision))
    return ReadValue(readings, read_as)


def _choose_nearest(options: Sequence[Reading], key: Target, precision: Precision) -> Reading:
    """Pick the conversion that fits, such as a year of 365 days, or else the standard one."""
    if len(options) == 1:
        return options[0]
    return min(options, key=lambda reading: list(Fit).index(precision.compare(reading, key)))


def fits_mistake(typed: ReadValue, mistake: Value, key: Value, precision: Precision) -> bool:
    return (
        find_shape(mistake) == find_shape(key)
        and mistake != key
        and all(
            precision.resembles(reading, Target(entry))
            for reading, entry in zip(typed.readings, list_entries(mistake), strict=True)
        )
    )


def _point_out(verdicts: Sequence[Verdict], shape: Shape) -> str:
    if set(verdicts) == {Verdict.WRONG}:
        return "Check every value."
    width, places = shape[-1], []
    for start in range(0, len(verdicts), width):
        row = verdicts[start : start + width]
        wrong = [str(at) for at, verdict in enumerate(row, start=1) if verdict is Verdict.WRONG]
        if not wrong:
            continue
        what = f"row {start // width + 1}, column" if len(shape) == 2 else "value"
        *others, last = wrong
        places.append(f"{what}s {', '.join(others)} and {last}" if others else f"{what} {last}")
    return f"Check {'; '.join(places)}."
