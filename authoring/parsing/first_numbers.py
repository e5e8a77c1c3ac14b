"""Reads a question's settings together with the numbers that its lesson will show."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from authoring.parsing.faults import FaultLog
from authoring.parsing.yaml_text import Document
from quizzes.grading.fields import Source
from quizzes.grading.kinds.base import Kind
from quizzes.grading.pools import explain_refusal
from quizzes.grading.steps.drawing import Drawer
from quizzes.grading.steps.settings import store_draw

_MOST_FIRSTS_TRIED = 50


def list_declared(model: type[Kind], settings: Mapping[str, Any]) -> set[str]:
    """Return the names in `given` and `steps`, before either is validated."""
    names: set[str] = set()
    for field in ("given", "steps"):
        written = settings.get(model.spell(field))
        for entry in written if isinstance(written, list) else [written]:
            names.update(entry if isinstance(entry, dict) else ())
    return names


def read_with_first_numbers(model: type[Kind], document: Document, source: Source) -> Kind | None:
    """Return the settings, or log their faults and return None.

    Where the author leaves the first numbers to chance, a draw that doesn't suit is passed over.
    """
    first_log = FaultLog(document.log.path)
    if kind := _read(model, replace(document, log=first_log), source):
        return kind
    for changes in islice(_list_firsts(model, document.values), 1, _MOST_FIRSTS_TRIED):
        other = replace(document, values=document.values | changes, log=FaultLog(""))
        if kind := _read(model, other, source):
            return kind
        # Other numbers can't fix a misspelt setting, so stop drawing.
        if any("no such setting" in fault.message for fault in other.log.faults):
            break
    for fault in first_log.faults:
        document.log.error(fault.line, fault.message)
    return None


def _read(model: type[Kind], document: Document, source: Source) -> Kind | None:
    kind = document.validate(model, source)
    if kind is None or not kind.plan.names:
        return kind
    try:
        kind.check_draw(kind.draw)
        kind.pose()
    except ValueError as error:
        setting, reason = explain_refusal(error)
        when = f"when {kind.draw.describe()}, " if kind.given else ""
        document.log.error(document.line_of(setting), f"`{setting}`: {when}{reason}")
        return None
    return kind


def _list_firsts(model: type[Kind], settings: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    try:
        numbers = model.read_numbers(settings)
    except ValueError:
        return
    yield from map(store_draw, Drawer(numbers.plan, numbers.given, numbers.require).list_firsts())
