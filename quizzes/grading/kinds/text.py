"""A question answered with a word or a phrase."""

import glob
import re
import unicodedata
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from html import escape
from typing import Annotated, Self

from pydantic import Field, model_validator

from quizzes.grading.answer_keys import NamedMistake, name_foreseen
from quizzes.grading.display import Part, QuestionDisplay
from quizzes.grading.fields import Foreseen, OneOrMore, Text
from quizzes.grading.kinds.others import Other, WithOthers, list_to_try
from quizzes.grading.responses import (
    CheckedResponse,
    Response,
    ResponseModel,
    Typed,
    take_prose,
)
from quizzes.grading.results import Marking, PartMark, Verdict
from quizzes.grading.roles import KEY, WORDING
from quizzes.grading.rules import mark_mistakes
from quizzes.grading.typed.characters import list_plain_forms

MAX_LENGTH = 500

_PLAIN_MARKS = str.maketrans("‘’“”–—−‐‑", "''\"\"-----")
WILDCARD = re.compile(r"(?<!\\)\*")


class WrongText(Foreseen):
    answer: Text


class OtherText(Other):
    answer: Text


class TextResponse(ResponseModel):
    text: Typed


class TextKind(WithOthers):
    response_models = (TextResponse,)
    inputs = ("text",)

    # Any one of these is right. The first is the one that the solution shows.
    answer: Annotated[tuple[Text, ...], OneOrMore, Field(min_length=1), KEY]
    case_sensitive: Annotated[bool, KEY] = False
    # In every answer, * then stands for any text and \* for an asterisk.
    wildcards: Annotated[bool, KEY] = False
    label: Annotated[Text, WORDING] = "Answer"
    mistakes: Annotated[tuple[WrongText, ...], WORDING] = ()
    others: Annotated[tuple[OtherText, ...], Field(max_length=100), KEY, WORDING] = ()

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        texts = [*self.answer, *(other.answer for other in self.others)]
        if not all(self.fold(text) and len(text) <= MAX_LENGTH for text in texts):
            raise ValueError(f"an answer has between 1 and {MAX_LENGTH} characters.")
        if not self.fold(self._write_example()):
            raise ValueError("the first answer is shown as the solution, so it needs more than *.")
        if not self.mark(self.model_response()).correct:
            raise ValueError("one of `others` comes first and takes the key's own marks away.")
        return self

    def show(self, seed: str) -> QuestionDisplay:
        return QuestionDisplay([Part("text", self.label, "text")])

    def mark_checked(self, response: CheckedResponse) -> Marking:
        typed = " ".join(take_prose(response["text"], "text", MAX_LENGTH).split())
        fits_key = self._fits_key(typed)
        for other in list_to_try(self.others, fits_key=fits_key):
            if self._fits(typed, other.answer):
                return other.mark("text", typed)
        if fits_key:
            return Marking.add_up({"text": self.add_feedback(PartMark(Verdict.RIGHT, typed))})
        fitting = (
            (item.name(position), item.feedback)
            for position, item in enumerate(self.mistakes, start=1)
            if self._fits(typed, item.answer)
        )
        return Marking.add_up({"text": mark_mistakes(typed, fitting)})

    def model_response(self) -> Response:
        return {"text": self._write_example()}

    def write_solution(self, response: Response | None) -> str:
        return f"<p>{escape(self.label)}: <strong>{escape(self._write_example())}</strong></p>"

    def list_mistakes(self) -> list[NamedMistake]:
        return name_foreseen(("", item.answer, item) for item in self.mistakes)

    def fold(self, text: str) -> str:
        return fold_text(text, case_sensitive=self.case_sensitive)

    def _write_example(self) -> str:
        if not self.wildcards:
            return self.answer[0]
        return "…".join(filter(None, _split_at_wildcards(self.answer[0]))).strip()

    @cached_property
    def _listed(self) -> list[str]:
        return [item.answer for item in self.mistakes] + [item.answer for item in self.others]

    @cached_property
    def _tells_forms_apart(self) -> bool:
        """Whether the author lists another form of the key, such as don´t beside don't."""
        return any(
            not self._fits_as_written(key, listed)
            and any(self._fits_as_written(*pair) for pair in self._pair_plain_forms(key, listed))
            for key in (*self.answer, self._write_example())
            for listed in self._listed
        )

    def _pair_plain_forms(self, typed: str, answer: str) -> list[tuple[str, str]]:
        forms = (list_plain_forms(text, self.case_sensitive) for text in (typed, answer))
        return list(dict.fromkeys(zip(*forms, strict=True)))

    def _pair_forms(self, typed: str, answer: str) -> list[tuple[str, str]]:
        plain = [] if self._tells_forms_apart else self._pair_plain_forms(typed, answer)
        return list(dict.fromkeys([(typed, answer), *plain]))

    def _fits_key(self, typed: str) -> bool:
        if any(self._fits(typed, answer) for answer in self.answer):
            return True
        # If the author lists a spelling separately from the key, the difference matters.
        if self.wildcards or any(self._fits(typed, answer) for answer in self._listed):
            return False
        pairs = (pair for answer in self.answer for pair in self._pair_forms(typed, answer))
        return any(self._fits_apart_from_punctuation(*pair) for pair in pairs)

    def _fits_apart_from_punctuation(self, typed: str, answer: str) -> bool:
        readings = [typed] if self.case_sensitive else [typed, _strip_quoting(self.fold(typed))]
        return _close_up(self.fold(answer)) in (_close_up(self.fold(text)) for text in readings)

    def _fits(self, typed: str, answer: str) -> bool:
        return any(self._fits_as_written(*pair) for pair in self._pair_forms(typed, answer))

    def _fits_as_written(self, typed: str, answer: str) -> bool:
        if not self.wildcards:
            return self.fold(typed) == self.fold(answer)
        # Folding takes the hyphen out of "well-known" but not out of "well-*", so try both ways.
        return _match(self.fold(typed), self.fold(answer)) or _match(
            _fold_characters(typed, self.case_sensitive),
            _fold_characters(answer, self.case_sensitive),
        )


