"""Works out many wrong versions of a step quickly, in floats.

An estimate only says which slips are worth a closer look. It never decides a mark.
"""

import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from quizzes.grading.slips.trees import ONE, call
from quizzes.grading.steps.evaluation import Calculation, Effort, define, find_upper_tail
from quizzes.grading.steps.functions import DEFINITIONS
from quizzes.grading.steps.values import by_entry, list_entries
from quizzes.grading.typed.errors import NoValue
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation, list_names
from quizzes.grading.typed.functions import CONSTANTS
from quizzes.grading.typed.reals import to_exact

# A float, or a NumPy array of them.
Floats = Any
Scope = Mapping[str, Floats]
_Run = Callable[[Scope, Effort], Floats]

_FAILURES = (ArithmeticError, ValueError, TypeError, IndexError, NoValue)
_ENTRIES_PER_UNIT_OF_WORK = 100


def _on_floats_or_arrays(on_floats: Callable[..., float], on_arrays: Any) -> Callable[..., Floats]:
    """NumPy is several times slower than `math` on a single number."""
    return lambda *values: (on_arrays if np.ndarray in map(type, values) else on_floats)(*values)


def _pick(value: Floats, *positions: float) -> Floats:
    if any(position < 1 or position % 1 for position in positions):
        raise IndexError
    return value[tuple(int(position) - 1 for position in positions)]


_log = _on_floats_or_arrays(math.log, np.log)
_IN_FLOATS: dict[str, Callable[..., Floats]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "@": operator.matmul,
    "^": _on_floats_or_arrays(math.pow, np.power),
    "negate": operator.neg,
    "abs": abs,
    "ln": _log,
    "log": lambda value, base: _log(value) / _log(base),
    **{
        name: _on_floats_or_arrays(getattr(math, name), getattr(np, name))
        for name in ("sqrt", "exp", "sin", "cos", "tan", "tanh")
    },
    "sum": lambda values: float(values.sum()) if isinstance(values, np.ndarray) else math.nan,
    "length": lambda values: float(len(values)),
    "list": lambda *items: np.array(items),
    "index": _pick,
    "sort": np.sort,
    "transpose": np.transpose,
    "det": np.linalg.det,
    "inverse": np.linalg.inv,
    "solve": np.linalg.solve,
    "normal_cdf": _on_floats_or_arrays(
        lambda z: math.erfc(-z / math.sqrt(2)) / 2, np.vectorize(NormalDist().cdf)
    ),
    "normal_quantile": _on_floats_or_arrays(
        NormalDist().inv_cdf, np.vectorize(NormalDist().inv_cdf)
    ),
}


class Estimator:
    """A tree made ready to be estimated. Call it within `np.errstate(all="ignore")`."""

    def __init__(self, tree: Expression) -> None:
        # False if some function in it needs the exact evaluator, which is a hundred times slower.
        self.is_fast = True
        self.names = list_names(tree)
        self._operations = 0
        self._run = self._compile(tree)

    def estimate(self, scope: Scope, effort: Effort, longest: int = 1) -> Floats | None:
        """Return None if there is no value, or if the effort is used up.

        `longest` is the most entries that a value in the scope has.
        """
        try:
            effort.spend(1 + self._operations * (longest + 25) // _ENTRIES_PER_UNIT_OF_WORK)
            result = self._run(scope, effort)
        except _FAILURES:
            return None
        if isinstance(result, np.ndarray):
            return result if np.isfinite(result).all() else None
        return float(result) if math.isfinite(result) else None

    def _compile(self, node: Expression) -> _Run:
        self._operations += 1
        if isinstance(node, Name) and node.is_variable:
            name = node.name
            return lambda scope, effort: scope[name]
        if not isinstance(node, Operation):
            constant = float(node.value if isinstance(node, Number) else CONSTANTS[node.name])
            return lambda scope, effort: constant
        if (cdf := find_upper_tail(node)) and cdf.operator == "normal_cdf":
            return self._compile(call("normal_cdf", call("negate", *cdf.operands)))
        runs = [self._compile(operand) for operand in (cdf or node).operands]
        if node.operator in DEFINITIONS:
            body = self._compile(define(node.operator).tree)
            return lambda scope, effort: body(
                {name: run(scope, effort) for name, run in zip("xy", runs, strict=False)}, effort
            )
        if cdf or node.operator not in _IN_FLOATS:
            self.is_fast = False
            return _run_exactly((cdf or node).operator, runs, upper=cdf is not None)
        function = _IN_FLOATS[node.operator]
        if len(runs) == 2:
            left, right = runs
            return lambda scope, effort: function(left(scope, effort), right(scope, effort))
        if len(runs) == 1:
            only = runs[0]
            return lambda scope, effort: function(only(scope, effort))
        return lambda scope, effort: function(*(run(scope, effort) for run in runs))


@lru_cache(maxsize=1000)
def find_estimator(calculation: Calculation) -> Estimator:
    return Estimator(calculation.tree)


def to_floats(value: object) -> Floats:
    return np.array(value, dtype=float) if isinstance(value, tuple) else float(value)  # type: ignore[arg-type]


def has_shape_of(value: Floats | None, other: Floats) -> bool:
    return value is not None and getattr(value, "shape", ()) == getattr(other, "shape", ())


def is_same(first: Floats, second: Floats, share: float = 1e-9) -> bool:
    """Say whether two values of one shape differ nowhere by more than this share."""
    close = abs(first - second) <= share * abs(second) + 1e-13 * (second == 0)
    return bool(close.all() if isinstance(close, np.ndarray) else close)


def _run_exactly(function: str, runs: list[_Run], *, upper: bool) -> _Run:
    def run(scope: Scope, effort: Effort) -> Floats:
        if function == "if" and not isinstance(test := runs[0](scope, effort), np.ndarray):
            return runs[1 if test else 2](scope, effort)
        values = tuple(_to_tuples(operand(scope, effort)) for operand in runs)
        effort.spend(sum(len(list_entries(value)) for value in values))
        # Many slips leave the arguments of a distribution as they were.
        evaluate = _evaluate if tuple in map(type, values) else _evaluate_numbers
        result, work = evaluate(function, values, upper)
        effort.spend(work)
        return result

    return run


def _evaluate(function: str, values: tuple[Any, ...], upper: bool) -> tuple[Floats, int]:
    """Return the result, and the work that it took."""
    effort = Effort(quick=True)
    exact = {str(at): by_entry(to_exact, value) for at, value in enumerate(values)}
    try:
        result = _compile_call(function, len(values), upper).run(exact, effort)
    except NoValue:
        return math.nan, effort.spent
    return to_floats(by_entry(float, result)), effort.spent


_evaluate_numbers = lru_cache(maxsize=2000)(_evaluate)


@lru_cache(maxsize=200)
def _compile_call(function: str, arguments: int, upper: bool) -> Calculation:
    tree = call(function, *(Name(str(at)) for at in range(arguments)))
    return Calculation(call("-", ONE, tree) if upper else tree)


def _to_tuples(value: Floats) -> Any:
    if isinstance(value, np.ndarray):
        return tuple(map(_to_tuples, value))
    if not math.isfinite(value):
        raise OverflowError
    return float(value)
