"""What lists and matrices can do besides arithmetic by entry.

Functions that only move entries about take any kind of entry, so the graph of steps uses them too.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cmp_to_key
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from quizzes.grading.steps.errors import Unsuitable
from quizzes.grading.steps.values import (
    Quantity,
    check_size,
    describe_shape,
    find_shape,
    find_sign,
    list_entries,
    settle,
    to_whole,
)
from quizzes.grading.typed.reals import Real

MAX_SQUARE = 12

# Exact elimination slows down steeply with the length of the fractions.
_MOST_EXACT_BITS = 8000

Matrix = tuple[tuple[Any, ...], ...]


def gather(*items: Any) -> tuple[Any, ...]:
    shapes = set(map(find_shape, items))
    if len(shapes) > 1 or len(min(shapes)) > 1:
        raise Unsuitable("a list holds numbers, and a matrix holds rows of one length.")
    check_size(len(items) * len(list_entries(items[0])))
    return items


def pick(value: Any, *positions: Quantity) -> Any:
    for position in positions:
        if not isinstance(value, tuple) or isinstance(position, tuple):
            raise Unsuitable("a list takes one position, as in x[1], and a matrix one or two.")
        at = to_whole(position, "a position")
        if not 1 <= at <= len(value):
            raise Unsuitable(f"positions here run from 1 to {len(value)}.")
        value = value[at - 1]
    return value


def add_up(numbers: Iterable[Real]) -> Real:
    total: Real = fmpq(0)
    for number in numbers:
        total = settle(total + number)
    return total


def sort(*values: Quantity) -> tuple[Real, ...]:
    """Return all the entries of these values, from the least to the greatest."""
    entries = [entry for value in values for entry in list_entries(value)]
    if all(isinstance(entry, fmpq) for entry in entries):
        return tuple(sorted(entries))
    return tuple(sorted(entries, key=cmp_to_key(_compare)))


def transpose(value: Any) -> Any:
    """A list serves as a row or a column, whichever a product needs, so it stays as it is."""
    return tuple(zip(*value, strict=True)) if isinstance(value[0], tuple) else value


def multiply(left: Any, right: Any, dot: Callable[[Sequence[Any], Sequence[Any]], Any]) -> Any:
    first, second = find_shape(left), find_shape(right)
    if first[-1] != second[0]:
        raise Unsuitable(f"@ can't multiply {describe_shape(first)} by {describe_shape(second)}.")
    if len(first) == 2:
        check_size(first[0] * (second[1] if len(second) == 2 else 1))
        return tuple(multiply(row, right, dot) for row in left)
    if len(second) == 2:
        return tuple(dot(left, column) for column in transpose(right))
    return dot(left, right)


def dot(left: Sequence[Real], right: Sequence[Real]) -> Real:
    return add_up(first * second for first, second in zip(left, right, strict=True))


def identity(size: Real) -> Matrix:
    rows = to_whole(size, "the size of `identity`")
    if rows < 1:
        raise Unsuitable("the size of `identity` has to be 1 or more.")
    check_size(rows * rows)
    return tuple(tuple(fmpq(int(row == column)) for column in range(rows)) for row in range(rows))


def determinant(matrix: Matrix) -> Real:
    if len(matrix) > MAX_SQUARE:
        raise Unsuitable(f"a matrix to solve or invert can have at most {MAX_SQUARE} rows.")
    return settle(_to_flint(matrix)[0].det())


def solve(matrix: Matrix, right: Any) -> Any:
    if len(right) != len(matrix):
        shapes = describe_shape(find_shape(matrix)), describe_shape(find_shape(right))
        raise Unsuitable("`solve` can't take {} with {}.".format(*shapes))
    if determinant(matrix) == 0:
        raise Unsuitable("the matrix is singular.")
    is_list = not isinstance(right[0], tuple)
    system, columns = _to_flint(matrix, transpose((right,)) if is_list else right)
    try:
        rows = tuple(tuple(map(settle, row)) for row in system.solve(columns).tolist())
    except ZeroDivisionError as error:
        raise Unsuitable("the matrix is too nearly singular.") from error
    return transpose(rows)[0] if is_list else rows


def invert(matrix: Matrix) -> Matrix:
    inverse: Matrix = solve(matrix, identity(fmpq(len(matrix))))
    return inverse


def _compare(left: Real, right: Real) -> int:
    return find_sign(left - right)


def _to_flint(*matrices: Matrix) -> list[Any]:
    entries = [entry for matrix in matrices for entry in list_entries(matrix)]
    is_exact = not any(isinstance(entry, arb) for entry in entries)
    is_short = is_exact and sum(entry.height_bits() for entry in entries) <= _MOST_EXACT_BITS
    kind: Any = fmpq_mat if is_short else arb_mat
    return [kind([list(row) for row in matrix]) for matrix in matrices]
