"""The formulas by which people work out functions such as sd, written over x, y and z."""

from collections.abc import Sequence
from functools import cache

from quizzes.grading.slips.trees import substitute
from quizzes.grading.steps.functions import DEFINITIONS
from quizzes.grading.steps.language import parse
from quizzes.grading.typed.expressions import Expression

ARGUMENTS = ("x", "y", "z")

_FORMULAS = {
    **{name: item.body for name, item in DEFINITIONS.items() if not name.startswith("log")},
    "solve": "inverse(x) @ y",
    "binomial_pmf": "choose(y, x) * z^x * (1 - z)^(y - x)",
    "poisson_pmf": "y^x * exp(-y) / x!",
}


@cache
def find_formula(function: str) -> Expression | None:
    return parse(_FORMULAS[function], ARGUMENTS) if function in _FORMULAS else None


def put_in_arguments(formula: Expression, arguments: Sequence[Expression]) -> Expression:
    return substitute(formula, dict(zip(ARGUMENTS, arguments, strict=False)))
