"""The ways in which people shorten numbers as they work by hand."""

from dataclasses import dataclass, replace
from functools import cache

from quizzes.grading.working.intervals import Mode, Rounding
from quizzes.grading.working.steps import Rounded


@dataclass(frozen=True, eq=False)
class Habit:
    rounding: Rounding
    # The least prominent steps that may be rounded.
    starts_at: Rounded = Rounded.IN_PASSING
    # Otherwise each named result is rounded or not, as any other step is.
    rounds_every_result: bool = False
    # Whether one step of a family may be rounded and the next not, as x̄ and ȳ may.
    is_uneven: bool = False
    avoids_shortcuts: bool = False

    def may_round(self, step: Rounded) -> bool:
        return step >= self.starts_at


Habits = tuple[Habit, ...]

_TIES = (Mode.TIES_AWAY_FROM_ZERO, Mode.TIES_TO_EVEN)

DECIMALS: Habits = tuple(
    Habit(Rounding(digits, mode=mode)) for mode in Mode for digits in (2, 3, 4)
)
UNEVEN_DECIMALS = tuple(replace(habit, is_uneven=True) for habit in DECIMALS)
# Means and coefficients at one decimal, and nothing else rounded.
ROUGH = Habit(Rounding(1), starts_at=Rounded.ROUGHLY)
RESULTS_TO_TWO_FIGURES = tuple(
    Habit(Rounding(2, figures=True, mode=mode), starts_at=Rounded.AS_RESULT) for mode in _TIES
)
TWO_FIGURES_OR_WHOLE = Habit(Rounding(2, figures=True, keeps_whole=True))
# By the figures kept.
ANY_STEPS_TO_FIGURES = {
    digits: tuple(
        Habit(Rounding(digits, figures=True, mode=mode), is_uneven=True, avoids_shortcuts=True)
        for mode in _TIES
    )
    for digits in (2, 3, 4)
}
EVERY_RESULT_TO_FIGURES = {
    digits: tuple(
        Habit(
            Rounding(digits, figures=True, mode=mode),
            rounds_every_result=True,
            avoids_shortcuts=mode is Mode.CUT_OFF,
        )
        for mode in Mode
    )
    for digits in (3, 4)
}


def drop_cutting_at_figures(habits: Habits) -> Habits:
    return tuple(habit for habit in habits if not (habit.rounding.figures and _cuts_off(habit)))


@cache
def limit_shortcuts(habits: Habits) -> Habits:
    """Allow shortcuts only for the habits that round to decimals."""
    return tuple(
        replace(habit, avoids_shortcuts=habit.rounding.figures or _cuts_off(habit))
        for habit in habits
    )


def _cuts_off(habit: Habit) -> bool:
    return habit.rounding.mode is Mode.CUT_OFF
