"""Short ways to write steps and routes, for the exercises whose working is built in."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from operator import mul
from typing import Any

from quizzes.grading.working.intervals import Floats
from quizzes.grading.working.steps import Rounded, Route, Step, Use

Steps = Iterator[tuple[str, Step]]


def step(*routes: Route, family: str | None = None) -> Step:
    return Step(routes, family=family)


def result(*routes: Route, family: str | None = None) -> Step:
    return Step(routes, Rounded.AS_RESULT, family)


def route(work: Callable[..., Any], *inputs: str) -> Route:
    return Route(inputs, work)


def by_hand(work: Callable[..., Any], *inputs: str) -> Route:
    """Return a route that matters only for where it may be rounded."""
    return Route(inputs, work, Use.ROUNDING)


def exactly(work: Callable[..., Any], *inputs: str) -> Route:
    """Return a route for follow-through alone, which may do any amount in one go."""
    return Route(inputs, work, Use.FOLLOW_THROUGH)


def start_at(value: Fraction) -> Route:
    return by_hand(partial(float, value))


def multiply(first: str, second: str) -> Route:
    # As a product of two intervals, a square could come out negative.
    return by_hand(lambda v: v * v, first) if first == second else by_hand(mul, first, second)


def divide(name: str, divisor: int) -> Route:
    return by_hand(lambda value: value / divisor, name)


def add_up(values: Floats) -> float:
    return float(values.sum())


def dot(first: Sequence[Any], second: Sequence[Any]) -> Any:
    return sum(map(mul, first, second))
