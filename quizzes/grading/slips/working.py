"""What feedback and solutions share: which steps a learner works out, and values as trees."""

from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import partial

from quizzes.grading.slips.trees import call
from quizzes.grading.steps.plan import Plan
from quizzes.grading.steps.showing import write_number
from quizzes.grading.steps.values import Value
from quizzes.grading.typed.expressions import Expression, Number

_write_in_full = partial(write_number, exact=True)


def list_worked_steps(plan: Plan, asked: Iterable[str], known: Collection[str]) -> list[str]:
    """Return the asked steps and what they come from, in order, stopping at `known` names."""
    needed = set(asked)
    for name, step in reversed(plan.steps.items()):
        if name in needed:
            needed.update(source for source in step.names if source not in known)
    return [name for name in plan.steps if name in needed]


def to_tree(value: Value, write: Callable[[Fraction], str] = _write_in_full) -> Expression:
    """Return a value as an expression that holds just the figures that are written of it."""
    if isinstance(value, tuple):
        return call("list", *(to_tree(item, write) for item in value))
    text = write(value)
    return Number(Fraction(text) if "/" in text else Decimal(text))
