"""A question with one right choice, or with several to tick."""

import random
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from quizzes.grading.answer_keys import KeyEntry, NamedMistake
from quizzes.grading.display import Option, Part, QuestionDisplay
from quizzes.grading.fields import Exact, Html, SettingError, Settings, Slug
from quizzes.grading.kinds.base import Kind, refuse_repeats
from quizzes.grading.named_numbers import remove_braces
from quizzes.grading.responses import (
    CheckedResponse,
    KeySet,
    Response,
    ResponseModel,
    refuse_unknown_keys,
)
from quizzes.grading.results import (
    AskAgain,
    Malformed,
    Marking,
    PartFault,
    PartMark,
    TicksMark,
    Verdict,
)
from quizzes.grading.roles import DATA, KEY, WORDING
from quizzes.grading.rules import mark_followed, mark_with_feedback
from quizzes.grading.shuffling import draw_reshuffles
from quizzes.grading.steps.errors import BadExpression
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.marking import StepMarker
from quizzes.grading.steps.plan import Draw
from quizzes.grading.templates import find_same_texts

_NONE_HOLDS = "no choice's `correct` holds."


class Choice(Settings):
    key: Slug
    text: Html
    # Text is a condition on the question's names, such as p < 0.05.
    correct: Annotated[bool | str, Field(union_mode="left_to_right")] = False
    feedback: Html | None = None
    # Its share of the score, from -1 to 1, where the even split isn't wanted.
    weight: Exact | None = None


class ChoiceResponse(ResponseModel):
    choice: KeySet


