"""Reads Moodle XML, with the defaults that Moodle gives to whatever is missing."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from urllib.parse import quote
from xml.etree.ElementTree import Element, tostring

from authoring.banks.bank import (
    Answer,
    Bank,
    BankError,
    CannotCarry,
    Entry,
    Format,
    Question,
    Text,
    name_category,
    read_credit,
    read_decimal,
    shorten,
)
from authoring.banks.xml_tree import parse_xml
from quizzes.grading.figures import write_plain

_FORMATS: dict[str, Format] = {
    "html": "html",
    "markdown": "markdown",
    "moodle_auto_format": "moodle",
    "plain_text": "plain",
}
_CALCULATED = "its numbers come from formulas and data sets, which Slopewise doesn't work out."
_REASONS = {
    "calculated": _CALCULATED,
    "calculatedmulti": _CALCULATED,
    "calculatedsimple": _CALCULATED,
    "cloze": "Slopewise has no embedded-answer questions. Ask each gap by itself.",
    "matching": "Slopewise has no matching questions. Ask each pair as a choice.",
}
_OVERALL_FEEDBACK = ("correctfeedback", "partiallycorrectfeedback", "incorrectfeedback")
# Moodle fills these in by itself, and they say no more than the mark does.
_STOCK_FEEDBACK = {
    f"{opening}Your answer is {verdict}.{closing}"
    for verdict in ("correct", "partially correct", "incorrect")
    for opening, closing in (("", ""), ("<p>", "</p>"))
}
# Each of these is dropped unless it has the value that makes no difference.
_BOOKKEEPING = {
    "defaultgrade": ("marks per question", ("1", "0")),
    "penalty": ("penalties for trying again", ("0",)),
    "idnumber": ("ID numbers", ()),
    "tags/tag/text": ("tags", ()),
}


def read_moodle_xml(content: bytes) -> Bank:
    root, lines = parse_xml(content)
    if root.tag != "quiz":
        raise BankError(f"this isn't Moodle XML: it starts with <{shorten(root.tag)}>, not <quiz>.")
    entries, category = [], ""
    for element, line in lines.items():
        if element.get("type") == "category":
            category = name_category(_value(element, "category/text"))
            continue
        name = _value(element, "name/text") or _value(element, "name")
        try:
            entries.append(Entry(line, name, category, _read_question(element)))
        except CannotCarry as reason:
            entries.append(Entry(line, name, category, reason))
    dropped = [
        what
        for path, (what, neutral) in _BOOKKEEPING.items()
        if any(_differs(_value(element, path), neutral) for element in lines)
    ]
    note = f"Slopewise has no use for the bank's {', '.join(dropped)}."
    return Bank(entries, [note] if dropped else [])


def _differs(value: str, neutral: tuple[str, ...]) -> bool:
    whole, _, decimals = value.partition(".")
    return bool(value) and (whole not in neutral or bool(decimals.strip("0")))


def _read_question(element: Element) -> Question:
    if _is_on(element, "hidden"):
        raise CannotCarry("the bank has it hidden, as Moodle does with a deleted question.")
    prompt = _read_text(element.find("questiontext"), "html")
    common = Question(
        "description",
        prompt,
        hints=tuple(_read_text(hint, prompt.format) for hint in element.findall("hint")),
        solution=(_read_text(element.find("generalfeedback"), prompt.format),),
    )
    if name := _value(element, "image"):
        common = _add_old_picture(common, name, _value(element, "image_base64"))
    match kind := element.get("type", ""):
        case "description":
            return common
        case "multichoice":
            return _read_choice(element, common)
        case "truefalse":
            return _read_true_false(element, common)
        case "shortanswer":
            answers, case = _read_answers(element, prompt.format), _is_on(element, "usecase")
            return replace(common, type="short", answers=answers, case_sensitive=case)
        case "numerical":
            return _read_number(element, common)
        case "essay":
            return _read_essay(element, common)
    unknown = f"Slopewise has nothing like Moodle's question type “{shorten(kind)}”."
    raise CannotCarry(_REASONS.get(kind, unknown if kind else "its <question> has no type."))


def _add_old_picture(question: Question, name: str, content: str) -> Question:
    """Moodle 1.9 kept a question's one picture beside its text."""
    prompt = question.prompt
    if prompt.format == "plain":
        return replace(question, notes=(f"the picture {shorten(name)} is dropped.",))
    source = f'{prompt.source} <img src="@@PLUGINFILE@@/{quote(name)}">'
    files = {**prompt.files, posixpath.normpath(name).lstrip("/"): content} if content else {}
    return replace(question, prompt=Text(source, prompt.format, files or prompt.files))


