"""Checks how a question's text uses its declared names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fractions import Fraction

from authoring.parsing.prose import Passage
from authoring.parsing.yaml_text import Document, Path
from courses.markup.maths import typeset
from courses.markup.tex.tokens import TexError
from quizzes.grading.kinds.base import Kind
from quizzes.grading.steps.filling import PLACEHOLDER, fill_plain, fill_tex, list_placeholders
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.showing import write_number
from quizzes.grading.templates import uses_names

# Not an exponent, a subscript, or the digits that end a name.
_NUMBER = re.compile(
    r"(?<![\w.^])(?<![\^_]\{)\d+(?:,\d{3})*(?:\.\d+)?(?!\.?\d)(?P<percent> ?\\?%)?"
)
_EXPRESSION = re.compile(r"\{\{([^{}\\]{1,60})\}\}")
_WORD = re.compile(r"[^\W\d_]\w*")
# A number up to this one turns up in a prompt for many other reasons.
_LARGEST_COMMON = 5


@dataclass(frozen=True)
class Origin:
    """Where in its lesson a question's pieces are, for faults that are found later."""

    setting_lines: Mapping[Path, int] = field(default_factory=dict)
    # The formulas that use a name.
    formulas: Sequence[Passage] = ()


def check_names(
    kind: Kind, in_prompt: Sequence[Passage], elsewhere: Sequence[Passage], document: Document
) -> Origin:
    """Log what is wrong or doubtful with the first numbers."""
    if not kind.plan.names:
        return Origin(document.lines)
    passages = [*in_prompt, *elsewhere]
    for passage in passages:
        for message in _find_unfilled(passage, kind.draw):
            document.log.warn(passage.line, message)
    for line, message in _find_typed_numbers(kind, in_prompt):
        document.log.warn(line, message)
    formulas = [item for item in passages if item.is_tex and uses_names(item.text, kind.plan.names)]
    for formula in formulas:
        if fault := find_tex_fault(formula, kind.draw):
            document.log.error(formula.line, fault)
    return Origin(document.lines, formulas)


def find_tex_fault(formula: Passage, draw: Draw) -> str | None:
    try:
        typeset(fill_tex(formula.text, draw), display=formula.display)
    except TexError as error:
        used = [name for name in list_placeholders(formula.text) if name in draw.plan.sources]
        numbers = draw.describe(frozenset(used).union(*map(draw.plan.sources.__getitem__, used)))
        opening = " ".join(formula.text.split())[:40]
        return f"the formula {opening} is broken{numbers and f' when {numbers}'}: {error}"
    return None


def _find_unfilled(passage: Passage, draw: Draw) -> Iterator[str]:
    names = draw.plan.names
    for found in _EXPRESSION.finditer(passage.text):
        placeholder = PLACEHOLDER.fullmatch(found[0])
        word = placeholder[1] if placeholder else ""
        if word in names:
            if fill_plain(found[0], draw) == found[0]:
                yield f"{found[0]} is shown as typed: {word} has no such entry. The first is [1]."
        elif word:
            close = [name for name in names if name.lower() == word.lower()]
            close += get_close_matches(word, names, n=1, cutoff=0.6)
            # In TeX, doubled braces around a letter are no fault.
            if close or not passage.is_tex or len(word) > 1:
                advice = f"Did you mean {{{{{close[0]}}}}}?" if close else "Add it to one of them."
                yield f"{found[0]} isn't in `given` or `steps`, so it is shown as typed. {advice}"
        elif (words := set(_WORD.findall(found[1]))) & set(names) and (
            not passage.is_tex or words <= set(names)
        ):
            yield f"{found[0]} is shown as typed. Only a name goes in the braces: make this a step."


def _find_typed_numbers(kind: Kind, prompt: Sequence[Passage]) -> Iterator[tuple[int, str]]:
    """Yield each number that is a drawn value in the lesson, and so would be wrong in Review."""
    drawn = {name for name, given in kind.given.items() if given.is_drawn}
    sources = kind.plan.sources
    shown = set(list_placeholders(" ".join([*(item.text for item in prompt), str(kind.stored)])))
    hinted = shown.union(*(sources.get(name, ()) for name in shown))
    # A given that the text never shows comes first: it is the likeliest to have been typed.
    changing = sorted(
        (name for name in kind.plan.names if name in drawn or not drawn.isdisjoint(sources[name])),
        key=lambda name: name not in drawn or name in hinted,
    )
    by_text: dict[str, str] = {}
    for name in changing:
        value = kind.draw.value(name)
        is_missing = name in drawn and name not in hinted
        if isinstance(value, Fraction) and (is_missing or not _is_common(abs(value))):
            by_text.setdefault(write_number(abs(value), exact=name in drawn), name)
    for passage in prompt:
        for found in _NUMBER.finditer(PLACEHOLDER.sub("x", passage.text)):
            digits = found[0].removesuffix(found["percent"] or "")
            typed = Fraction(digits[:100].replace(",", ""))
            for number in [typed, typed / 100] if found["percent"] else [typed]:
                if name := by_text.get(write_number(number, exact=True), ""):
                    # A constant with the same value explains it just as well.
                    if name in hinted and _is_constant(number, kind):
                        continue
                    advice = f"Write {{{{{name}}}}}" if number == typed else "Show it by a name"
                    yield (
                        passage.line,
                        f"{found[0]} is the first value of `{name}`, but won't change with it. "
                        f"{advice}, if that is what it stands for.",
                    )
                    break


def _is_common(number: Fraction) -> bool:
    return number.denominator == 1 and number <= _LARGEST_COMMON


def _is_constant(number: Fraction, kind: Kind) -> bool:
    return any(given.first == number for given in kind.given.values() if not given.is_drawn)