class ChoiceKind(Kind):
    response_models = (ChoiceResponse,)
    inputs = ("choice", "choices")
    usual_guess_chance = 0.25

    choices: Annotated[tuple[Choice, ...], Field(min_length=2, max_length=50), KEY, DATA, WORDING]
    multiple: Annotated[bool, DATA] = False
    shuffle: Annotated[bool, WORDING] = False

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        refuse_repeats([choice.key for choice in self.choices])
        if not any(self.conditions):
            raise ValueError("no choice is right. Give one `correct: true`.")
        if not self.right_keys:
            raise SettingError("choices", _NONE_HOLDS)
        if any(choice.weight and abs(choice.weight) > 1 for choice in self.choices):
            raise ValueError("a choice's weight is between -1 and 1.")
        return self

    def check_draw(self, draw: Draw) -> None:
        if not self._list_right(draw):
            raise SettingError("choices", _NONE_HOLDS)
        if same := find_same_texts([choice.text for choice in self.choices], draw):
            first, second = (self.choices[at].key for at in same)
            raise SettingError("choices", f"the choices “{first}” and “{second}” read the same.")

    @cached_property
    def conditions(self) -> Sequence[Calculation | bool]:
        return list(map(self._read_condition, self.choices))

    @cached_property
    def right_keys(self) -> list[str]:
        # A quick draw decides conditions just as surely, without 30 digits of a p-value.
        return self._list_right(self.draw.replace({}) if self.steps else self.draw)

    def show(self, seed: str) -> QuestionDisplay:
        options = [Option(choice.key, choice.text) for choice in self.choices]
        if self.shuffle:
            random.Random(seed).shuffle(options)
        if self.multiple:
            return QuestionDisplay([Part("choice", "Tick all that apply", "choices")], options)
        return QuestionDisplay([Part("choice", "Choose one", "choice")], options)

    def mark_checked(self, response: CheckedResponse) -> Marking:
        chosen = self._read_chosen(response)
        keys, right = {choice.key for choice in chosen}, set(self.right_keys)
        correct = keys == right if self.multiple else keys <= right
        score = Fraction(1) if correct else sum(map(self._weigh, chosen), Fraction(0))
        verdict = Verdict.RIGHT if correct else Verdict.WRONG
        read_as = ", ".join(choice.key for choice in chosen)
        if self.multiple:
            whole = mark_with_feedback(verdict, read_as, _explain_ticks(chosen, right, correct))
            ticks = {
                item.key: Verdict.RIGHT if item.key in right else Verdict.WRONG for item in chosen
            }
            part: PartMark = TicksMark(**vars(whole), ticks=ticks)
        else:
            feedback = chosen[0].feedback
            part = mark_with_feedback(verdict, read_as, feedback and f"<div>{feedback}</div>")
        return Marking({"choice": part}, min(max(score, Fraction(0)), Fraction(1)), correct)

    def mark_along(self, response: CheckedResponse, marker: StepMarker, step: str) -> Marking:
        marking = self.mark_checked(response)
        if marking.correct:
            return marking
        ticked = [choice.key in response["choice"] for choice in self.choices]
        conditions = self.conditions
        if not self.multiple:
            conditions, ticked = list(compress(conditions, ticked)), [True]
        verdict = marker.judge_choice(conditions, ticked)
        if verdict is Verdict.WRONG:
            return marking
        return Marking.add_up({"choice": mark_followed(verdict, marking.parts["choice"].read_as)})

    @property
    def guess_chance(self) -> float:
        count = len(self.choices)
        return 1 / ((1 << count) - 1) if self.multiple else len(self.right_keys) / count

    def model_response(self) -> Response:
        return {"choice": self.right_keys[: None if self.multiple else 1]}

    def write_solution(self, response: Response | None) -> str:
        right = (choice for choice in self.choices if choice.key in self.right_keys)
        items = "".join(f"<li>{choice.text}</li>" for choice in right)
        return f"<p>Right:</p><ul>{items}</ul>"

    def draw_variants(self, seed: str) -> list[dict[str, Any]]:
        return draw_reshuffles() if self.shuffle else []

    def describe_marking(self) -> dict[str, Any]:
        own = {choice.key: (choice.correct, choice.weight) for choice in self.choices}
        return super().describe_marking() | own

    def describe_data(self) -> dict[str, Any]:
        texts = {choice.key: choice.text for choice in self.choices}
        return super().describe_data() | {"choices": texts}

    def list_settings(self) -> dict[str, Any]:
        settings = super().list_settings()
        for choice in settings.pop("choices"):
            own = {"correct": False} | choice
            settings |= {f"choice {choice['key']}: {name}": value for name, value in own.items()}
        return settings

    def list_key(self) -> list[KeyEntry]:
        return [KeyEntry("choice", "Right", ", ".join(self.right_keys))]

    def list_mistakes(self) -> list[NamedMistake]:
        return [
            NamedMistake("choice", choice.key, "", choice.feedback)
            for choice in self.choices
            if choice.feedback and choice.key not in self.right_keys
        ]

    def agrees_with_key(self, key: KeyEntry, value: object) -> bool:
        return super().agrees_with_key(key, [value] if isinstance(value, str) else value)

    def _read_condition(self, choice: Choice) -> Calculation | bool:
        if isinstance(choice.correct, bool):
            return choice.correct
        try:
            return self.plan.read_condition(remove_braces(choice.correct))
        except BadExpression as error:
            advice = f"{error}" if self.plan.names else "it is true or false."
            raise SettingError("choices", f"in `correct` of “{choice.key}”: {advice}") from error

    def _list_right(self, draw: Draw) -> list[str]:
        return [
            choice.key
            for choice, condition in zip(self.choices, self.conditions, strict=True)
            if (condition if isinstance(condition, bool) else draw.holds(condition))
        ]

    def _weigh(self, choice: Choice) -> Fraction:
        """Right ticks share +1 and wrong ones share -1, so ticking everything earns nothing."""
        if choice.weight is not None:
            return choice.weight
        right = len(self.right_keys)
        if choice.key in self.right_keys:
            return Fraction(1, right)
        return Fraction(-1, len(self.choices) - right)

    def _read_chosen(self, response: CheckedResponse) -> list[Choice]:
        keys = set(response["choice"])
        refuse_unknown_keys(keys, "choice", [choice.key for choice in self.choices])
        if not keys:
            raise AskAgain(PartFault("choice", "unreadable", "Nothing is chosen."))
        if len(keys) > 1 and not self.multiple:
            raise Malformed("choice", "This question takes one choice only.")
        return [choice for choice in self.choices if choice.key in keys]


def _explain_ticks(chosen: list[Choice], right: set[str], correct: bool) -> str | None:
    """Name the choice that each piece of feedback is about, and each wrong tick."""
    notes = [
        f"<div><strong>{'Right' if choice.key in right else 'Not right'}:</strong> "
        f"{choice.text}</div>"
        + (f"<blockquote>{choice.feedback}</blockquote>" if choice.feedback else "")
        for choice in chosen
        if choice.feedback or not correct
    ]
    if not correct and all(choice.key in right for choice in chosen):
        notes.append("<p>What you ticked is right, but there is more to tick.</p>")
    return "\n".join(notes) or None
