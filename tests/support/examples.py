"""The examples in docs/questions.md, each with its answers worked out by another route."""

import re

import numpy as np
from scipy import special, stats

from tests.support.content import lesson
from tests.support.site import REPOSITORY

_MANUAL = (REPOSITORY / "docs/questions.md").read_text().partition("\n## Examples\n")[2]
EXAMPLES = {
    key: text
    for text, key in re.findall(
        r"````markdown\n(::: \{\.question #([\w-]+)\}.*?)````", _MANUAL, re.S
    )
}
LESSON = lesson("T.1", *EXAMPLES.values())


def _test_two_means(n1, n2, m1, m2, s1, s2):
    t, p = stats.ttest_ind_from_stats(m1, s1, n1, m2, s2, n2)
    return {"se": (m1 - m2) / t, "t": t, "p": p, "decision": "reject" if p < 0.05 else "keep"}


def _count_people(ill, hit, alarm):
    true, false = ill * hit, (100 - ill) * alarm
    return {"positive": (true + false) / 10_000, "posterior": true / (true + false)}


def _score_filter(n, tp, fn, tn):
    fp = n - (tp + fn + tn)
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return {"fp": fp, "precision": precision, "recall": recall, "f1": tp / (tp + (fp + fn) / 2)}


def _find_loss(w, x, b, y):
    z = w @ x + b
    return {"z": z, "p": special.expit(z), "loss": np.logaddexp(0, -z if y else z)}


def _fit(X, y):
    return {"A": X.T @ X, "c": y @ X, "w": np.linalg.lstsq(X, y)[0]}


def _differentiate(a, b, c, t):
    derivative = np.polynomial.Polynomial([0, c, b, a]).deriv()
    terms = (f"({factor:g})x^{power}" for power, factor in enumerate(derivative.coef) if power)
    return {"derivative": " + ".join([f"{derivative.coef[0]:g}", *terms]), "slope": derivative(t)}


def _find_rate(before, after, years):
    return {"value": f"{100 * (after - before) / (12 * years):.6g} cm/month"}


_SOLVERS = {
    "two-sample-t": _test_two_means,
    "bayes": _count_people,
    "confusion": _score_filter,
    "logistic-loss": _find_loss,
    "normal-equations": _fit,
    "derivative": _differentiate,
    "growth-rate": _find_rate,
}


def solve(key, kind):
    """Return the response of a learner who has the variant's given numbers, and no more of it."""
    given = {name: np.array(value, dtype=float) for name, value in kind.drawn.items()}
    return {name: _type(name, value) for name, value in _SOLVERS[key](**given).items()}


def _type(name, value):
    if isinstance(value, str):
        return [value] if name == "decision" else value
    if np.ndim(value) == 2:
        return [[_type(name, entry) for entry in row] for row in value]
    return "; ".join(f"{round(entry, 12):.6g}" for entry in np.atleast_1d(value))
