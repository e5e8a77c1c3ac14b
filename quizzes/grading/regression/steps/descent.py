"""The working of one step of gradient descent."""

from fractions import Fraction
from functools import partial
from operator import mul, sub

from quizzes.grading.regression.problem import Problem
from quizzes.grading.regression.steps.coefficients import list_coefficients
from quizzes.grading.regression.steps.measures import list_gradient, list_measures
from quizzes.grading.regression.steps.summaries import list_summaries
from quizzes.grading.working.building import by_hand, exactly, step
from quizzes.grading.working.steps import Working

# The step that gives each thing that can be asked.
RESULTS = {"slope": "new slope", "intercept": "new intercept", "loss": "new mse"}


def build_working(start: Problem, rate: Fraction) -> Working:
    """`start` has the line before the step as its given line."""
    new_line = RESULTS["intercept"], RESULTS["slope"]
    steps = dict(
        [
            *list_summaries(start),
            *list_coefficients(start),
            *list_measures(start, start.coefficient_names),
            *list_gradient(start),
            *list_measures(start, new_line, prefix="new "),
        ]
    )
    keys: dict[str, Fraction] = {}
    for name, old in zip(start.coefficient_names, start.coefficients, strict=True):
        gradient = f"gradient_{name}"
        steps[f"change in {name}"] = step(by_hand(partial(mul, float(rate)), gradient))
        steps[RESULTS[name]] = step(
            exactly(lambda value, slope: value - rate * slope, name, gradient),
            by_hand(sub, name, f"change in {name}"),
        )
        keys[RESULTS[name]] = old - rate * (start.key(gradient) or 0)
    keys[RESULTS["loss"]] = start.design.mse([keys[name] for name in new_line])
    return Working(steps, lambda name: keys[name] if name in keys else start.key(name))
