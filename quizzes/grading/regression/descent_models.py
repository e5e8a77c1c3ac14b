"""What a run of gradient descent shows to clients, and takes from them."""

from typing import Annotated, Literal

from pydantic import Field, PlainValidator

from quizzes.grading.display import ShownData
from quizzes.grading.regression.fit_models import ExactText
from quizzes.grading.responses import ResponseModel, Typed

Quantity = Literal["slope", "intercept", "loss"]


class Gradient(ShownData):
    slope: str
    intercept: str


class Position(Gradient):
    loss: str


class Step(ShownData):
    step: int
    before: Position
    gradient: Gradient
    after: Position


class PlayedStep(Step):
    correct: bool


class NextStep(ShownData):
    step: int
    ask: Quantity
    label: str
    choices: list[str] | None
    precision: str | None
    before: Position


class DescentData(ShownData):
    x: list[ExactText]
    y: list[ExactText]
    rate: ExactText
    of: int = Field(description="How many steps the run has.")
    next: NextStep


class FollowUp(ShownData):
    of: int
    played: Step
    next: NextStep | None


def _strip(value: object) -> object:
    """The question checks a step's number, since only it knows how many there are."""
    return value.strip() if isinstance(value, str) else value


class DescentResponse(ResponseModel):
    step: Annotated[int | str, PlainValidator(_strip, json_schema_input_type=int | str)] = Field(
        description="From 1."
    )
    prediction: Typed = Field(description="One of the step's `choices`, or else the new value.")
