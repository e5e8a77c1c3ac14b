"""What feedback and solutions share: the steps that a learner works, and how they are shown."""

import re
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import partial

from quizzes.grading.slips.trees import call
from quizzes.grading.steps.plan import Plan
from quizzes.grading.steps.showing import write_number
from quizzes.grading.steps.values import Value
from quizzes.grading.typed.expressions import Expression, Number

# In characters, of which a sign takes two.
_WIDTH_OF_A_PHONE = 38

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


def is_wide(tex: str) -> bool:
    signs = re.findall(r"[-+=]|\\(?:times|cdot|approx)", tex)
    symbols = re.sub(r"\\(?:begin|end)\{\w+\}|\\[a-z]+|[-+=\\{}^_ ]", "", tex)
    return len(symbols) + 2 * len(signs) > _WIDTH_OF_A_PHONE
