"""Finds a single place where a formula divides by zero and the key has a value.

(x² - 1)/(x - 1) equals x + 1 at every sample, and still has no value at 1.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from flint import arb, fmpq

from quizzes.grading.equivalence.landmarks import find_landmarks, list_inner_parts
from quizzes.grading.equivalence.samples import Sample, Space
from quizzes.grading.equivalence.work import COST_OF_COMPILING, OutOfWork, Work
from quizzes.grading.typed.errors import NoValue
from quizzes.grading.typed.evaluation import Compiled
from quizzes.grading.typed.expressions import Expression, Number, Operation, list_names, walk

# A zero that isn't a fraction is known to within this share of itself.
_BLUR = fmpq(1, 10**8)


@dataclass(frozen=True)
class Hole:
    sample: Sample
    # The variables in the divisor.
    names: list[str]


@dataclass(frozen=True)
class _Division:
    top: Expression
    bottom: Expression
    # Inside a divisor, a division by zero is harmless unless it is 0/0: 1/(1 + 1/x) goes to 0 as x
    # does.
    is_in_divisor: bool


def find_hole(
    formula: Expression, key: Compiled, space: Space, start: Sample, work: Work
) -> Hole | None:
    """Move one variable at a time from the start. The ends of its range don't count."""
    with suppress(OutOfWork):
        for division in dict.fromkeys(_list_divisions(formula, is_in_divisor=False)):
            names = [name for name in list_names(division.bottom) if name in space.spans]
            moving = [n for n in names if n in start.variables and not space.spans[n].whole]
            if not moving:
                continue
            parts = list_inner_parts(division.bottom, work, with_divisors=True)
            vanishing = [_compile(division.bottom, work)]
            if division.is_in_divisor:
                vanishing.append(_compile(division.top, work))
            for name in moving:
                span, places = space.spans[name], {fmpq(0)}
                for part in parts:
                    if name in part.names:
                        places.update(find_landmarks(part, start, name, work))
                for place in sorted(places, key=abs):
                    if span.holds(place) and place not in (span.low, span.high):
                        sample = start.fix(name, place)
                        if _is_hole(vanishing, key, sample, name, work):
                            return Hole(sample, names)
    return None


def _list_divisions(node: Expression, *, is_in_divisor: bool) -> Iterator[_Division]:
    match node:
        case Operation("/", (top, bottom)):
            yield _Division(top, bottom, is_in_divisor)
            yield from _list_divisions(top, is_in_divisor=is_in_divisor)
            yield from _list_divisions(bottom, is_in_divisor=True)
        case Operation("^", (base, Operation("negate", (Number(),)))):
            yield _Division(Number(Decimal(1)), base, is_in_divisor)
            yield from _list_divisions(base, is_in_divisor=True)
        case Operation(_, operands):
            for operand in operands:
                yield from _list_divisions(operand, is_in_divisor=is_in_divisor)


def _compile(part: Expression, work: Work) -> Compiled:
    work.spend(COST_OF_COMPILING * len(list(walk(part))))
    return Compiled(part)


def _is_hole(
    vanishing: list[Compiled], key: Compiled, sample: Sample, name: str, work: Work
) -> bool:
    """Say whether those parts are zero at or right beside the sample, and the key has a value."""
    place = sample.variables[name]
    blur = abs(place) * _BLUR
    try:
        if not all(sample.find_value(part, work) == 0 for part in vanishing):
            ends = [sample.fix(name, place + blur), sample.fix(name, place - blur)]
            # A value on this whole interval rules out a pole within it.
            sample = sample.fix(name, cast(fmpq, arb(place, blur)))
            for part in vanishing:
                above, below = (end.find_value(part, work) for end in ends)
                if not above * below < 0:
                    return False
                sample.find_value(part, work)
        sample.find_value(key, work)
    except NoValue:
        return False
    return True
