"""Marks textbook slips, and random wrong values, as a learner's answers would be marked."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from random import Random

import yaml

from quizzes.grading.figures import write_rounded
from quizzes.grading.marking_values import write_answer
from quizzes.grading.precision import Precision
from quizzes.grading.results import AskAgain, PartMark, Verdict
from quizzes.grading.slips.finder import SlipFinder
from quizzes.grading.slips.marking import SlipMarker
from quizzes.grading.steps.settings import WithSteps


class Outcome(StrEnum):
    NAMED = "named"
    OFFERED = "offered as a possibility"
    UNNAMED = "wrong, with no name"
    NOT_WRONG = "accepted or sent back"


@dataclass(frozen=True)
class Exercise:
    title: str
    finder: SlipFinder
    # The step, the wrong expression, and the step that is asked if it is a later one.
    slips: list[list[str]]


def load(name: str) -> list[Exercise]:
    exercises = []
    for title, written in yaml.safe_load(
        Path(__file__).with_name(f"{name}.yaml").read_text()
    ).items():
        slips = written.pop("slips")
        settings = WithSteps.model_validate(written)
        exercises.append(Exercise(title, SlipFinder(settings.draw, settings.steps), slips))
    return exercises


def mark(finder: SlipFinder, name: str, typed: str) -> PartMark | None:
    try:
        return SlipMarker(finder).mark(name, typed, Precision())
    except AskAgain:
        return None


def classify(result: PartMark | None) -> Outcome:
    if result is None or result.verdict is not Verdict.WRONG:
        return Outcome.NOT_WRONG
    return (
        Outcome.NAMED
        if result.mistake
        else Outcome.OFFERED
        if result.candidates
        else Outcome.UNNAMED
    )


def try_slips(exercises: list[Exercise], figures: int) -> Iterator[tuple[str, PartMark | None]]:
    """Yield each slip in words, with the mark of its value typed to so many figures."""
    for exercise in exercises:
        draw = exercise.finder.draw
        for step, wrong, *later in exercise.slips:
            asked = later[0] if later else step
            value = draw.replace({step: draw.plan.read(str(wrong))}).value(asked)
            typed = write_answer(value, write=lambda entry: write_rounded(entry, figures))
            words = f"{exercise.title}: {step} = {wrong}, so {asked} = {typed}"
            yield words, mark(exercise.finder, asked, typed)


def try_random_values(
    exercises: list[Exercise], figures: int, tries: int, spread: float
) -> Counter[Outcome]:
    """Try values of the key's sign, spread evenly on a log scale to `spread` times either side."""
    random, outcomes = Random(1), Counter[Outcome]()
    for exercise in exercises:
        draw = exercise.finder.draw
        for name in draw.plan.steps:
            if isinstance(key := draw.value(name), Fraction):
                for _ in range(tries):
                    value = float(key) * spread ** random.uniform(-1, 1)
                    typed = f"{value:.{figures - 1}e}"
                    outcomes[classify(mark(exercise.finder, name, typed))] += 1
    del outcomes[Outcome.NOT_WRONG]
    return outcomes
