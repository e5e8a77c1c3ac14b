"""The live preview of a typed box. It is told the box's format, and never looks a question up."""

import math
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import OpenView, Serializer
from quizzes.grading.marking_values import to_texts
from quizzes.grading.previews import PREVIEWED_INPUTS, preview
from quizzes.grading.typed.errors import NotRead
from quizzes.grading.typed.formulas import MAX_NAMES, NAME_PATTERN
from quizzes.grading.typed.values import MAX_ENTRIES_ASKED, Texts

_ENTRY = {"oneOf": [{"type": "string"}, {"type": "number"}]}
_ROW = {"type": "array", "items": _ENTRY}


@extend_schema_field(
    {"oneOf": [*_ENTRY["oneOf"], {"type": "array", "items": {"oneOf": [*_ENTRY["oneOf"], _ROW]}}]}
)
class TextsField(serializers.Field[Texts, Any, Any, Any]):
    def to_internal_value(self, data: object) -> Texts:
        try:
            return to_texts(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from error


def _list_names(most: int, help_text: str) -> serializers.ListField:
    name = serializers.RegexField(NAME_PATTERN)
    return serializers.ListField(child=name, max_length=most, required=False, help_text=help_text)


class BoxFormatSerializer(Serializer):
    shape = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ENTRIES_ASKED),
        max_length=2,
        required=False,
        help_text="A list's length, or a matrix's rows and columns.",
    )
    unit = serializers.BooleanField(required=False, help_text="Whether it takes a unit.")
    unit_optional = serializers.BooleanField(
        required=False, help_text="Whether the unit may be left out."
    )
    intercept_first = serializers.BooleanField(
        required=False, help_text="Whether labels, as in `w = 1; b = 2`, put a list in order."
    )
    variables = _list_names(2 * MAX_NAMES, "The names that a formula may use.")
    points = _list_names(MAX_NAMES, "The names that a formula may sum over.")
    labels = serializers.ListField(
        child=serializers.CharField(max_length=200, allow_blank=True, trim_whitespace=False),
        max_length=2,
        required=False,
        help_text="What a line may call x and y.",
    )

    def validate_shape(self, shape: list[int]) -> list[int]:
        if math.prod(shape) > MAX_ENTRIES_ASKED:
            raise serializers.ValidationError(f"A box has at most {MAX_ENTRIES_ASKED} entries.")
        return shape


class PreviewQuerySerializer(Serializer):
    input = serializers.ChoiceField(PREVIEWED_INPUTS, help_text="The part's `input`.")
    format = BoxFormatSerializer(required=False, help_text="The part's `format`, if it has one.")
    text = TextsField(help_text="As it would be sent in `response`.")


class PreviewSerializer(Serializer):
    status = serializers.ChoiceField(["value", "ambiguous", "unreadable"])
    read_as = serializers.CharField(allow_null=True)
    message = serializers.CharField()
    html = serializers.CharField(allow_null=True, help_text="The message with typeset maths.")


class PreviewView(OpenView):
    @extend_schema(request=PreviewQuerySerializer, responses=PreviewSerializer, tags=["maths"])
    def post(self, request: Request) -> Response:
        """Show how a typed number, list, matrix, line or formula would be read."""
        body = self.read_body(PreviewQuerySerializer)
        try:
            found = preview(body["input"], body["text"], body.get("format", {}))
        except NotRead as error:
            return Response(
                {"status": error.code, "read_as": None, "message": str(error), "html": None}
            )
        return Response(
            {
                "status": "value",
                "read_as": found.read_as,
                "message": f"Read as {found.read_as}.",
                "html": f"Read as {found.html}",
            }
        )
