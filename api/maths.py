"""The calls that only compute: they need no token and store nothing."""

from fractions import Fraction
from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import OpenView, Serializer
from api.columns import FeaturesField, TargetsField, to_floats
from common.refusal import Refusal
from quizzes.grading.figures import to_decimal, write_decimal, write_exact
from quizzes.grading.regression.descent import MAX_RUN_STEPS, descend
from quizzes.grading.regression.fit import (
    MAX_DEGREE,
    Design,
    Model,
    NoUniqueFit,
    check_size,
)
from quizzes.grading.typed.errors import NotRead
from quizzes.grading.typed.numbers import read_number

DECIMAL_FIGURES = 20


class TypedSerializer(Serializer):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)


class ReadingSerializer(Serializer):
    status = serializers.ChoiceField(["value", "ambiguous", "unreadable"])
    value = serializers.CharField(allow_null=True, help_text="Exact, such as `7/5`.")
    read_as = serializers.CharField(allow_null=True)
    message = serializers.CharField()


class PointsSerializer(Serializer):
    x = FeaturesField()
    y = TargetsField()


class FitQuerySerializer(PointsSerializer):
    model = serializers.ChoiceField([model.value for model in Model], default="line")
    degree = serializers.IntegerField(
        min_value=1, max_value=MAX_DEGREE, required=False, allow_null=True
    )

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if body["model"] == Model.POLYNOMIAL and not body.get("degree"):
            raise serializers.ValidationError({"degree": "A polynomial needs its degree."})
        if body["model"] != Model.POLYNOMIAL and (body.get("degree") or 1) > 1:
            raise serializers.ValidationError({"degree": "Only a polynomial has a degree."})
        if body["model"] != Model.LINEAR and len(body["x"]) > 1:
            raise serializers.ValidationError({"x": "Several features need the model `linear`."})
        return body


class CoefficientSerializer(Serializer):
    exact = serializers.CharField()
    decimal = serializers.CharField()


class FitSerializer(Serializer):
    coefficients = CoefficientSerializer(
        many=True, help_text="Intercept first. Through the origin, the slope alone."
    )
    mse = serializers.CharField()
    mse_decimal = serializers.CharField()
    r_squared = serializers.CharField(allow_null=True, help_text="Uncentred for `through_origin`.")
    r_squared_decimal = serializers.CharField(allow_null=True)
    points = serializers.IntegerField()


class DescentQuerySerializer(PointsSerializer):
    slope = serializers.FloatField(default=0, min_value=-1e50, max_value=1e50)
    intercept = serializers.FloatField(default=0, min_value=-1e50, max_value=1e50)
    rate = serializers.FloatField(min_value=0, max_value=1e6)
    steps = serializers.IntegerField(default=100, min_value=1, max_value=MAX_RUN_STEPS)

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if len(body["x"]) > 1:
            raise serializers.ValidationError({"x": "Descent fits a line: give one x a point."})
        return body


class DescentSerializer(Serializer):
    slope = serializers.ListField(child=serializers.FloatField())
    intercept = serializers.ListField(child=serializers.FloatField())
    loss = serializers.ListField(child=serializers.FloatField())
    diverged = serializers.BooleanField(help_text="The lists then stop once the loss is huge.")
    largest_stable_rate = serializers.FloatField()


class ReadNumberView(OpenView):
    @extend_schema(request=TypedSerializer, responses=ReadingSerializer, tags=["maths"])
    def post(self, request: Request) -> Response:
        """Show how a typed number would be read."""
        try:
            reading = read_number(self.read_body(TypedSerializer)["text"])
        except NotRead as error:
            return Response(
                {"status": error.code, "value": None, "read_as": None, "message": str(error)}
            )
        return Response(
            {
                "status": "value",
                "value": write_exact(reading.value),
                "read_as": reading.read_as,
                "message": f"Read as {reading.read_as}.",
            }
        )


class FitView(OpenView):
    @extend_schema(request=FitQuerySerializer, responses=FitSerializer, tags=["maths"])
    def post(self, request: Request) -> Response:
        """Fit a model by least squares, exactly."""
        body = self.read_body(FitQuerySerializer)
        model = Model(body["model"])
        design = Design(body["x"], body["y"], model, body.get("degree") or 1)
        try:
            fit = design.solve()
        except NoUniqueFit as error:
            raise Refusal(
                "no_unique_fit", f"{error}.", field="x", status=HTTPStatus.UNPROCESSABLE_ENTITY
            ) from error
        r_squared = design.r_squared(fit.mse)
        return Response(
            {
                "coefficients": [
                    {"exact": write_exact(value), "decimal": _write_decimal(value)}
                    for value in fit.coefficients[model is Model.THROUGH_ORIGIN :]
                ],
                "mse": write_exact(fit.mse),
                "mse_decimal": _write_decimal(fit.mse),
                "r_squared": None if r_squared is None else write_exact(r_squared),
                "r_squared_decimal": None if r_squared is None else _write_decimal(r_squared),
                "points": design.size,
            }
        )


class DescendView(OpenView):
    @extend_schema(request=DescentQuerySerializer, responses=DescentSerializer, tags=["maths"])
    def post(self, request: Request) -> Response:
        """Run gradient descent on a line's mean squared error."""
        body = self.read_body(DescentQuerySerializer)
        (x,), y = body.pop("x"), body.pop("y")
        check_size(len(y), [len(x)])
        return Response(vars(descend(to_floats(x, "x"), to_floats(y, "y"), **body)))


def _write_decimal(value: Fraction) -> str:
    return write_decimal(to_decimal(value, DECIMAL_FIGURES))
