"""Every sign and function that can be typed. To add a function, add a row to `FUNCTIONS`."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, fmpq

from quizzes.grading.typed import reals
from quizzes.grading.typed.reals import Real, divide, magnitude, refuse_if


@dataclass(frozen=True)
class Function:
    compute: Callable[..., Real]
    other_names: tuple[str, ...] = ()
    arguments: int = 1
    # The work of one call, where an addition is 1.
    cost: int = 4
    # What `name^-1` means.
    inverse: str | None = None
    # The arguments, besides 0, at which its sign changes or its domain ends.
    edges: tuple[int, ...] = ()
    # Different arguments always give different values.
    one_to_one: bool = False
    takes_angle: bool = False
    takes_whole_numbers: bool = False


def _of_any(method: Callable[[arb], arb]) -> Callable[[Real], Real]:
    return lambda value: method(arb(value))


def _of_exponent(method: Callable[[arb], arb]) -> Callable[[Real], Real]:
    return lambda value: method(reals.to_exponent(value))


def _of_angle(method: Callable[[arb], arb]) -> Callable[[Real], Real]:
    return lambda value: method(reals.to_angle(value))


def _unless(outside: Callable[[Real], bool], method: Callable[[arb], arb]) -> Callable[..., Real]:
    def compute(value: Real) -> Real:
        refuse_if(outside(value))
        return method(arb(value))

    return compute


def _one_over(compute: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda value: divide(fmpq(1), compute(value))


def _of_one_over(compute: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda value: compute(divide(fmpq(1), value))


def _arccot(value: Real) -> Real:
    return arb.pi() / 2 if value == 0 else arb(1 / value).atan()


def _circular(name: str, compute: Callable[[Real], Real], *other_names: str) -> Function:
    return Function(compute, other_names, inverse=f"arc{name}", takes_angle=True)


def _inverse(compute: Callable[[Real], Real], *names: str) -> Function:
    """`names` are those of the function that it undoes."""
    short = [f"a{name}" for name in names] + [f"ar{name}" for name in names if name[-1] == "h"]
    long = [f"arc{name}" for name in names[1:]] + [f"Arc{name.title()}" for name in names]
    return Function(compute, (*short, *long), cost=5, edges=(-1, 1), one_to_one=True)


_arcsin = _unless(lambda value: magnitude(value) > 1, arb.asin)
_arccos = _unless(lambda value: magnitude(value) > 1, arb.acos)
_arccosh = _unless(lambda value: value < 1, arb.acosh)
_arctanh = _unless(lambda value: magnitude(value) >= 1, arb.atanh)

SIGNS = {
    "+": Function(operator.add, arguments=2, cost=1),
    "-": Function(operator.sub, arguments=2, cost=1),
    "*": Function(operator.mul, arguments=2, cost=1),
    "/": Function(divide, arguments=2, cost=1),
    "^": Function(reals.power, arguments=2, cost=6),
    "negate": Function(operator.neg, cost=1),
}

FUNCTIONS = {
    "abs": Function(abs, ("fabs",), cost=1),
    "sqrt": Function(reals.square_root, one_to_one=True),
    "cbrt": Function(lambda value: reals.power_with_odd_roots(value, fmpq(1, 3)), cost=8),
    "pow": Function(reals.power, ("power",), arguments=2, cost=6),
    "exp": Function(_of_exponent(arb.exp), one_to_one=True),
    "ln": Function(reals.logarithm, edges=(1,), one_to_one=True),
    # The value, then the base. The grammar turns a `log` with no base into `ln`.
    "log": Function(reals.logarithm, arguments=2, cost=8, edges=(1,)),
    "factorial": Function(reals.factorial, ("fact",), cost=15, takes_whole_numbers=True),
    "binomial": Function(
        reals.combinations,
        ("binom", "choose", "comb", "combin", "nCr", "ncr", "C"),
        arguments=2,
        cost=50,
        takes_whole_numbers=True,
    ),
    "perm": Function(
        reals.permutations, ("permut", "nPr", "npr"), arguments=2, cost=35, takes_whole_numbers=True
    ),
    "sin": _circular("sin", _of_angle(arb.sin)),
    "cos": _circular("cos", _of_angle(arb.cos)),
    "tan": _circular("tan", _of_angle(arb.tan)),
    "sec": _circular("sec", _one_over(_of_angle(arb.cos))),
    "csc": _circular("csc", _one_over(_of_angle(arb.sin)), "cosec"),
    "cot": _circular("cot", lambda x: divide(reals.to_angle(x).cos(), arb(x).sin()), "cotan"),
    "arcsin": _inverse(_arcsin, "sin"),
    "arccos": _inverse(_arccos, "cos"),
    "arctan": _inverse(_of_any(arb.atan), "tan"),
    "arcsec": _inverse(_of_one_over(_arccos), "sec"),
    "arccsc": _inverse(_of_one_over(_arcsin), "csc", "cosec"),
    "arccot": _inverse(_arccot, "cot"),
    "sinh": Function(_of_exponent(arb.sinh), inverse="arcsinh", one_to_one=True),
    "cosh": Function(_of_exponent(arb.cosh), inverse="arccosh"),
    "tanh": Function(_of_any(arb.tanh), inverse="arctanh", one_to_one=True),
    "sech": Function(_of_exponent(arb.sech), inverse="arcsech"),
    "csch": Function(
        _one_over(_of_exponent(arb.sinh)), ("cosech",), inverse="arccsch", one_to_one=True
    ),
    "coth": Function(_one_over(_of_any(arb.tanh)), inverse="arccoth", one_to_one=True),
    "arcsinh": _inverse(_of_any(arb.asinh), "sinh"),
    "arccosh": _inverse(_arccosh, "cosh"),
    "arctanh": _inverse(_arctanh, "tanh"),
    "arcsech": _inverse(_of_one_over(_arccosh), "sech"),
    "arccsch": _inverse(_of_one_over(_of_any(arb.asinh)), "csch", "cosech"),
    "arccoth": _inverse(_of_one_over(_arctanh), "coth"),
}

# These run over a question's data points, so the evaluator works them out itself.
TOTALS = ("sum", "mean")

CONSTANTS = {"pi": arb.pi(), "e": arb.const_e()}

# No variable can have these names. It can have any other function's, and then hides that function,
# so a new row in the table never breaks a stored question.
RESERVED_NAMES = (
    *("sqrt", "abs", "exp", "ln", "log", *TOTALS),
    *("sin", "cos", "tan", "sec", "sinh", "cosh", "tanh"),
)

# Each way to type a function, and its name.
FUNCTION_WORDS = {
    word: name
    for name in (*FUNCTIONS, *TOTALS)
    for known_as in (name, *(FUNCTIONS[name].other_names if name in FUNCTIONS else ()))
    for word in (known_as, known_as.capitalize(), known_as.upper())
}
