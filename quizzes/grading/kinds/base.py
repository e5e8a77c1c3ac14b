"""The contract of a kind of question. CONTRIBUTING.md says how to add one."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from quizzes.grading.answer_keys import KeyEntry, NamedMistake
from quizzes.grading.display import Option, QuestionDisplay, RunProgress, ShownData
from quizzes.grading.kinds.settings_template import SettingsTemplate
from quizzes.grading.responses import CheckedResponse, Response, ResponseModel, check_shape
from quizzes.grading.results import AskAgain, Marking
from quizzes.grading.roles import DATA, KEY, WORDING, list_roles, select_settings
from quizzes.grading.steps.drawing import CountClashes
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.marking import StepMarker
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.settings import StepSettings

# Among the settings, but never written by an author.
NOT_FOR_AUTHORS = ("drawn", "with_names", "names_shown", "part_changes", "arithmetic")


class Kind(SettingsTemplate):
    """A question's settings, which know how to show, mark and describe themselves.

    A kind knows nothing of prompts, variants or storage, so one kind can hold others.
    """

    # The API's schema is generated from these.
    response_models: ClassVar[Sequence[type[ResponseModel]]]
    data_models: ClassVar[Sequence[type[ShownData]]] = ()
    # What it sends besides its display: in `follow_up` and `resume`.
    reply_models: ClassVar[Sequence[type[ShownData]]] = ()
    # Every `input` that its parts can have.
    inputs: ClassVar[Sequence[str]]

    needs_solution: ClassVar[bool] = False
    self_rated: ClassVar[bool] = False
    # Whether it comes back in Review, and counts towards completing its lesson.
    makes_card: ClassVar[bool] = True
    # Stands in for `guess_chance` where loading each question would cost too much.
    usual_guess_chance: ClassVar[float] = 0

    stars: Annotated[Annotated[int, Field(ge=1, le=3)] | None, WORDING] = None
    # The names and entries, such as y[2], whose values the prompt shows, and so feedback may.
    # None stands for every given.
    names_shown: Annotated[frozenset[str] | None, Field(exclude=True), WORDING] = None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """Refuse a kind with a setting whose edits would go unnoticed."""
        super().__pydantic_init_subclass__(**options)
        for name, roles in list_roles(cls).items():
            for role, method in ((KEY, "describe_marking"), (DATA, "describe_data")):
                if len(roles) > 1 and role in roles and getattr(cls, method) is vars(Kind)[method]:
                    raise TypeError(
                        f"{cls.__name__}.{name} has several roles. Extend {method} with its share."
                    )

    # Numbers

    @property
    def has_constant_key(self) -> bool:
        """Whether `answer` is a plain value, where it could be worked out from drawn numbers."""
        return False

    def check_draw(self, draw: Draw) -> None:
        """Raise ValueError if this template can't be asked with these numbers."""
        self.sketch(draw)

    def make_clash_counter(self) -> CountClashes | None:
        """Return a function that counts the slips whose values on draws could pass for the key."""
        return None

    # Showing

    def show(self, seed: str) -> QuestionDisplay:
        """`seed` differs between variants, and orders whatever is shuffled. Clients know it."""
        raise NotImplementedError

    def show_before(self, response: Response, seed: str) -> QuestionDisplay:
        """Return what the learner was looking at when they gave a stored response."""
        return self.show(seed)

    def draw_variants(self, seed: str) -> list[dict[str, Any]]:
        """Return the settings that change in each variant, where no `given` is drawn."""
        return []

    def write_solution(self, response: Response | None) -> str:
        """Return the generated part of the solution, as HTML. The response is unchecked."""
        return ""

    def list_rubric(self) -> Sequence[Option]:
        """Return the points to tick, which are part of the solution."""
        return ()

    # Marking

    def check_response(self, response: Response) -> CheckedResponse:
        """Return the response as it is marked and stored, or raise Malformed."""
        return check_shape(self.response_models[0], response)

    def mark(self, response: Response) -> Marking:
        """Raises Malformed or AskAgain where there is no mark to give."""
        return self.mark_checked(self.check_response(response))

    def mark_checked(self, response: CheckedResponse) -> Marking:
        """In a regrade, it was an earlier revision that checked the response."""
        raise NotImplementedError

    def model_response(self) -> Response:
        """Return a response that earns full marks."""
        raise NotImplementedError

    @property
    def guess_chance(self) -> float:
        """The chance that a response picked at random is right."""
        return 0

    def take_draft(self, response: Response) -> str | None:
        """Return what the learner wrote before asking for the solution, if it is worth keeping."""
        return None

    def find_share(self, name: str) -> Fraction:
        """Return the share of the score that one entry of a response is worth."""
        return Fraction(1, len(self.model_response()))

    # Questions that hold others, and those that they hold

    @property
    def gap_names(self) -> Sequence[str]:
        """The parts whose inputs the prompt may place, with [[name]]."""
        return ()

    @property
    def asked_step(self) -> StepSettings | None:
        """Its answer as an expression over the names, if it is one, with how that is asked for."""
        return None

    @property
    def conditions(self) -> Sequence[Calculation | bool]:
        """When each of its choices is right."""
        return ()

    def mark_along(self, response: CheckedResponse, marker: StepMarker, step: str) -> Marking:
        """`marker` has the learner's earlier values, and knows `asked_step` by the name `step`."""
        return self.mark_checked(response)

    # Questions that are answered a step at a time

    def follow_up(self, response: Response) -> ShownData | None:
        """Return what a marked response reveals, right or wrong."""
        return None

    def is_finished_by(self, response: Response) -> bool:
        """Say whether the solution would spoil nothing that is still to be answered."""
        return True

    def resume(self, answers: Iterable[tuple[Response, bool]]) -> RunProgress | None:
        """`answers` has each response so far, oldest first, and whether it was right."""
        return None

    # Edits. These leave out any setting that has several roles: its kind adds each piece itself.

    def describe_marking(self) -> dict[str, Any]:
        """Return a value that differs between revisions that could mark a response differently."""
        marking = self.model_dump(mode="json", include=select_settings(type(self), KEY))
        if self.plan.names:
            marking["the working"] = {
                name: repr(given.first) for name, given in self.given.items() if not given.is_drawn
            } | {name: step.model_dump(exclude={"label"}) for name, step in self.steps.items()}
        return marking

    def describe_data(self) -> dict[str, Any]:
        """Return a value that differs between two revisions if they ask about different things."""
        data = select_settings(type(self), DATA) - self.with_names.keys()
        return self.model_dump(mode="json", include=data)

    def asks_the_same_as(self, earlier: Self) -> bool:
        """Say whether answers to an earlier revision can be marked against this one's key."""
        return self.describe_data() == earlier.describe_data()

    # For authors and staff

    def list_settings(self) -> dict[str, Any]:
        """Return the settings as the rows in which staff compare two revisions."""
        settings = self.stored | self.with_names
        for field in ("given", "steps"):
            for entry in settings.pop(self.spell(field), ()):
                settings |= {f"{self.spell(field)}: {name}": item for name, item in entry.items()}
        return {name: item for name, item in settings.items() if name not in NOT_FOR_AUTHORS}

    def describe_response(self, response: Response) -> str:
        """Return a stored response as a line of plain text."""
        return "; ".join(f"{name}: {_join(value, ', ')}" for name, value in response.items())

    def list_key(self) -> list[KeyEntry]:
        if self.self_rated:
            return []
        right = self.model_response()
        return [
            KeyEntry(part.name, part.label, _join(right[part.name], ", "))
            for part in self.show("").parts
        ]

    def list_mistakes(self) -> list[NamedMistake]:
        """Return the wrong answers that get feedback of their own."""
        return []

    def name_expected(self, expected: object) -> Mapping[str, object]:
        """Return the values of `expect:` by their names in the key, or raise ValueError."""
        if self.self_rated:
            raise ValueError("learners rate this question themselves, so it has no key.")
        if isinstance(expected, dict):
            return expected
        first, *others = self.list_key()
        if others:
            raise ValueError(f"name each value's part, as in {{{first.name}: …}}.")
        return {first.name: expected}

    def check_expected(self, name: str, value: object) -> None:
        """Raise ValueError or Malformed unless a value from `expect:` is the key."""
        entries = {entry.name: entry for entry in self.list_key()}
        if name not in entries:
            raise ValueError(f"there is no such part. Choose from {', '.join(entries)}.")
        key = entries[name]
        try:
            agrees = self.agrees_with_key(key, value)
        except AskAgain as error:
            raise ValueError(f"{error} The key is {key.value}.") from error
        if not agrees:
            raise ValueError(f"the key is {key.value}, not {_join(value, '; ')}.")

    def agrees_with_key(self, key: KeyEntry, value: object) -> bool:
        return self.mark({**self.model_response(), key.name: value}).correct


def _join(value: object, separator: str) -> str:
    if not isinstance(value, list):
        return str(value)
    # A matrix's rows are lists too.
    return separator.join(
        f"[{_join(item, ', ')}]" if isinstance(item, list) else str(item) for item in value
    )


def refuse_repeats(keys: Sequence[str]) -> None:
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise ValueError(f"the key “{repeated}” is used twice. Rename one.")
