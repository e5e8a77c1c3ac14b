"""Decides whether correct working, rounded on the way, can lead to what a learner typed.

Outside the bound on all such working, it can't. Inside the bound and near the true value, it is
taken to. But a bound can be wide and mostly empty, as when two large moments cancel. So for a
value further off, the bound is split at the learner's decisions until a narrow piece holds the
value, or no piece does.

Where terms cancel, working that keeps only 3 or 4 figures can end almost anywhere. The length of
the typed value is then the evidence: such working ends in a value of that many figures.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

from quizzes.grading.working.bounds import Bound, Bounds, Decisions, Habit, OwnValues
from quizzes.grading.working.follow_through import OwnWork
from quizzes.grading.working.intervals import Interval, Mode, Rounding
from quizzes.grading.working.steps import Value, Working

_TIES = (Mode.TIES_AWAY_FROM_ZERO, Mode.TIES_TO_EVEN)
# Decimals with ties to even, or cut off later, land between two of these.
_ANY_MIXTURE = Habit(
    (
        *(Rounding(digits) for digits in (2, 3, 4)),
        *(Rounding(digits, figures=True) for digits in (3, 4)),
        Rounding(2, mode=Mode.CUT_OFF),
        Rounding(3, figures=True, mode=Mode.TIES_TO_EVEN),
        Rounding(4, figures=True, mode=Mode.TIES_TO_EVEN),
    )
)
_ROUNDING_DECIMALS = [
    Habit((Rounding(digits, mode=mode),)) for mode in _TIES for digits in (2, 3, 4)
]
_DECIMAL_HABITS = [
    *_ROUNDING_DECIMALS,
    *(Habit((Rounding(digits, mode=Mode.CUT_OFF),)) for digits in (2, 3, 4)),
]
_CAREFUL_HABITS = _DECIMAL_HABITS + [
    Habit((Rounding(digits, figures=True, mode=mode),), rounds_every_result=True)
    for mode in _TIES
    for digits in (3, 4)
]
# By the figures kept, for a learner who decides afresh at each step whether to round it.
_UNEVEN_HABITS = {
    digits: [Habit((Rounding(digits, figures=True, mode=mode),), is_uneven=True) for mode in _TIES]
    for digits in (3, 4)
}
# Two figures earn the mark, so some keep no more: at any operation, or in the named results.
_TWO_FIGURES = [Habit((Rounding(2, figures=True, mode=mode),)) for mode in _TIES]
_TWO_FIGURES_OR_WHOLE = Habit((Rounding(2, figures=True, keeps_whole=True),))
_TWO_FIGURE_RESULTS = [replace(habit, rounds_only_results=True) for habit in _TWO_FIGURES]
# This errs so far, and in so many ways, that it is believed only near the true value.
_CUTTING_FIGURES = [
    Habit((Rounding(digits, figures=True, mode=Mode.CUT_OFF),)) for digits in (3, 4)
]
_ROUGH_HABIT = Habit((), rough=(Rounding(1),))
# Its bound holds those of the rough habit and of all the decimal ones.
_ANY_DECIMALS = Habit(
    tuple(rounding for rounding in _ANY_MIXTURE.anywhere if not rounding.figures),
    _ROUGH_HABIT.rough,
)

# As shares of the true value: how far off is near, and how far off leaves no figure of it.
_NEAR = Fraction(1, 20)
_WILD = 1
_MOST_PIECES_A_HABIT = 120
_MOST_UNEVEN_PIECES = 400
_MOST_BOUNDS_KEPT = 500
_MOST_OUTER_BOUNDS_KEPT = 64
_LARGEST = 10**300


@dataclass(frozen=True)
class _Typed:
    value: float
    # The unit of its last figure, if it may itself be a rounding. Else 0.
    last_unit: float

    def as_worked_to(self, figures: int) -> "_Typed | None":
        """Return the value as the end of working in so many figures. None if it is longer."""
        if not self.value:
            return None
        last_unit = 10.0 ** (math.floor(math.log10(abs(self.value))) + 1 - figures)
        if figures > 2 and math.isclose(self.last_unit, last_unit):
            # The last few steps blur it by this much, so there is no need to follow each of them.
            return replace(self, last_unit=max(last_unit, abs(self.value) * 10.0 ** (1 - figures)))
        # A shorter value may have lost its final zeros, as 100/200 is written 0.5.
        # Zeros before the point may only fill places, as in 11600.
        is_shorter = not 0 < self.last_unit < 0.99 * min(last_unit, 1) and math.isclose(
            self.value / last_unit, round(self.value / last_unit)
        )
        return replace(self, last_unit=last_unit) if is_shorter else None

    def is_within(self, interval: Interval, *, cut_off: bool) -> bool:
        slack = self.last_unit / 2 + abs(self.value) * 1e-9
        outwards = max(slack, 0.999 * self.last_unit) if cut_off else slack
        below, above = (outwards, slack) if self.value < 0 else (slack, outwards)
        return bool(self.value - below <= interval.high and interval.low <= self.value + above)


def is_rounded_early(
    work: OwnWork, name: str, value: Fraction, last_unit: Fraction, *, fits_mistake: bool
) -> bool:
    """Say whether rounding explains a value, starting from the learner's parts or from the data."""
    if max(abs(value), last_unit) > _LARGEST or 0 < abs(value) * _LARGEST < 1:
        return False
    typed, before = _Typed(float(value), float(last_unit)), work.list_typed_before(name)
    scale = work.working.steps[name].scale
    if carried := [item.value for item in work.carry(name)] if before else []:
        own = tuple((step, tuple(item.value for item in items)) for step, items in before.items())
        search = _Search(work.working, own, name, typed)
        if search.explains(_measure_miss(value, carried, scale), fits_mistake=fits_mistake):
            return True
    # A learner who is sent back may correct an earlier part and leave this one as it was.
    all_right = all(items[0].from_right_parts for items in before.values())
    miss = _measure_miss(value, [work.working.key(name)], scale if all_right else Fraction(0))
    if all_right or miss <= _NEAR:
        return _Search(work.working, (), name, typed).explains(miss, fits_mistake=fits_mistake)
    return False


