"""Reads a number with its unit, such as `9.8 m/s²` or `$12 per hour`."""

import re

from quizzes.grading.typed.errors import Ambiguous, NotRead
from quizzes.grading.typed.functions import CONSTANTS, FUNCTION_WORDS
from quizzes.grading.typed.numbers import Reading, read_number, refuse_raised_point
from quizzes.grading.typed.unit_names import CURRENCIES
from quizzes.grading.typed.units import UNIT_SIGNS, read_unit, respell_with_units

_BEFORE_THE_VALUE = re.compile(
    r"(?:.*(?:[=≈:]| is ))? ?(?:(?:about|approx\.?|approximately|roughly) )?", re.IGNORECASE
)
_FIGURES_NOTE = re.compile(r" \(?(?:to )?\d+ ?(?:d\.?p|s\.?f)\.?\)?$", re.IGNORECASE)
_MONEY = re.compile(rf"(-?) ?\\?([{''.join(CURRENCIES)}]) ?")
_WORD = re.compile(
    # The degrees of sin 30° belong to the number, and so does a fraction of numbers.
    r"(?P<in_number>\\?(?:sin|cos|tan)\W{0,3}[\d.]+ ?°|sec(?=\()|(?:np|math)\.|\\frac(?=\{[-\d\\ ])"
    r"|\\(?:overline|binom|cbrt))"
    rf"|\\?(?P<word>[^\W\d_]+)|\\?[{UNIT_SIGNS}]"
)
_NUMBER_WORDS = {*FUNCTION_WORDS, *CONSTANTS, "E"} - {"C", "sec", "Sec", "SEC"}
# What stands before a unit's first word, but is part of the unit.
_UNIT_OPENING = re.compile(r"(?:(?<=\S) 1 ?/|/)?[ (\[{]*$")


def read_quantity(text: str) -> tuple[Reading, str]:
    """Return the number, and the text of a unit that can be read. It is empty if there is none."""
    plain = _FIGURES_NOTE.sub("", respell_with_units(text))
    before = _BEFORE_THE_VALUE.match(plain)
    assert before
    value, currency = plain[before.end() :], ""
    if money := _MONEY.match(value):
        value, currency = money[1] + value[money.end() :], money[2]
    number, unit = _cut_before_unit(value)
    if currency and not re.match(r"$|/|(?:per|an?) ", unit):
        raise Ambiguous(f"Write the whole amount in figures, as in {currency}5000.")
    if unit := currency + (" " if currency and unit else "") + unit:
        read_unit(unit)
    if unit and re.search(r"\d ?e$", number):
        raise Ambiguous("That e could be Euler's number, or lack its exponent. Use * or add one.")
    if len(re.findall(r"\d+", number)) == 2:
        refuse_raised_point(text)
    try:
        return read_number(before[0] + number), unit
    except NotRead as error:
        if re.search(r"(?<![\w^])\d+ ?[^\W\d]", before[0]):
            raise Ambiguous("Give the result alone, as one number and its unit.") from error
        raise


def _cut_before_unit(text: str) -> tuple[str, str]:
    for match in _WORD.finditer(text):
        if match["in_number"] or match["word"] in _NUMBER_WORDS:
            continue
        opening = _UNIT_OPENING.search(text[: match.start()])
        assert opening
        if number := text[: opening.start()].rstrip(" *"):
            return number, text[opening.start() :].strip()
        break
    return text, ""
