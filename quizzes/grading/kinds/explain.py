"""The learner writes an explanation, then compares it with the model and ticks the rubric.

No program scores the text: measures of similarity can't tell a statement from its reverse.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Self

from pydantic import Field, model_validator

from quizzes.grading.display import Option, Part, QuestionDisplay
from quizzes.grading.fields import Html, Settings, Slug
from quizzes.grading.kinds import recall
from quizzes.grading.kinds.base import Kind, refuse_repeats
from quizzes.grading.kinds.recall import CheckRating, read_rating
from quizzes.grading.responses import (
    CheckedResponse,
    KeySet,
    Response,
    ResponseModel,
    Typed,
    check_shape,
    refuse_unknown_keys,
    take_prose,
    take_text,
)
from quizzes.grading.results import Marking, PartMark, Rating, Verdict
from quizzes.grading.roles import DATA

MAX_LENGTH = 10_000


class RubricPoint(Settings):
    key: Slug
    text: Html


class TickedExplainResponse(ResponseModel):
    text: Typed
    ticked: KeySet
    rating: Annotated[recall.Rating | None, CheckRating] = None


class RatedExplainResponse(ResponseModel):
    text: Typed
    rating: Annotated[recall.Rating, CheckRating]


class ExplainKind(Kind):
    response_models = (TickedExplainResponse, RatedExplainResponse)
    inputs = ("essay", "rubric", "rating")
    needs_solution = True
    self_rated = True

    rubric: Annotated[tuple[RubricPoint, ...], Field(max_length=20), DATA] = ()

    @model_validator(mode="after")
    def _check_rubric(self) -> Self:
        refuse_repeats([point.key for point in self.rubric])
        return self

    def show(self, seed: str) -> QuestionDisplay:
        check = Part("ticked", "Which points did you make?", "rubric")
        if not self.rubric:
            check = Part("rating", "How well did you explain it?", "rating")
        return QuestionDisplay([Part("text", "Your explanation", "essay"), check])

    def check_response(self, response: Response) -> CheckedResponse:
        return check_shape(TickedExplainResponse if self.rubric else RatedExplainResponse, response)

    def mark_checked(self, response: CheckedResponse) -> Marking:
        check = "ticked" if self.rubric else "rating"
        take_prose(response["text"], "text", MAX_LENGTH)
        if self.rubric:
            ticked = response["ticked"]
            refuse_unknown_keys(ticked, "ticked", [point.key for point in self.rubric])
            score = Fraction(len(ticked), len(self.rubric))
            rating = Rating.GOOD if score == 1 else Rating.HARD if 2 * score >= 1 else Rating.AGAIN
            read_as = f"{len(ticked)} of {len(self.rubric)} points"
        if "rating" in response:
            rating = read_rating(response["rating"])
        known = rating is not Rating.AGAIN
        if not self.rubric:
            score, read_as = Fraction(known), rating.name.lower()
        part = PartMark(Verdict.RIGHT if known else Verdict.WRONG, read_as)
        return Marking({check: part}, score, known, rating)

    def model_response(self) -> Response:
        check = (
            {"ticked": [point.key for point in self.rubric]} if self.rubric else {"rating": "good"}
        )
        return {"text": "An explanation that makes every point.", **check}

    def list_rubric(self) -> Sequence[Option]:
        return [Option(point.key, point.text) for point in self.rubric]

    def take_draft(self, response: Response) -> str | None:
        text = take_text(response.get("text") or "", "text")
        return take_prose(text, "text", MAX_LENGTH) if text else None