def fold_text(text: str, *, case_sensitive: bool) -> str:
    """Remove the differences that keyboards make and that nobody means."""
    text = _fold_characters(text, case_sensitive)
    # A hyphen between words is a space. Between single letters it may be a minus.
    text = re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})", " ", text)
    return re.sub(r"(?<=\w)[.。]$", "", text)


def _strip_quoting(text: str) -> str:
    """Take off quotation marks, and a sentence's ending. After one letter, ! is a factorial."""
    text = re.sub(r"""^(["'])(.+)\1\.?$""", r"\2", text)
    return re.sub(r"(?<=[^\W\d]{3}) ?[.!]+$", "", text)


def _close_up(text: str) -> str:
    """Drop the spaces beside signs, and the hyphen beside a word, as in y-intercept."""
    text = re.sub(r"(?<=\W) | (?=\W)", "", text)
    return re.sub(r"(?<=[^\W\d])-(?=[^\W\d]{3})|(?<=[^\W\d]{3})-(?=[^\W\d])", " ", text)


@lru_cache(maxsize=1000)
def _fold_characters(text: str, case_sensitive: bool) -> str:
    text = "".join(
        unicodedata.normalize("NFKC", character)
        if unicodedata.decomposition(character).startswith("<wide>")
        else character
        for character in unicodedata.normalize("NFC", text).translate(_PLAIN_MARKS)
        if unicodedata.category(character) != "Cf"
    )
    text = " ".join(text.split())
    return text if case_sensitive else text.casefold()


def _split_at_wildcards(pattern: str) -> list[str]:
    return [piece.replace(r"\*", "*") for piece in WILDCARD.split(pattern)]


def _match(text: str, pattern: str) -> bool:
    return fnmatchcase(text, "*".join(map(glob.escape, _split_at_wildcards(pattern))))
