"""Works a step out for many imagined learners at once, each rounding in a way of their own.

A number is an array with an entry for each learner. A list has a row for each of its entries.
"""

import math
import zlib
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from quizzes.grading.working.habits import Habit
from quizzes.grading.working.intervals import FLOAT_SLACK, Floats, Mode
from quizzes.grading.working.steps import OwnValues, Rounded, Working

LEARNERS = 1200
# The chance that a learner rounds a step: a named result, and then any other.
_EAGERNESS = np.array([(1, 1), (1, 0), (1, 0.5), (0.8, 0.8), (0.6, 0.6), (0.4, 0.4), (0.2, 0.2)])
# The least and the greatest share of decisions that are made afresh when a learner is varied.
_VARIATION = 0.04, 0.4
_RANDOM_NUMBERS = 2**17
_MOST_SEPARATE_CALLS = 60
_POWERS_OF_TEN = 10.0 ** np.arange(-300, 301)

Shape = tuple[int, ...]


class Learners:
    """Simulated learners' habits and decisions, which are pseudo-random and the same every time."""

    def __init__(
        self, habits: Sequence[Habit], varied: "tuple[Learners, Floats] | None" = None
    ) -> None:
        self._habits, self._varied = habits, varied
        self._round: int = varied[0]._round + 1 if varied else 0
        self._decisions: dict[tuple[str, Shape], Floats] = {}
        # For each learner, the index of the first-round learner that they were varied from.
        self._origins: Floats = varied[0]._origins[varied[1]] if varied else np.arange(LEARNERS)
        turn, habit = np.divmod(self._origins, len(habits))
        self._eagerness = _EAGERNESS[turn % len(_EAGERNESS)].T

        def look_up(feature: Callable[[Habit], object]) -> Floats:
            return np.array(list(map(feature, habits)))[habit]

        self.cut_off = look_up(lambda item: item.rounding.mode is Mode.CUT_OFF)
        self.keep_figures = look_up(lambda item: item.rounding.figures)
        self._ties_to_even = look_up(lambda item: item.rounding.mode is Mode.TIES_TO_EVEN)
        self.digits = look_up(lambda item: item.rounding.digits)
        self._fewest_decimals = look_up(lambda item: 0 if item.rounding.keeps_whole else -300)
        self._starts_at = look_up(lambda item: int(item.starts_at))
        self._round_every_result = look_up(lambda item: item.rounds_every_result)
        # These round every step, or every result and nothing else. Only their routes are varied.
        self._steady = (self._eagerness % 1 == 0).all(axis=0)
        # With some mixture of roundings, a shortcut formula gives almost any value, so those
        # mixtures aren't searched.
        self.avoid_shortcuts = look_up(lambda item: item.avoids_shortcuts)
        if varied:
            self.avoid_shortcuts |= ~self._steady
        self._lift = np.where(self.cut_off, 0, 0.5) + FLOAT_SLACK
        self.uneven = look_up(lambda item: item.is_uneven)
        # These learners' possible results lie so close together that a near miss counts as a match.
        self.scatter = self.keep_figures & (self.digits == 3) & self.uneven
        low, high = _VARIATION
        self._variation = low * (high / low) ** self._draw("variation", (LEARNERS,))

    def vary(self, chosen: Floats) -> "Learners":
        """Return learners who work as the chosen ones do, but for a few decisions."""
        return Learners(self._habits, (self, np.resize(chosen, LEARNERS)))

    def decide(
        self, name: str, shape: Shape = (LEARNERS,), *, is_result: bool | None = None
    ) -> Floats:
        """Return a number from 0 to 1 for each learner.

        Given `is_result`, return instead whether they would round such a step.
        """
        if (name, shape) not in self._decisions:
            drawn = self._draw(name, shape)
            if is_result is not None:
                drawn = drawn < (0.5 if self._varied else self._eagerness[0 if is_result else 1])
            if self._varied:
                earlier, places = self._varied
                kept = earlier.decide(name, shape, is_result=is_result)[..., places]
                changes = self._draw(f"vary {name}", shape) < self._variation
                if is_result is not None:
                    changes &= ~(self._steady | self._round_every_result)
                drawn = np.where(changes, drawn, kept)
            self._decisions[name, shape] = drawn
        return self._decisions[name, shape]

    def choose_to_round(self, name: str, family: str | None, step: Rounded, shape: Shape) -> Floats:
        is_result = step >= Rounded.AS_RESULT
        chosen = self.decide(f"round {family or name}", is_result=is_result)
        if (family or len(shape) > 1) and self.uneven.any():
            chosen = np.where(
                self.uneven, self.decide(f"round {name}", shape, is_result=is_result), chosen
            )
        if is_result:
            chosen = chosen | self._round_every_result
        return chosen & (self._starts_at <= int(step))

    def shorten(self, values: Floats) -> Floats:
        """Do what `Rounding.apply` does, by each learner's own rule."""
        size, decimals = np.abs(values), self.digits
        if self.keep_figures.any():
            first_place = np.floor(np.log10(size + 1e-200)).astype(int)
            decimals = decimals - self.keep_figures * (first_place + 1)
            decimals = np.maximum(decimals, self._fewest_decimals)
        scale = _POWERS_OF_TEN.take(decimals + 300, mode="clip")
        lifted = size * scale + self._lift
        whole = np.floor(lifted)
        is_tie = (lifted - whole < 2 * FLOAT_SLACK) & self._ties_to_even
        if is_tie.any():
            whole[is_tie] -= whole[is_tie] % 2
        return np.copysign(whole / scale, values)

    def _draw(self, name: str, shape: Shape) -> Floats:
        count, numbers = math.prod(shape), _make_random_numbers()
        start = zlib.crc32(f"{self._round} {name}".encode()) % (len(numbers) - count)
        return numbers[start : start + count].reshape(shape)


