"""Writes the worked solution: each step in symbols, then in numbers, then as its value."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from html import escape

from courses.markup.maths import typeset
from courses.markup.tex.tokens import TexError
from quizzes.grading.figures import FIGURES_SHOWN
from quizzes.grading.precision import Fit, Precision, Target
from quizzes.grading.slips.substituting import (
    MOST_FIGURES,
    find_fractions,
    is_in_full,
    list_numbers,
    round_value,
    substitute_numbers,
    unfold,
)
from quizzes.grading.slips.trees import call, is_call, list_operators, rewrite
from quizzes.grading.slips.working import is_wide, list_worked_steps, to_tree
from quizzes.grading.steps.errors import StepFailed
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.language import is_condition
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.settings import StepSettings
from quizzes.grading.steps.showing import write_name_tex, write_value, write_value_tex
from quizzes.grading.steps.tex import write_in_numbers, write_in_symbols
from quizzes.grading.steps.values import Value, describe_shape, find_shape, list_entries
from quizzes.grading.typed.expressions import Expression, Name, Operation
from quizzes.grading.typed.numbers import Reading
from quizzes.grading.typed.units import read_unit
from quizzes.grading.typed.values import MAX_ENTRIES_ASKED

_LONGEST_STAGE_TEX = 1100
_MOST_ENTRIES_TYPESET = 36
_MOST_ENTRIES_INTRODUCED = 16
# Up to this, a name reads as a symbol, as se and mse do.
_LONGEST_SYMBOL = 3
_SIGNS = {True: "=", False: r"\approx"}


def introduce_names(
    draw: Draw, asked: Collection[str], conditions: Sequence[Calculation], shown: Collection[str]
) -> str:
    """Say what the names in a solution stand for, since a prompt may show only their values."""
    plan, tested = draw.plan, {name for item in conditions for name in item.names}
    worked = list_worked_steps(plan, {*asked, *(tested - set(shown))}, shown)
    used = tested.union(*(plan.steps[name].names for name in worked)).difference(worked)
    texs = [
        f"{write_name_tex(name)} = {write_value_tex(draw.value(name), exact=name in draw.given)}"
        for name in plan.names
        if name in used and len(list_entries(draw.value(name))) <= _MOST_ENTRIES_INTRODUCED
    ]
    return f"<p>Here {', '.join(map(typeset, texs))}.</p>\n" if texs else ""


def write_solution(
    draw: Draw,
    asked: Iterable[str],
    steps: Mapping[str, StepSettings],
    conditions: Sequence[Calculation] = (),
    shown: Collection[str] | None = (),
) -> str:
    """Return HTML for the asked steps, the conditions of the choices, and what they come from.

    A step whose value the question has `shown` counts as given.
    """
    asked, known = set(asked), set(shown or ())
    holding = [item for item in conditions if draw.holds(item)] or conditions
    tests = list({item.tree: item for item in holding}.values())
    tested = {name for item in tests for name in item.names} - known
    # Later steps are written first, since they say how many figures of earlier ones they need.
    figures: Counter[str] = Counter()
    blocks = [
        _write_test(None, item, draw, figures)
        for item in reversed(tests)
        if not isinstance(item.tree, Name)
    ]
    worked = list_worked_steps(draw.plan, asked | tested, known)
    needed = tested.union(*(draw.plan.steps[name].names for name in worked))
    for name in reversed(worked):
        step, settings = draw.plan.steps[name], steps.get(name)
        if is_condition(step.tree) and not find_shape(draw.value(name)):
            blocks.append(_write_test(name, step, draw, figures))
        else:
            precision = (settings or Precision()) if name in asked else None
            unit = settings.unit if settings else None
            # A label says what a step is, so a name such as by_w is needed only for later steps.
            is_private = name.startswith("_") or bool(
                settings and settings.label and name not in needed and _is_wordy(name)
            )
            symbol = "" if is_private else write_name_tex(name)
            blocks.append(_write_step(name, symbol, draw, figures, precision, unit))
        if settings and settings.label:
            blocks.append(f"<p>{escape(settings.label)}:</p>")
    for name in sorted(asked.intersection(draw.given), reverse=True):
        value = write_in_symbols(to_tree(draw.value(name)))
        blocks.append(_lay_out(write_name_tex(name), [("=", value)]))
    return "\n".join(reversed(blocks))


def _write_step(
    name: str,
    symbol: str,
    draw: Draw,
    figures: Counter[str],
    precision: Precision | None,
    unit: str | None,
) -> str:
    step, value = draw.plan.steps[name], draw.value(name)
    results = _list_results(value, draw, max(figures[name], FIGURES_SHOWN), precision)
    unfolded = unfold(step.tree)
    # The formula of a dot product says no more than its numbers do.
    formulas = [step.tree] if "dot" in list_operators(step.tree) else [step.tree, unfolded]
    stages = [("=", write_in_symbols(_count_lengths(tree, draw), draw)) for tree in formulas]
    numbers = substitute_numbers(unfolded, draw, results[-1])
    is_exact = numbers is None or numbers.is_exact
    if numbers:
        figures |= Counter(dict.fromkeys(step.names, numbers.figures))
        stages.append((_SIGNS[is_exact], write_in_numbers(_stand_up(numbers.tree), draw)))
    values = [
        (_SIGNS[is_exact and is_in_full(result, value)], write_in_symbols(result))
        for result in results
    ]
    stages = _drop_repeats([stage for stage in stages if stage[1] != values[-1][1]] + values[:-1])
    (sign, value_tex), size = values[-1], len(list_entries(value))
    unit_text = str(read_unit(unit)) if unit else ""
    if size <= _MOST_ENTRIES_TYPESET and len(value_tex) <= _LONGEST_STAGE_TEX:
        escaped = re.sub(r"[%$#&_]", r"\\\g<0>", unit_text)
        ending = rf"\ \text{{{escaped}}}" if unit else ""
        return _lay_out(symbol, [*stages, (sign, value_tex + ending)])
    if size > MAX_ENTRIES_ASKED:
        words = describe_shape(find_shape(value))
    else:
        words = f"{write_value(draw.evaluate(Calculation(results[-1])), exact=True)} {unit_text}"
    return f"{_lay_out(symbol, stages)}\n<p>That comes to {escape(words.strip())}.</p>"


def _is_wordy(name: str) -> bool:
    tex = write_name_tex(name)
    return r"\_" in tex or (tex.startswith(r"\mathrm") and len(name) > _LONGEST_SYMBOL)


def _count_lengths(tree: Expression, draw: Draw) -> Expression:
    """Replace length(x) by its value, since the letter n may stand for something else."""

    def count(node: Expression) -> Expression | None:
        with suppress(StepFailed):
            return to_tree(draw.evaluate(Calculation(node))) if is_call(node, "length") else None
        return None

    return rewrite(tree, count)


def _list_results(
    value: Value, draw: Draw, figures: int, precision: Precision | None
) -> list[Expression]:
    """Return the value as fractions, in decimals, or both. An asked one has to earn its mark."""
    exact = find_fractions(value, draw)
    for enough in range(figures, MOST_FIGURES):
        rounded = round_value(value, enough)
        if precision is None or _earns_mark(rounded, value, precision):
            break
    else:
        exact, rounded = to_tree(value), round_value(value, figures)
    if exact is None or not is_in_full(exact, value):
        return [rounded]
    return [exact] if isinstance(value, tuple) or is_in_full(rounded, value) else [exact, rounded]


def _stand_up(tree: Expression) -> Expression:
    """Write a list as a column if a matrix multiplies it."""
    if not isinstance(tree, Operation):
        return tree
    operands = [_stand_up(operand) for operand in tree.operands]
    if tree.operator in ("@", "solve") and not _is_list(operands[0]):
        match operands[1]:
            case Operation(_, entries) as right if _is_list(right):
                operands[1] = call("list", *(call("list", entry) for entry in entries))
    return call(tree.operator, *operands)


def _is_list(tree: Expression) -> bool:
    return (
        isinstance(tree, Operation)
        and tree.operator == "list"
        and not is_call(tree.operands[0], "list")
    )


def _write_test(name: str | None, condition: Calculation, draw: Draw, figures: Counter[str]) -> str:
    value = draw.evaluate(condition)
    trees = [condition.tree]
    if numbers := substitute_numbers(condition.tree, draw, to_tree(value)):
        figures |= Counter(dict.fromkeys(condition.names, numbers.figures))
        trees.append(numbers.tree)
    verdict = "true" if draw.holds(condition) else "false"
    texs = [write_in_symbols(trees[0], draw), *(write_in_numbers(tree, draw) for tree in trees[1:])]
    stages = [typeset(tex) for tex in dict.fromkeys(texs) if len(tex) <= _LONGEST_STAGE_TEX]
    subject = f"{typeset(write_name_tex(name))}: " if name else ""
    return f"<p>{subject}{' becomes '.join(stages) or 'The condition'}, which is {verdict}.</p>"


def _earns_mark(rounded: Expression, value: Value, precision: Precision) -> bool:
    readings = (
        Reading(Fraction(number), number if isinstance(number, Decimal) else None)
        for number in list_numbers(rounded)
    )
    return all(
        precision.compare(reading, Target(key)) in (Fit.EXACT, Fit.CLOSE)
        for reading, key in zip(readings, list_entries(value), strict=True)
    )


def _drop_repeats(stages: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    kept: dict[str, tuple[str, str]] = {}
    for sign, tex in stages:
        if len(tex) <= _LONGEST_STAGE_TEX:
            # A fraction as a value is set smaller than the same division.
            kept.setdefault(tex.replace(r"\tfrac", r"\frac"), (sign, tex))
    return list(kept.values())


def _lay_out(symbol: str, stages: Sequence[tuple[str, str]]) -> str:
    """Each stage is a sign and what follows it. A wide step gets a line for each stage."""
    if not symbol and stages:
        # The first stage takes the symbol's place.
        (_, symbol), *stages = stages
        head = rf"&\phantom{{=}}\; {symbol} \\ "
    else:
        head = f"{symbol} "
    line = " ".join([symbol, *(f"{sign} {tex}" for sign, tex in stages)])
    if stages and is_wide(line):
        rows = r" \\ ".join(f"&{sign} {tex}" for sign, tex in stages)
        line = rf"\begin{{aligned}} {head}{rows} \end{{aligned}}"
    with suppress(TexError):
        return typeset(line, display=True)
    # Very deep nesting can be beyond the typesetter, but the value never is.
    return typeset(stages[-1][1], display=True)
