"""What a learner is shown of a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

from pydantic import BaseModel, ConfigDict

from courses.markup.readable import to_readable_text


class ShownData(BaseModel):
    """Something that a kind sends to clients. A field that has its default is left out."""

    model_config = ConfigDict(frozen=True)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


@dataclass(frozen=True)
class Part:
    name: str
    label: str
    # What a client draws for it: number, choice, rating and so on.
    input: str
    precision: str | None = None


class BoxFormat(TypedDict, total=False):
    """All that reading a box takes, besides its `input`. Clients send it back for a preview."""

    shape: Sequence[int]
    unit: bool
    unit_optional: bool
    intercept_first: bool
    variables: Sequence[str]
    points: Sequence[str]
    labels: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class FormattedPart(Part):
    format: BoxFormat


@dataclass(frozen=True)
class Option:
    key: str
    html: str

    @cached_property
    def text(self) -> str:
        return to_readable_text(self.html)


@dataclass(frozen=True)
class QuestionDisplay:
    """All that a learner sees of a question, besides its prompt. Never the key."""

    parts: Sequence[Part]
    choices: Sequence[Option] = ()
    data: ShownData | None = None
    # Generated from the settings: the table of data, the conventions in force.
    given_html: str = ""

    @cached_property
    def data_json(self) -> dict[str, Any] | None:
        return None if self.data is None else self.data.to_json()


@dataclass(frozen=True)
class RunProgress:
    """How far a learner has come in a question that is answered a step at a time."""

    of: int
    right: int
    played: Sequence[ShownData]
    next: ShownData | None
