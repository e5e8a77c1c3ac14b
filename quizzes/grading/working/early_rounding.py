"""Decides whether correct working, rounded on the way, can lead to what a learner typed.

Interval arithmetic bounds all that such working can give. A value outside the bound is not
explained. A value inside it and near the true one is. But a bound can be wide and mostly empty, as
when two large moments cancel. So a value further off is excused only if a simulated learner reaches
it.

Where terms cancel, working that keeps only 3 or 4 figures can end almost anywhere. The length of
the typed value is then the evidence: such working ends in a value of that many figures.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from quizzes.grading.figures import to_decimal
from quizzes.grading.working import habits
from quizzes.grading.working.bounds import find_bound, find_outer_bound
from quizzes.grading.working.follow_through import OwnWork
from quizzes.grading.working.habits import Habits
from quizzes.grading.working.intervals import Floats, Interval
from quizzes.grading.working.simulation import Learners, simulate
from quizzes.grading.working.steps import OwnValues, Value, Working

_ANY_MIXTURE = (*habits.DECIMALS, *habits.ANY_STEPS_TO_FIGURES[3], *habits.ANY_STEPS_TO_FIGURES[4])

# Errors as shares of the true value: within _NEAR is near, and past _WILD no figure is right.
_NEAR = Fraction(1, 20)
_WILD = 1
# For all the rounds of one search, in steps worked out. A line's MSE takes about 90 a round.
_MOST_STEPS_SIMULATED = 400
_MOST_ROUNDS = 8
# After this many rounds, only the learners whose results scatter widely are varied.
_ROUNDS_FOR_ALL = 2
_LEARNERS_VARIED = 40
# Stop searching if every simulated learner misses the typed value by more than this share of its
# distance from the median result. Working to a few figures scatters further, so its share is
# larger.
_MOST_GAP, _MOST_GAP_IF_SHORT = 0.4, 0.8
# For the learners in `Learners.scatter`, a result within this share of the typed value counts as a
# match.
_SCATTER = 0.005
_LARGEST = 10**300


@dataclass(frozen=True)
class _Typed:
    value: float
    # The unit of its last figure, if it may itself be a rounding. Else 0.
    last_unit: float

    def has_at_most(self, figures: int) -> bool:
        """Say whether it could be the end of working in so many figures."""
        if not self.value:
            # Terms that cancel can leave nothing, but nobody then writes 0.00000.
            return self.has_at_most_decimals(figures)
        unit = 10.0 ** (math.floor(math.log10(abs(self.value))) + 1 - figures)
        # A shorter value may have lost its final zeros, as 100/200 is written 0.5.
        # Zeros before the point may only fill places, as in 11600.
        return not 0 < self.last_unit < 0.99 * min(unit, 1) and math.isclose(
            self.value / unit, round(self.value / unit)
        )

    def has_at_most_decimals(self, decimals: int) -> bool:
        return not 0 < self.last_unit < 0.99 * 10.0**-decimals

    def is_within(self, bound: Interval, share: float = 1e-9) -> bool:
        """Say whether it is a value in the bound, rounded or cut off, give or take a share."""
        inwards = self.last_unit / 2 + abs(self.value) * share
        outwards = max(inwards, 0.999 * self.last_unit)
        below, above = (outwards, inwards) if self.value < 0 else (inwards, outwards)
        return bool(self.value - below <= bound.high and bound.low <= self.value + above)

    def measure_gaps(self, results: Floats, learners: Learners) -> Floats:
        """Return how far each learner's result is from those that they would type as this."""
        with np.errstate(all="ignore"):
            beyond = (results - self.value) * math.copysign(1, self.value)
            allowed = np.where(learners.cut_off & (beyond > 0), 0.999, 0.5) * self.last_unit
            gaps = abs(beyond) - allowed - abs(self.value) * 1e-9
            # They may also have dropped final zeros, or filled places with them.
            is_written = np.isclose(learners.shorten(results), self.value, rtol=1e-9, atol=0)
            is_written &= learners.digits > 1
            if self.last_unit:
                is_written &= self.last_unit <= 1 <= abs(self.value) / 100
        return np.where(is_written, 0, np.nan_to_num(gaps, nan=math.inf))


def is_rounded_early(
    work: OwnWork, name: str, value: Fraction, last_unit: Fraction, *, fits_mistake: bool
) -> bool:
    """Say whether rounding explains a value, starting from the learner's parts or from the data."""
    if max(abs(value), last_unit) > _LARGEST or 0 < abs(value) * _LARGEST < 1:
        return False
    typed, before = _Typed(float(value), float(last_unit)), work.list_typed_before(name)
    scale = work.working.steps[name].scale
    all_right = all(items[0].from_right_parts for items in before.values())
    if carried := [item.value for item in work.carry(name)] if before else []:
        own = tuple((step, tuple(item.value for item in items)) for step, items in before.items())
        miss = _measure_miss(value, carried, scale)
        # Skip the search if the value is far off and the earlier parts were right: their rounding
        # can't explain it.
        is_needed = miss <= _WILD or not all_right
        if is_needed and _Search(work.working, own, name, typed, miss, fits_mistake).explains():
            return True
    # A learner who is sent back may correct an earlier part and leave this one as it was.
    miss = _measure_miss(value, [work.working.key(name)], scale if all_right else Fraction(0))
    if all_right or miss <= _NEAR:
        return _Search(work.working, (), name, typed, miss, fits_mistake).explains()
    return False


def _measure_miss(value: Fraction, unrounded: Sequence[object], scale: Fraction) -> Fraction:
    """Return the least relative error. Against a value of 0 it is 0, so the bound alone decides."""
    gaps = [
        abs(value - item) / max(abs(item), scale) if item or scale else Fraction(0)
        for item in unrounded
        if isinstance(item, Fraction)
    ]
    return min(gaps, default=Fraction(0))


