"""Typed answers besides the key, each with its own score and feedback."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any, TypeVar

from pydantic import field_validator

from quizzes.grading.fields import Exact, Html, Settings
from quizzes.grading.kinds.base import Kind
from quizzes.grading.results import Marking, PartMark, Verdict
from quizzes.grading.roles import WORDING
from quizzes.grading.rules import mark_with_feedback


class Other(Settings):
    score: Exact = Fraction(1)
    feedback: Html | None = None
    # It is tried before the key, and so makes an exception to it.
    first: bool = False

    @field_validator("score")
    @classmethod
    def _check_score(cls, score: Fraction) -> Fraction:
        if not 0 <= score <= 1:
            raise ValueError("a score is between 0 and 1.")
        return score

    def mark(self, part: str, read_as: str) -> Marking:
        correct = self.score == 1
        verdict = Verdict.RIGHT if correct else Verdict.WRONG
        mark = mark_with_feedback(verdict, read_as, self.feedback)
        return Marking({part: mark}, self.score, correct)


AnyOther = TypeVar("AnyOther", bound=Other)


class WithOthers(Kind):
    """A kind with a setting `others`. Its feedback is neither marking nor data."""

    # What an answer that fits the key is told.
    feedback: Annotated[Html | None, WORDING] = None

    def describe_marking(self) -> dict[str, Any]:
        feedback = {"others": {"__all__": {"feedback"}}}
        others = self.model_dump(mode="json", include={"others"}, exclude=feedback)
        return super().describe_marking() | others

    def add_feedback(self, mark: PartMark) -> PartMark:
        if mark.verdict is not Verdict.RIGHT or self.feedback is None:
            return mark
        return mark_with_feedback(mark.verdict, mark.read_as, self.feedback)


def list_to_try(others: Sequence[AnyOther], *, fits_key: bool) -> list[AnyOther]:
    """Return the other answers that could still decide the mark, in the order that they do."""
    later = [] if fits_key else [other for other in others if not other.first]
    return [*(other for other in others if other.first), *later]
