"""Finds the values of a variable near which a formula changes its behaviour.

A bell peaks, an absolute value bends and a root's domain ends where some inner part is zero. So
the landmarks are the zeros of those parts, and their turning points.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, pairwise

from flint import fmpq

from quizzes.grading.equivalence.samples import Outcome, Sample
from quizzes.grading.equivalence.work import COST_OF_COMPILING, Work
from quizzes.grading.typed.errors import NoValue
from quizzes.grading.typed.evaluation import Compiled
from quizzes.grading.typed.expressions import Expression, Number, Operation, list_names, walk
from quizzes.grading.typed.functions import FUNCTIONS, TOTALS
from quizzes.grading.typed.reals import Real, may_be_zero, square_root, to_exact, to_fraction

_SIZES = [fmpq(13, 11) * fmpq(10) ** power for power in (-300, -9, -5, *range(-3, 8), 10, 15, 300)]
_GRID = sorted(sign * size for size in _SIZES for sign in (-1, 1))
_HALVINGS = 44
_MOST_ZEROS = 3
_COST_OF_STEP = 4
# Inside another function, a sine may enter that function's domain only near its peaks.
_PEAKS = {"sin": (-math.pi / 2, math.pi / 2), "cos": (0, math.pi)}

Curve = Callable[[fmpq], Outcome]


@dataclass(frozen=True)
class InnerPart:
    formula: Compiled
    names: list[str]


def is_rational(formula: Expression) -> bool:
    """Say whether it is a ratio of polynomials. Two that agree in one place agree everywhere."""
    return not any(isinstance(node, Operation) and _bends(node) for node in walk(formula))


def list_inner_parts(formula: Expression, work: Work, *, with_divisors: bool) -> list[InnerPart]:
    """Return the parts whose zeros are landmarks, the shortest first."""
    found = []
    for part in _find_inner_parts(formula, with_divisors, in_sum=False):
        nodes = list(walk(part))
        work.spend(len(nodes))
        has_total = any(isinstance(node, Operation) and node.operator in TOTALS for node in nodes)
        if not has_total and list_names(part):
            found.append((len(nodes), part))
    parts = []
    for size, part in sorted(dict.fromkeys(found), key=lambda item: item[0]):
        if work.spent + size * COST_OF_COMPILING > work.allowed // 3:
            break
        work.spend(size * COST_OF_COMPILING)
        parts.append(InnerPart(Compiled(part), list_names(part)))
    return parts


def find_landmarks(part: InnerPart, sample: Sample, name: str, work: Work) -> list[fmpq]:
    """Return the part's landmarks in one variable, with the others as they are in the sample."""
    first_point = Sample({**sample.variables, **(sample.points[0] if sample.points else {})})

    def curve(value: fmpq) -> Outcome:
        work.spend(_COST_OF_STEP)
        return first_point.fix(name, value).work_out(part.formula, work)

    found = _solve_parabola(curve)
    if found is None:
        found = list(islice(_search_for_zeros(curve), _MOST_ZEROS))
    return [exact for value in found if (exact := to_place(value)) is not None]


def to_place(value: Real) -> fmpq | None:
    """Return a short fraction at or beside the value, unless it is too large or small to sample."""
    if isinstance(value, fmpq) and value.height_bits() <= 200:
        return value
    with suppress(NoValue, OverflowError):
        number = to_fraction(value)
        size = float(number)
        return to_exact(size) if size else to_exact(number)
    return None


def _bends(node: Operation) -> bool:
    if node.operator != "^":
        return node.operator in FUNCTIONS
    exponent = node.operands[1]
    if isinstance(exponent, Operation) and exponent.operator == "negate":
        exponent = exponent.operands[0]
    return not (isinstance(exponent, Number) and exponent.value == int(exponent.value))


def _find_inner_parts(node: Expression, inside: bool, in_sum: bool) -> Iterator[Expression]:
    """Yield whole sums, and arguments less their function's edges.

    A product's zeros are those of its factors, so products need no entry.
    """
    if not isinstance(node, Operation):
        return
    is_sum = node.operator in ("+", "-")
    if is_sum and inside and not in_sum:
        yield node
    if node.operator in FUNCTIONS:
        for edge in (
            *FUNCTIONS[node.operator].edges,
            *(_PEAKS.get(node.operator, ()) if inside else ()),
        ):
            yield Operation("-", (node.operands[0], Number(Decimal(edge))))
    for operand in node.operands:
        yield from _find_inner_parts(operand, inside or _bends(node), is_sum)


def _solve_parabola(curve: Curve) -> list[Real] | None:
    """Return the zeros and the vertex of a line or a parabola, and None for any other curve."""
    start = fmpq(13, 11)
    values = [value for step in range(4) if not isinstance(value := curve(start + step), NoValue)]
    if len(values) < 4 or not may_be_zero(values[3] - 3 * values[2] + 3 * values[1] - values[0]):
        return None
    # The curve is a t² + b t + c, at t from the start.
    a = (values[2] - 2 * values[1] + values[0]) / 2
    b, c = values[1] - values[0] - a, values[0]
    if may_be_zero(a):
        return None if may_be_zero(b) else [start - c / b]
    vertex, discriminant = start - b / (2 * a), b * b - 4 * a * c
    if not discriminant > 0:
        return [vertex]
    reach = square_root(discriminant) / (2 * a)
    return [vertex - reach, vertex, vertex + reach]


def _search_for_zeros(curve: Curve) -> Iterator[Real]:
    """Halve each step of a wide grid over which the sign changes."""
    for (low, at_low), (high, at_high) in pairwise((place, curve(place)) for place in _GRID):
        if isinstance(at_low, NoValue) or isinstance(at_high, NoValue) or not at_low * at_high < 0:
            continue
        for _ in range(_HALVINGS):
            middle = _find_middle(low, high)
            if isinstance(at_middle := curve(middle), NoValue):
                break
            low, high = (middle, high) if at_middle * at_low > 0 else (low, middle)
        yield (low + high) / 2


def _find_middle(low: fmpq, high: fmpq) -> fmpq:
    """Return a midpoint. Between very different sizes, it is halfway in the number of digits."""
    if low * high > 0:
        small, large = sorted((low, high), key=abs)
        if (bits := (large / small).floor().bit_length()) > 4:
            return small * fmpq(1 << bits // 2)
    return (low + high) / 2
