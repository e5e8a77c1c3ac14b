"""A course's own settings: the file course.yaml."""

from typing import Annotated, Literal, Self

from pydantic import StringConstraints, field_validator, model_validator

from authoring.parsing.faults import FaultLog
from authoring.parsing.yaml_text import read_yaml
from courses.markup.maths import check_macros
from quizzes.grading.fields import Settings

Code = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=40)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Named(Settings):
    code: Code
    title: Title


class CourseSettings(Named):
    summary: str = ""
    macros: dict[str, str] = {}
    modules: tuple[Named, ...] = ()
    outside: tuple[Named, ...] = ()
    locks: Literal["advisory", "binding"] = "advisory"
    visibility: Literal["everyone", "classes"] = "everyone"

    @field_validator("macros")
    @classmethod
    def _check_macros(cls, macros: dict[str, str]) -> dict[str, str]:
        macros = {name.removeprefix("\\"): body for name, body in macros.items()}
        check_macros(macros)
        return macros

    @model_validator(mode="after")
    def _check_modules(self) -> Self:
        if len({module.code for module in self.modules}) < len(self.modules):
            raise ValueError("two modules have the same code. Rename one.")
        return self

    def find_module(self, lesson_code: str) -> str | None:
        """Return the module that a lesson joins: DEMO.1.2 joins DEMO.1, and DEMO.10.2 doesn't."""
        codes = [
            item.code for item in self.modules if f"{lesson_code}.".startswith(f"{item.code}.")
        ]
        return max(codes, key=len, default=None)


def parse_course(text: str, log: FaultLog) -> CourseSettings | None:
    document = read_yaml(text, 1, log)
    if document is None:
        return None
    document.drop_unknown(CourseSettings)
    return document.validate(CourseSettings)
