"""Finds a change that is too small to show in a formula's value.

e^(x² + 2000) + 5 and e^(x² + 2000) + 6 agree to 800 digits everywhere. But they are the same
except in one part, so it is enough to compare that part.
"""

from collections.abc import Sequence
from contextlib import suppress

from quizzes.grading.equivalence.samples import Sample
from quizzes.grading.equivalence.work import COST_OF_COMPILING, OutOfWork, Work
from quizzes.grading.typed.errors import NoValue
from quizzes.grading.typed.evaluation import Compiled
from quizzes.grading.typed.expressions import Expression, Operation, walk
from quizzes.grading.typed.functions import FUNCTIONS
from quizzes.grading.typed.reals import Real, may_be_zero


def differ_in_one_part(
    first: Expression, second: Expression, samples: Sequence[Sample], work: Work
) -> bool:
    """Say whether two formulas whose values seem equal at the samples surely aren't."""

    def work_out(part: Expression) -> list[Real]:
        work.spend(COST_OF_COMPILING * len(list(walk(part))))
        compiled = Compiled(part)
        return [sample.find_value(compiled, work) for sample in samples]

    with suppress(NoValue, OutOfWork):
        while True:
            if extra := _find_extra_term(first, second) or _find_extra_term(second, first):
                return not all(map(may_be_zero, work_out(extra)))
            if not isinstance(first, Operation) or not isinstance(second, Operation):
                break
            if first.operator != second.operator:
                break
            sign, pairs = first.operator, list(zip(first.operands, second.operands, strict=True))
            changed = [pair for pair in pairs if pair[0] != pair[1]]
            if len(changed) != 1:
                break
            # Times 0, or as a power of ±1, the change makes no difference.
            if sign not in ("+", "-") and len(pairs) == 2:
                kept = work_out(next(ours for ours, theirs in pairs if ours == theirs))
                absorbing = (-1, 0, 1) if sign == "^" else (0,)
                if any(may_be_zero(value - number) for value in kept for number in absorbing):
                    break
            first, second = changed[0]
            values = zip(work_out(first), work_out(second), strict=True)
            if not all(may_be_zero(ours - theirs) for ours, theirs in values):
                return _is_one_to_one(sign)
    return False


def _find_extra_term(longer: Expression, shorter: Expression) -> Expression | None:
    match longer:
        case Operation("+" | "-", (kept, extra)) if kept == shorter:
            return extra
        case Operation("+", (extra, kept)) if kept == shorter:
            return extra
    return None


def _is_one_to_one(operator: str) -> bool:
    if operator in FUNCTIONS:
        return FUNCTIONS[operator].one_to_one
    return operator in ("+", "-", "*", "/", "negate")
