"""The tails of the beta and gamma distributions, from which t, χ², F and the counts' follow.

FLINT has these functions, but can take minutes on large parameters. A continued fraction takes a
bounded number of terms, and the same code runs on floats where a few digits are enough.

A point is given as a logarithm, of the odds for beta and of x for gamma. On that scale the
logarithm of each tail is concave, so Newton's method finds a quantile from any start.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

from flint import arb

from quizzes.grading.typed.errors import Imprecise
from quizzes.grading.typed.reals import Real

_MOST_PAIRS_OF_TERMS = 5000
_MOST_NEWTON_STEPS = 80

# A float, or an interval of no width.
Point = Any


@dataclass(frozen=True)
class Arithmetic:
    to_point: Callable[[Any], Point]
    exp: Callable[[Point], Point]
    log: Callable[[Point], Point]
    log1p: Callable[[Point], Point]
    lgamma: Callable[[Point], Point]
    # A continued fraction ends when a term changes it by less than this share.
    last_change: float
    # Newton's method ends with a step this short, which leaves an error of about its square.
    last_step: float
    # A generous bound on the error of a logarithm that is found this way, for small parameters.
    error: float


FLOATS = Arithmetic(float, math.exp, math.log, math.log1p, math.lgamma, 1e-14, 1e-8, 1e-11)
INTERVALS = Arithmetic(
    lambda value: arb(value).mid(), arb.exp, arb.log, arb.log1p, arb.lgamma, 1e-48, 1e-25, 1e-46
)


class _Logarithms(NamedTuple):
    tail: Point
    # Which tail it is. The other is best found by subtraction.
    is_upper: bool
    density: Point


class Beta:
    longest_rise = math.inf

    def __init__(self, a: Real, b: Real, maths: Arithmetic) -> None:
        self.maths = maths
        self._a, self._b = maths.to_point(a), maths.to_point(b)
        self.error = maths.error * (1 + float(a + b) / 30)
        self._log_beta = (
            maths.lgamma(self._a) + maths.lgamma(self._b) - maths.lgamma(self._a + self._b)
        )

    def in_floats(self) -> "Beta":
        return Beta(self._a, self._b, FLOATS)

    def find_mode(self) -> Point:
        return self.maths.log(self._a / self._b)

    def measure(self, point: Point) -> _Logarithms:
        a, b, maths = self._a, self._b, self.maths
        larger = -maths.log1p(maths.exp(-abs(point)))
        log_x, log_y = (larger, larger - point) if point > 0 else (larger + point, larger)
        density = a * log_x + b * log_y - self._log_beta
        is_upper = bool(point > maths.log((a + 1) / (b + 1)))
        if is_upper:
            a, b, log_x = b, a, log_y
        x = maths.exp(log_x)
        terms = (
            (
                -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)),
                (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)),
            )
            for m in count()
        )
        return _Logarithms(density - maths.log(a * _continue(terms, maths)), is_upper, density)


class Gamma:
    # Above the mode, Newton's method moves at most this far at once. The tail falls so fast there
    # that it would be slow to return from overshooting.
    longest_rise = 1.0

    def __init__(self, a: Real, maths: Arithmetic) -> None:
        self.maths = maths
        self._a = maths.to_point(a)
        self.error = maths.error * (1 + float(a) / 30)
        self._log_gamma = maths.lgamma(self._a)

    def in_floats(self) -> "Gamma":
        return Gamma(self._a, FLOATS)

    def find_mode(self) -> Point:
        return self.maths.log(self._a)

    def measure(self, point: Point) -> _Logarithms:
        a, maths = self._a, self.maths
        x = maths.exp(point)
        density = a * point - x - self._log_gamma
        if x > a + 1:
            upper = (((m - a) / x, m / x) for m in count(1))
            return _Logarithms(density - maths.log(x * _continue(upper, maths)), True, density)
        lower = (
            (
                -(a + m) * x / ((a + 2 * m) * (a + 2 * m + 1)),
                (m + 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)),
            )
            for m in count()
        )
        return _Logarithms(density - maths.log(a * _continue(lower, maths)), False, density)


def find_tail(family: Beta | Gamma, point: arb, *, upper: bool) -> arb:
    """Return the probability below a point, or above it."""
    with _failing_as_imprecise():
        found = family.measure(family.maths.to_point(point))
    slope = (arb(found.density) - found.tail).exp() + 1
    error = family.error * (1 + abs(arb(found.tail)) / 1000) + slope * point.rad()
    tail = arb(arb(found.tail).mid(), error.upper()).exp()
    return tail if found.is_upper == upper else 1 - tail


def find_point(family: Beta | Gamma, below: Real, above: Real) -> arb:
    """Return the point that has these probabilities on its two sides."""
    upper = bool(above < below)
    target = arb(above if upper else below).log()
    rough = family.in_floats()
    with _failing_as_imprecise():
        point, run = _solve(rough, target, upper, rough.find_mode())
        if family.maths is not FLOATS:
            point, run = _solve(family, target, upper, arb(point))
    error = (family.error + target.rad()) * (1 + abs(arb(run)) + abs(arb(point)) / 100)
    return arb(point, error.upper())


def _solve(family: Beta | Gamma, target: arb, upper: bool, point: Point) -> tuple[Point, Point]:
    """Return where a tail has this logarithm, and how fast the point moves with the logarithm."""
    maths = family.maths
    wanted, mode = maths.to_point(target), family.find_mode()
    for _ in range(_MOST_NEWTON_STEPS):
        found = family.measure(point)
        tail = found.tail if found.is_upper == upper else maths.log1p(-maths.exp(found.tail))
        run = maths.exp(tail - found.density) * (-1 if upper else 1)
        step = (wanted - tail) * run
        point = maths.to_point(min(point + step, max(point, mode) + family.longest_rise))
        if abs(step) < maths.last_step * (1 + abs(point)):
            return point, run
    raise Imprecise


def _continue(terms: Iterator[tuple[Point, Point]], maths: Arithmetic) -> Point:
    """Return 1 + t₁/(1 + t₂/(1 + …)) by Lentz's method. The terms come in pairs."""
    to_point, limit = maths.to_point, maths.to_point(maths.last_change)
    value = top = bottom = to_point(1)
    for at, (odd, even) in enumerate(islice(terms, _MOST_PAIRS_OF_TERMS)):
        top, bottom = 1 + odd / top, (1 + odd / bottom if at else bottom)
        first = top / bottom
        top, bottom = to_point(1 + even / top), to_point(1 + even / bottom)
        second = top / bottom
        value *= first * second
        if abs(first - 1) < limit and abs(second - 1) < limit:
            return value
    raise Imprecise


@contextmanager
def _failing_as_imprecise() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, ValueError) as error:
        raise Imprecise from error