def _measure_miss(value: Fraction, unrounded: Sequence[object], scale: Fraction) -> Fraction:
    """Return the least gap, as a share. Nothing is a share of 0, so there the bound decides."""
    gaps = [
        abs(value - item) / max(abs(item), scale) if item or scale else Fraction(0)
        for item in unrounded
        if isinstance(item, Fraction)
    ]
    return min(gaps, default=Fraction(0))


@lru_cache(maxsize=200)
def _remember_bounds(
    working: Working, own: OwnValues, name: str
) -> dict[tuple[Habit, Decisions], Bound | None]:
    """Return where a step's bounds are kept. They are the same for everyone who starts alike."""
    return {}


_outer_bounds: WeakKeyDictionary[Working, dict[tuple[OwnValues, str, Habit], Bound | None]] = (
    WeakKeyDictionary()
)


def _find_outer_bound(working: Working, own: OwnValues, name: str, habit: Habit) -> Bound | None:
    """Bound all working of a habit, from any earlier parts that agree with these to two places.

    So one bound serves all who got those parts right, however many figures they typed.
    """
    own = tuple((step, _widen(values)) for step, values in own)
    known = _outer_bounds.setdefault(working, {})
    try:
        return known[own, name, habit]
    except KeyError:
        if len(known) >= _MOST_OUTER_BOUNDS_KEPT:
            known.clear()
        bound = known[own, name, habit] = Bounds(working, own, habit).find(name, frozenset())
        return bound


def _widen(values: tuple[Value, ...]) -> tuple[Value, ...]:
    """Return the nearest hundredths around some numbers. Lists are left as they are."""
    numbers = [value for value in values if isinstance(value, Fraction)]
    if len(numbers) < len(values):
        return values
    low, high = math.floor(100 * min(numbers)), math.ceil(100 * max(numbers))
    return Fraction(low, 100), Fraction(high, 100)


@lru_cache(maxsize=200)
def _with_method(habit: Habit, skips: frozenset[str]) -> Habit:
    """Bounds are kept by a habit's identity, so the same pair has to give the same object."""
    return replace(habit, skips=skips) if skips else habit


