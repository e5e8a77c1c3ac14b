"""Settings in which an author may write a declared name, or an expression, for a number."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from quizzes.grading.steps.filling import PLACEHOLDER
from quizzes.grading.steps.givens import read_value, store_value
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.settings import join_list
from quizzes.grading.steps.values import Value

WORD = re.compile(r"[^\W\d_]\w*")


class ExpressionText(str):
    """Text that the question's plan reads, where other text would be read as a number."""


def _read_worked(value: object) -> Value | str:
    return value if isinstance(value, ExpressionText) else read_value(value)


def _write_worked(value: Value | str) -> Any:
    return str(value) if isinstance(value, str) else store_value(value)


# A number, a list or a matrix, or an expression that `allow_names` has let through.
Worked = Annotated[
    Value | str, PlainValidator(_read_worked), PlainSerializer(_write_worked, when_used="json")
]


def allow_names(written: object, earlier: Mapping[str, Any]) -> object:
    """Let a `Worked` setting be an expression. `earlier` has the settings validated so far."""
    # If `given` or `steps` has a fault, a name here shouldn't be reported as a second one.
    names = {*earlier.get("given", "?"), *earlier.get("steps", "?")}
    if not names or not isinstance(written, str | list) or written == "*":
        return written
    text = remove_braces(str(join_list(written)))
    if names.isdisjoint(WORD.findall(text)) and _is_value(written):
        return written
    return ExpressionText(text)


def allow_names_in_answers(written: object, earlier: Mapping[str, Any]) -> object:
    """Do so for the `answer` of each entry in a list, such as `mistakes`."""
    if not isinstance(written, list):
        return written
    return [
        item | {"answer": allow_names(item["answer"], earlier)}
        if isinstance(item, dict) and "answer" in item
        else item
        for item in written
    ]


def remove_braces(text: str) -> str:
    """An expression needs none around a name, but an author may write them out of habit."""
    return PLACEHOLDER.sub(r"\1\2", text)


def brace_names(written: object, names: Collection[str]) -> object:
    """Return settings with each value that is a declared name written as {{name}}."""
    if isinstance(written, list):
        return [brace_names(item, names) for item in written]
    if isinstance(written, dict) and "file" not in written:
        return {key: brace_names(item, names) for key, item in written.items()}
    is_name = isinstance(written, str) and remove_braces(written) in names
    return f"{{{{{remove_braces(str(written))}}}}}" if is_name else written


def put_in_values(written: object, draw: Draw) -> object:
    """Return the result of `brace_names` with the draw's values for the names."""
    if isinstance(written, list):
        return [put_in_values(item, draw) for item in written]
    if isinstance(written, dict):
        return {key: put_in_values(item, draw) for key, item in written.items()}
    is_name = isinstance(written, str) and remove_braces(written) in draw.plan.sources
    return store_value(draw.value(remove_braces(str(written)))) if is_name else written


def _is_value(written: object) -> bool:
    try:
        read_value(written)
    except ValueError:
        return False
    return True