def _read_choice(element: Element, common: Question) -> Question:
    overall = [_read_text(element.find(tag), common.prompt.format) for tag in _OVERALL_FEEDBACK]
    right, partly, wrong = (Text() if text.source in _STOCK_FEEDBACK else text for text in overall)
    return replace(
        common,
        type="choice",
        answers=_read_answers(element, common.prompt.format),
        multiple=not _is_on(element, "single", default=True),
        shuffle=_is_on(element, "shuffleanswers"),
        if_right=right,
        if_partly_right=partly,
        if_wrong=wrong,
    )


def _read_true_false(element: Element, common: Question) -> Question:
    answers = _read_answers(element, common.prompt.format)
    words = [answer.text.source.lower() for answer in answers]
    if sorted(words) != ["false", "true"]:
        raise CannotCarry("its two answers aren't “true” and “false”, so its key is uncertain.")
    if sum(answer.credit == 1 for answer in answers) != 1:
        raise CannotCarry("exactly one of “true” and “false” has to earn full marks.")
    return replace(common, type="true_false", answers=answers[:: 1 if words[0] == "true" else -1])


def _read_number(element: Element, common: Question) -> Question:
    answers = tuple(
        replace(
            answer,
            value=None if (text := answer.text.source) == "*" else read_decimal(text, "an answer"),
            tolerance=abs(read_decimal(_value(node, "tolerance") or "0", "a tolerance")),
        )
        for node, answer in zip(
            element.findall("answer"), _read_answers(element, common.prompt.format), strict=True
        )
        if answer.text.source
    )
    notes, unit = list(common.notes), ""
    units = {
        name: read_decimal(_value(node, "multiplier") or "1", "a unit's multiplier")
        for node in element.findall("units/unit")
        if (name := shorten(_value(node, "unit_name")))
    }
    if units:
        unit = next((name for name, multiplier in units.items() if multiplier == 1), "")
        if not unit:
            raise CannotCarry("none of its units has the multiplier 1, so its key has no unit.")
        notes.append(
            f"units ({', '.join(units)}) aren't read or marked. It asks for the number in {unit}."
        )
    if _value(element, "instructions/text"):
        notes.append("its instructions about units are dropped.")
    return replace(common, type="number", answers=answers, unit=unit, notes=tuple(notes))


def _read_essay(element: Element, common: Question) -> Question:
    if _value(element, "responseformat") == "noinline":
        raise CannotCarry("it is answered by uploading a file, which learners can't do here.")
    for_graders = _read_text(element.find("graderinfo"), common.prompt.format)
    notes = (*common.notes, *_list_essay_losses(element))
    return replace(common, type="essay", solution=(*common.solution, for_graders), notes=notes)


def _list_essay_losses(element: Element) -> Iterator[str]:
    if _value(element, "graderinfo/text"):
        yield "its information for graders is in the solution, since learners mark themselves."
    if _value(element, "responsetemplate/text"):
        yield "its response template is dropped."
    if _is_on(element, "attachments"):
        yield "learners can't attach files."
    if _is_on(element, "minwordlimit") or _is_on(element, "maxwordlimit"):
        yield "its word limits are dropped."


def _read_answers(element: Element, format: Format) -> tuple[Answer, ...]:
    return tuple(
        Answer(
            _read_text(node, format), _read_credit(node), _read_text(node.find("feedback"), format)
        )
        for node in element.findall("answer")
    )


def _read_credit(answer: Element) -> Fraction:
    # Old exports give a share of 1 in an element, in place of the attribute's percentage.
    if share := _value(answer, "fraction"):
        return read_credit(write_plain(read_decimal(share, "an answer's weight") * 100))
    return read_credit(answer.get("fraction", "0"))


def _read_text(element: Element | None, default: Format) -> Text:
    if element is None:
        return Text()
    holder = element.find("text")
    if holder is None:
        source = element.text or ""
    else:
        # A file written by hand may hold its HTML as elements, with no CDATA around it.
        markup = (tostring(child, encoding="unicode", method="html") for child in holder)
        source = (holder.text or "") + "".join(markup)
    files = {
        posixpath.normpath(f"{file.get('path', '')}/{file.get('name', '')}").lstrip("/"): file.text
        for file in element.findall("file")
        if file.text
    }
    named = element.get("format")
    return Text(source.strip(), _FORMATS.get(named, "html") if named else default, files)


def _value(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _is_on(element: Element, path: str, *, default: bool = False) -> bool:
    if element.find(path) is None:
        return default
    return _value(element, path).lower() not in ("", "0", "false")
