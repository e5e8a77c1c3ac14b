"""A question with one answer: a number, a list or a matrix, given or worked out from steps."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from html import escape
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from quizzes.grading.answer_keys import KeyEntry, NamedMistake, compare_numbers
from quizzes.grading.display import Part, QuestionDisplay
from quizzes.grading.fields import Foreseen, SettingError, Text
from quizzes.grading.figures import write_for_solution
from quizzes.grading.kinds.others import Other, WithOthers, list_to_try
from quizzes.grading.marking_values import (
    ReadValue,
    TypedValue,
    ValueMistake,
    check_askable,
    mark_value,
    read_value,
    write_answer,
)
from quizzes.grading.named_numbers import Worked, allow_names, allow_names_in_answers
from quizzes.grading.precision import Fit, Precision, Target
from quizzes.grading.responses import CheckedResponse, Response, ResponseModel
from quizzes.grading.results import AskAgain, Marking, PartMark
from quizzes.grading.roles import KEY, WORDING
from quizzes.grading.steps.filling import fill_plain
from quizzes.grading.steps.marking import StepMarker
from quizzes.grading.steps.plan import Draw, Plan
from quizzes.grading.steps.settings import StepSettings
from quizzes.grading.steps.values import Value, find_shape, list_entries
from quizzes.grading.typed.numbers import Reading
from quizzes.grading.typed.units import UnitText

# The step that an `answer` such as s / sqrt(n) becomes. No name of an author's starts like this.
_ANSWER = "_answer"


class WrongAnswer(Foreseen):
    answer: Worked


class OtherNumber(Precision, Other):
    answer: Literal["*"] | Worked


class NumberResponse(ResponseModel):
    value: TypedValue


class NumberKind(Precision, WithOthers):
    response_models = (NumberResponse,)
    inputs = ("number",)

    answer: Annotated[Worked, KEY]
    # Where the answer is a step, these and the precision are that step's unless they are given.
    label: Annotated[Text, WORDING] = "Answer"
    unit: Annotated[UnitText | None, KEY] = None
    mistakes: Annotated[tuple[WrongAnswer, ...], WORDING] = ()
    others: Annotated[tuple[OtherNumber, ...], Field(max_length=100), KEY, WORDING] = ()

    @field_validator("answer", "mistakes", "others", mode="before")
    @classmethod
    def _allow_names(cls, written: object, info: ValidationInfo) -> object:
        allow = allow_names if info.field_name == "answer" else allow_names_in_answers
        return allow(written, info.data)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for item in self.mistakes:
            self.read_expression(item.answer, "mistakes")
        self.check_draw(self.draw)
        return self

    def check_draw(self, draw: Draw) -> None:
        key = self.work_out(self.answer, draw, "answer")
        check_askable(key)
        exact = list(map(Reading, list_entries(key)))
        for other in self.others:
            if other.answer != "*":
                self.work_out(other.answer, draw, "others")
        if (first := self._find_other(exact, key, draw)) and first.score < 1:
            raise ValueError("one of `others` comes first and takes the key's own marks away.")

    def show(self, seed: str) -> QuestionDisplay:
        precision = self._precision.state_precision()
        return QuestionDisplay([Part("value", self._label, "number", precision)])

    def mark_checked(self, response: CheckedResponse) -> Marking:
        typed = read_value("value", response["value"], self._key, self._precision, self._unit)
        if not typed.wrong_unit and (
            other := self._find_other(typed.readings, self._key, self.draw)
        ):
            return other.mark("value", typed.read_as)
        return Marking.add_up({"value": self.add_feedback(self._judge(typed))})

    def model_response(self) -> Response:
        return {"value": write_answer(self._key, self._unit)}

    def write_solution(self, response: Response | None) -> str:
        return f"<p>{escape(self._label)}: <strong>{escape(self._shown_answer)}</strong></p>"

    def list_mistakes(self) -> list[NamedMistake]:
        return [
            NamedMistake("", write_answer(item.value, self._unit), item.code, item.feedback_html)
            for item in self._list_foreseen()
        ]

    def agrees_with_key(self, key: KeyEntry, value: object) -> bool:
        same = compare_numbers(write_answer(self._key), value)
        return super().agrees_with_key(key, value) if same is None else same

    def _judge(self, typed: ReadValue) -> PartMark:
        precision, mistakes = self._precision, self._list_foreseen()
        if not isinstance(self.answer, str):
            return mark_value(
                "value", typed, self._key, precision, unit=self._unit, mistakes=mistakes
            )
        marker = StepMarker(self._working)
        return marker.mark(self._asked, typed, precision, mistakes, part="value", unit=self._unit)

    def _list_foreseen(self) -> Iterator[ValueMistake]:
        for position, item in enumerate(self.mistakes, start=1):
            # A mistake that has no value on these numbers can't be made on them.
            with suppress(SettingError):
                yield ValueMistake(item.name(position), self.work_out(item.answer), item.feedback)

    @cached_property
    def _asked(self) -> str:
        """The step whose value is the key, if the answer isn't simply given."""
        name = str(self.answer).strip()
        return name if name in self.steps else _ANSWER

    @cached_property
    def _asked_plan(self) -> Plan:
        if self._asked in self.steps:
            return self.plan
        return self.plan.add_step(_ANSWER, self.plan.read(str(self.answer)))

    @cached_property
    def _working(self) -> Draw:
        return self.draw if self._asked in self.steps else Draw(self._asked_plan, self.drawn)

    @cached_property
    def _step(self) -> StepSettings | None:
        return self.steps.get(self._asked)

    @cached_property
    def _key(self) -> Value:
        return self.work_out(self.answer)

    @cached_property
    def _precision(self) -> Precision:
        has_its_own = self.figures is not None or self.tolerance is not None
        return self if has_its_own else self._step or self

    @cached_property
    def _unit(self) -> str | None:
        return self.unit or (self._step.unit if self._step else None)

    @cached_property
    def _label(self) -> str:
        if self._step and self._step.label and "label" not in self.model_fields_set:
            return fill_plain(self._step.label, self.draw)
        return self.label

    @cached_property
    def _shown_answer(self) -> str:
        def is_right(text: str) -> bool:
            with suppress(AskAgain):
                return self.mark({"value": text}).correct
            return False

        text = write_for_solution(partial(write_answer, self._key, self._unit), is_right)
        shown = read_value("value", text, self._key, self._precision, self._unit).readings
        is_exact = [reading.value for reading in shown] == list_entries(self._key)
        return text if is_exact else f"≈ {text}"

    def _find_other(self, typed: Sequence[Reading], key: Value, draw: Draw) -> OtherNumber | None:
        def fits(value: Value, precision: Precision, allowed: Sequence[Fit]) -> bool:
            return find_shape(value) == find_shape(key) and all(
                precision.compare(reading, Target(entry)) in allowed
                for reading, entry in zip(typed, list_entries(value), strict=True)
            )

        def fits_other(other: OtherNumber) -> bool:
            if other.answer == "*":
                return True
            has_its_own = other.tolerance is not None or other.figures is not None
            precision = other if has_its_own else self._precision
            return fits(self.work_out(other.answer, draw), precision, (Fit.EXACT, Fit.CLOSE))

        if not self.others:
            return None
        fits_key = fits(key, self._precision, (Fit.EXACT, Fit.CLOSE, Fit.COARSE))
        return next(filter(fits_other, list_to_try(self.others, fits_key=fits_key)), None)
