"""Bounds a step over every way of working it: by any route, with each step rounded or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quizzes.grading.working import intervals
from quizzes.grading.working.intervals import Interval, Mode, Rounding
from quizzes.grading.working.steps import Rounded, Route, Use, Value, Working


@dataclass(frozen=True, eq=False)
class Habit:
    """The roundings that one learner uses. At each step they may take any of them, or none."""

    anywhere: tuple[Rounding, ...]
    # For the steps that people round roughly.
    rough: tuple[Rounding, ...] = ()
    rounds_every_result: bool = False
    rounds_only_results: bool = False
    # Whether one step of a family may be rounded and the next not, as x̄ and ȳ may.
    is_uneven: bool = False
    # The steps that their method does without.
    skips: frozenset[str] = frozenset()

    @cached_property
    def cuts_off(self) -> bool:
        return any(rounding.mode is Mode.CUT_OFF for rounding in self.anywhere)

    @cached_property
    def keeps_figures(self) -> bool:
        return any(rounding.figures for rounding in self.anywhere)


class Fork(NamedTuple):
    """Something that a learner decides: which route to take to a step, or how to round it."""

    # A step's name, or its family's.
    name: str
    is_route: bool
    options: int


class Bound(NamedTuple):
    interval: Interval
    # The undecided fork that adds most to the width. Deciding it gives narrower bounds.
    widest_fork: Fork | None


# The option taken at each fork that has been decided.
Decisions = frozenset[tuple[Fork, int]]
# The learner's own values for some steps, which replace those steps' routes.
OwnValues = tuple[tuple[str, tuple[Value, ...]], ...]


class Bounds:
    """Finds bounds for one habit, and reuses each step that a new decision leaves as it was."""

    def __init__(self, working: Working, own: OwnValues, habit: Habit) -> None:
        self._working, self._own, self._habit = working, dict(own), habit
        self._found: dict[tuple[str, Decisions], Bound | None] = {}
        self._routes: dict[str, Sequence[Route]] = {}

    def find(self, name: str, decisions: Decisions) -> Bound | None:
        """Bound a step before its own rounding. None means that the working breaks down."""
        with np.errstate(all="raise", under="ignore"):
            try:
                return self._work_out(name, decisions)
            except (ArithmeticError, ValueError):
                return None  # The numbers are too large for floats.

    def _find_rounded(self, name: str, decisions: Decisions) -> Bound | None:
        deciders = self._working.find_deciders(name)
        relevant = frozenset([item for item in decisions if item[0].name in deciders])
        if (name, relevant) not in self._found:
            bound = self._work_out(name, relevant)
            self._found[name, relevant] = bound and self._round(name, bound, relevant)
        return self._found[name, relevant]

    def _work_out(self, name: str, decisions: Decisions) -> Bound | None:
        routes = self._list_routes(name)
        fork = Fork(self._name_fork(name), True, len(routes))
        taken = [routes[at] for at in _list_open(fork, decisions)]
        found = [bound for route in taken if (bound := self._follow(route, decisions))]
        if len(found) < 2:
            return found[0] if found else None
        joined = intervals.join([bound.interval for bound in found])
        return Bound(joined, fork if joined.width else None)

    def _follow(self, route: Route, decisions: Decisions) -> Bound | None:
        found = [bound for name in route.inputs if (bound := self._find_rounded(name, decisions))]
        inputs = [bound.interval for bound in found]
        if len(found) < len(route.inputs) or not (result := intervals.apply(route.work, inputs)):
            return None
        undecided = [at for at, bound in enumerate(found) if bound.widest_fork]
        if len(undecided) > 1:
            effects = intervals.measure_effects(route.work, inputs)
            undecided.sort(key=effects.__getitem__)
        return Bound(result, found[undecided[-1]].widest_fork if undecided else None)

    def _round(self, name: str, unrounded: Bound, decisions: Decisions) -> Bound:
        rounded, (before, earlier_fork) = self._working.steps[name].rounded, unrounded
        is_passed_over = self._habit.rounds_only_results and rounded is Rounded.IN_PASSING
        if rounded is Rounded.NEVER or is_passed_over:
            return unrounded
        roundings = self._habit.anywhere
        if rounded is Rounded.ROUGHLY:
            roundings = self._habit.rough + roundings
        is_forced = self._habit.rounds_every_result and rounded is not Rounded.IN_PASSING
        # Any option after the roundings leaves the step as it is.
        decided_for = name if self._habit.is_uneven else self._name_fork(name)
        fork = Fork(decided_for, False, len(roundings) + (not is_forced))
        options = _list_open(fork, decisions)
        after = intervals.join(
            [roundings[at].apply(before) if at < len(roundings) else before for at in options]
        )
        is_widest = after.width > (2 * before.width if earlier_fork else before.width)
        return Bound(after, fork if len(options) > 1 and is_widest else earlier_fork)

    def _name_fork(self, name: str) -> str:
        return name if name in self._own else self._working.steps[name].family or name

    def _list_routes(self, name: str) -> Sequence[Route]:
        if name in self._habit.skips and name not in self._own:
            return ()
        if name not in self._routes:
            self._routes[name] = (
                list(map(_start_from, self._own[name]))
                if name in self._own
                else self._working.steps[name].list_routes(Use.ROUNDING)
            )
        return self._routes[name]


def _list_open(fork: Fork, decisions: Decisions) -> Sequence[int]:
    options = range(fork.options)
    return [option for option in options if (fork, option) in decisions] or options


def _start_from(value: Value) -> Route:
    return Route((), lambda: np.array(value, float) if isinstance(value, tuple) else float(value))
