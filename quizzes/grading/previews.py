"""Says how a box's text will be read, while it is typed. Nothing here ever sees a key."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

from courses.markup.maths import typeset
from courses.markup.tex.tokens import TexError
from quizzes.grading.display import BoxFormat
from quizzes.grading.figures import LONGEST_SHOWN, write_exact
from quizzes.grading.steps.showing import lay_out, number_to_tex
from quizzes.grading.steps.tex import write_in_symbols
from quizzes.grading.steps.values import arrange
from quizzes.grading.typed.errors import Unreadable
from quizzes.grading.typed.expressions import Number, Operation, walk, write_expression
from quizzes.grading.typed.formulas import FormulaReader
from quizzes.grading.typed.lines import read_line
from quizzes.grading.typed.lists import put_intercept_first, split_list
from quizzes.grading.typed.numbers import Reading
from quizzes.grading.typed.units import list_meanings
from quizzes.grading.typed.values import (
    Entry,
    Texts,
    check_length,
    read_entries,
    write_entries,
)


@dataclass(frozen=True)
class Preview:
    read_as: str
    # What follows "Read as".
    html: str


def preview(input_name: str, typed: Texts, box: BoxFormat) -> Preview:
    """Raises NotRead with the message that marking would give."""
    return _PREVIEWS[input_name](typed, box)


def _preview_formula(typed: Texts, box: BoxFormat) -> Preview:
    reader = FormulaReader(box.get("variables", ()), box.get("points", ()), {})
    formula = reader.read(_take_text(typed))
    read_as = write_expression(formula)
    return Preview(read_as, _typeset(write_in_symbols(formula), read_as))


def _preview_line(typed: Texts, box: BoxFormat) -> Preview:
    line = read_line(_take_text(typed), *box.get("labels", ()))
    slope, intercept = (number_to_tex(each.read_as) for each in (line.slope, line.intercept))
    if line.slope.working or line.intercept.working:
        return Preview(line.read_as, escape(line.read_as))
    tex = f"y = {slope} x {'' if intercept.startswith('-') else '+'} {intercept}"
    return Preview(line.read_as, _typeset(tex, line.read_as))


def _preview_value(typed: Texts, box: BoxFormat) -> Preview:
    shape = tuple(box.get("shape", ()))
    if box.get("intercept_first") and isinstance(typed, str) and len(shape) == 1:
        check_length(len(typed), shape)
        typed = put_intercept_first(split_list(typed, *shape))
    entries = read_entries(
        typed,
        shape,
        with_unit=box.get("unit", False),
        unit_optional=box.get("unit_optional", False),
    )
    read_as = write_entries(entries, shape)
    if len(shape) == 2:
        return Preview(read_as, _write_matrix(entries, shape, read_as))
    if shape:
        items = "; ".join(_write_entry(entry, escape(_write_number(entry))) for entry in entries)
        return Preview(read_as, f"{len(entries)} value{'s' if entries[1:] else ''}: {items}")
    (entry,) = entries
    number = escape(_write_number(entry))
    if (working := entry.reading.working) and _is_worth_typesetting(entry.reading):
        tex = write_in_symbols(working)
        if "." not in entry.reading.read_as or "/" not in entry.reading.read_as:
            sign = "=" if entry.reading.exact else r"\approx"
            tex += f" {sign} {number_to_tex(entry.reading.read_as)}"
        number = _typeset(tex, entry.reading.read_as)
    return Preview(read_as, _write_entry(entry, number))


def _take_text(typed: Texts) -> str:
    if not isinstance(typed, str):
        raise Unreadable("That is a list. Give one answer.")
    return typed.strip()


def _write_number(entry: Entry) -> str:
    """Show 1.4 as 1.4 = 7/5, which tells it from 14 at a glance."""
    read_as, exact = entry.reading.read_as, write_exact(entry.reading.value)
    is_worth_adding = len(exact) <= LONGEST_SHOWN and exact not in read_as and not entry.unit
    return f"{read_as} = {exact}" if is_worth_adding else read_as


def _write_entry(entry: Entry, number_html: str) -> str:
    if not entry.unit:
        return number_html
    units = " or ".join(dict.fromkeys(escape(str(unit)) for unit in list_meanings(entry.unit)))
    return f"{number_html} {units}"


def _write_matrix(entries: Sequence[Entry], shape: tuple[int, ...], read_as: str) -> str:
    if len({entry.unit for entry in entries}) > 1:
        return escape(read_as)
    cells = arrange((_write_cell(entry.reading) for entry in entries), shape)
    return _write_entry(entries[0], _typeset(lay_out(cells, str), read_as))


def _write_cell(reading: Reading) -> str:
    is_working = reading.working and "." in reading.read_as and "/" in reading.read_as
    if reading.working and (is_working or not reading.exact):
        return write_in_symbols(reading.working)
    return number_to_tex(reading.read_as)


def _is_worth_typesetting(reading: Reading) -> bool:
    """A plain fraction is clear as it is."""
    parts = list(walk(reading.working)) if reading.working else []
    signs = {part.operator for part in parts if isinstance(part, Operation)}
    numbers = sum(isinstance(part, Number) for part in parts)
    return not reading.exact or bool(signs - {"/", "negate"}) or numbers > 2


def _typeset(tex: str, plain: str) -> str:
    try:
        return typeset(tex)
    except TexError:
        # It is too long or too deeply nested for the typesetter.
        return escape(plain)


_PREVIEWS: dict[str, Callable[[Texts, BoxFormat], Preview]] = {
    "number": _preview_value,
    "numbers": _preview_value,
    "matrix": _preview_value,
    "line": _preview_line,
    "formula": _preview_formula,
}
PREVIEWED_INPUTS = tuple(_PREVIEWS)
