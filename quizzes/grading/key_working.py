"""The working behind a key that an author wrote as plain arithmetic, such as 0.6/sqrt(0.08)."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from quizzes.grading.precision import Target
from quizzes.grading.rules import Expected
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.graph import find_working, name_entry
from quizzes.grading.steps.plan import Draw, Plan
from quizzes.grading.steps.values import Place, Value, take_entry
from quizzes.grading.typed.expressions import Expression, Number, Operation, walk
from quizzes.grading.typed.numbers import read_number
from quizzes.grading.working.follow_through import OwnWork

_STEP = "answer"


def find_arithmetic(written: object) -> Any:
    """Return an `answer` as text, or lists of text, if it has a step on the way. Else None."""
    try:
        texts = _to_texts(written)
        if not _has_inner_operation(_read(texts)):
            return None
        _make_draw(texts).check_steps()
    except ValueError:
        return None  # It uses names, is too much work, or has a fault that `answer` reports.
    return _to_lists(texts)


def expect_along(arithmetic: Any, key: Value) -> Callable[[Place], Expected]:
    """Return the `expect` of `mark_value` for one response."""
    work = OwnWork(find_working(_make_draw(_to_texts(arithmetic))))
    return lambda place: Expected(
        Target(take_entry(key, place)), (), work, name_entry(_STEP, place)
    )


@lru_cache(maxsize=500)
def _make_draw(texts: Any) -> Draw:
    return Draw(Plan((), {_STEP: Calculation(_read(texts))}), {})


def _read(texts: Any) -> Expression:
    if isinstance(texts, tuple):
        return Operation("list", tuple(map(_read, texts)))
    reading = read_number(texts)
    return reading.working or Number(reading.value)


def _has_inner_operation(tree: Expression) -> bool:
    """One operation on plain numbers, as in -7/5, leaves nothing to round on the way."""
    if not isinstance(tree, Operation):
        return False
    if tree.operator in ("list", "negate"):
        return any(map(_has_inner_operation, tree.operands))
    return any(
        node.operator != "negate" if isinstance(node, Operation) else not isinstance(node, Number)
        for operand in tree.operands
        for node in walk(operand)
    )


def _to_texts(written: object) -> Any:
    return tuple(map(_to_texts, written)) if isinstance(written, list) else str(written)


def _to_lists(texts: Any) -> Any:
    return list(map(_to_lists, texts)) if isinstance(texts, tuple) else texts
