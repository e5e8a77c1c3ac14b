"""The pieces that authors describe data and lines with."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from typing import Annotated, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo, model_validator

from quizzes.grading.fields import Exact, Settings, Source, read_exact
from quizzes.grading.figures import write_plain
from quizzes.grading.regression.fit import MAX_POINTS, MAX_VALUES
from quizzes.grading.regression.table import DataFile, Labels, read_table
from quizzes.grading.tables import write_table

ResidualSign = Literal["prediction-minus-target", "target-minus-prediction"]
Point = tuple[Fraction, ...]


def _read_point(value: object) -> Point:
    return tuple(map(read_exact, value if isinstance(value, list | tuple) else [value]))


def _write_point(point: Point) -> str | list[str]:
    return write_plain(point[0]) if len(point) == 1 else list(map(write_plain, point))


# One number, or a list of them where there are several features.
Inputs = Annotated[
    Point, PlainValidator(_read_point), PlainSerializer(_write_point, when_used="json")
]


class Data(Settings):
    x: Annotated[tuple[Inputs, ...], Field(min_length=1, max_length=MAX_POINTS)]
    y: Annotated[tuple[Exact, ...], Field(min_length=1, max_length=MAX_POINTS)]

    @model_validator(mode="after")
    def _check_rows(self) -> Self:
        if len(self.x) * len(self.x[0]) > MAX_VALUES:
            raise ValueError(f"x can hold at most {MAX_VALUES:,} values.")
        for row, point in enumerate(self.x, start=1):
            if len(point) != len(self.x[0]):
                raise ValueError(
                    f"row {row} of x has {len(point)} value(s) and row 1 has {len(self.x[0])}."
                )
        return self

    @property
    def features(self) -> list[Point]:
        return list(zip(*self.x, strict=True))

    def write_html(self, labels: Labels) -> str:
        count = len(self.x[0])
        names = list(labels.features)
        if len(names) != count:
            names = [f"{names[0]}{index}" for index in range(1, count + 1)]
        rows = (write_cells([*x, y]) for x, y in zip(self.x, self.y, strict=True))
        return write_table([escape(name) for name in (*names, labels.y)], rows, len(self.y))


class GivenLine(Settings):
    slope: Exact
    intercept: Exact = Fraction(0)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        check_sizes([self.slope, self.intercept])
        return self


def check_sizes(values: Sequence[Fraction]) -> None:
    if any(max(abs(value.numerator), value.denominator) > 10**20 for value in values):
        raise ValueError("a number here can have at most 20 digits.")


def write_cells(values: Sequence[Fraction]) -> list[str]:
    return [write_plain(value).replace("-", "−") for value in values]


def load_data_file(value: object, info: ValidationInfo, *, many_features: bool = False) -> object:
    """Turn `hours.csv`, or `{file: hours.csv, …}`, into the numbers that the file holds.

    It finds columns by the question's `labels`, so that field has to be declared before `data`.
    """
    if isinstance(value, str):
        value = {"file": value}
    if not (isinstance(value, dict) and "file" in value and isinstance(info.context, Source)):
        return value
    spec = DataFile.model_validate(value)
    text, labels = info.context.read_file(spec.file), info.data.get("labels")
    rows = read_table(text, spec, labels, many_features=many_features)
    return {"x": [row[:-1] for row in rows], "y": [row[-1] for row in rows]}