class _Search:
    def __init__(self, working: Working, own: OwnValues, name: str, typed: _Typed) -> None:
        self._working, self._own, self._name, self._typed = working, own, name, typed
        self._bounds: dict[Habit, Bounds] = {}
        self._ran_out = False

    def explains(self, miss: Fraction, *, fits_mistake: bool) -> bool:
        near = miss <= _NEAR
        if (near or not fits_mistake) and self._is_two_figure_working():
            return True
        tries_only_decimals = not near and (fits_mistake or miss > _WILD)
        if tries_only_decimals and self._is_beyond(_ANY_DECIMALS):
            return not (fits_mistake or self._is_beyond(_ANY_MIXTURE)) and self._is_uneven_working()
        is_inside = self._is_inside()
        if fits_mistake:
            # The mistake is the likelier story, unless a usual habit gives the very same figures.
            habits = _CAREFUL_HABITS if near else _ROUNDING_DECIMALS
            if is_inside and any(map(self._narrow_down, habits)):
                return True
            # Two figures this near can't tell the two apart, unless the search has ruled one out.
            is_short = 100 * self._typed.last_unit > abs(self._typed.value)
            return near and is_short and self._ran_out
        habits = _CAREFUL_HABITS if miss <= _WILD else _DECIMAL_HABITS
        if is_inside and (near or any(map(self._narrow_down, habits)) or self._is_uneven_working()):
            return True
        return any(map(self._narrow_down, [_ROUGH_HABIT, *(_CUTTING_FIGURES if near else ())]))

    def _is_beyond(self, habit: Habit) -> bool:
        """This settles most wrong answers with one bound, where the search would need a dozen."""
        bound = _find_outer_bound(self._working, self._own, self._name, habit)
        return bound is not None and not self._typed.is_within(bound.interval, cut_off=True)

    @cached_property
    def _known(self) -> dict[tuple[Habit, Decisions], Bound | None]:
        return _remember_bounds(self._working, self._own, self._name)

    def _is_inside(self) -> bool:
        return self._find_holding(_ANY_MIXTURE, frozenset(), self._typed) is not None

    def _is_two_figure_working(self) -> bool:
        if not self._working.allows_two_figures:
            return False
        typed = self._typed.as_worked_to(2)
        if (typed or self._typed.value % 1 == 0) and self._narrow_down(_TWO_FIGURES_OR_WHOLE):
            return True
        habits = _TWO_FIGURES if typed else _TWO_FIGURE_RESULTS
        return any(self._narrow_down(habit, typed) for habit in habits)

    def _is_uneven_working(self) -> bool:
        # Data that was made to give a tidy key needs no rounding. There, this search would only
        # send back a quarter of all short wrong answers, and slowly.
        key = self._working.key(self._name)
        if (
            isinstance(key, Fraction)
            and abs(key) < _LARGEST
            and Fraction(f"{float(key):.2g}") == key
        ):
            return False
        for figures, habits in _UNEVEN_HABITS.items():
            typed = self._typed.as_worked_to(figures)
            if typed and self._is_inside() and any(self._narrow_down(h, typed) for h in habits):
                return True
        return False

    def _narrow_down(self, habit: Habit, typed: _Typed | None = None) -> bool:
        # A spread kept to a few figures is noisy. It cancels in r·s_y/s_x if it was found once,
        # but finding it twice, by different methods, would excuse almost any slope.
        methods = self._working.methods if habit.keeps_figures else [frozenset()]
        return any(
            self._split(_with_method(habit, skips), typed or self._typed) for skips in methods
        )

    def _split(self, habit: Habit, typed: _Typed) -> bool:
        """Look for a piece that holds the typed value, and is no wider than its last place."""
        pending: list[Decisions] = [frozenset()]
        for _ in range(_MOST_UNEVEN_PIECES if habit.is_uneven else _MOST_PIECES_A_HABIT):
            if not pending:
                break
            decisions = pending.pop()
            if bound := self._find_holding(habit, decisions, typed):
                fork = bound.widest_fork
                if fork is None or bound.interval.width <= typed.last_unit:
                    return True
                pending += (decisions | {(fork, at)} for at in reversed(range(fork.options)))
        self._ran_out |= bool(pending)
        return False

    def _find_holding(self, habit: Habit, decisions: Decisions, typed: _Typed) -> Bound | None:
        """Return the bound under these decisions, if it holds the typed value."""
        try:
            bound = self._known[habit, decisions]
        except KeyError:
            if habit not in self._bounds:
                self._bounds[habit] = Bounds(self._working, self._own, habit)
            bound = self._bounds[habit].find(self._name, decisions)
            if not decisions or len(self._known) < _MOST_BOUNDS_KEPT:
                self._known[habit, decisions] = bound
        return bound if bound and typed.is_within(bound.interval, cut_off=habit.cuts_off) else None
