"""Takes an expression apart into single operations on numbers, each a place to round by hand."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cmp_to_key, lru_cache, partial, reduce
from itertools import count
from typing import Any

import numpy as np
from flint import arb, fmpq

from quizzes.grading.steps import arrays
from quizzes.grading.steps.errors import TooMuchWork
from quizzes.grading.steps.evaluation import Effort, apply_to_numbers, define, find_upper_tail
from quizzes.grading.steps.functions import ARRAY_FUNCTIONS, DEFINITIONS, NUMBER_FUNCTIONS
from quizzes.grading.steps.language import parse
from quizzes.grading.steps.printed_tables import list_lookups
from quizzes.grading.steps.values import by_entry, find_sign, list_entries
from quizzes.grading.typed.errors import NoValue
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation
from quizzes.grading.typed.functions import CONSTANTS
from quizzes.grading.typed.reals import Real, is_whole, to_exact
from quizzes.grading.working.building import by_hand, take_root
from quizzes.grading.working.intervals import Floats
from quizzes.grading.working.simulation import accept_arrays
from quizzes.grading.working.steps import Rounded, Route, Step

# Past these limits nobody works by hand, and the search for a rounding would be slow.
_MOST_OPERANDS = 600
_MOST_DEPTH = 60
_MOST_ROWS_BY_HAND = 3

_MOST_TERMS_BY_HAND = 12

# One term of each distribution, as it is worked by hand. The count is k.
_TERMS = {
    "binomial": ("choose(n, k) * p^k * (1 - p)^(n - k)", ("n", "p")),
    "poisson": ("exp(-rate) * rate^k / factorial(k)", ("rate",)),
}

_IN_FLOATS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negate": operator.neg,
    "abs": abs,
    "sqrt": take_root,
}
_IN_NUMPY: dict[str, Callable[..., Floats]] = {
    "^": np.power,
    "ln": np.log,
    "log": lambda value, base: np.log(value) / np.log(base),
    **{name: getattr(np, name) for name in ("exp", "sin", "cos", "tan", "tanh", "floor", "ceil")},
}


@dataclass(frozen=True, eq=False)
class Node:
    """A number in the working. One that is no step of the graph is never rounded."""

    value: Real
    step: str | None = None
    depth: int = 0


_ONE = Node(fmpq(1))

# A node, or a list or matrix of them.
Nodes = Any


class Tracer:
    """Adds a step to `steps` for each operation that it meets."""

    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}
        self._known: dict[tuple[object, ...], Node] = {}
        self._operands = 0
        self._families = count()

    def attempt(self, tree: Expression, scope: Mapping[str, Nodes]) -> Nodes | None:
        """Return None, and add nothing, if the expression is too large to be worked by hand."""
        before = dict(self.steps), dict(self._known), self._operands
        try:
            return self._trace(tree, scope)
        except NoValue:
            self.steps, self._known, self._operands = before
            return None

    def _trace(self, tree: Expression, scope: Mapping[str, Nodes]) -> Nodes:
        if isinstance(tree, Number):
            return Node(to_exact(tree.value))
        if isinstance(tree, Name):
            return scope[tree.name] if tree.is_variable else self._start_at(CONSTANTS[tree.name])
        if cdf := find_upper_tail(tree):
            operands = [self._trace(operand, scope) for operand in cdf.operands]
            return by_entry(partial(self._find_upper_tail, cdf.operator), *operands)
        if tree.operator == "if":
            test = self._trace(tree.operands[0], scope)
            if isinstance(test, Node):
                return self._trace(tree.operands[2 if test.value == 0 else 1], scope)
        return self._trace_call(tree, [self._trace(operand, scope) for operand in tree.operands])

    def _start_at(self, value: Real) -> Node:
        return self._add(value, [by_hand(partial(float, arb(value)))], ())

    def _trace_call(self, call: Operation, operands: list[Nodes]) -> Nodes:
        name, family = call.operator, f"#family {next(self._families)}"
        if name in NUMBER_FUNCTIONS:
            if all(isinstance(operand, Node) for operand in operands):
                return self._apply_once(name, operands)
            return by_entry(partial(self._apply, name, family=family), *operands)
        if name in DEFINITIONS:
            return self._trace_defined(name, dict(zip("xy", operands, strict=False)))
        match name:
            case "list" | "transpose":
                return ARRAY_FUNCTIONS[name].compute(*operands)
            case "index":
                return arrays.pick(operands[0], *(position.value for position in operands[1:]))
            case "sum":
                return self._add_up(list_entries(operands[0]))
            case "@":
                return arrays.multiply(operands[0], operands[1], self._dot)
            case "sort" | "min" | "max":
                return self._order(name, [node for item in operands for node in list_entries(item)])
            case "det" if len(operands[0]) <= _MOST_ROWS_BY_HAND:
                return self._find_determinant(operands[0])
            case "inverse" if len(operands[0]) <= _MOST_ROWS_BY_HAND:
                return self._invert(operands[0], family)
            case "solve" if len(operands[0]) <= _MOST_ROWS_BY_HAND:
                return self._solve(operands[0], operands[1], family)
        values = [by_entry(lambda node: node.value, operand) for operand in operands]
        keep = Node if name in ("length", "identity") else self._start_at
        return by_entry(keep, ARRAY_FUNCTIONS[name].compute(*values))

    def _apply_once(self, name: str, operands: Sequence[Node]) -> Node:
        """Apply an operation outside any list.

        That is cheap, so more ways of rounding are traced.
        """
        result = self._apply(name, *operands)
        is_unrounded = name in ("*", "/", "^") and result.step is None
        if is_unrounded and abs(float(arb(result.value))) >= 1000:
            # Someone who keeps three figures does so in a large whole number too.
            step = self._add_step([_bind(operator.pos, [result])], operands)
            return Node(result.value, *step)
        return self._add_terms_by_hand(name, operands, result)

    def _add_terms_by_hand(self, name: str, operands: Sequence[Node], result: Node) -> Node:
        """Add the textbook's formula as another way to a binomial or Poisson probability."""
        distribution, _, ending = name.partition("_")
        most = operands[0].value
        if not (ending and distribution in _TERMS and isinstance(most, fmpq) and most.q == 1):
            return result
        formula, parameters = _TERMS[distribution]
        counts = range(0 if ending == "cdf" else int(most.p), int(most.p) + 1)
        if most < 0 or counts.stop - counts.start > _MOST_TERMS_BY_HAND:
            return result
        scope = dict(zip(parameters, operands[1:], strict=True))
        tree = parse(formula, ("k", *parameters))
        terms = [self.attempt(tree, scope | {"k": Node(fmpq(k))}) for k in counts]
        traced = [term for term in terms if term]
        return self._either(result, self._add_up(traced)) if traced == terms else result

    def _trace_defined(self, name: str, scope: Mapping[str, Nodes]) -> Nodes:
        result = self._trace(define(name).tree, scope)
        if name == "mean" and result.step:
            self.steps[result.step] = Step(self.steps[result.step].routes, Rounded.ROUGHLY)
        other_way = DEFINITIONS[name].by_hand
        other = other_way and self.attempt(parse(other_way, scope), scope)
        return self._either(result, other, cancels=True) if other else result

    def _either(self, first: Node, second: Node, *, cancels: bool = False) -> Node:
        key = ("either", *(node.step or str(node.value) for node in (first, second)))
        if key not in self._known:
            other = replace(_bind(operator.pos, [second]), cancels=cancels)
            routes = [_bind(operator.pos, [first]), other]
            self._known[key] = self._add(first.value, routes, (first, second))
        return self._known[key]

    def _apply(self, name: str, *operands: Node, family: str | None = None) -> Node:
        key = (name, *(node.step or str(node.value) for node in operands))
        if key not in self._known:
            value = apply_to_numbers(name, Effort(quick=True), *(node.value for node in operands))
            work = _IN_FLOATS.get(name) or partial(_estimate_any, name)
            has_whole_degrees = all(is_whole(node.value) for node in operands[1:])
            lookups = list_lookups(name, work, has_whole_degrees=has_whole_degrees)
            routes = [
                _bind(work, operands, takes_arrays=name in _IN_FLOATS or name in _IN_NUMPY),
                *(_bind(lookup, operands, takes_arrays=False) for lookup in lookups),
            ]
            self._known[key] = self._add(
                value, routes, operands, family, is_sum=name in ("+", "-", "negate", "abs")
            )
        return self._known[key]

    def _find_upper_tail(self, name: str, *operands: Node) -> Node:
        """A calculator gives it directly, with digits that subtracting from 1 would lose."""
        values = (node.value for node in operands)
        value = apply_to_numbers(name, Effort(quick=True), *values, upper=True)
        lower = self._apply_once(name, operands)
        routes = [
            _bind(partial(_estimate, name, upper=True), operands, takes_arrays=False),
            _bind(operator.sub, (_ONE, lower)),
        ]
        return self._add(value, routes, (*operands, lower))

    def _add_up(self, terms: Sequence[Node]) -> Node:
        total = arrays.add_up(term.value for term in terms)
        key = ("sum", *(term.step or str(term.value) for term in terms))
        if key not in self._known:
            self._known[key] = self._add(total, [_bind(lambda *each: sum(each), terms)], terms)
        return self._known[key]

    def _dot(self, left: Sequence[Node], right: Sequence[Node]) -> Node:
        return self._add_up([self._apply("*", *pair) for pair in zip(left, right, strict=True)])

    def _order(self, name: str, nodes: list[Node]) -> Nodes:
        def compare(left: Node, right: Node) -> int:
            return find_sign(left.value - right.value)

        nodes = sorted(nodes, key=cmp_to_key(compare), reverse=name == "max")
        if name == "sort":
            return tuple(nodes)
        # With the learner's own values, another entry may be the least or greatest, as in max(0,
        # z).
        leaders, choose = nodes[:3], np.minimum if name == "min" else np.maximum
        route = _bind(lambda *each: reduce(choose, each), leaders)
        return self._add(nodes[0].value, [route], leaders)

    def _find_determinant(self, matrix: Nodes) -> Node:
        if len(matrix) < 2:
            return matrix[0][0] if matrix else _ONE
        return self._dot(
            matrix[0], [self._find_cofactor(matrix, 0, at) for at in range(len(matrix))]
        )

    def _find_cofactor(self, matrix: Nodes, row: int, column: int) -> Node:
        rest = [line[:column] + line[column + 1 :] for line in matrix[:row] + matrix[row + 1 :]]
        minor = self._find_determinant(tuple(rest))
        return self._apply("negate", minor) if (row + column) % 2 else minor

    def _invert(self, matrix: Nodes, family: str) -> Nodes:
        determinant, places = self._find_determinant(matrix), range(len(matrix))
        reciprocal = self._apply("/", _ONE, determinant)

        def divide(cofactor: Node) -> Node:
            value = cofactor.value / determinant.value
            routes = [
                _bind(operator.truediv, (cofactor, determinant)),
                _bind(operator.mul, (cofactor, reciprocal)),
            ]
            return self._add(value, routes, (cofactor, reciprocal), family)

        return tuple(
            tuple(divide(self._find_cofactor(matrix, column, row)) for column in places)
            for row in places
        )

    def _solve(self, matrix: Nodes, right: Nodes, family: str) -> Nodes:
        by_inverse = arrays.multiply(self._invert(matrix, family), right, self._dot)
        if isinstance(right[0], tuple):
            return by_inverse
        return tuple(map(self._either, by_inverse, self._eliminate(matrix, right)))

    def _eliminate(self, matrix: Nodes, right: Nodes) -> list[Node]:
        """Solve by Gaussian elimination, then by substituting back."""
        rows = [(*row, last) for row, last in zip(matrix, right, strict=True)]
        pivot, *others = sorted(rows, key=lambda row: row[0].value == 0)
        reduced = []
        for row in others:
            factor = self._apply("/", row[0], pivot[0])
            pairs = zip(row[1:], pivot[1:], strict=True)
            reduced.append([self._apply("-", a, self._apply("*", factor, b)) for a, b in pairs])
        later, rest = [], pivot[-1]
        if reduced:
            later = self._eliminate([row[:-1] for row in reduced], [row[-1] for row in reduced])
            rest = self._apply("-", rest, self._dot(pivot[1:-1], later))
        return [self._apply("/", rest, pivot[0]), *later]

    def _add(
        self,
        value: Real,
        routes: list[Route],
        operands: Sequence[Node],
        family: str | None = None,
        *,
        is_sum: bool = False,
    ) -> Node:
        if _is_short(value, is_sum=is_sum) and not any(node.step for node in operands):
            return Node(value)
        return Node(value, *self._add_step(routes, operands, family))

    def _add_step(
        self, routes: list[Route], operands: Sequence[Node], family: str | None = None
    ) -> tuple[str, int]:
        """Return the new step's name and depth."""
        depth = 1 + max((node.depth for node in operands), default=0)
        self._operands += len(operands) or 1
        if self._operands > _MOST_OPERANDS or depth > _MOST_DEPTH:
            raise TooMuchWork
        name = f"#{len(self.steps)}"
        self.steps[name] = Step(routes, family=family)
        return name, depth


