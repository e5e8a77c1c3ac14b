"""Reads the fields that all of Moodle XML's question types share."""

import posixpath
from fractions import Fraction
from xml.etree.ElementTree import Element, tostring

from authoring.banks.bank import Answer, Format, Text, read_credit, read_decimal
from quizzes.grading.figures import write_plain

_FORMATS: dict[str, Format] = {
    "html": "html",
    "markdown": "markdown",
    "moodle_auto_format": "moodle",
    "plain_text": "plain",
}


def read_answers(element: Element, format: Format) -> tuple[Answer, ...]:
    return tuple(
        Answer(
            read_text(node, format), _read_credit(node), read_text(node.find("feedback"), format)
        )
        for node in element.findall("answer")
    )


def _read_credit(answer: Element) -> Fraction:
    # Old exports give a share of 1 in an element, in place of the attribute's percentage.
    if share := read_value(answer, "fraction"):
        return read_credit(write_plain(read_decimal(share, "an answer's weight") * 100))
    return read_credit(answer.get("fraction", "0"))


def read_text(element: Element | None, default: Format) -> Text:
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


def read_value(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def is_on(element: Element, path: str, *, default: bool = False) -> bool:
    if element.find(path) is None:
        return default
    return read_value(element, path).lower() not in ("", "0", "false")
