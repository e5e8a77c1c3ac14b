"""Gradient descent on a line's mean squared error: a few exact steps, or a long run in floats."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from quizzes.grading.regression.fit import Design
from quizzes.grading.regression.problem import X

MAX_RUN_STEPS = 10_000

# A run is cut off once its loss has grown by this factor, long before a float would overflow.
_BLOW_UP = 1e12


@dataclass(frozen=True)
class Position:
    slope: Fraction
    intercept: Fraction
    loss: Fraction
    gradient_slope: Fraction
    gradient_intercept: Fraction


@dataclass(frozen=True)
class Run:
    """Each list has the start, then one value for each step taken."""

    slope: list[float]
    intercept: list[float]
    loss: list[float]
    diverged: bool
    # Descent on this data diverges at any higher rate.
    largest_stable_rate: float


def locate(design: Design, slope: Fraction, intercept: Fraction) -> Position:
    line = intercept, slope
    along, level = (2 * design.error_sum(line, term) / design.size for term in (X, 0))
    return Position(slope, intercept, design.mse(line), along, level)


def take_step(design: Design, position: Position, rate: Fraction) -> Position:
    return locate(
        design,
        position.slope - rate * position.gradient_slope,
        position.intercept - rate * position.gradient_intercept,
    )


def descend(
    x: Sequence[float], y: Sequence[float], slope: float, intercept: float, rate: float, steps: int
) -> Run:
    inputs = np.column_stack([x, np.ones(len(x))])
    # The loss is |R·(w, b, -1)|², where R is the small triangular factor of the data's QR
    # decomposition. So a step's cost doesn't depend on the data's size, and a loss near zero isn't
    # lost to cancellation as it would be in expanded sums.
    triangle = np.asarray(np.linalg.qr(np.column_stack([inputs, y]), mode="r")) / np.sqrt(len(x))
    terms, targets = triangle[:, :2], triangle[:, 2]
    largest_stable_rate = float(1 / np.linalg.norm(terms, 2) ** 2)
    position = np.array([slope, intercept])
    path: list[tuple[float, float, float]] = []
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(steps + 1):
            errors = terms @ position - targets
            loss = float(errors @ errors)
            if not np.isfinite(loss):
                break
            path.append((float(position[0]), float(position[1]), loss))
            if loss > _BLOW_UP * (path[0][2] + float(targets @ targets)):
                break
            position = position - rate * 2 * (terms.T @ errors)
    slopes, intercepts, losses = map(list, zip(*path, strict=True))
    return Run(slopes, intercepts, losses, rate > largest_stable_rate, largest_stable_rate)
