"""The types that authors' settings are made of.

Settings are read twice: from the lesson's YAML, with a `Source` to render Markdown and open
files, and later from the database, with a `Filling` to put in one variant's numbers.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    ValidationInfo,
)

from quizzes.grading.figures import write_plain
from quizzes.grading.typed.numbers import read_number

UNNAMED_MISTAKE = "foreseen_"
_LONG_FRACTION = re.compile(r"(?=.{100})(-?[0-9]{1,5000})(?:/([1-9][0-9]{0,5000}))?")


@dataclass(frozen=True)
class Source:
    """The lesson that settings are being read from. Both functions raise ValueError."""

    render: Callable[[str], str]
    read_file: Callable[[str], str]


@dataclass(frozen=True)
class Filling:
    """The variant that stored settings are being read for. Both functions replace {{name}}."""

    fill_html: Callable[[str], str]
    fill_text: Callable[[str], str]


class SettingError(ValueError):
    """A fault that is found among several settings, but is best reported at one of them.

    `entry` is a name or a position within that setting.
    """

    def __init__(self, setting: str, message: str, entry: str | int | None = None) -> None:
        super().__init__(message)
        self.setting = setting
        self.path: tuple[str | int, ...] = (setting,) if entry is None else (setting, entry)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


def read_exact(value: object) -> Fraction:
    if isinstance(value, Fraction):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError("this should be one number.")
    # An exact key is stored in full, and that of 120 months' interest is too long to be typed.
    if stored := _LONG_FRACTION.fullmatch(str(value)):
        return Fraction(*(int(Decimal(side)) for side in stored.groups("1")))
    return read_number(str(value)).value


def _render(text: str, info: ValidationInfo) -> str:
    if isinstance(info.context, Filling):
        return info.context.fill_html(text)
    return info.context.render(text) if isinstance(info.context, Source) else text


def _fill(text: str, info: ValidationInfo) -> str:
    return info.context.fill_text(text) if isinstance(info.context, Filling) else text


Exact = Annotated[
    Fraction, PlainValidator(read_exact), PlainSerializer(write_plain, when_used="json")
]
Html = Annotated[str, StringConstraints(min_length=1), AfterValidator(_render)]
# Plain text that may hold {{name}}.
Text = Annotated[str, AfterValidator(_fill)]
Slug = Annotated[str, StringConstraints(pattern=r"^\w[\w.+-]*$", max_length=80)]


class Foreseen(Settings):
    """A wrong answer that the author expects, with what to say about it."""

    feedback: Html
    code: Slug | None = None

    def name(self, position: int) -> str:
        return self.code or f"{UNNAMED_MISTAKE}{position}"


def _allow_one(value: object) -> object:
    return [value] if isinstance(value, str) else value


# `ask: slope` is as good as `ask: [slope]`.
OneOrMore = BeforeValidator(_allow_one)
