"""A question answered by putting items in order."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, model_validator

from quizzes.grading.answer_keys import KeyEntry
from quizzes.grading.display import Option, Part, QuestionDisplay, ShownData
from quizzes.grading.fields import Html, OneOrMore, SettingError, Settings, Slug
from quizzes.grading.kinds.base import Kind, refuse_repeats
from quizzes.grading.order_scores import Scoring, score_order
from quizzes.grading.responses import (
    CheckedResponse,
    Response,
    ResponseModel,
    check_keys,
    refuse_unknown_keys,
)
from quizzes.grading.results import AskAgain, Malformed, Marking, PartFault, Verdict
from quizzes.grading.roles import DATA, KEY
from quizzes.grading.rules import mark_with_feedback
from quizzes.grading.shuffling import (
    Distractor,
    draw_reshuffles,
    make_option,
    name_option,
    refuse_same_texts,
    shuffle_options,
)

MAX_ITEMS = 50


class Item(Settings):
    key: Slug
    text: Html
    # Once any item has this, the order of the list is only one of the right ones.
    after: Annotated[tuple[Slug, ...], OneOrMore, Field(max_length=MAX_ITEMS)] | None = None


class OrderResponse(ResponseModel):
    order: Annotated[list[str], PlainValidator(check_keys, json_schema_input_type=list[str])] = (
        Field(description="Keys of the question's `choices`, first to last.")
    )


class OrderData(ShownData):
    has_distractors: bool = Field(description="Whether some of `choices` are to be left out.")


class OrderKind(Kind):
    response_models = (OrderResponse,)
    data_models = (OrderData,)
    inputs = ("order",)

    # The texts on offer are data. Which of them belong, and in what order, is the key.
    items: Annotated[tuple[Item, ...], Field(min_length=2, max_length=MAX_ITEMS), KEY, DATA]
    distractors: Annotated[tuple[Distractor, ...], Field(max_length=MAX_ITEMS), KEY, DATA] = ()
    # Left out, an order is scored by its pairs.
    scoring: Annotated[Scoring | None, KEY] = None

    @model_validator(mode="after")
    def _check_items(self) -> Self:
        keys = [item.key for item in self.items]
        refuse_repeats(keys)
        refuse_same_texts(self._options)
        for position, item in enumerate(self.items):
            for key in item.after or ():
                if key not in keys[:position]:
                    raise SettingError(
                        "items",
                        f"“{item.key}” comes after “{key}”, which is no item above it. "
                        "List the items in a right order.",
                    )
        if self.scoring and (self.distractors or any(i.after is not None for i in self.items)):
            raise SettingError("scoring", "this can't go with `after` or `distractors`.")
        if not self.distractors and not any(self._earlier.values()):
            raise SettingError("items", "every order is right. Name an item in some `after`.")
        return self

    def show(self, seed: str) -> QuestionDisplay:
        def is_answer(shuffled: Sequence[Option]) -> bool:
            kept, swapped = self._count_pairs([option.key for option in shuffled])
            return kept > 1 and not swapped

        label = "Put these in order"
        if self.distractors:
            label += ", and leave out any that don't belong"
        return QuestionDisplay(
            [Part("order", label, "order")],
            shuffle_options(self._options, seed, is_answer),
            OrderData(has_distractors=bool(self.distractors)),
        )

    def draw_variants(self, seed: str) -> list[dict[str, Any]]:
        return draw_reshuffles()

    def mark_checked(self, response: CheckedResponse) -> Marking:
        placed: list[str] = response["order"]
        refuse_unknown_keys(placed, "order", self._names)
        if len(set(placed)) < len(placed):
            raise Malformed("order", "Send each key at most once.")
        if not placed:
            raise AskAgain(PartFault("order", "unreadable", "Nothing is placed."))
        extra = sum(key not in self._earlier for key in placed)
        missing = len(self.items) - (len(placed) - extra)
        if missing and not self.distractors:
            raise AskAgain(PartFault("order", "unreadable", "Place every item."))
        kept, swapped = self._count_pairs(placed)
        score = Fraction(len(self.items) - missing, len(self.items) + extra)
        if self.scoring:
            score = score_order([len(self._earlier[key]) for key in placed], self.scoring)
        elif swapped:
            score *= Fraction(kept, kept + swapped)
        verdict = Verdict.RIGHT if score == 1 else Verdict.WRONG
        feedback = _explain(swapped=swapped, missing=missing, extra=extra)
        part = mark_with_feedback(verdict, self._write_order(placed), feedback)
        return Marking({"order": part}, score, score == 1)

    @property
    def guess_chance(self) -> float:
        # Each item has to come last among itself and those that it follows.
        orders = math.prod(len(earlier) + 1 for earlier in self._earlier.values())
        return 1 / (orders << len(self.distractors))

    def model_response(self) -> Response:
        return {"order": list(self._earlier)}

    def write_solution(self, response: Response | None) -> str:
        pairs = sum(map(len, self._earlier.values()))
        is_only_order = 2 * pairs == len(self.items) * (len(self.items) - 1)
        items = "".join(f"<li>{item.text}</li>" for item in self.items)
        return f"<p>{'The' if is_only_order else 'One'} right order:</p><ol>{items}</ol>"

    def describe_marking(self) -> dict[str, Any]:
        earlier = {key: sorted(keys) for key, keys in self._earlier.items()}
        return super().describe_marking() | {"items": earlier, "scoring": self.scoring}

    def describe_data(self) -> dict[str, Any]:
        shown = {"options": sorted(self._names), "has_distractors": bool(self.distractors)}
        return super().describe_data() | shown

    def describe_response(self, response: Response) -> str:
        return self._write_order(self.check_response(response)["order"])

    def list_key(self) -> list[KeyEntry]:
        return [KeyEntry("order", "Order", ", ".join(item.key for item in self.items))]

    def agrees_with_key(self, key: KeyEntry, value: object) -> bool:
        sent_as = dict(zip((item.key for item in self.items), self._earlier, strict=True))
        expected = list(map(str, value)) if isinstance(value, list) else []
        if sorted(expected) != sorted(sent_as):
            return False
        return self.mark({"order": [sent_as[name] for name in expected]}).correct

    @cached_property
    def _options(self) -> list[Option]:
        texts = [item.text for item in self.items] + [item.text for item in self.distractors]
        return list(map(make_option, texts))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {option.key: name_option(option) for option in self._options}

    @cached_property
    def _earlier(self) -> dict[str, set[str]]:
        """The items that have to come before each item, by the `key` names that clients get."""
        sent_as = {item.key: make_option(item.text).key for item in self.items}
        is_partial = any(item.after is not None for item in self.items)
        earlier: dict[str, set[str]] = {}
        for item in self.items:
            direct = [sent_as[key] for key in item.after or ()] if is_partial else list(earlier)
            earlier[sent_as[item.key]] = set(direct).union(*(earlier[key] for key in direct))
        return earlier

    def _count_pairs(self, placed: Sequence[str]) -> tuple[int, int]:
        """Of the pairs whose order matters, count those that are right and those that aren't."""
        pairs = list(combinations([key for key in placed if key in self._earlier], 2))
        return (
            sum(first in self._earlier[second] for first, second in pairs),
            sum(second in self._earlier[first] for first, second in pairs),
        )

    def _write_order(self, placed: Sequence[str]) -> str:
        return " → ".join(self._names[key] for key in placed)


def _explain(*, swapped: int, missing: int, extra: int) -> str | None:
    """Say what sort of thing is wrong, and not where."""
    notes = [
        f"{one if count == 1 else f'{count} {several}'}."
        for count, one, several in (
            (swapped, "One pair is the wrong way round", "pairs are the wrong way round"),
            (missing, "One item is missing", "items are missing"),
            (extra, "One item doesn't belong", "items don't belong"),
        )
        if count
    ]
    return f"<p>{' '.join(notes)}</p>" if notes else None
