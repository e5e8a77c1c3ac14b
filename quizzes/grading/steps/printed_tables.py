"""What someone reads from a printed table of z, t, χ² or F, in place of the exact value."""

import math
from collections.abc import Callable
from functools import partial

from quizzes.grading.steps.distributions import MAX_PARAMETER

Lookup = Callable[..., float]

TABULATED = tuple(
    f"{family}_{end}" for family in ("normal", "t", "chi2", "f") for end in ("cdf", "quantile")
)

_ROWS = (*range(1, 31), 40, 50, 60, 80, 100, 120, 1000)
# Shorter tables leave out the rows for 50, 80 and 100, and end in a row for infinity.
_FEWER_ROWS = (*range(1, 31), 40, 60, 120)


def list_lookups(name: str, exact: Lookup, *, has_whole_degrees: bool) -> list[Lookup]:
    """Return the ways to look a function up, given a way to work it out in floats."""
    if name not in TABULATED:
        return []
    if name == "normal_cdf":
        return [lambda z: _round(exact(_round(z, 2)), 4)]
    if name == "normal_quantile":
        return [partial(_read_critical_value, exact, float, decimals) for decimals in (2, 3)]
    rows: list[Callable[[float], float]] = [round] if has_whole_degrees else [math.floor, round]
    if name.endswith("_cdf"):
        return [partial(_read_probability, exact, row) for row in rows]
    rows += [_find_row_below, partial(_find_nearest_row, _ROWS)]
    if name == "t_quantile":
        rows += [_find_row_of_short_table, partial(_find_nearest_row, _FEWER_ROWS)]
    return [partial(_read_critical_value, exact, row, 3) for row in rows]


def _read_probability(
    exact: Lookup, find_row: Callable[[float], float], statistic: float, *degrees: float
) -> float:
    return _round(exact(_round(statistic, 2), *map(find_row, degrees)), 4)


def _read_critical_value(
    exact: Lookup, find_row: Callable[[float], float], decimals: int, p: float, *degrees: float
) -> float:
    return _round(exact(p, *map(find_row, degrees)), decimals)


def _find_row_below(df: float) -> float:
    return max(row for row in _ROWS if row <= df)


def _find_nearest_row(rows: tuple[int, ...], df: float) -> float:
    return min(reversed(rows), key=lambda row: abs(row - df))


def _find_row_of_short_table(df: float) -> float:
    return MAX_PARAMETER if df > _FEWER_ROWS[-1] else max(row for row in _FEWER_ROWS if row <= df)


def _round(value: float, decimals: int) -> float:
    # The nudge makes a half on paper go away from zero, though floats hold it a little short.
    return round(value * (1 + 1e-12), decimals)
