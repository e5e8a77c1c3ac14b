"""Takes expressions apart and puts them together again."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from quizzes.grading.typed.expressions import Expression, Name, Number, Operation, walk

SUM, PRODUCT = ("+", "-"), ("*", "/")

# A term or a factor, and whether it is subtracted or divided by.
Link = tuple[Expression, bool]


def number(value: int | str) -> Number:
    return Number(Decimal(value))


ONE, TWO = number(1), number(2)
PI = Name("pi", is_variable=False)


def call(operator: str, *operands: Expression) -> Operation:
    return Operation(operator, operands)


def is_call(node: Expression | None, *operators: str) -> bool:
    return isinstance(node, Operation) and node.operator in operators


def list_operators(tree: Expression) -> list[str]:
    return [node.operator for node in walk(tree) if isinstance(node, Operation)]


def split_chain(node: Expression, signs: tuple[str, str]) -> list[Link]:
    """Return the terms of a SUM or the factors of a PRODUCT. Brackets stay whole."""
    if isinstance(node, Operation) and node.operator in signs:
        left, right = node.operands
        return [*split_chain(left, signs), (right, node.operator == signs[1])]
    return [(node, False)]


def join_chain(links: Sequence[Link], signs: tuple[str, str]) -> Expression:
    (tree, is_inverted), *rest = links
    if is_inverted:
        tree = call("negate", tree) if signs == SUM else call("/", ONE, tree)
    for node, is_inverted in rest:
        tree = call(signs[is_inverted], tree, node)
    return tree


def with_operand(node: Operation, at: int, operand: Expression) -> Operation:
    return call(node.operator, *node.operands[:at], operand, *node.operands[at + 1 :])


def rewrite(tree: Expression, change: Callable[[Expression], Expression | None]) -> Expression:
    """Replace every outermost part for which `change` returns something."""
    if (changed := change(tree)) is not None:
        return changed
    if isinstance(tree, Operation):
        return call(tree.operator, *(rewrite(operand, change) for operand in tree.operands))
    return tree


def substitute(tree: Expression, values: Mapping[str, Expression]) -> Expression:
    def look_up(node: Expression) -> Expression | None:
        return values.get(node.name) if isinstance(node, Name) and node.is_variable else None

    return rewrite(tree, look_up)
