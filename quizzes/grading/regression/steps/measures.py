"""The steps that measure any coefficients against the points: residuals, loss and gradient."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from operator import mul, sub

import numpy as np

from quizzes.grading.regression.problem import Problem, X, Y
from quizzes.grading.regression.steps.summaries import MOST_POINTS_BY_HAND
from quizzes.grading.working.building import (
    Steps,
    add_up,
    by_hand,
    divide,
    dot,
    exactly,
    join_entries,
    multiply,
    start_at,
    step,
)
from quizzes.grading.working.intervals import Floats
from quizzes.grading.working.steps import Rounded, Route, Step


def list_measures(problem: Problem, line: Sequence[str], prefix: str = "") -> Steps:
    """`line` names the coefficients' steps. A prefix lets a working measure a second line."""
    size, sign, rows = problem.size, problem.sign, cache(partial(_tabulate, problem))
    rises, fitted, residuals, squares, weighted = (
        prefix + name for name in ("rises", "fitted", "residuals", "squares", "weighted")
    )
    columns = {
        rises: by_hand(lambda *weights: rows()[:, 1:-1] @ weights, *line[1:]),
        fitted: by_hand(
            lambda rise, level: rise + np.multiply.outer(rows()[:, 0], level), rises, line[0]
        ),
        residuals: by_hand(lambda values: sign * join_entries(sub, values, rows()[:, Y]), fitted),
        squares: multiply(residuals, residuals),
        weighted: by_hand(lambda values: join_entries(mul, values, rows()[:, X]), residuals),
    }
    rounded = Rounded.IN_PASSING if size <= MOST_POINTS_BY_HAND else Rounded.NEVER
    for name, column in columns.items():
        yield name, Step([column], rounded)
    yield f"{prefix}sum of squares", step(by_hand(add_up, squares))
    totals = {
        "mse": [
            divide(f"{prefix}sum of squares", size),
            exactly(lambda values: dot(values, values) / size, residuals),
        ],
        "residual_sum": [
            by_hand(add_up, f"{prefix}levelled"),
            exactly(sum, residuals),
        ],
        "residual_x_sum": [
            by_hand(add_up, weighted),
            exactly(partial(dot, problem.features[0]), residuals),
        ],
    }
    # The first column is all ones, except where a few rows stand for many points.
    levelled = by_hand(lambda values: join_entries(mul, values, rows()[:, 0]), residuals)
    yield f"{prefix}levelled", Step([levelled], Rounded.NEVER)
    for name, routes in totals.items():
        yield prefix + name, step(measure(problem, name, line), *routes)


def list_gradient(problem: Problem) -> Steps:
    size, sign = problem.size, problem.sign
    yield "2 / n", step(start_at(Fraction(2 * sign, size)))
    for name, total, moments in (
        ("gradient_intercept", "residual_sum", ("mean_x", "mean_y")),
        ("gradient_slope", "residual_x_sum", ("mean_xx", "mean_xy")),
    ):
        yield f"{total} / n", step(divide(total, sign * size))
        yield f"{name}: slope's term", step(multiply("slope", moments[0]))
        terms = f"{name}: slope's term", "intercept", moments[1]
        if name == "gradient_slope":
            yield "intercept * mean_x", step(multiply("intercept", "mean_x"))
            terms = terms[0], "intercept * mean_x", terms[2]
        routes = [
            measure(problem, name, problem.coefficient_names),
            exactly(lambda value: 2 * sign * value / size, total),
            by_hand(partial(mul, 2), f"{total} / n"),
            by_hand(mul, "2 / n", total),
            by_hand(lambda along, level, target: 2 * (along + level - target), *terms),
        ]
        yield name, Step(routes, family="gradient")


def measure(problem: Problem, name: str, line: Sequence[str]) -> Route:
    """Return the exact route to a quantity, straight from the coefficients."""
    return exactly(lambda *values: problem.measure(name, values), *line)


def _tabulate(problem: Problem) -> Floats:
    """Return a row for each point: 1, then each feature or power, then y.

    Many points are replaced by a few rows that have the same sums of products.
    """
    features = [np.array(column, float) for column in problem.features]
    terms = [column**power for column in features for power in range(1, problem.degree + 1)]
    rows = np.column_stack([np.ones(problem.size), *terms, np.array(problem.y, float)])
    return rows if problem.size <= MOST_POINTS_BY_HAND else np.linalg.qr(rows, mode="r")
