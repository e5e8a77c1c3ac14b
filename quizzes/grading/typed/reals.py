"""Arithmetic on real numbers that are exact where they can be, and intervals elsewhere.

An interval (FLINT's `arb`) is sure to contain the true value. A comparison with one is true only
if it holds for the whole interval, so `not x > 0` is weaker than `x <= 0`.
"""

import math
from decimal import Decimal
from fractions import Fraction
from typing import TypeGuard, cast

from flint import arb, ctx, fmpq

from quizzes.grading.typed.errors import Imprecise, Pole, TooLarge, Undefined

MAX_BITS = 4096
WORKING_BITS = 512

# FLINT has one precision for the whole process. It is set here and never changed.
ctx.prec = WORKING_BITS

Real = fmpq | arb

_LARGEST_EXACT_FACTORIAL = 500
_LARGEST_EXACT_COMBINATIONS = 1000
_LARGEST_FACTORIAL = 10**15
_LARGEST_EXPONENT = 2**128
_LARGEST_ANGLE = 2**WORKING_BITS


def to_exact(number: Decimal | Fraction | float) -> fmpq:
    return fmpq(*number.as_integer_ratio())


def to_fraction(value: Real) -> Fraction:
    """Return the value, or the middle of its interval."""
    if isinstance(value, arb):
        mantissa, exponent = value.mid().man_exp()
        if abs(int(exponent) + int(mantissa).bit_length()) > MAX_BITS:
            raise TooLarge
        return int(mantissa) * Fraction(2) ** int(exponent)
    return Fraction(int(value.p), int(value.q))


def is_whole(value: Real) -> TypeGuard[fmpq]:
    return isinstance(value, fmpq) and value.q == 1


def find_whole_within(value: arb) -> fmpq | None:
    """Return the whole number nearest to the interval's middle, if it is in the interval.

    FLINT's own ways to round end the whole process when the exponent is huge.
    """
    whole = fmpq(0 if abs(value.mid()) < 0.25 else round(to_fraction(value)))
    return whole if may_be_zero(value - whole) else None


def magnitude(value: Real) -> Real:
    return cast(Real, abs(value))


def may_be_zero(value: Real) -> bool:
    return not (value > 0 or value < 0)


def refuse_if(outside_domain: bool) -> None:
    if outside_domain:
        raise Undefined("That has no real value.")


def divide(top: Real, bottom: Real) -> Real:
    if bottom == 0:
        raise Pole("That divides by zero.")
    return top / bottom


def power(base: Real, exponent: Real) -> Real:
    if base == 0 and exponent < 0:
        raise Pole("That divides by zero.")
    if not is_whole(exponent):
        interval = to_exponent(exponent)
        refuse_if(base < 0 and find_whole_within(interval) is None)
        return arb(base) ** interval
    # The size is judged before the power is computed, so 9^9^9 costs nothing.
    if isinstance(base, fmpq) and max(base.height_bits() - 1, 1) * abs(exponent) <= MAX_BITS:
        return base ** int(exponent.p)
    if exponent > 0 and may_be_zero(base):
        return arb(0, arb(base).abs_upper() ** to_exponent(exponent))
    # Logarithms cost the same for any exponent, and repeated squaring doesn't.
    size = (arb(magnitude(base)).log() * to_exponent(exponent)).exp()
    return -size if base < 0 and exponent.p % 2 else size


def power_with_odd_roots(base: Real, exponent: Real) -> Real:
    """Raise to a constant power. Of a negative number, (-8)^(1/3) is then the real root."""
    if isinstance(exponent, fmpq) and exponent.q > 1 and exponent.q % 2 and base < 0:
        size = power(-base, exponent)
        return -size if exponent.p % 2 else size
    return power(base, exponent)


def square_root(value: Real) -> Real:
    refuse_if(value < 0)
    if isinstance(value, fmpq) and value.p.is_square() and value.q.is_square():
        return value.sqrt()
    return arb(value).sqrt()


def logarithm(value: Real, base: Real | None = None) -> Real:
    if value == 0:
        raise Pole("That has no real value.")
    refuse_if(value < 0)
    return arb(value).log() if base is None else divide(arb(value).log(), logarithm(base))


def to_exponent(value: Real) -> arb:
    if not magnitude(value) < _LARGEST_EXPONENT:
        raise TooLarge
    return arb(value)


def to_angle(value: Real) -> arb:
    # Taking whole turns off a huge angle needs as many digits of pi as the angle has.
    if not magnitude(value) < _LARGEST_ANGLE:
        raise Imprecise
    return arb(value)


def factorial(value: Real) -> Real:
    """Between whole numbers this is the gamma function, for which the same identities hold."""
    if is_whole(value) and value < 0:
        raise Pole("A negative number has no factorial.")
    if is_whole(value) and value <= _LARGEST_EXACT_FACTORIAL:
        return fmpq(math.factorial(int(value.p)))
    if not magnitude(value) < _LARGEST_FACTORIAL:
        raise TooLarge
    return arb(value + 1).gamma()


def permutations(total: Real, chosen: Real) -> Real:
    if is_whole(total) and is_whole(chosen) and 0 <= total < chosen:
        return fmpq(0)
    return factorial(total) / factorial(total - chosen)


def combinations(total: Real, chosen: Real) -> Real:
    if is_whole(chosen) and chosen < 0 <= total:
        return fmpq(0)
    if is_whole(total) and is_whole(chosen) and 0 <= total <= _LARGEST_EXACT_COMBINATIONS:
        return fmpq(math.comb(int(total.p), int(chosen.p)))
    return permutations(total, chosen) / factorial(chosen)
