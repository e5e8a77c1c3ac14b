"""What every kind of question has in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from pydantic import Field

from quizzes.grading.fields import Settings
from quizzes.grading.results import AskAgain, Malformed, Marking, PartFault
from quizzes.grading.typed.errors import NotRead
from quizzes.grading.typed.numbers import Reading, read_number

Response = Mapping[str, object]

_PRESENTATION = {"stars", "label", "labels", "fresh", "shuffle", "mistakes"}


@dataclass(frozen=True)
class Part:
    name: str
    label: str
    # Which control a client draws: number, choice, rating and so on.
    input: str
    precision: str | None = None


@dataclass(frozen=True)
class Option:
    key: str
    html: str


@dataclass(frozen=True)
class Face:
    """All that a learner sees of a question, besides its prompt. Never the key."""

    parts: Sequence[Part]
    choices: Sequence[Option] = ()
    data: Mapping[str, object] | None = None
    # Generated from the settings: the table of data, the conventions in force.
    given_html: str = ""


class Kind(Settings):
    """A question's settings, which know how to show and mark themselves."""

    needs_solution: ClassVar[bool] = False
    self_rated: ClassVar[bool] = False
    # Whether it comes back in Review, and counts towards completing its lesson.
    makes_card: ClassVar[bool] = True

    # The settings that decide a mark without changing what was asked.
    marking_settings: ClassVar[frozenset[str]] = frozenset({"answer", "figures", "tolerance"})

    # The parts of a response that are sets of keys, where a repeat means nothing.
    key_parts: ClassVar[frozenset[str]] = frozenset({"choice", "ticked"})

    stars: Annotated[int, Field(ge=1, le=3)] | None = None

    def show(self, seed: str) -> Face:
        """`seed` differs between variants, and orders whatever is shuffled."""
        raise NotImplementedError

    def remove_padding(self, response: Response) -> dict[str, Any]:
        """Return the response as it is marked and stored: without what can't affect the mark.

        It hasn't been checked yet, so anything of the wrong shape is left for `mark` to refuse.
        """
        return {
            name: _remove_padding(value, name in self.key_parts) for name, value in response.items()
        }

    def mark(self, response: Response) -> Marking:
        """Raises Malformed or AskAgain where there is no mark to give."""
        raise NotImplementedError

    def model_response(self) -> Response:
        """A response that earns full marks."""
        raise NotImplementedError

    def write_solution(self, response: Response | None) -> str:
        """The generated part of the solution, as HTML."""
        return ""

    def list_rubric(self) -> Sequence[Option]:
        """The points to tick, which are part of the solution."""
        return ()

    def take_draft(self, response: Response) -> str | None:
        """What the learner wrote before asking for the solution, if that is worth keeping."""
        return None

    def follow_up(self, response: Response) -> Mapping[str, object] | None:
        """What a marked response reveals, right or wrong."""
        return None

    def is_finished_by(self, response: Response) -> bool:
        """Whether the solution would spoil nothing that is still to be answered."""
        return True

    def describe_marking(self) -> object:
        """Differs between two revisions if they could mark the same response differently."""
        return self.model_dump(mode="json", include=set(self.marking_settings))

    def describe_data(self) -> object:
        """Differs between two revisions if they ask about different things."""
        return self.model_dump(mode="json", exclude=_PRESENTATION | self.marking_settings)

    def draw_variants(self, seed: str) -> list[dict[str, Any]]:
        """The settings that change in each variant after the author's own."""
        return []


def _remove_padding(value: object, is_keys: bool) -> object:
    if isinstance(value, str):
        return value.strip()
    if not isinstance(value, list):
        return value
    if is_keys:
        return list(dict.fromkeys(value)) if all(isinstance(key, str) for key in value) else value
    return [item.strip() if isinstance(item, str) else item for item in value]


def check_parts(response: Response, names: Sequence[str], optional: Sequence[str] = ()) -> None:
    for name in response:
        if name not in names and name not in optional:
            raise Malformed(name[:80], f"This question has no such part. Send {', '.join(names)}.")
    for name in names:
        if name not in response:
            raise Malformed(name, "This part is missing.")


def take_keys(value: object, part: str, known: Sequence[str]) -> set[str]:
    if not isinstance(value, list) or any(key not in known for key in value):
        raise Malformed(part, f"Send a list of keys from {', '.join(sorted(known))}.")
    return set(value)


def refuse_repeats(keys: Sequence[str]) -> None:
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise ValueError(f"the key “{repeated}” is used twice. Rename one.")


def take_text(value: object, part: str) -> str:
    """Return what was typed in a box. A JSON number stands for its digits."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise Malformed(part, "Send what the learner typed, as a string.")
    return str(value)


def read_part(text: str, part: str) -> Reading:
    try:
        return read_number(text)
    except NotRead as error:
        raise AskAgain(PartFault(part, error.code, str(error))) from error


def take_prose(value: object, part: str, longest: int) -> str:
    text = take_text(value, part)
    if not text.strip():
        raise AskAgain(PartFault(part, "unreadable", "This is empty. Type an answer."))
    if len(text) > longest:
        message = f"That is too long: the limit is {longest:,} characters."
        raise AskAgain(PartFault(part, "unreadable", message))
    return text
