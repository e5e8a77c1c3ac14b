"""Takes a formula apart as it is written: a sum into its terms, a product into its factors."""

from collections.abc import Iterator
from fractions import Fraction

from quizzes.grading.typed.expressions import Expression, Name, Number, Operation, walk


def is_operation(node: Expression, *operators: str) -> bool:
    return isinstance(node, Operation) and node.operator in operators


def is_sum(node: Expression) -> bool:
    return is_operation(node, "+", "-")


def drop_sign(node: Expression) -> Expression:
    while isinstance(node, Operation) and node.operator == "negate":
        node = node.operands[0]
    return node


def list_terms(node: Expression) -> list[Expression]:
    """A bracket that is taken away, as in a − (b + c), stays one term."""
    match node:
        case Operation("+", (left, right)):
            return list_terms(left) + list_terms(right)
        case Operation("-", (left, right)):
            return [*list_terms(left), Operation("negate", (right,))]
    return [node]


def list_factors(node: Expression, *, divides: bool = False) -> Iterator[tuple[Expression, bool]]:
    """Yield each factor without its sign, and whether it is below the line."""
    match drop_sign(node):
        case Operation("*" | "/" as sign, (left, right)):
            yield from list_factors(left, divides=divides)
            yield from list_factors(right, divides=divides != (sign == "/"))
        case factor:
            yield factor, divides


def take_base(node: Expression) -> Expression:
    return node.operands[0] if isinstance(node, Operation) and node.operator == "^" else node


def take_number(node: Expression) -> Fraction | None:
    node = drop_sign(node)
    return Fraction(node.value) if isinstance(node, Number) else None


def has_variable(node: Expression) -> bool:
    return any(isinstance(part, Name) and part.is_variable for part in walk(node))


def count_symbols(node: Expression) -> int:
    """Count the numbers, names and functions in it."""
    return sum(not is_operation(part, "+", "-", "*", "/", "^", "negate") for part in walk(node))