@dataclass(frozen=True)
class _Search:
    working: Working
    own: OwnValues
    name: str
    typed: _Typed
    miss: Fraction
    fits_mistake: bool

    def explains(self) -> bool:
        typed, is_near = self.typed, self.miss <= _NEAR
        if is_near and not self.fits_mistake:
            bound = find_bound(self.working, self.own, self.name, _ANY_MIXTURE)
            if bound and typed.is_within(bound):
                return True
        # An ordinary mistake is likelier if the value fits a named one, or if the data needs no
        # rounding. Then only common ways of working count.
        is_unlikely = not is_near and (self.fits_mistake or self._has_tidy_key())
        tried = self._list_habits()
        if is_unlikely:
            tried = habits.limit_shortcuts(habits.drop_cutting_at_figures(tried))
        # Try the bound for widened inputs first, since it is cached for everyone whose earlier
        # parts are right.
        widened = tuple((step, _widen(values)) for step, values in self.own)
        for own in dict.fromkeys([widened, self.own]):
            bound = find_outer_bound(self.working, own, self.name, tried)
            if bound and not typed.is_within(bound, 0.005 if typed.has_at_most(4) else 1e-9):
                return False
        if not is_unlikely:
            return self._is_reached(tried, self._count_rounds())
        # Two figures are weak evidence of a mistake, so they get a second round.
        return self._is_reached(tried, 1 + (typed.has_at_most(2) and not self._has_tidy_key()))

    def _list_habits(self) -> Habits:
        typed, is_near = self.typed, self.miss <= _NEAR
        # Someone whose decimals would leave nothing of a small result writes two figures.
        is_small = typed.has_at_most(2) and abs(typed.value) < 0.01
        tried = tuple(
            uneven if is_small or typed.has_at_most_decimals(even.rounding.digits) else even
            for even, uneven in zip(habits.DECIMALS, habits.UNEVEN_DECIMALS, strict=True)
        )
        if not self.fits_mistake:
            tried += (habits.ROUGH,)
        lengths = [figures for figures in (3, 4) if typed.has_at_most(figures)]
        for figures in (3, 4):
            every_result = habits.EVERY_RESULT_TO_FIGURES[figures]
            if figures in lengths or is_near:
                tried += every_result
            elif (self.miss <= _WILD or self.working.loses_figures) and not self.fits_mistake:
                tried += habits.drop_cutting_at_figures(every_result)
            if figures in lengths:
                # These scatter most, so they get more of the simulated learners.
                tried += habits.ANY_STEPS_TO_FIGURES[figures] * (6 if figures == lengths[0] else 1)
        if self.working.allows_two_figures and (is_near or not self.fits_mistake):
            is_short = typed.has_at_most(2)
            tried += habits.ANY_STEPS_TO_FIGURES[2] if is_short else habits.RESULTS_TO_TWO_FIGURES
            if is_short or typed.value % 1 == 0:
                tried += (habits.TWO_FIGURES_OR_WHOLE,)
        return tried

    def _has_tidy_key(self) -> bool:
        key = self.working.key(self.name)
        return isinstance(key, Fraction) and Fraction(to_decimal(key, 2)) == key

    def _count_rounds(self) -> int:
        steps = 1 + len(self.working.find_sources(self.name))
        return min(max(_MOST_STEPS_SIMULATED // steps, 2), _MOST_ROUNDS)

    def _is_reached(self, tried: Habits, rounds: int) -> bool:
        """Simulate learners, and in each later round vary those who came nearest."""
        typed, first_round = self.typed, (self.working, self.own, self.name, tried)
        lowest, usual, highest = self.working.remember(
            ("spread", *first_round[1:]), lambda: _measure_spread(_simulate_first(*first_round))
        )
        share = _MOST_GAP_IF_SHORT if typed.has_at_most(4) else _MOST_GAP
        most_gap = share * abs(typed.value - usual)
        if max(lowest - typed.value, typed.value - highest) - typed.last_unit > most_gap:
            return False
        learners = Learners(tried)
        gaps = typed.measure_gaps(_simulate_first(*first_round), learners)
        for done in range(1, rounds):
            if done >= _ROUNDS_FOR_ALL and gaps.min() > 0:
                # Going on with the others would mostly find coincidences.
                scatter = learners.uneven | (learners.keep_figures & self.working.loses_figures)
                gaps = np.where(scatter, gaps, math.inf)
            if not 0 < gaps.min() <= most_gap:
                break
            _, nearest_first = np.unique(gaps, return_index=True)
            learners = learners.vary(nearest_first[:_LEARNERS_VARIED])
            results = simulate(self.working, self.own, self.name, learners)
            gaps = typed.measure_gaps(results, learners)
        allowed = learners.scatter * _SCATTER * abs(typed.value) if rounds > 1 else 0
        return bool((gaps <= allowed).any())


@lru_cache(maxsize=50)
def _simulate_first(working: Working, own: OwnValues, name: str, tried: Habits) -> Floats:
    return simulate(working, own, name, Learners(tried))


def _measure_spread(results: Floats) -> tuple[float, float, float]:
    """Return the least, the median and the greatest."""
    found = np.sort(results[np.isfinite(results)]).tolist() or [0.0]
    return found[0], found[len(found) // 2], found[-1]


def _widen(values: tuple[Value, ...]) -> tuple[Value, ...]:
    """Return the nearest hundredths around some numbers. Lists are left as they are."""
    numbers = [value for value in values if isinstance(value, Fraction)]
    if len(numbers) < len(values):
        return values
    low, high = math.floor(100 * min(numbers)), math.ceil(100 * max(numbers))
    return Fraction(low, 100), Fraction(high, 100)
