"""Draws new data for a question: small enough to work by hand, with mistakes unlike the key."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from quizzes.grading.regression import asks, mistakes
from quizzes.grading.regression.problem import Problem
from quizzes.grading.steps.drawing import FRESH_DRAWS

POOL_SIZE = FRESH_DRAWS
MAX_FRESH_POINTS = 50

_DRAWS_PER_RANGE = 3000
_TRIALS_PER_RANGE = POOL_SIZE
_WIDENINGS = 3
# Two values this far apart still differ when each is rounded to two figures.
_APART = Fraction(1, 10)

_SAME_AS_THE_KEY = 100
# A slip that is near the key, but not on it, only costs the learner another figure.
_TOLERATED = 2
# Data on which a slip gives the key is used only if the pool would otherwise be smaller than this.
_FEWEST = 12

Range = tuple[int, int]


def draw_problems(
    original: Problem, parts: Sequence[str], x_range: Range | None, y_range: Range | None, seed: str
) -> list[Problem]:
    """Return up to POOL_SIZE problems of the same size, each different from all the others."""
    random = np.random.default_rng(zlib.crc32(seed.encode()))
    names = list_names(original, parts)
    scored: list[tuple[int, Problem]] = []
    clear = 0
    for problem in _propose(original, x_range, y_range, random):
        if not _is_sound(problem, names):
            continue
        scored.append((count_clashes(problem, names) + 20 * _is_untidy(problem), problem))
        clear += scored[-1][0] < _TOLERATED
        if clear == POOL_SIZE:
            break
    scored.sort(key=lambda item: item[0])
    telling = sum(clashes < _SAME_AS_THE_KEY for clashes, _ in scored)
    return [problem for _, problem in scored[: min(max(telling, _FEWEST), POOL_SIZE)]]


def list_names(problem: Problem, parts: Sequence[str]) -> list[str]:
    return [name for part in parts for name in asks.list_quantities(part, problem)]


def draw_residuals(original: Sequence[Fraction], seed: str) -> list[tuple[int, ...]]:
    random = np.random.default_rng(zlib.crc32(seed.encode()))
    pool: dict[tuple[int, ...], int] = {}
    for row in random.integers(-6, 7, (2 * POOL_SIZE, len(original))).tolist():
        if any(row) and row != list(original):
            problem = Problem.of_residuals([Fraction(value) for value in row])
            pool[tuple(row)] = count_clashes(problem, ["mse"])
    return sorted(pool, key=pool.__getitem__)[:POOL_SIZE]


def _propose(
    original: Problem, x_range: Range | None, y_range: Range | None, random: np.random.Generator
) -> Iterator[Problem]:
    """Yield a bounded run of different candidates, over wider ranges as it goes.

    Widening matters: on three evenly spaced x, the best slope is always the end points' slope.
    """
    size = original.size
    rising = original.summary("covariance") >= 0
    met = {_identify(original)}
    for widening in range(_WIDENINGS):
        columns = [
            _draw_x(x_range or _widen(column, size + 1, widening), size, random)
            for column in original.features
        ]
        y = _draw_y(columns[0], y_range or _widen(original.y, 8, widening), rising, random)
        # Best are slopes unlike the end points', then tidy means, then the simplest fractions.
        untidy = sum((2 * values.sum(axis=1)) % size != 0 for values in (*columns, y))
        spread = size * (columns[0] ** 2).sum(axis=1) - columns[0].sum(axis=1) ** 2
        together = size * (columns[0] * y).sum(axis=1) - columns[0].sum(axis=1) * y.sum(axis=1)
        bottom = spread // np.maximum(np.gcd(spread, together), 1)
        ends = np.stack([columns[0].argmin(axis=1), columns[0].argmax(axis=1)], axis=1)
        run, rise = (np.diff(np.take_along_axis(v, ends, axis=1))[:, 0] for v in (columns[0], y))
        telling = 10 * np.abs(rise * spread - run * together) >= np.abs(run * together)
        order = np.lexsort((np.maximum(bottom, 2), untidy, ~telling, together == 0))
        tables = (
            tuple(sorted(zip(*(values[row].tolist() for values in (*columns, y)), strict=True)))
            for row in order
        )
        for points in islice((table for table in tables if table not in met), _TRIALS_PER_RANGE):
            met.add(points)
            *ordered, targets = (tuple(map(Fraction, cells)) for cells in zip(*points, strict=True))
            yield replace(original, features=ordered, y=targets)


def _widen(values: Sequence[Fraction], narrowest: int, times: int) -> Range:
    """Stay near the author's values, so that their story still fits, if those are small."""
    low, high = math.floor(min(values)), math.ceil(max(values))
    if max(abs(low), abs(high)) > 100:
        low, high = 1, 1
    return low, max(high, low + narrowest) + 2 * times


def _draw_x(span: Range, size: int, random: np.random.Generator) -> NDArray[np.int64]:
    low, high = span
    choices = np.arange(low, high + 1)
    # Values repeat only where the range holds too few.
    choices = np.tile(choices, (_DRAWS_PER_RANGE, math.ceil(size / len(choices))))
    return _make_mean_whole(random.permuted(choices, axis=1)[:, :size], span, distinct=True)


def _draw_y(
    x: NDArray[np.int64], span: Range, rising: bool, random: np.random.Generator
) -> NDArray[np.int64]:
    low, high = span
    along = (x - x.min()) / max(x.max() - x.min(), 1)
    start, end = random.uniform(0, 0.3, (2, len(x), 1))
    trend = start + (1 - start - end) * (along if rising else 1 - along)
    y = np.rint(low + (high - low) * (trend + random.normal(0, 0.13, x.shape)))
    return _make_mean_whole(np.clip(y, low, high).astype(np.int64), span, distinct=False)


def _make_mean_whole(rows: NDArray[np.int64], span: Range, *, distinct: bool) -> NDArray[np.int64]:
    """Shift each row's last value, wherever that keeps it in range."""
    size = rows.shape[1]
    shifted = rows[:, -1] - (rows.sum(axis=1) + size // 2) % size + size // 2
    allowed = (span[0] <= shifted) & (shifted <= span[1])
    if distinct:
        allowed &= (rows[:, :-1] != shifted[:, None]).all(axis=1)
    rows[:, -1] = np.where(allowed, shifted, rows[:, -1])
    return rows


def _is_sound(problem: Problem, names: Sequence[str]) -> bool:
    if problem.best is None or len(set(problem.y)) < min(2, problem.size):
        return False
    return all(problem.key(name) is not None for name in names)


def _is_untidy(problem: Problem) -> bool:
    return any(problem.summary(name).denominator > 2 for name in ("mean_x", "mean_y"))


def count_clashes(problem: Problem, names: Sequence[str]) -> int:
    """Count the mistakes that would pass for the key, and the keys that take no working."""
    clashes = 0
    for name in names:
        key = problem.key(name)
        if not key:
            clashes += 3 * (name in ("slope", "intercept", "mse"))
            continue
        slips = list(mistakes.slips_in_the_step(name, problem, problem.coefficients))
        if name in problem.coefficient_names:
            # A slip in the intercept leaves the slope as it is, whatever the data.
            slips += (
                slip
                for slip in mistakes.slips_in_the_line(name, problem)
                if (name, slip.code) != ("slope", "intercept_sign")
            )
        for slip in slips:
            if abs(slip.value - key) < _APART * abs(key):
                clashes += _SAME_AS_THE_KEY if slip.value == key else 1
    return clashes


def _identify(problem: Problem) -> tuple[tuple[Fraction, ...], ...]:
    return tuple(sorted(zip(*problem.features, problem.y, strict=True)))
