"""Draws a question's variants, and finds what goes wrong on some of them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from authoring.parsing.faults import FaultLog
from authoring.parsing.placeholders import find_tex_fault
from authoring.parsing.prose import Passage
from authoring.parsing.questions import OwnQuestion
from quizzes.grading.kinds.base import Kind
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.pools import VariantPool, draw_pool
from quizzes.grading.steps.drawing import Finding
from quizzes.grading.steps.filling import list_placeholders
from quizzes.grading.steps.givens import read_value
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.showing import write_number


@dataclass(frozen=True)
class Drawing:
    """All that a question's pool depends on, in a form that can be cached and signed."""

    key: str
    kind_name: str
    settings_json: str

    @classmethod
    def of(cls, question: OwnQuestion) -> "Drawing":
        return cls(question.key, question.kind_name, json.dumps(question.kind.stored))

    def load_template(self) -> Kind:
        return KINDS[self.kind_name].model_validate(json.loads(self.settings_json))


def check_draws(question: OwnQuestion, log: FaultLog) -> int:
    """Log what its author should know, and return how many variants follow the first."""
    drawing, origin = Drawing.of(question), question.origin
    try:
        count, findings = _summarise(drawing)
    except ValueError as error:
        log.error(question.line, str(error))
        return 0
    for finding in findings:
        setting, *inner = finding.path
        is_field = setting in type(question.kind).model_fields
        path = (question.kind.spell(str(setting)) if is_field else setting, *inner)
        lines = (origin.setting_lines.get(path[:end]) for end in range(len(path), 0, -1))
        log.warn(next(filter(None, lines), question.line), finding.message)
    if question.kind.draws_numbers:
        for formula in origin.formulas:
            if fault := _find_tex_fault(drawing, formula.text, formula.display):
                log.error(formula.line, fault)
    return count


@lru_cache(maxsize=20)
def find_pool(drawing: Drawing) -> VariantPool:
    """Raises ValueError if no variants can be drawn."""
    return draw_pool(drawing.load_template(), seed=drawing.key)


# The editor checks a whole lesson at each pause in typing, and most questions stay as they were.
@lru_cache(maxsize=1000)
def _summarise(drawing: Drawing) -> tuple[int, Sequence[Finding]]:
    pool = find_pool(drawing)
    return len(pool.changes), pool.findings


@lru_cache(maxsize=5000)
def _find_tex_fault(drawing: Drawing, tex: str, display: bool) -> str | None:
    formula = Passage(0, tex, is_tex=True, display=display)
    tried = set()
    for draw in _list_draws(drawing):
        names = [name for name in list_placeholders(tex) if name in draw.plan.sources]
        for name in names:
            # Whether TeX breaks depends on a value's form, such as a fraction, and not on its
            # digits.
            if (look := (name, _describe_look(draw.value(name)))) not in tried:
                tried |= {look, *((other, _describe_look(draw.value(other))) for other in names)}
                if fault := find_tex_fault(formula, draw):
                    return fault
    return None


@lru_cache(maxsize=2)
def _list_draws(drawing: Drawing) -> list[Draw]:
    plan = drawing.load_template().plan
    return [
        Draw(plan, {name: read_value(item) for name, item in changes["drawn"].items()}, quick=True)
        for changes in find_pool(drawing).changes
        if "drawn" in changes
    ]


def _describe_look(value: object) -> object:
    if not isinstance(value, Fraction):
        return None
    text = write_number(value)
    return text if value in (-1, 0, 1) else (frozenset(text) - set("0123456789"), len(text) > 1)