@cache
def _make_random_numbers() -> Floats:
    return np.random.Generator(np.random.PCG64(0)).random(_RANDOM_NUMBERS, np.float32)


def simulate(working: Working, own: OwnValues, name: str, learners: Learners) -> Floats:
    """Return what each learner finds for a step, before rounding it. NaN if they get stuck."""
    with np.errstate(all="ignore"):
        return _Simulation(working, own, learners).work_out(name)


class _Simulation:
    def __init__(self, working: Working, own: OwnValues, learners: Learners) -> None:
        self._working, self._own, self._learners = working, own, learners
        self._own_names = {name for name, _ in own}
        self._found: dict[str, Floats] = {}
        # A spread kept to a few figures is noisy. That cancels in r·s_y/s_x if it was found once,
        # but finding it twice, by different methods, would excuse almost any slope.
        method = (learners.decide("method") * len(working.methods)).astype(int)
        self._methods = [
            (learners.keep_figures & (method == at), _find_open_routes(working, own, skips))
            for at, skips in enumerate(working.methods)
            if skips
        ]

    def work_out(self, name: str) -> Floats:
        routes = self._working.list_routes_by_hand(name, self._own)
        taken = self._choose_routes(name) if len(routes) > 1 else None
        values = None
        for at, route in enumerate(routes):
            if taken is None or (takers := taken == at).any():
                found = self._follow(route.work, route.inputs)
                values = found if values is None else np.where(takers, found, values)
        return values

    def _follow(self, work: Callable[..., Floats], inputs: Sequence[str]) -> Floats:
        if inputs:
            return work(*map(self._find_rounded, inputs))
        try:
            start = np.asarray(work())
        except (ArithmeticError, ValueError):
            start = np.asarray(math.nan)
        return np.broadcast_to(start[..., None], (*start.shape, LEARNERS))

    def _find_rounded(self, name: str) -> Floats:
        if name not in self._found:
            step, values = self._working.steps[name], self.work_out(name)
            if step.rounded is not Rounded.NEVER:
                learners = self._learners
                chosen = learners.choose_to_round(name, step.family, step.rounded, values.shape)
                values = np.where(chosen, learners.shorten(values), values)
            self._found[name] = values
        return self._found[name]

    def _choose_routes(self, name: str) -> Floats:
        family = None if name in self._own_names else self._working.steps[name].family
        share = self._learners.decide(f"route {family or name}")
        routes = self._working.list_routes_by_hand(name, self._own)

        def pick(places: Sequence[int]) -> Floats:
            return np.take(places or [0], (share * len(places)).astype(int), mode="clip")

        taken = pick(range(len(routes)))
        for followers, list_open_routes in self._methods:
            if len(places := list_open_routes(name)) < len(routes):
                taken = np.where(followers, pick(places), taken)
        if any(route.cancels for route in routes):
            sound = [at for at, route in enumerate(routes) if not route.cancels]
            taken = np.where(self._learners.avoid_shortcuts, pick(sound), taken)
        return taken


@lru_cache(maxsize=8)
def _find_open_routes(
    working: Working, own: OwnValues, skips: frozenset[str]
) -> Callable[[str], list[int]]:
    """Return a function that gives the places of those routes to a step that avoid `skips`."""
    skips -= {name for name, _ in own}

    @cache
    def list_open(name: str) -> list[int]:
        routes = () if name in skips else working.list_routes_by_hand(name, own)
        return [at for at, route in enumerate(routes) if all(map(list_open, route.inputs))]

    return list_open


def accept_arrays(work: Callable[..., float]) -> Callable[..., Floats]:
    """Make a route's function out of one that takes only single numbers, and may be slow."""
    return partial(_work_each, work)


def _work_each(work: Callable[..., float], *inputs: Floats) -> Floats:
    """Learners share most of their inputs. If too many differ, the rest are interpolated."""
    if not (inputs and isinstance(inputs[0], np.ndarray)):
        return work(*inputs)

    def attempt(numbers: list[float]) -> float:
        try:
            return work(*numbers) if all(map(math.isfinite, numbers)) else math.nan
        except (ArithmeticError, ValueError):
            return math.nan

    # Complex numbers sort by the first input, and then tell apart the others.
    labels = inputs[0] + 1j * sum(item * math.pi**at for at, item in enumerate(inputs[1:]))
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    rows = np.column_stack(inputs)[firsts]
    if len(rows) <= _MOST_SEPARATE_CALLS:
        return np.array(list(map(attempt, rows.tolist())))[places]
    along = max(range(len(inputs)), key=lambda at: len(np.unique(rows[:, at])))
    rows = rows[np.isfinite(rows).all(axis=1)]
    rows = rows[rows[:, along].argsort(kind="stable")]
    if not len(rows):
        return np.full(LEARNERS, math.nan)
    rows = rows[np.linspace(0, len(rows) - 1, _MOST_SEPARATE_CALLS).round().astype(int)]
    return np.interp(inputs[along], rows[:, along], list(map(attempt, rows.tolist())))
