"""Turns formulas into exact fractions of polynomials, so that their factors can be found.

A part that isn't a polynomial, such as sin(x) or x^n, counts as a variable of its own.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from quizzes.grading.typed.expressions import Expression, Number, Operation
from quizzes.grading.typed.reals import to_exact

# Far above anything that is worked by hand. They keep each product and factorisation brief.
_MOST_TERMS = 200
_HIGHEST_DEGREE = 30
_MOST_BITS = 256


class TooComplex(Exception):
    pass


@dataclass(frozen=True)
class Ratio:
    """A numerator and a denominator, with no common factors cancelled."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly


def find_whole_power(node: Expression) -> int | None:
    """Return the exponent of a power whose exponent is written as a whole number."""
    match node:
        case Operation("^", (_, Number(value))) if value == int(value):
            return int(value)
        case Operation("^", (_, Operation("negate", (Number(value),)))) if value == int(value):
            return -int(value)
    return None


class Polynomials:
    """Converts the given formulas and any of their parts. Raises TooComplex."""

    def __init__(self, formulas: Iterable[Expression]) -> None:
        atoms = dict.fromkeys(atom for formula in formulas for atom in _list_atoms(formula))
        self._ring = fmpq_mpoly_ctx.get(("x", max(len(atoms), 1)))
        self._atoms = dict(zip(atoms, self._ring.gens(), strict=False))
        self._one = self._ring.constant(1)
        self._ratios: dict[Expression, Ratio] = {}

    def to_ratio(self, node: Expression) -> Ratio:
        if node not in self._ratios:
            ratio = self._convert(node)
            if ratio.bottom.is_zero():
                raise TooComplex
            self._ratios[node] = ratio
        return self._ratios[node]

    def _convert(self, node: Expression) -> Ratio:
        if isinstance(node, Number):
            return Ratio(_limit(self._ring.constant(to_exact(Fraction(node.value)))), self._one)
        if node in self._atoms:
            return Ratio(self._atoms[node], self._one)
        assert isinstance(node, Operation)
        left = self.to_ratio(node.operands[0])
        if (power := find_whole_power(node)) is not None:
            top, bottom = (self._raise(side, abs(power)) for side in (left.top, left.bottom))
            return Ratio(top, bottom) if power >= 0 else Ratio(bottom, top)
        if node.operator == "negate":
            return Ratio(-left.top, left.bottom)
        right = self.to_ratio(node.operands[1])
        if node.operator == "*":
            return Ratio(_times(left.top, right.top), _times(left.bottom, right.bottom))
        if node.operator == "/":
            return Ratio(_times(left.top, right.bottom), _times(left.bottom, right.top))
        shared = left.bottom.gcd(right.bottom)
        first = _times(left.top, right.bottom / shared)
        second = _times(right.top, left.bottom / shared)
        total = first + second if node.operator == "+" else first - second
        return Ratio(_limit(total), _times(left.bottom, right.bottom / shared))

    def _raise(self, base: fmpq_mpoly, power: int) -> fmpq_mpoly:
        if power > _HIGHEST_DEGREE:
            raise TooComplex
        result = self._one
        for _ in range(power):
            result = _times(result, base)
        return result


def _list_atoms(node: Expression) -> Iterator[Expression]:
    if isinstance(node, Operation):
        for operand in node.operands:
            yield from _list_atoms(operand)
        if node.operator in ("+", "-", "*", "/", "negate") or find_whole_power(node) is not None:
            return
    if not isinstance(node, Number):
        yield node


def _times(first: fmpq_mpoly, second: fmpq_mpoly) -> fmpq_mpoly:
    if len(first) * len(second) > 10 * _MOST_TERMS:
        raise TooComplex
    return _limit(first * second)


def _limit(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    if (
        len(polynomial) > _MOST_TERMS
        or polynomial.total_degree() > _HIGHEST_DEGREE
        or any(number.height_bits() > _MOST_BITS for number in polynomial.coeffs())
    ):
        raise TooComplex
    return polynomial
