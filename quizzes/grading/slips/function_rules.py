"""Slips with functions, distributions and matrices."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial

from quizzes.grading.slips.arithmetic_rules import shift
from quizzes.grading.slips.changes import COMMON, OCCASIONAL, RARE, Change, Rarity, Site
from quizzes.grading.slips.families import Family
from quizzes.grading.slips.formulas import find_formula, put_in_arguments
from quizzes.grading.slips.trees import (
    ONE,
    PI,
    PRODUCT,
    TWO,
    call,
    is_call,
    join_chain,
    list_operators,
    number,
    split_chain,
    with_operand,
)
from quizzes.grading.steps.language import parse
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation, list_names, walk

_LOGARITHMS = ("ln", "log10", "log2")
_CIRCULAR = ("sin", "cos", "tan")
_INVERSE_CIRCULAR = ("arcsin", "arccos", "arctan")
_CONTINUOUS = ("normal", "t", "chi2", "f")
_CDFS = tuple(f"{family}_cdf" for family in (*_CONTINUOUS, "binomial", "poisson"))
_QUANTILES = tuple(f"{family}_quantile" for family in _CONTINUOUS)
_HALF_TURN = number(180)

_OFTEN_LEFT_OUT = (
    *(*_LOGARITHMS, *_CIRCULAR, *_INVERSE_CIRCULAR),
    *("log", "exp", "sigmoid", "relu", "softmax", "tanh", "factorial", "inverse", "floor", "ceil"),
)
_SIMILAR = {
    "mean": ("median",),
    "median": ("mean",),
    "min": ("max",),
    "max": ("min",),
    "floor": ("ceil",),
    "ceil": ("floor",),
    "binomial": ("perm",),
    "perm": ("binomial", "^"),
    "sin": ("cos", "tan"),
    "cos": ("sin", "tan"),
    "tan": ("sin", "cos"),
    "arcsin": ("arccos", "arctan"),
    "arccos": ("arcsin", "arctan"),
    "arctan": ("arcsin", "arccos"),
    "correlation": ("covariance", "sample_covariance"),
}
# Critical values of z that authors type as numbers: for two tails, then for one at the same level.
_CRITICAL_VALUES = (("1.96", "1.645"), ("2.576", "2.326"), ("2.58", "2.33"), ("1.645", "1.282"))

_DETERMINANT = parse("x[1, 1] * x[2, 2] - x[1, 2] * x[2, 1]", "x")
_ADJUGATE = parse("[[x[2, 2], -x[1, 2]], [-x[2, 1], x[1, 1]]]", "x")
_WRONG_INVERSES = [
    parse(f"{pattern} / det(x)", "x")
    for pattern in (
        "[[x[1, 1], -x[1, 2]], [-x[2, 1], x[2, 2]]]",
        "[[x[2, 2], x[1, 2]], [x[2, 1], x[1, 1]]]",
        "[[x[2, 2], -x[2, 1]], [-x[1, 2], x[1, 1]]]",
        "[[-x[1, 1], x[2, 1]], [x[1, 2], -x[2, 2]]]",
    )
]

Habit = Callable[[Site], Expression | None]


def _leave_out(operators: tuple[str, ...], site: Site) -> Expression | None:
    node = site.node
    return node.operands[0] if isinstance(node, Operation) and node.operator in operators else None


def _leave_out_root(site: Site) -> Expression | None:
    match site.node:
        case Operation("^", (base, Number(0.5) | Operation("/", (Number(1), Number())))):
            return base
    return _leave_out(("sqrt", "cbrt"), site)


def _leave_out_square(site: Site) -> Expression | None:
    match site.node:
        case Operation("^", (base, Number(2))):
            return base
    return None


def _use_whole_count(site: Site) -> Expression | None:
    match site.node:
        case Operation("-", (count, Number(1))) if site.is_count(count):
            return None if site.is_under("^", "binomial_cdf", "poisson_cdf") else count
    return None


def _leave_out_constants(site: Site) -> Expression | None:
    factors = split_chain(site.node, PRODUCT)
    rest = [link for link in factors if list_names(link[0])]
    is_whole_product = not site.continues(PRODUCT) and 0 < len(rest) < len(factors)
    return join_chain(rest, PRODUCT) if is_whole_product else None


def _change_divisor(prefix: str, new_prefix: str, site: Site) -> Expression | None:
    for name in ("sd", "variance", "covariance"):
        if isinstance(site.node, Operation) and site.node.operator == prefix + name:
            return call(new_prefix + name, *site.node.operands)
    return None


def _change_base(logarithm: str, site: Site) -> Expression | None:
    inner = _leave_out((*_LOGARITHMS, "log"), site)
    return inner and call(logarithm, inner)


def _change_angle_unit(site: Site) -> Expression | None:
    node = site.node
    factors = split_chain(node, PRODUCT)
    rest = [link for link in factors if link[0] not in (PI, _HALF_TURN)]
    if rest and len(rest) == len(factors) - 2:
        return join_chain(rest, PRODUCT)
    if isinstance(node, Operation) and node.operator in _CIRCULAR and _HALF_TURN not in walk(node):
        return call(node.operator, call("/", call("*", node.operands[0], PI), _HALF_TURN))
    if is_call(node, *_INVERSE_CIRCULAR) and not site.is_under(*PRODUCT):
        return call("/", call("*", node, _HALF_TURN), PI)
    return None


def _use_normal(site: Site) -> Expression | None:
    match site.node:
        case Operation("t_cdf" | "t_quantile" as name, (point, _)):
            return call(f"normal{name[1:]}", point)
    return None


# Someone who makes one of these slips is as likely to make it wherever it fits in a step.
# Draws are chosen to keep COMMON slips apart from the key, so leaving out abs can't be one:
# only negative values would be drawn.
HABITS: tuple[tuple[Family, Rarity, Habit], ...] = (
    (Family.ROOT_LEFT_OUT, COMMON, _leave_out_root),
    (Family.SQUARE_LEFT_OUT, COMMON, _leave_out_square),
    (Family.N_FOR_N_MINUS_ONE, COMMON, partial(_change_divisor, "sample_", "")),
    (Family.N_MINUS_ONE_FOR_N, COMMON, partial(_change_divisor, "", "sample_")),
    (Family.N_FOR_N_MINUS_ONE, COMMON, _use_whole_count),
    (Family.Z_FOR_T, COMMON, _use_normal),
    (Family.ANGLE_UNIT, COMMON, _change_angle_unit),
    *((Family.WRONG_LOGARITHM, COMMON, partial(_change_base, name)) for name in _LOGARITHMS),
    (Family.ABSOLUTE_LEFT_OUT, OCCASIONAL, partial(_leave_out, ("abs",))),
    (Family.NOT_SORTED, OCCASIONAL, partial(_leave_out, ("sort",))),
    (Family.TRANSPOSED, OCCASIONAL, partial(_leave_out, ("transpose",))),
    (Family.FACTOR_LEFT_OUT, OCCASIONAL, _leave_out_constants),
    (Family.FUNCTION_LEFT_OUT, OCCASIONAL, partial(_leave_out, _OFTEN_LEFT_OUT)),
)


def change_function(site: Site) -> Iterator[Change]:
    node = site.node
    if not isinstance(node, Operation):
        return
    for other in _SIMILAR.get(node.operator, ()):
        yield Change(Family.WRONG_FUNCTION, OCCASIONAL, call(other, *node.operands))
    match node:
        case Operation("mean", operands):
            yield Change(Family.TOTAL_OR_MEAN, COMMON, call("sum", *operands))
        case Operation("sum", operands) if not site.in_definition:
            yield Change(Family.TOTAL_OR_MEAN, OCCASIONAL, call("mean", *operands))
        case Operation("exp", (power,)):
            yield Change(Family.WRONG_FUNCTION, RARE, call("^", number(10), power))
        case Operation("if", (_, *cases)) | Operation("min" | "max", (_, _) as cases):
            yield from (Change(Family.WRONG_CASE, OCCASIONAL, case) for case in cases)


def change_tails(site: Site) -> Iterator[Change]:
    node = site.node
    factors = split_chain(node, PRODUCT)
    if (TWO, False) in factors[:2] and len(factors) == 2 and set(list_operators(node)) & {*_CDFS}:
        one_tail = factors[factors[0][0] == TWO][0]
        yield Change(Family.ONE_TAIL, COMMON, one_tail)
        yield Change(Family.WRONG_TAIL, OCCASIONAL, _take_complement(one_tail))
    is_doubled = site.parent is not None and site.is_under("*") and TWO in site.parent.operands
    match node:
        case Operation("-", (Number(1), tail)) if is_call(tail, *_CDFS):
            yield Change(Family.WRONG_TAIL, COMMON, tail)
            # Some tables give the area from the middle.
            yield Change(Family.WRONG_TAIL, RARE, call("-", tail, number("0.5")))
            if not is_doubled:
                yield Change(Family.TWO_TAILS, OCCASIONAL, call("*", TWO, node))
        case Operation(name) if name in _CDFS and not site.is_under("-"):
            yield Change(Family.WRONG_TAIL, COMMON, call("-", ONE, node))
            if not is_doubled:
                yield Change(Family.TWO_TAILS, OCCASIONAL, call("*", TWO, node))
        case Operation(name, (level, *_)) if name in _QUANTILES:
            for family, rarity, other in _change_level(level):
                yield Change(family, rarity, with_operand(node, 0, other))
        case Number(value):
            for for_two, for_one in _CRITICAL_VALUES:
                if value == Decimal(for_two):
                    yield Change(Family.ONE_TAIL, COMMON, number(for_one))
                elif value == Decimal(for_one):
                    yield Change(Family.TWO_TAILS, COMMON, number(for_two))


def _take_complement(chance: Expression) -> Expression:
    match chance:
        case Operation("-", (Number(1), rest)):
            return rest
    return call("-", ONE, chance)


def _change_level(level: Expression) -> Iterator[Change]:
    match level:
        case Number(Decimal() as value):
            outside = 1 - value if value > 0.5 else -value
            yield Change(Family.ONE_TAIL, COMMON, Number(value - outside))
            yield Change(Family.TWO_TAILS, COMMON, Number(value + outside / 2))
            yield Change(Family.WRONG_TAIL, OCCASIONAL, Number(1 - value))
            return
        case Operation("-", (Number(1), Operation("/", (outside, Number(2))))):
            yield Change(Family.ONE_TAIL, COMMON, call("-", ONE, outside))
        case Operation("/", (Operation("+", sides), Number(2))) if ONE in sides:
            yield Change(Family.ONE_TAIL, COMMON, sides[sides[0] == ONE])
        case Operation("/", (outside, Number(2))):
            yield Change(Family.ONE_TAIL, COMMON, outside)
        case _:
            yield Change(Family.ONE_TAIL, COMMON, call("-", call("*", TWO, level), ONE))
            yield Change(Family.TWO_TAILS, COMMON, call("/", call("+", ONE, level), TWO))
    yield Change(Family.WRONG_TAIL, COMMON, _take_complement(level))


def change_parameters(site: Site) -> Iterator[Change]:
    node = site.node
    if not isinstance(node, Operation):
        return
    family, _, ending = node.operator.partition("_")
    if family in ("t", "chi2", "f"):
        for at, degrees in enumerate(node.operands[1:], start=1):
            for step in (1, -1):
                tree = with_operand(node, at, shift(degrees, step))
                yield Change(Family.DEGREES_OF_FREEDOM, OCCASIONAL, tree)
    if family == "f":
        point, first, second = node.operands
        yield Change(
            Family.DEGREES_OF_FREEDOM, OCCASIONAL, call(node.operator, point, second, first)
        )
    if family in ("binomial", "poisson") and ending:
        other = f"{family}_{'pmf' if ending == 'cdf' else 'cdf'}"
        yield Change(Family.EXACTLY_OR_AT_MOST, OCCASIONAL, call(other, *node.operands))
        for step in (1, -1) if ending == "cdf" else ():
            tree = with_operand(node, 0, shift(node.operands[0], step))
            yield Change(Family.EXACTLY_OR_AT_MOST, COMMON, tree)


def change_matrices(site: Site) -> Iterator[Change]:
    match site.node:
        case Operation("@", (left, right)):
            yield Change(Family.PRODUCT_BY_ENTRY, COMMON, call("*", left, right))
            yield Change(Family.PRODUCT_ORDER, COMMON, call("@", right, left))
            yield Change(Family.TRANSPOSED, OCCASIONAL, call("@", call("transpose", left), right))
            yield Change(Family.TRANSPOSED, OCCASIONAL, call("@", left, call("transpose", right)))
            yield Change(Family.FACTOR_LEFT_OUT, RARE, left)
            yield Change(Family.FACTOR_LEFT_OUT, RARE, right)
        case Operation("*", (left, right)) if site.has_matrix(left) and site.has_matrix(right):
            yield Change(Family.WRONG_OPERATION, OCCASIONAL, call("@", left, right))
        case Operation("inverse", (matrix,)):
            if _may_be_two_by_two(matrix, site):
                yield Change(Family.DIVISOR_LEFT_OUT, COMMON, put_in_arguments(_ADJUGATE, [matrix]))
            adjugate = call("*", call("det", matrix), site.node)
            yield Change(Family.DIVISOR_LEFT_OUT, COMMON, adjugate)
            yield Change(Family.PRODUCT_BY_ENTRY, OCCASIONAL, call("/", ONE, matrix))
            for pattern in _WRONG_INVERSES if _may_be_two_by_two(matrix, site) else ():
                yield Change(
                    Family.INVERSE_PATTERN, OCCASIONAL, put_in_arguments(pattern, [matrix])
                )


def find_body(site: Site) -> Expression | None:
    """Return how a function is worked by hand, so that a slip can be made inside it."""
    match site.node:
        case Operation("det", (matrix,)):
            return _DETERMINANT if _may_be_two_by_two(matrix, site) else None
        case Operation("mean") if site.in_definition:
            return None
        case Operation(name):
            return find_formula(name)
    return None


def _may_be_two_by_two(matrix: Expression, site: Site) -> bool:
    return not isinstance(matrix, Name) or site.traits[matrix.name].shape == (2, 2)
