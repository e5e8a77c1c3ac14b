"""The setting with which an author says what values a variable takes."""

import math
from fractions import Fraction
from typing import Annotated

from pydantic import ConfigDict, Field, model_validator

from quizzes.grading.equivalence.samples import Span
from quizzes.grading.fields import Exact, Settings
from quizzes.grading.figures import write_short
from quizzes.grading.typed.reals import to_exact


class Range(Settings):
    model_config = ConfigDict(serialize_by_alias=True)

    low: Annotated[Exact | None, Field(alias="from")] = None
    high: Annotated[Exact | None, Field(alias="to")] = None
    whole: bool = False

    @model_validator(mode="before")
    @classmethod
    def _allow_pair(cls, value: object) -> object:
        if isinstance(value, list | tuple) and len(value) == 2:
            return {"from": value[0], "to": value[1]}
        if not isinstance(value, dict | cls):
            raise ValueError("write a range as [0, 1], or with `from`, `to` and `whole`.")
        return value

    def to_span(self, name: str, *, positive: bool) -> Span:
        low, high = self.low, self.high
        if positive:
            low = max(low or Fraction(0), Fraction(self.whole))
        if self.whole:
            low = None if low is None else Fraction(math.ceil(low))
            high = None if high is None else Fraction(math.floor(high))
        if low is not None and high is not None and low >= high:
            raise ValueError(f"the range of {name} is too narrow to vary in. Widen it.")
        ends = [None if end is None else to_exact(end) for end in (low, high)]
        return Span(ends[0], ends[1], self.whole)

    def describe(self, name: str) -> str:
        low, high = (None if end is None else write_short(end) for end in (self.low, self.high))
        if low and high:
            limits = f"from {low} to {high}"
        else:
            limits = f"of at least {low}" if low else f"of at most {high}" if high else ""
        return f"{name} is a {'whole ' if self.whole else ''}number {limits}".strip()
