"""A question answered with a formula, which is judged by its values."""

from functools import cached_property
from html import escape
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, ValidationInfo, model_validator

from quizzes.grading.answer_keys import NamedMistake, name_foreseen
from quizzes.grading.display import BoxFormat, FormattedPart, QuestionDisplay
from quizzes.grading.equivalence.comparison import Key
from quizzes.grading.equivalence.forms import Form, check_key, find_unfinished
from quizzes.grading.equivalence.ranges import Range
from quizzes.grading.equivalence.samples import Space
from quizzes.grading.equivalence.verdicts import Marker
from quizzes.grading.fields import Foreseen, OneOrMore, Source
from quizzes.grading.kinds.base import Kind
from quizzes.grading.responses import (
    CheckedResponse,
    Response,
    ResponseModel,
    Typed,
    take_text,
)
from quizzes.grading.results import AskAgain, Marking, PartFault, PartMark, Verdict
from quizzes.grading.roles import DATA, KEY, WORDING
from quizzes.grading.rules import mark_mistakes
from quizzes.grading.typed.errors import NotRead
from quizzes.grading.typed.expressions import Expression, write_expression
from quizzes.grading.typed.formulas import MAX_NAMES, NAME_PATTERN, FormulaReader
from quizzes.grading.typed.functions import RESERVED_NAMES

Name = Annotated[str, StringConstraints(pattern=NAME_PATTERN)]
Names = Annotated[tuple[Name, ...], OneOrMore, Field(max_length=MAX_NAMES)]


class WrongFormula(Foreseen):
    answer: str


class FormulaResponse(ResponseModel):
    formula: Typed


class FormulaKind(Kind):
    response_models = (FormulaResponse,)
    inputs = ("formula",)

    answer: Annotated[str, KEY]
    variables: Annotated[Names, DATA] = ()
    # The variables that each data point has. They bring Σ, n and their means with them.
    points: Annotated[Names, DATA] = ()
    # Names for sums over the points, such as {Sxy: xy}.
    sums: Annotated[dict[Name, str], Field(max_length=MAX_NAMES), DATA] = {}
    positive: Annotated[Names, KEY] = ()
    ranges: Annotated[dict[Name, Range], KEY] = {}
    form: Annotated[tuple[Form, ...], OneOrMore, KEY] = ()
    label: Annotated[str, WORDING] = "Formula"
    mistakes: Annotated[tuple[WrongFormula, ...], Field(max_length=10), KEY, WORDING] = ()

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        self._check_names()
        if isinstance(info.context, Source):
            # What an author writes now must be as clear as what a learner types.
            wrong = [item.answer for item in self.mistakes]
            for text in (self.answer, *wrong, *(f"sum({body})" for body in self.sums.values())):
                self._reader.read(text)
            for form in self.form:
                check_key(form, self._written_key)
        self._marker  # noqa: B018
        return self

    def _check_names(self) -> None:
        names = [*self.variables, *self.points, *self.sums, *(["n"] if self.points else [])]
        for name in names:
            if name in RESERVED_NAMES or names.count(name) > 1:
                raise ValueError(f"the name {name} is taken. Choose another.")
        if self.sums and not self.points:
            raise ValueError("`sums` needs `points`, the variables to sum over.")
        for setting, listed in (("positive", self.positive), ("ranges", self.ranges)):
            if unknown := set(listed) - {*self.variables, *self.points}:
                raise ValueError(f"`{setting}` lists {min(unknown)}, which is no variable.")

    def show(self, seed: str) -> QuestionDisplay:
        names = [*self.variables, *(f"{name} = Σ {body}" for name, body in self.sums.items())]
        if self.points:
            names.append(f"n, and sums over {' and '.join(self.points)} written as sum(…)")
        advice = f"You can use {', '.join(names)}. " if names else ""
        if ranges := [limits.describe(name) for name, limits in self.ranges.items()]:
            advice += f"Assume that {' and '.join(ranges)}. "
        if self.form:
            advice += f"Give it {' and '.join(self.form)}. "
        advice += "Keep fractions exact."
        box = BoxFormat(variables=[*self.variables, *self.sums], points=list(self.points))
        return QuestionDisplay(
            [FormattedPart("formula", self.label, "formula", advice, format=box)]
        )

    def mark_checked(self, response: CheckedResponse) -> Marking:
        read_as = None
        try:
            typed = self._reader.read(take_text(response["formula"], "formula"))
            read_as = write_expression(typed)
            decision = self._marker.decide(self._reader.expand(typed))
        except NotRead as error:
            raise AskAgain(PartFault("formula", error.code, str(error), read_as)) from error
        if decision.right:
            for form in self.form:
                if advice := find_unfinished(form, typed, self._written_key):
                    message = f"That has the right value, but isn't {form} yet. {advice}"
                    raise AskAgain(PartFault("formula", "wrong_form", message, read_as))
            return Marking.add_up({"formula": PartMark(Verdict.RIGHT, read_as)})
        if decision.rounded:
            message = "A decimal in this looks rounded. Use an exact value, such as a fraction."
            raise AskAgain(PartFault("formula", "too_coarse", message, read_as))
        fitting = [
            (self.mistakes[at].name(at + 1), self.mistakes[at].feedback) for at in decision.mistakes
        ]
        return Marking.add_up({"formula": mark_mistakes(read_as, fitting)})

    def model_response(self) -> Response:
        return {"formula": self._reader.restate(self.answer)}

    def write_solution(self, response: Response | None) -> str:
        answer = self._reader.restate(self.answer)
        return f"<p>{escape(self.label)}: <code>{escape(answer)}</code></p>"

    def describe_marking(self) -> dict[str, Any]:
        # Most mistakes only add feedback, but these turn a right answer into a wrong one.
        deciding = [self.mistakes[at].answer for at in self._marker.domain_mistakes]
        return super().describe_marking() | {"mistakes": deciding}

    def list_mistakes(self) -> list[NamedMistake]:
        return name_foreseen(("", item.answer, item) for item in self.mistakes)

    @cached_property
    def _reader(self) -> FormulaReader:
        return FormulaReader(self.variables, self.points, self.sums)

    @cached_property
    def _written_key(self) -> Expression:
        """The key with its named sums and means as the author wrote them."""
        return self._reader.read(self._reader.restate(self.answer))

    @cached_property
    def _marker(self) -> Marker:
        spans = {
            name: self.ranges.get(name, Range()).to_span(name, positive=name in self.positive)
            for name in (*self.variables, *self.points)
        }
        key = Key(self._reader.read_stored(self.answer), Space(spans, self.points))
        if not key.is_usable:
            raise ValueError(
                "the answer has a value at too few points. Check it, or give `ranges`."
            )
        return Marker(key, [self._reader.read_stored(item.answer) for item in self.mistakes])
