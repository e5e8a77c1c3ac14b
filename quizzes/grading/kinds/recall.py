"""A question that the learner answers in their head, checks, and rates."""

from enum import StrEnum
from fractions import Fraction
from typing import Annotated

from pydantic import BeforeValidator

from quizzes.grading import results
from quizzes.grading.display import Part, QuestionDisplay
from quizzes.grading.kinds.base import Kind
from quizzes.grading.responses import CheckedResponse, Response, ResponseModel
from quizzes.grading.results import Marking, PartMark, Verdict


class Rating(StrEnum):
    AGAIN = "again"
    HARD = "hard"
    GOOD = "good"
    EASY = "easy"


def _check_rating(name: object) -> object:
    if name not in list(Rating):
        raise ValueError(f"Send one of {', '.join(Rating)}.")
    return name


CheckRating = BeforeValidator(_check_rating)


class RecallResponse(ResponseModel):
    rating: Annotated[Rating, CheckRating]


class RecallKind(Kind):
    response_models = (RecallResponse,)
    inputs = ("rating",)
    needs_solution = True
    self_rated = True

    def show(self, seed: str) -> QuestionDisplay:
        return QuestionDisplay([Part("rating", "How well did you remember it?", "rating")])

    def mark_checked(self, response: CheckedResponse) -> Marking:
        rating = read_rating(response["rating"])
        known = rating is not results.Rating.AGAIN
        part = PartMark(Verdict.RIGHT if known else Verdict.WRONG, rating.name.lower())
        return Marking({"rating": part}, Fraction(known), known, rating)

    def model_response(self) -> Response:
        return {"rating": "good"}


def read_rating(name: str) -> results.Rating:
    return results.Rating[name.upper()]
