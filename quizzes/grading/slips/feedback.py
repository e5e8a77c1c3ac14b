"""Tells a learner of a slip, in numbers that they already have."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from html import escape

from courses.markup.maths import typeset
from courses.markup.tex.tokens import TexError
from quizzes.grading.slips.listing import Slip
from quizzes.grading.slips.trees import rewrite, substitute
from quizzes.grading.slips.working import is_wide, to_tree
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.showing import write_name_tex, write_number
from quizzes.grading.steps.tex import write_in_symbols
from quizzes.grading.steps.values import Value, find_shape, list_entries
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation, walk

_MOST_ENTRIES_PUT_IN = 12
_MOST_PARTS_WRITTEN_OUT = 19
_LONGEST_FORMULA = 600


@lru_cache(maxsize=500)
def write_feedback(
    slip: Slip,
    draw: Draw,
    step: str,
    label: str | None,
    numbers: tuple[tuple[str, Value], ...],
    *,
    is_earlier: bool,
    sure: bool,
) -> str:
    """`numbers` are those that may be shown. No other name's value is, so no key leaks."""
    subject = escape(label) if label else "" if step[0] == "_" else typeset(write_name_tex(step))
    # If the slip is applied to the finished step, its formula would show the whole right working.
    is_afterwards = draw.plan.steps[step].tree in walk(slip.tree)
    formula = None if is_afterwards else _write_formula(slip.tree, draw, dict(numbers))
    if is_earlier:
        origin = f"{{yours}} {'follows' if sure else 'may follow'} from an earlier step, {subject}"
        origin += ", worked out as" if formula else ""
    else:
        origin = f"{subject}: {{yours}} " if subject else "{yours} "
        if formula:
            origin += "comes from" if sure else "may come from"
        else:
            origin += "is one slip away" if sure else "may be one slip away"
    advice = slip.family.advice
    if not sure:
        advice = f"If so, {advice[0].lower()}{advice[1:]}"
    if formula is None:
        return f"<p>{origin}. {advice}</p>"
    if formula.startswith("<math display"):
        return f"<p>{origin}</p>\n{formula}\n<p>{advice}</p>"
    return f"<p>{origin} {formula}. {advice}</p>"


def _write_formula(tree: Expression, draw: Draw, numbers: Mapping[str, Value]) -> str | None:
    tree = _write_out_steps(tree, draw, numbers)
    uses = [node.name for node in walk(tree) if isinstance(node, Name)]

    def put_in(node: Expression) -> Expression | None:
        match node:
            case Operation("length", (Name(name),)) if find_shape(numbers.get(name)):
                return Number(Fraction(find_shape(numbers[name])[0]))
            case Operation("index", (Name(name), *positions)) if name in numbers:
                return _pick(numbers[name], positions) or node
            case Name(name, is_variable=True) if name in numbers:
                value = numbers[name]
                entries = len(list_entries(value)) * uses.count(name)
                if not isinstance(value, tuple) or entries <= _MOST_ENTRIES_PUT_IN:
                    return to_tree(value, write_number)
        return None

    tex = write_in_symbols(tree if isinstance(tree, Name) else rewrite(tree, put_in))
    if len(tex) > _LONGEST_FORMULA:
        return None
    try:
        # A formula on a line of its own can scroll.
        return typeset(tex, display=True) if is_wide(tex) else typeset(rf"\displaystyle {tex}")
    except TexError:
        return None


def _write_out_steps(tree: Expression, draw: Draw, numbers: Mapping[str, Value]) -> Expression:
    """A learner may not know a step that wasn't asked by its name, so show how it is worked."""
    longer = tree
    for name, step in reversed(draw.plan.steps.items()):
        if name not in numbers:
            longer = substitute(longer, {name: step.tree})
            if len(list(walk(longer))) > _MOST_PARTS_WRITTEN_OUT:
                return tree
    return longer


def _pick(value: Value, positions: list[Expression]) -> Expression | None:
    for position in positions:
        if not (isinstance(position, Number) and isinstance(value, tuple)):
            return None
        if not 1 <= position.value <= len(value):
            return None
        value = value[int(position.value) - 1]
    return to_tree(value, write_number)
