"""A run of predictions: before each gradient step plays, the learner says what it will do."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from operator import not_
from typing import Annotated, Self

from pydantic import ConfigDict, Field, ValidationInfo, field_validator, model_validator

from courses.markup.maths import typeset
from quizzes.grading.answer_keys import KeyEntry, compare_numbers
from quizzes.grading.display import Part, QuestionDisplay, RunProgress
from quizzes.grading.fields import Exact, Settings
from quizzes.grading.figures import to_decimal, write_decimal, write_plain, write_typeable
from quizzes.grading.kinds.base import Kind
from quizzes.grading.precision import Precision, Target
from quizzes.grading.regression import descent_models as shown
from quizzes.grading.regression.descent import Position, locate, take_step
from quizzes.grading.regression.fit import Design
from quizzes.grading.regression.problem import Problem
from quizzes.grading.regression.settings import Data, GivenLine, check_sizes, load_data_file
from quizzes.grading.regression.steps.descent import RESULTS, build_working
from quizzes.grading.regression.table import Labels
from quizzes.grading.regression.worked import write_line
from quizzes.grading.responses import (
    CheckedResponse,
    Response,
    read_part,
    take_text,
)
from quizzes.grading.results import Malformed, Marking, Verdict
from quizzes.grading.roles import DATA, WORDING
from quizzes.grading.rules import Expected, Mistake, judge, mark_with_feedback
from quizzes.grading.steps.settings import MAX_STEPS as MAX_NAMED
from quizzes.grading.steps.settings import StepSettings
from quizzes.grading.tables import write_table
from quizzes.grading.working.follow_through import OwnWork
from quizzes.grading.working.steps import Working

MAX_STEPS = 20
DIRECTIONS = ("up", "down", "same")

_FIGURES_SHOWN = 6
_NAMES = {"slope": "the slope w", "intercept": "the intercept b", "loss": "the loss"}


class Step(Settings):
    ask: shown.Quantity
    # Ask for the new value, and not only for its direction.
    value: bool = False

    @model_validator(mode="before")
    @classmethod
    def _allow_a_word(cls, value: object) -> object:
        return {"ask": value} if isinstance(value, str) else value


class DescentKind(Precision, Kind):
    response_models = (shown.DescentResponse,)
    data_models = (shown.DescentData,)
    reply_models = (shown.FollowUp, shown.PlayedStep, shown.NextStep)
    inputs = ("step", "prediction")
    makes_card = False
    takes_names = ("data", "start", "rate")
    model_config = ConfigDict(serialize_by_alias=True)

    labels: Annotated[Labels, WORDING] = Labels()
    data: Annotated[Data, DATA]
    start: Annotated[GivenLine, DATA] = GivenLine(slope=Fraction(0))
    rate: Annotated[Exact, DATA]
    # Here `steps` are the steps of descent, so an author writes named steps as `working`.
    predictions: Annotated[
        tuple[Step, ...], Field(alias="steps", min_length=1, max_length=MAX_STEPS), DATA
    ]
    steps: Annotated[
        dict[str, StepSettings], Field(alias="working", max_length=MAX_NAMED, exclude_if=not_)
    ] = {}

    @field_validator("predictions", mode="before")
    @classmethod
    def _refuse_named_steps(cls, value: object) -> object:
        if isinstance(value, dict):
            raise ValueError("in descent this lists what is asked. Put named steps in `working`.")
        return value

    @field_validator("data", mode="before")
    @classmethod
    def _load_file(cls, value: object, info: ValidationInfo) -> object:
        return load_data_file(value, info)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.data.x[0]) != 1:
            raise ValueError("descent fits a line, so each x is one number.")
        if self.rate <= 0:
            raise ValueError("the learning `rate` has to be above 0.")
        check_sizes([self.rate])
        if self._path[-1].loss > 10**100:
            raise ValueError("the loss passes 1e100. Lower the `rate`, or take fewer steps.")
        return self

    def show(self, seed: str) -> QuestionDisplay:
        return self._show_step(1)

    def show_before(self, response: Response, seed: str) -> QuestionDisplay:
        return self._show_step(self._take_step_number(response))

    def _show_step(self, number: int) -> QuestionDisplay:
        line = typeset(write_line(self.start.intercept, self.start.slope))
        given = (
            f"<p>Descent on the mean squared error starts from {line}, "
            f"with a learning rate of {write_plain(self.rate)}.</p>"
        )
        data = self.data.model_dump(mode="json") | {"rate": write_plain(self.rate)}
        return QuestionDisplay(
            [
                Part("step", "Which step", "step"),
                Part("prediction", "Your prediction", "prediction"),
            ],
            data=shown.DescentData(**data, of=len(self.predictions), next=self._pose(number)),
            given_html=self.data.write_html(self.labels) + given,
        )

    def _pose(self, number: int) -> shown.NextStep:
        """Return the question that comes before a step."""
        step = self.predictions[number - 1]
        name = _NAMES[step.ask]
        return shown.NextStep(
            step=number,
            ask=step.ask,
            label=f"What is {name} after this step?"
            if step.value
            else f"Which way does {name} move?",
            choices=None if step.value else list(DIRECTIONS),
            precision=self.state_precision() if step.value else None,
            before=_write_position(self._path[number - 1]),
        )

    def _pose_after(self, number: int) -> shown.NextStep | None:
        return self._pose(number + 1) if number < len(self.predictions) else None

    def _play(self, number: int) -> shown.Step:
        before, after = self._path[number - 1 : number + 1]
        return shown.Step(
            step=number,
            before=_write_position(before),
            gradient=shown.Gradient(
                slope=_write(before.gradient_slope), intercept=_write(before.gradient_intercept)
            ),
            after=_write_position(after),
        )

    def mark_checked(self, response: CheckedResponse) -> Marking:
        number = self._take_step_number(response)
        step, text = self.predictions[number - 1], take_text(response["prediction"], "prediction")
        before, after = self._path[number - 1 : number + 1]
        old, new = getattr(before, step.ask), getattr(after, step.ask)
        # The learner sees the line to six figures, and may rightly work from those.
        seen = locate(
            self._design, Fraction(_write(before.slope)), Fraction(_write(before.intercept))
        )
        if step.value:
            uphill = getattr(take_step(self._design, before, -self.rate), step.ask)
            feedback = "{yours} comes from stepping along the gradient. Descent steps against it."
            work = OwnWork(self._find_working(number))
            work.record("slope", [seen.slope], right=True)
            work.record("intercept", [seen.intercept], right=True)
            mistakes = [Mistake("uphill", uphill, feedback)]
            expected = Expected(Target(new), mistakes, work, RESULTS[step.ask])
            part = judge("prediction", read_part(text, "prediction"), expected, self)
        elif (text := text.lower()) in DIRECTIONS:
            from_seen = getattr(take_step(self._design, seen, self.rate), step.ask)
            right = text in (
                _find_direction(old, new),
                _find_direction(getattr(seen, step.ask), from_seen),
            )
            feedback = f"The step takes {_NAMES[step.ask]} from {_write(old)} to {_write(new)}."
            part = mark_with_feedback(Verdict.RIGHT if right else Verdict.WRONG, text, feedback)
        else:
            raise Malformed("prediction", f"Send one of {', '.join(DIRECTIONS)}.")
        return Marking.add_up({"prediction": part})

    def _take_step_number(self, response: Response) -> int:
        number = str(response.get("step"))
        if number not in map(str, range(1, len(self.predictions) + 1)):
            raise Malformed("step", f"Send a step from 1 to {len(self.predictions)}.")
        return int(number)

    def follow_up(self, response: Response) -> shown.FollowUp:
        number = self._take_step_number(response)
        return shown.FollowUp(
            of=len(self.predictions), played=self._play(number), next=self._pose_after(number)
        )

    def resume(self, answers: Iterable[tuple[Response, bool]]) -> RunProgress:
        # Once a step has played its outcome is known, so only the first prediction counts.
        first: dict[int, bool] = {}
        for response, correct in answers:
            first.setdefault(self._take_step_number(response), correct)
        played: list[shown.PlayedStep] = []
        while (number := len(played) + 1) in first:
            played.append(shown.PlayedStep(**dict(self._play(number)), correct=first[number]))
        right = sum(step.correct for step in played)
        return RunProgress(len(self.predictions), right, played, self._pose_after(len(played)))

    def is_finished_by(self, response: Response) -> bool:
        return self._take_step_number(response) == len(self.predictions)

    def model_response(self) -> Response:
        return self.predict(len(self.predictions))

    def predict(self, number: int) -> Response:
        """Return the right response to a step."""
        step = self.predictions[number - 1]
        old, new = (getattr(item, step.ask) for item in self._path[number - 1 : number + 1])
        prediction = write_typeable(new) if step.value else _find_direction(old, new)
        return {"step": number, "prediction": prediction}

    def write_solution(self, response: Response | None) -> str:
        headings = ["w", "b", "L", r"\partial L/\partial w", r"\partial L/\partial b"]
        rows = (
            [str(number), *(_write(value).replace("-", "−") for value in vars(position).values())]
            for number, position in enumerate(self._path)
        )
        table = write_table(["After step", *map(typeset, headings)], rows, len(self._path))
        rate = write_plain(self.rate)
        return f"<p>Each step subtracts {rate} times its derivative from w and from b.</p>{table}"

    def list_key(self) -> list[KeyEntry]:
        return [
            KeyEntry(str(number), f"Step {number}", str(self.predict(number)["prediction"]))
            for number in range(1, len(self.predictions) + 1)
        ]

    def name_expected(self, expected: object) -> Mapping[str, object]:
        if isinstance(expected, dict):
            return expected
        values = expected if isinstance(expected, list) else [expected]
        return {str(number): value for number, value in enumerate(values, start=1)}

    def check_expected(self, name: str, value: object) -> None:
        if name not in map(str, range(1, len(self.predictions) + 1)):
            raise ValueError(f"the steps are numbered from 1 to {len(self.predictions)}.")
        super().check_expected(name, value)

    def agrees_with_key(self, key: KeyEntry, value: object) -> bool:
        same = compare_numbers(key.value, value)
        return self.mark({"step": key.name, "prediction": value}).correct if same is None else same

    def _find_working(self, number: int) -> Working:
        if number not in self._workings:
            before = self._path[number - 1]
            start = Problem(self.data.features, self.data.y, given=(before.intercept, before.slope))
            self._workings[number] = build_working(start, self.rate)
        return self._workings[number]

    @cached_property
    def _workings(self) -> dict[int, Working]:
        return {}

    @cached_property
    def _design(self) -> Design:
        return Design(self.data.features, self.data.y)

    @cached_property
    def _path(self) -> list[Position]:
        path = [locate(self._design, self.start.slope, self.start.intercept)]
        for _ in self.predictions:
            path.append(take_step(self._design, path[-1], self.rate))
        return path


def _find_direction(old: Fraction, new: Fraction) -> str:
    return "up" if new > old else "down" if new < old else "same"


def _write(value: Fraction) -> str:
    return write_decimal(to_decimal(value, _FIGURES_SHOWN))


def _write_position(position: Position) -> shown.Position:
    return shown.Position(**{name: _write(getattr(position, name)) for name in _NAMES})
