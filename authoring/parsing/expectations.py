"""A question's `expect:` setting: what its author believes the key to be."""

from authoring.parsing.yaml_text import Document
from quizzes.grading.kinds.base import Kind
from quizzes.grading.results import Malformed


def check_expectations(kind: Kind, expected: object, document: Document) -> None:
    """Log each expected value that isn't the recomputed key."""
    try:
        values = kind.name_expected(expected)
    except ValueError as error:
        document.log.error(document.line_of("expect"), f"`expect`: {error}")
        return
    for name, value in values.items():
        try:
            kind.check_expected(name, value)
        except (ValueError, Malformed) as error:
            document.log.error(document.line_of("expect", name), f"`expect.{name}`: {error}")
