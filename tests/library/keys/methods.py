"""Numerical methods that know nothing of the formulas which the lessons teach."""

import numpy as np
from scipy import optimize


def differentiate(function, point):
    """The complex-step derivative, which is good to the last digit. An array gets its gradient."""
    if np.ndim(point) == 0:
        return np.imag(function(point + 1e-30j)) * 1e30
    nudges = np.eye(len(point)) * 1e-30j
    return np.array([np.imag(function(*(point + nudge))) * 1e30 for nudge in nudges])


def find_root(function, low=-100, high=100):
    return optimize.brentq(function, low, high, xtol=1e-15, rtol=1e-15)


def fit(x, y, ridge=0):
    """Return the intercept and the weights. A penalty is a made-up point for each weight."""
    design = np.column_stack([np.ones(len(y)), x])
    penalty = np.sqrt(ridge) * np.eye(design.shape[1])[1:]
    return np.linalg.lstsq(np.vstack([design, penalty]), [*y, *np.zeros(len(penalty))])[0]


def mse(predictions, targets):
    return np.square(np.subtract(predictions, targets)).mean()


def by_sign(value, negative, zero, positive):
    return zero if abs(value) < 1e-9 else positive if value > 0 else negative


def rank(**values):
    """Return the names, from the smallest value to the largest."""
    assert np.diff(sorted(values.values())).min() > 1e-9
    return [name.replace("_", "-") for name in sorted(values, key=values.get)]
