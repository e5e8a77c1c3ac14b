"""A question whose answer is one number that the author gives."""

from contextlib import suppress
from functools import cached_property
from html import escape
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from quizzes.grading.answer_keys import KeyEntry, NamedMistake, compare_numbers, name_foreseen
from quizzes.grading.display import Part, QuestionDisplay
from quizzes.grading.fields import Exact, Foreseen, read_exact
from quizzes.grading.figures import write_for_solution, write_typeable
from quizzes.grading.kinds.others import Other, WithOthers, list_to_try
from quizzes.grading.precision import Fit, Precision, Target
from quizzes.grading.responses import (
    CheckedResponse,
    Response,
    ResponseModel,
    Typed,
    read_part,
    take_text,
)
from quizzes.grading.results import AskAgain, Marking
from quizzes.grading.roles import KEY, WORDING
from quizzes.grading.rules import Expected, Mistake, judge
from quizzes.grading.typed.numbers import Reading


class WrongAnswer(Foreseen):
    answer: Exact

    def as_mistake(self, position: int) -> Mistake:
        return Mistake(self.name(position), self.answer, self.feedback)


class OtherNumber(Precision, Other):
    answer: Exact | Literal["*"]

    def fits(self, reading: Reading, question: Precision) -> bool:
        if isinstance(self.answer, str):
            return True
        has_its_own = self.tolerance is not None or self.figures is not None
        precision = self if has_its_own else question
        return precision.compare(reading, Target(self.answer)) in (Fit.EXACT, Fit.CLOSE)


class NumberResponse(ResponseModel):
    value: Typed


class NumberKind(Precision, WithOthers):
    response_models = (NumberResponse,)
    inputs = ("number",)

    answer: Annotated[Exact, KEY]
    label: Annotated[str, WORDING] = "Answer"
    mistakes: Annotated[tuple[WrongAnswer, ...], WORDING] = ()
    others: Annotated[tuple[OtherNumber, ...], Field(max_length=100), KEY, WORDING] = ()

    @model_validator(mode="after")
    def _check_others(self) -> Self:
        if (other := self._find_other(Reading(self.answer))) and other.score < 1:
            raise ValueError("one of `others` comes first and takes the key's own marks away.")
        return self

    def show(self, seed: str) -> QuestionDisplay:
        return QuestionDisplay([Part("value", self.label, "number", self.state_precision())])

    def mark_checked(self, response: CheckedResponse) -> Marking:
        reading = read_part(take_text(response["value"], "value"), "value")
        if other := self._find_other(reading):
            return other.mark("value", reading.read_as)
        mistakes = [item.as_mistake(at) for at, item in enumerate(self.mistakes, start=1)]
        mark = judge("value", reading, Expected(Target(self.answer), mistakes), self)
        return Marking.add_up({"value": self.add_feedback(mark)})

    def model_response(self) -> Response:
        return {"value": write_typeable(self.answer)}

    def write_solution(self, response: Response | None) -> str:
        return f"<p>{escape(self.label)}: <strong>{self._shown_answer}</strong></p>"

    def list_mistakes(self) -> list[NamedMistake]:
        return name_foreseen(("", write_typeable(item.answer), item) for item in self.mistakes)

    def agrees_with_key(self, key: KeyEntry, value: object) -> bool:
        same = compare_numbers(key.value, value)
        return super().agrees_with_key(key, value) if same is None else same

    @cached_property
    def _shown_answer(self) -> str:
        def is_right(text: str) -> bool:
            with suppress(AskAgain):
                return self.mark({"value": text}).correct
            return False

        text = write_for_solution(lambda write: write(self.answer), is_right)
        return text if read_exact(text) == self.answer else f"≈ {text}"

    def _find_other(self, reading: Reading) -> OtherNumber | None:
        if not self.others:
            return None
        fits_key = self.compare(reading, Target(self.answer)) is not Fit.MISS
        others = list_to_try(self.others, fits_key=fits_key)
        return next((other for other in others if other.fits(reading, self)), None)
