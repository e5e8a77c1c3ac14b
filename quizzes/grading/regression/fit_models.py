"""What a least-squares question shows to clients, and takes from them."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, create_model

from quizzes.grading.display import ShownData
from quizzes.grading.regression.asks import LABELS
from quizzes.grading.regression.fit import Model
from quizzes.grading.regression.marking import LIST_PARTS
from quizzes.grading.responses import ResponseModel, Typed, TypedList

ExactText = Annotated[str, Field(description="An exact number, such as `1.5` or `7/3`.")]


class GivenLine(ShownData):
    slope: ExactText
    intercept: str | None = Field(None, description="0 if it is absent.")


class PointsData(ShownData):
    x: list[ExactText | list[ExactText]] = Field(description="Lists, for several features.")
    y: list[ExactText]
    model: Model
    degree: int
    line: GivenLine | None = None
    at: ExactText | list[ExactText] | None = Field(None, description="The x of `prediction`.")


class ResidualsData(ShownData):
    residuals: list[ExactText]


class _WithCoefficients(ResponseModel):
    """Takes `coefficient_N` for any N."""

    model_config = ConfigDict(
        extra="allow",
        json_schema_extra={
            "propertyNames": {"pattern": f"^({'|'.join(LABELS)}|coefficient_[0-9]+)$"}
        },
    )
    # In TypeScript, the type of these has to cover the named fields too. Marking refuses a list.
    __pydantic_extra__: dict[str, TypedList] = Field(init=False)


_PARTS: dict[str, Any] = {
    name: (TypedList if name in LIST_PARTS else Typed, None) for name in LABELS
}
LeastSquaresResponse = create_model(
    "LeastSquaresResponse",
    __doc__="One entry for each of the question's `parts`.",
    __base__=_WithCoefficients,
    **_PARTS,
)
