"""Columns of data in a request."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from quizzes.grading.regression.fit import MAX_FEATURES, MAX_POINTS, MAX_VALUES, BadData, Rational

# Clients send data, not what a person typed, so the full grammar and its cost aren't needed.
_DECIMAL = re.compile(
    r"[-+]?(?:\d{1,60}(?:\.\d{0,60})?|\.\d{1,60})(?:[eE][-+]?0?\d{1,2})?", re.ASCII
)
_FRACTION = re.compile(r"[-+]?\d{1,60}/0*[1-9]\d{0,59}", re.ASCII)
_NUMBER_SCHEMA = {"oneOf": [{"type": "string", "example": "1.5"}, {"type": "number"}]}
_LIST_SCHEMA = {"type": "array", "items": _NUMBER_SCHEMA}


@extend_schema_field(_LIST_SCHEMA)
class TargetsField(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: object) -> list[Rational]:
        return [_read_value(value, row) for row, value in enumerate(_take_list(data), start=1)]


@extend_schema_field(
    {"type": "array", "items": {"oneOf": [*_NUMBER_SCHEMA["oneOf"], _LIST_SCHEMA]}}
)
class FeaturesField(serializers.Field[Any, Any, Any, Any]):
    """Takes one value or one row for each point, and returns one column for each feature."""

    def to_internal_value(self, data: object) -> list[Sequence[Rational]]:
        rows = [row if isinstance(row, list) else [row] for row in _take_list(data)]
        width = len(rows[0])
        if not 1 <= width <= MAX_FEATURES or width * len(rows) > MAX_VALUES:
            raise serializers.ValidationError(
                f"Give from 1 to {MAX_FEATURES} features, and at most {MAX_VALUES:,} values in all."
            )
        table = []
        for number, row in enumerate(rows, start=1):
            if len(row) != width:
                raise serializers.ValidationError(
                    f"Row {number} has {len(row)} value(s), and row 1 has {width}."
                )
            table.append([_read_value(value, number) for value in row])
        return list(zip(*table, strict=True))


def to_floats(column: Sequence[Rational], field: str) -> list[float]:
    values = list(map(float, column))
    if max(map(abs, values)) > 1e50:
        raise BadData(field, "a value can be at most 1e50 in size.")
    return values


def _take_list(data: object) -> list[Any]:
    if not isinstance(data, list) or not 1 <= len(data) <= MAX_POINTS:
        raise serializers.ValidationError(f"Give a list of 1 to {MAX_POINTS:,} points.")
    return data


def _read_value(value: object, row: int) -> Rational:
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    if _DECIMAL.fullmatch(text):
        return Decimal(text)
    if len(text) <= 122 and _FRACTION.fullmatch(text):
        return Fraction(text)
    raise serializers.ValidationError(
        f"Row {row} isn't a number such as 1.5, 2e-3 or 7/5, of up to 60 digits."
    )
