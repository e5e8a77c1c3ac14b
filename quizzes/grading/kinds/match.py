"""A question answered by choosing, for each item, the option that goes with it."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, PlainValidator, model_validator

from quizzes.grading.answer_keys import KeyEntry
from quizzes.grading.display import Option, Part, QuestionDisplay, ShownData
from quizzes.grading.fields import Html, SettingError, Settings, Slug
from quizzes.grading.kinds.base import Kind, refuse_repeats
from quizzes.grading.responses import CheckedResponse, Response, ResponseModel
from quizzes.grading.results import AskAgain, Malformed, Marking, PartFault, TicksMark, Verdict
from quizzes.grading.roles import DATA, KEY
from quizzes.grading.shuffling import (
    Distractor,
    draw_reshuffles,
    make_option,
    name_option,
    refuse_same_texts,
    shuffle_options,
)

MAX_PAIRS = 50


class Pair(Settings):
    model_config = ConfigDict(serialize_by_alias=True)

    key: Slug
    text: Html
    # Several pairs may have the same one, which is then offered once.
    partner: Annotated[Html, Field(alias="with")]


def _check_pairing(value: object) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value.values()):
        raise ValueError("Send an object with the key of an option for the key of each item.")
    return value


class MatchResponse(ResponseModel):
    match: Annotated[
        dict[str, str], PlainValidator(_check_pairing, json_schema_input_type=dict[str, str])
    ] = Field(description="A key of the question's `choices`, for each key of `data.items`.")


class MatchItem(ShownData):
    key: str
    html: str
    text: str


class MatchData(ShownData):
    items: list[MatchItem]


class MatchKind(Kind):
    response_models = (MatchResponse,)
    data_models = (MatchData,)
    inputs = ("match",)

    # The texts on each side are data. Which goes with which is the key.
    pairs: Annotated[tuple[Pair, ...], Field(min_length=1, max_length=MAX_PAIRS), KEY, DATA]
    distractors: Annotated[tuple[Distractor, ...], Field(max_length=MAX_PAIRS), KEY, DATA] = ()

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        refuse_repeats([pair.key for pair in self.pairs])
        refuse_same_texts([make_option(pair.text) for pair in self.pairs])
        for distractor in self.distractors:
            if (option := make_option(distractor.text)).key in self._right.values():
                raise SettingError(
                    "distractors", f"“{name_option(option)}” is in a pair too. Remove it here."
                )
        if len(self._options) < 2:
            raise ValueError("there is only one option to choose. Add a pair or a distractor.")
        return self

    def show(self, seed: str) -> QuestionDisplay:
        items = shuffle_options(self._items.values(), f"{seed} items")
        in_line = list(dict.fromkeys(self._right[item.key] for item in items))

        def is_answer(shuffled: Sequence[Option]) -> bool:
            used = [option.key for option in shuffled if option.key in in_line]
            return len(used) > 2 and used == in_line

        shown = [MatchItem(key=item.key, html=item.html, text=item.text) for item in items]
        return QuestionDisplay(
            [Part("match", "Choose what goes with each", "match")],
            shuffle_options(self._options.values(), seed, is_answer),
            MatchData(items=shown),
        )

    def draw_variants(self, seed: str) -> list[dict[str, Any]]:
        return draw_reshuffles()

    def check_response(self, response: Response) -> CheckedResponse:
        checked = super().check_response(response)
        for sent, known, name in (
            (checked["match"].keys(), self._items, "items"),
            (checked["match"].values(), self._options, "options"),
        ):
            if any(key not in known for key in sent):
                raise Malformed("match", f"The keys of the {name} are {', '.join(sorted(known))}.")
        return checked

    def mark_checked(self, response: CheckedResponse) -> Marking:
        chosen: dict[str, str] = response["match"]
        if len(chosen) < len(self._items):
            raise AskAgain(PartFault("match", "unreadable", "Choose an option for every item."))
        # Sorted, so that a mark says nothing of the order that the author wrote.
        ticks = {
            key: Verdict.RIGHT if chosen[key] == self._right[key] else Verdict.WRONG
            for key in sorted(chosen)
        }
        score = Fraction(list(ticks.values()).count(Verdict.RIGHT), len(ticks))
        verdict = Verdict.RIGHT if score == 1 else Verdict.WRONG
        part = TicksMark(verdict, self._write_pairing(chosen), ticks=ticks)
        return Marking({"match": part}, score, score == 1)

    @property
    def guess_chance(self) -> float:
        return 1 / math.perm(len(self._options), len(set(self._right.values())))

    def model_response(self) -> Response:
        return {"match": dict(self._right)}

    def write_solution(self, response: Response | None) -> str:
        rows = "".join(
            f"<tr><td>{pair.text}</td><td>{pair.partner}</td></tr>" for pair in self.pairs
        )
        head = '<tr><th scope="col">Item</th><th scope="col">Goes with</th></tr>'
        return f"<table><thead>{head}</thead><tbody>{rows}</tbody></table>"

    def describe_marking(self) -> dict[str, Any]:
        return super().describe_marking() | {"pairs": self._right}

    def describe_data(self) -> dict[str, Any]:
        return super().describe_data() | {"items": sorted(self._items)}

    def asks_the_same_as(self, earlier: Self) -> bool:
        # Correcting a pair can leave its old option unused, and so no longer on offer.
        return super().asks_the_same_as(earlier) and self._options.keys() <= earlier._options.keys()

    def describe_response(self, response: Response) -> str:
        return self._write_pairing(self.check_response(response)["match"])

    def list_key(self) -> list[KeyEntry]:
        return [
            KeyEntry(pair.key, name_option(make_option(pair.text)), make_option(pair.partner).text)
            for pair in self.pairs
        ]

    def agrees_with_key(self, key: KeyEntry, value: object) -> bool:
        return str(value).split() == key.value.split()

    @cached_property
    def _items(self) -> dict[str, Option]:
        return {item.key: item for item in (make_option(pair.text) for pair in self.pairs)}

    @cached_property
    def _options(self) -> dict[str, Option]:
        texts = [pair.partner for pair in self.pairs] + [item.text for item in self.distractors]
        return {option.key: option for option in map(make_option, texts)}

    @cached_property
    def _right(self) -> dict[str, str]:
        """The option for each item, by the keys that clients have."""
        return {make_option(pair.text).key: make_option(pair.partner).key for pair in self.pairs}

    @cached_property
    def _names(self) -> dict[str, str]:
        return {key: name_option(option) for key, option in (self._items | self._options).items()}

    def _write_pairing(self, chosen: Mapping[str, str]) -> str:
        pairs = (
            f"{self._names[item]} → {self._names.get(option, '(an option since removed)')}"
            for item, option in chosen.items()
        )
        return "; ".join(sorted(pairs))
