"""Every sign and function of the author's language: those that learners can type, and more."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any

from flint import fmpq

from quizzes.grading.steps import arrays, distributions
from quizzes.grading.steps.errors import Unsuitable
from quizzes.grading.steps.values import find_sign, list_entries, round_down, to_whole
from quizzes.grading.typed import reals
from quizzes.grading.typed.functions import FUNCTION_WORDS, FUNCTIONS, SIGNS, Function
from quizzes.grading.typed.reals import Real

_MOST_PLACES = 100


class Takes(Enum):
    """What an argument has to be, in the words of the error for anything else."""

    ANYTHING = "anything"
    NUMBER = "a number"
    LIST = "a list"
    SAMPLE = "a list of two or more"
    ARRAY = "a list or a matrix"
    SQUARE = "a square matrix"

    def allows(self, shape: tuple[int, ...]) -> bool:
        match shape:
            case _ if self is Takes.ANYTHING:
                return True
            case ():
                return self is Takes.NUMBER
            case (length,):
                return self in (Takes.LIST, Takes.ARRAY) or (self is Takes.SAMPLE and length > 1)
        return self is Takes.ARRAY or (self is Takes.SQUARE and shape[0] == shape[1])


@dataclass(frozen=True)
class ArrayFunction:
    compute: Callable[..., Any]
    # None allows any number of arguments, of any shape.
    takes: tuple[Takes, ...] | None
    # The work for each entry of its arguments.
    cost: int = 1


@dataclass(frozen=True)
class Definition:
    """A function written in the language itself, which also says where a learner may round."""

    # Its arguments are x and y.
    body: str
    takes: tuple[Takes, ...] = (Takes.ANYTHING,)
    # Another textbook's way to the same value, which rounding throws off differently.
    by_hand: str | None = None


def _round(number: Real, places: Real) -> Real:
    """Halves go away from zero, as on paper."""
    kept = to_whole(places, "the number of decimals")
    if abs(kept) > _MOST_PLACES:
        raise Unsuitable(f"`round` keeps at most {_MOST_PLACES} decimals.")
    sign, scale = find_sign(number), fmpq(10) ** kept
    return sign * round_down(sign * number * scale + fmpq(1, 2)) / scale


def _comparison(holds: Callable[[int, int], bool]) -> Function:
    return Function(lambda a, b: fmpq(int(holds(find_sign(a - b), 0))), arguments=2, cost=2)


COMPARISONS = {
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
}

LOGIC = {
    "and": Function(lambda a, b: fmpq(int(not (a == 0 or b == 0))), arguments=2, cost=1),
    "or": Function(lambda a, b: fmpq(int(not (a == 0 and b == 0))), arguments=2, cost=1),
    "not": Function(lambda a: fmpq(int(a == 0)), cost=1),
    "if": Function(lambda test, then, other: other if test == 0 else then, arguments=3, cost=1),
}

# These take `quick`, and those whose names end in _cdf take `upper` too.
DISTRIBUTIONS = {
    "normal_cdf": Function(distributions.normal_cdf, cost=25),
    "normal_quantile": Function(distributions.normal_quantile, cost=150),
    "t_cdf": Function(distributions.t_cdf, arguments=2, cost=40),
    "t_quantile": Function(distributions.t_quantile, arguments=2, cost=150),
    "chi2_cdf": Function(distributions.chi2_cdf, arguments=2, cost=40),
    "chi2_quantile": Function(distributions.chi2_quantile, arguments=2, cost=150),
    "f_cdf": Function(distributions.f_cdf, arguments=3, cost=40),
    "f_quantile": Function(distributions.f_quantile, arguments=3, cost=150),
    "binomial_pmf": Function(distributions.binomial_pmf, arguments=3, cost=25),
    "binomial_cdf": Function(distributions.binomial_cdf, arguments=3, cost=60),
    "poisson_pmf": Function(distributions.poisson_pmf, arguments=2, cost=25),
    "poisson_cdf": Function(distributions.poisson_cdf, arguments=2, cost=40),
}

# Functions of numbers. On lists and matrices they work entry by entry.
NUMBER_FUNCTIONS = {
    **SIGNS,
    **FUNCTIONS,
    **COMPARISONS,
    **LOGIC,
    **DISTRIBUTIONS,
    "^": Function(reals.power_with_odd_roots, arguments=2, cost=SIGNS["^"].cost),
    "floor": Function(round_down),
    "ceil": Function(lambda number: -round_down(-number)),
    "round": Function(_round, arguments=2, cost=10),
}

ARRAY_FUNCTIONS = {
    "list": ArrayFunction(arrays.gather, None),
    "index": ArrayFunction(arrays.pick, None, cost=0),
    "@": ArrayFunction(partial(arrays.multiply, dot=arrays.dot), (Takes.ARRAY, Takes.ARRAY), 8),
    "length": ArrayFunction(lambda x: fmpq(len(x)), (Takes.ARRAY,), cost=0),
    "sum": ArrayFunction(lambda x: arrays.add_up(list_entries(x)), (Takes.ARRAY,)),
    "sort": ArrayFunction(arrays.sort, (Takes.LIST,), cost=5),
    "min": ArrayFunction(lambda *values: arrays.sort(*values)[0], None, cost=5),
    "max": ArrayFunction(lambda *values: arrays.sort(*values)[-1], None, cost=5),
    "transpose": ArrayFunction(arrays.transpose, (Takes.ARRAY,)),
    "identity": ArrayFunction(arrays.identity, (Takes.NUMBER,), cost=10),
    "det": ArrayFunction(arrays.determinant, (Takes.SQUARE,), cost=5),
    "inverse": ArrayFunction(arrays.invert, (Takes.SQUARE,), cost=15),
    "solve": ArrayFunction(arrays.solve, (Takes.SQUARE, Takes.ARRAY), cost=15),
}

_LIST, _SAMPLE = (Takes.LIST,), (Takes.SAMPLE,)
DEFINITIONS = {
    "log10": Definition("log(x, 10)"),
    "log2": Definition("log(x, 2)"),
    "sigmoid": Definition("1 / (1 + exp(-x))"),
    "relu": Definition("if(x > 0, x, 0)"),
    "mean": Definition("sum(x) / length(x)", _LIST),
    "median": Definition(
        "(sort(x)[ceil(length(x) / 2)] + sort(x)[floor(length(x) / 2) + 1]) / 2", _LIST
    ),
    "variance": Definition(
        "sum((x - mean(x))^2) / length(x)", _LIST, "sum(x^2) / length(x) - mean(x)^2"
    ),
    "sd": Definition("sqrt(variance(x))", _LIST),
    "covariance": Definition(
        "sum((x - mean(x)) * (y - mean(y))) / length(x)",
        _LIST * 2,
        "sum(x * y) / length(x) - mean(x) * mean(y)",
    ),
    "sample_variance": Definition(
        "sum((x - mean(x))^2) / (length(x) - 1)",
        _SAMPLE,
        "(sum(x^2) - length(x) * mean(x)^2) / (length(x) - 1)",
    ),
    "sample_sd": Definition("sqrt(sample_variance(x))", _SAMPLE),
    "sample_covariance": Definition(
        "sum((x - mean(x)) * (y - mean(y))) / (length(x) - 1)",
        _SAMPLE * 2,
        "(sum(x * y) - length(x) * mean(x) * mean(y)) / (length(x) - 1)",
    ),
    "correlation": Definition(
        "covariance(x, y) / sqrt(variance(x) * variance(y))",
        _SAMPLE * 2,
        "covariance(x, y) / (sd(x) * sd(y))",
    ),
    "dot": Definition("sum(x * y)", _LIST * 2),
    "norm": Definition("sqrt(sum(x^2))", (Takes.ARRAY,)),
    "softmax": Definition("exp(x) / sum(exp(x))", _LIST),
}

# Each way to write a function, and its name in a tree.
WORDS = FUNCTION_WORDS | {
    name: name
    for name in (*NUMBER_FUNCTIONS, *ARRAY_FUNCTIONS, *DEFINITIONS)
    if name.isidentifier() and name not in ("negate", "list", "index", "and", "or", "not")
}


def count_arguments(name: str) -> int | None:
    if name in NUMBER_FUNCTIONS:
        return NUMBER_FUNCTIONS[name].arguments
    takes = (DEFINITIONS.get(name) or ARRAY_FUNCTIONS[name]).takes
    return None if takes is None else len(takes)


def weigh_distribution(name: str, arguments: list[Real]) -> int:
    """Return the work of one call, which grows with the root of the parameters."""
    sizes = [float(item) for item in arguments[1:] if 0 < item <= distributions.MAX_PARAMETER]
    largest = max(sizes, default=0.0)
    return int(DISTRIBUTIONS[name].cost * (1 + math.sqrt(largest) / 50))
