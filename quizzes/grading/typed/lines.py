"""Reads a whole line, such as `y = 1.4x + 0.5` or `y - 4 = 1.4(x - 2.5)`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from quizzes.grading.typed.errors import Ambiguous, NoValue, Unreadable
from quizzes.grading.typed.evaluation import KEPT_DIGITS, evaluate
from quizzes.grading.typed.expressions import Expression, Operation, list_names, parse
from quizzes.grading.typed.numbers import Reading, find_decimal, refuse_raised_point
from quizzes.grading.typed.spelling import respell

_SPELLINGS = {
    **dict.fromkeys(["x", "X"], "x"),
    **dict.fromkeys(["y", "Y", "ŷ", "y\u0302", r"\hat{y}", r"\hat y", "y_hat", "yhat"], "y"),
}
# Whatever stands alone before the sign names the prediction: f(x), y_pred, score.
_NAME_OF_Y = re.compile(
    r"(?P<name>(?:\\hat ?)?\{?[^\W\d]+\}?[\u0302^']?)(?P<of_x> ?\( ?[xX] ?\))? ?[=≈:]"
)
_POINT_INDEX = re.compile(r"_i\b|_\{i\}|ᵢ")
# Irregular points, at which a curve would not agree with a line by chance.
_CHECKS = [(Fraction(-37, 11), Fraction(53, 7)), (Fraction(101, 13), Fraction(-29, 17))]


@dataclass(frozen=True)
class TypedLine:
    slope: Reading
    intercept: Reading

    @property
    def read_as(self) -> str:
        sign = "-" if self.intercept.value < 0 else "+"
        slope = self.slope.read_as
        if "/" in slope:
            slope = f"({slope})"
        return f"y = {slope}x {sign} {self.intercept.read_as.removeprefix('-')}"


def read_line(text: str, x_label: str = "x", y_label: str = "y") -> TypedLine:
    """The labels are those of the question's table, and may be typed in place of x and y."""
    spellings = _spell_label(x_label, "x") | _spell_label(y_label, "y") | _SPELLINGS
    # Pass the labels, so that one such as "degrees" is kept. Leave x out, so that the x of 2 x 10^3
    # is read as a times sign.
    plain = _POINT_INDEX.sub("", respell(text, spellings.keys() - {"x", "X"})).rstrip(". ")
    refuse_raised_point(text)
    plain = _call_it_y(plain, spellings)
    texts = re.split("[=≈]", plain)
    if len(texts) > 2:
        raise Ambiguous("That is more than one equation. Give one, such as y = 2x + 1.")
    left = parse(texts[0].strip() if len(texts) == 2 and texts[0] else "y", spellings, linear=True)
    right = parse(texts[-1].strip(), spellings, linear=True)
    intercept, slope = _solve_for_y(Operation("-", (left, right)))
    typed = _list_decimals(left) + _list_decimals(right)
    return TypedLine(_as_typed(slope, typed), _as_typed(intercept, typed))


def _call_it_y(text: str, spellings: Mapping[str, str]) -> str:
    named = _NAME_OF_Y.match(text)
    if not named or spellings.get(named["name"]) == "x" or named["name"] in ("xy", "yx"):
        return text
    rest = text[named.end() :]
    # `slope = 1.4` must not be read as a horizontal line.
    has_x = any(word in rest for word, name in spellings.items() if name == "x")
    return f"y ={rest}" if has_x or named["of_x"] or named["name"] in spellings else text


def _spell_label(label: str, name: str) -> dict[str, str]:
    words = label.partition("(")[0].strip()
    if not words[:1].isalpha():
        return {}
    return dict.fromkeys([words, words.lower(), words.capitalize()], name)


def _solve_for_y(difference: Expression) -> tuple[Fraction, Fraction]:
    def at(x: Fraction | int, y: Fraction | int) -> Fraction:
        return evaluate(difference, {"x": Fraction(x), "y": Fraction(y)}).number

    not_a_line = Unreadable("That isn't a straight line. Write it like y = 2x + 1.")
    try:
        constant = at(0, 0)
        per_x, per_y = at(1, 0) - constant, at(0, 1) - constant
        gaps = [at(x, y) - (constant + per_x * x + per_y * y) for x, y in _CHECKS]
    except NoValue as error:
        if "x" not in list_names(difference):
            raise
        raise not_a_line from error
    if per_y == 0 or any(abs(gap) > abs(per_y) / 10**KEPT_DIGITS for gap in gaps):
        raise not_a_line
    return -constant / per_y, -per_x / per_y


def _list_decimals(expression: Expression) -> list[Decimal]:
    if (written := find_decimal(expression)) is not None:
        return [written]
    if not isinstance(expression, Operation):
        return []
    return [written for operand in expression.operands for written in _list_decimals(operand)]


def _as_typed(value: Fraction, typed: list[Decimal]) -> Reading:
    """Give a coefficient the figures with which it was typed, if it was."""
    for written in typed:
        if abs(Fraction(written)) == abs(value):
            return Reading(value, written.copy_sign(Decimal(value.numerator)))
    rounded = any(int(written.as_tuple().exponent) <= -2 for written in typed)
    return Reading(value, from_decimals=rounded)
