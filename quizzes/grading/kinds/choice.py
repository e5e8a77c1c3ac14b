"""A question with one right choice, or with several to tick."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from quizzes.grading.fields import Exact, Html, Settings, Slug
from quizzes.grading.kinds.base import (
    Face,
    Kind,
    Option,
    Part,
    Response,
    check_parts,
    refuse_repeats,
    take_keys,
)
from quizzes.grading.results import AskAgain, Malformed, Marking, PartFault, PartMark, Verdict
from quizzes.grading.rules import mark_with_feedback

SHUFFLED_VARIANTS = 5


class Choice(Settings):
    key: Slug
    text: Html
    correct: bool = False
    feedback: Html | None = None
    # Its share of the score, from -1 to 1, where the even split isn't wanted.
    weight: Exact | None = None


@dataclass(frozen=True)
class TicksMark(PartMark):
    # Whether each choice that was ticked is a right one, by its key.
    ticks: Mapping[str, Verdict] = field(default_factory=dict)


class ChoiceKind(Kind):
    choices: Annotated[tuple[Choice, ...], Field(min_length=2, max_length=50)]
    multiple: bool = False
    shuffle: bool = False

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        refuse_repeats([choice.key for choice in self.choices])
        if not self._right_keys():
            raise ValueError("no choice is right. Give one `correct: true`.")
        if any(choice.weight and abs(choice.weight) > 1 for choice in self.choices):
            raise ValueError("a choice's weight is between -1 and 1.")
        return self

    def show(self, seed: str) -> Face:
        options = [Option(choice.key, choice.text) for choice in self.choices]
        if self.shuffle:
            random.Random(seed).shuffle(options)
        if self.multiple:
            return Face([Part("choice", "Tick all that apply", "choices")], options)
        return Face([Part("choice", "Choose one", "choice")], options)

    def mark(self, response: Response) -> Marking:
        chosen = self._read_chosen(response)
        keys, right = {choice.key for choice in chosen}, set(self._right_keys())
        correct = keys == right if self.multiple else keys <= right
        score = Fraction(1) if correct else sum(map(self._weigh, chosen), Fraction(0))
        verdict = Verdict.RIGHT if correct else Verdict.WRONG
        read_as = ", ".join(choice.key for choice in chosen)
        if self.multiple:
            whole = mark_with_feedback(verdict, read_as, _explain_ticks(chosen, correct))
            ticks = {item.key: Verdict.RIGHT if item.correct else Verdict.WRONG for item in chosen}
            part: PartMark = TicksMark(**vars(whole), ticks=ticks)
        else:
            feedback = chosen[0].feedback
            part = mark_with_feedback(verdict, read_as, feedback and f"<div>{feedback}</div>")
        return Marking({"choice": part}, min(max(score, Fraction(0)), Fraction(1)), correct)

    def model_response(self) -> Response:
        return {"choice": self._right_keys()[: None if self.multiple else 1]}

    def write_solution(self, response: Response | None) -> str:
        items = "".join(f"<li>{choice.text}</li>" for choice in self.choices if choice.correct)
        return f"<p>Right:</p><ul>{items}</ul>"

    def draw_variants(self, seed: str) -> list[dict[str, Any]]:
        # The settings stay the same: each variant's own seed gives it another order.
        return [{} for _ in range(SHUFFLED_VARIANTS)] if self.shuffle else []

    def describe_marking(self) -> object:
        return {choice.key: (choice.correct, choice.weight) for choice in self.choices}

    def describe_data(self) -> object:
        return self.multiple, {choice.key: choice.text for choice in self.choices}

    def _right_keys(self) -> list[str]:
        return [choice.key for choice in self.choices if choice.correct]

    def _weigh(self, choice: Choice) -> Fraction:
        """Right ticks share +1 and wrong ones share -1, so ticking everything earns nothing."""
        if choice.weight is not None:
            return choice.weight
        alike = sum(other.correct == choice.correct for other in self.choices)
        return Fraction(1 if choice.correct else -1, alike)

    def _read_chosen(self, response: Response) -> list[Choice]:
        check_parts(response, ["choice"])
        keys = take_keys(response["choice"], "choice", [choice.key for choice in self.choices])
        if not keys:
            raise AskAgain(PartFault("choice", "unreadable", "Nothing is chosen."))
        if len(keys) > 1 and not self.multiple:
            raise Malformed("choice", "This question takes one choice only.")
        return [choice for choice in self.choices if choice.key in keys]


def _explain_ticks(chosen: list[Choice], correct: bool) -> str | None:
    """Name the choice that each piece of feedback is about, and each wrong tick."""
    notes = [
        f"<div><strong>{'Right' if choice.correct else 'Not right'}:</strong> {choice.text}</div>"
        + (f"<blockquote>{choice.feedback}</blockquote>" if choice.feedback else "")
        for choice in chosen
        if choice.feedback or not correct
    ]
    if not correct and all(choice.correct for choice in chosen):
        notes.append("<p>What you ticked is right, but there is more to tick.</p>")
    return "\n".join(notes) or None