def _is_short(value: Real, *, is_sum: bool) -> bool:
    """Say whether nobody would round it: 7, 2.4 or 0.35, and 1.65 only if it is a sum."""
    if not isinstance(value, fmpq):
        return False
    limit = 10 if is_sum or 10 % value.q == 0 else 1
    return value.q == 1 or (100 % value.q == 0 and -limit < value < limit)


def _bind(
    work: Callable[..., float], operands: Sequence[Node], *, takes_arrays: bool = True
) -> Route:
    """Return a route whose inputs are the operands that are steps, each once."""
    inputs = list(dict.fromkeys(node.step for node in operands if node.step))
    if len(inputs) == len(operands):
        return by_hand(work if takes_arrays else accept_arrays(work), *inputs)
    fixed = [float(arb(node.value)) for node in operands]
    places = [inputs.index(node.step) if node.step else None for node in operands]

    def fill_in(*values: float) -> float:
        pairs = zip(fixed, places, strict=True)
        return work(*(number if at is None else values[at] for number, at in pairs))

    return by_hand(fill_in if takes_arrays else accept_arrays(fill_in), *inputs)


def _estimate_any(name: str, *numbers: Floats) -> Floats:
    return (
        _IN_NUMPY[name](*numbers) if np.ndarray in map(type, numbers) else _estimate(name, *numbers)
    )


@lru_cache(maxsize=5000)
def _estimate(name: str, *numbers: float, upper: bool = False) -> float:
    """Most habits of rounding lead to the same few arguments, so results are kept."""
    exact = map(to_exact, numbers)
    try:
        return float(arb(apply_to_numbers(name, Effort(quick=True), *exact, upper=upper)))
    except NoValue as error:
        # A probability rounded to 0 has no logarithm, and those near 0 have logarithms of any size.
        raise ArithmeticError from error
