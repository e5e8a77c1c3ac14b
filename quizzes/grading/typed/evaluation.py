"""Works an expression out: exactly where it can, and in an amount of work known beforehand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from flint import arb, fmpq

from quizzes.grading.figures import unit
from quizzes.grading.typed.errors import Imprecise, NoValue, Undefined, Unreadable
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation
from quizzes.grading.typed.functions import CONSTANTS, FUNCTIONS, SIGNS, TOTALS
from quizzes.grading.typed.reals import (
    MAX_BITS,
    Real,
    find_whole_within,
    is_whole,
    may_be_zero,
    power_with_odd_roots,
    to_exact,
    to_fraction,
)

# Roots and logarithms are kept to so many digits, so that sqrt(2)^2/4 is 0.5.
KEPT_DIGITS = 40

# A longer fraction would make an addition cost more than its share, so it becomes an interval.
_MAX_VARYING_BITS = 768
_NOISE = arb(2) ** -400

Scope = dict[str, Real]
Run = Callable[[Scope], Real]


@dataclass(frozen=True)
class Value:
    number: Fraction
    exact: bool = True


@dataclass(frozen=True)
class _Part:
    """A subexpression, ready to run. One that has no `names` is a constant."""

    run: Run
    names: frozenset[str] = frozenset()
    cost: int = 0


class Compiled:
    """An expression made ready to be worked out many times.

    With `rounded`, each decimal of two or more figures stands for all that rounds to it.
    Raises NoValue if a part without variables has no value.
    """

    def __init__(self, expression: Expression, *, rounded: bool = False) -> None:
        self.expression = expression
        # The values of its parts that have no variables.
        self.constants: list[Real] = []
        self._rounded = rounded
        self._steps = 0
        # Each sum is worked out once, before the rest, so nesting doesn't multiply the work.
        self._totals: dict[Operation, tuple[str, _Part]] = {}
        self._whole = self._compile(expression)

    def cost(self, points: int) -> int:
        """Return the work of one run, counted in additions."""
        return self._whole.cost + points * sum(body.cost + 2 for _, body in self._totals.values())

    def run(self, variables: Mapping[str, Real], points: Sequence[Mapping[str, Real]] = ()) -> Real:
        """`points` holds the variables that sums and means run over."""
        scope = dict(variables)
        for total, (slot, body) in self._totals.items():
            if not points:
                raise Unreadable("There is nothing to sum over here.")
            value: Real = fmpq(0)
            for point in points:
                scope.update(point)
                value = _limit(value + body.run(scope), _MAX_VARYING_BITS)
            scope[slot] = value / len(points) if total.operator == "mean" else value
        return self._whole.run(scope)

    def _compile(self, node: Expression) -> _Part:
        if isinstance(node, Number):
            return self._keep_constant(self._read_number(node.value))
        if isinstance(node, Name):
            name = node.name
            if name in CONSTANTS and not node.is_variable:
                return self._keep_constant(CONSTANTS[name])
            return _Part(lambda scope: scope[name], frozenset([name]))
        if node.operator in TOTALS:
            return self._compile_total(node)
        return self._compile_call(node.operator, [self._compile(part) for part in node.operands])

    def _compile_total(self, node: Operation) -> _Part:
        if node not in self._totals:
            body = self._compile(node.operands[0])
            self._totals[node] = (f"#{len(self._totals)}", body)
        slot, body = self._totals[node]
        return _Part(lambda scope: scope[slot], body.names | {slot})

    def _compile_call(self, name: str, operands: list[_Part]) -> _Part:
        function = SIGNS.get(name) or FUNCTIONS[name]
        has_constant_exponent = name == "^" and not operands[1].names
        compute = power_with_odd_roots if has_constant_exponent else function.compute
        names = frozenset[str]().union(*(operand.names for operand in operands))
        runs = [operand.run for operand in operands]
        if not names:
            values = [run({}) for run in runs]
            if function.takes_whole_numbers and not all(map(is_whole, values)):
                raise Undefined("Factorials and binomials are of whole numbers.")
            return self._keep_constant(_settle(_limit(compute(*values), MAX_BITS)))
        if name == "/" and not operands[1].names:
            # Dividing by a constant zero fails here, once, rather than at every sample.
            compute(fmpq(1), runs[1]({}))
        self._steps += 1
        step = self._steps
        culprits = operands[1].names if name == "/" else names

        def run(scope: Scope) -> Real:
            values = [operand(scope) for operand in runs]
            try:
                return _limit(compute(*values), _MAX_VARYING_BITS)
            except NoValue as error:
                error.step, error.names = step, culprits
                raise

        return _Part(run, names, function.cost + sum(operand.cost for operand in operands))

    def _read_number(self, number: Decimal | Fraction) -> Real:
        if self._rounded and (place := _find_rounded_place(number)) is not None:
            return arb(to_exact(number), arb(to_exact(unit(place) / 2)).upper())
        return to_exact(number)

    def _keep_constant(self, value: Real) -> _Part:
        self.constants.append(value)
        # Adding to a long fraction is slow, even if the result is then shortened.
        cost = value.height_bits() // _MAX_VARYING_BITS if isinstance(value, fmpq) else 0
        return _Part(lambda scope: value, cost=cost)


def evaluate(expression: Expression, variables: Mapping[str, Fraction]) -> Value:
    value = Compiled(expression).run({name: to_exact(known) for name, known in variables.items()})
    if isinstance(value, fmpq):
        return Value(to_fraction(value))
    number = to_fraction(value)
    if not value.rad() * 10**KEPT_DIGITS <= abs(value) and not (variables and value.rad() < _NOISE):
        raise Imprecise
    return Value(Fraction(0) if may_be_zero(value) else number, exact=False)


def bound_rounding(expression: Expression) -> tuple[Fraction, Fraction] | None:
    """Return the least and the most that working could come to, had its decimals been rounded."""
    try:
        value = arb(Compiled(expression, rounded=True).run({}))
        return to_fraction(value.lower()), to_fraction(value.upper())
    except NoValue:
        return None


def may_be_rounded(node: Expression) -> bool:
    return isinstance(node, Number) and _find_rounded_place(node.value) is not None


def _find_rounded_place(number: Decimal | Fraction) -> int | None:
    if isinstance(number, Fraction):
        return None
    _, digits, place = number.as_tuple()
    return int(place) if len(digits) > 1 and int(place) < 0 else None


def _limit(value: Real, most_bits: int) -> Real:
    if isinstance(value, fmpq):
        return value if value.height_bits() <= most_bits else arb(value)
    if not value.is_finite():
        raise Imprecise
    return value


def _settle(constant: Real) -> Real:
    """Replace a constant by a whole number that it can't be told from: sin(pi) is 0."""
    if isinstance(constant, fmpq):
        return constant
    is_narrow = constant.rad() < _NOISE and abs(constant) < 2 ** (MAX_BITS - 1)
    whole = find_whole_within(constant) if is_narrow else None
    return constant if whole is None else whole
