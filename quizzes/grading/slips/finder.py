"""Carries each slip in a variant's working through to the step that is asked."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from quizzes.grading.answer_keys import NamedMistake
from quizzes.grading.marking_values import ValueMistake
from quizzes.grading.slips.changes import OCCASIONAL, Traits
from quizzes.grading.slips.estimating import (
    Floats,
    find_estimator,
    has_shape_of,
    is_same,
    to_floats,
)
from quizzes.grading.slips.feedback import write_feedback
from quizzes.grading.slips.listing import Slip, list_slips
from quizzes.grading.slips.settings import ForeseenSlip, is_turned_off
from quizzes.grading.slips.working import list_worked_steps
from quizzes.grading.steps.errors import StepFailed
from quizzes.grading.steps.evaluation import MAX_WORK, Calculation, Effort
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.settings import StepSettings
from quizzes.grading.steps.showing import write_value
from quizzes.grading.steps.values import Value, find_shape, list_entries
from quizzes.grading.typed.expressions import walk

# For all the slips behind one asked step, in the units of MAX_WORK. The commonest come first.
MAX_SEARCH_WORK = 10_000
MOST_SLIPS_CARRIED = 300
# Numbers, names and operations. A two-sample t test has about 60.
_MOST_PARTS_SEARCHED = 300
_MOST_PREVIEWED = 20
_MOST_OTHER_NAMES = 10
# A slip in the asked step is named before one as common in an earlier step.
_IN_AN_EARLIER_STEP = 0.5

# The values that a learner gave for earlier steps.
Own = tuple[tuple[str, Value], ...]


@dataclass(frozen=True, slots=True)
class CarriedSlip:
    step: str
    slip: Slip
    rarity: float
    # What the asked step comes to.
    estimate: Floats
    own: Own


@dataclass(frozen=True, eq=False)
class SlipFinder:
    """The slips of one variant. `shown` has the names whose values the question shows."""

    draw: Draw
    steps: Mapping[str, StepSettings] = field(default_factory=dict)
    mistakes: Sequence[ForeseenSlip] = ()
    slips_off: Sequence[str] = ()
    shown: Collection[str] | None = None

    @cached_property
    def known(self) -> frozenset[str]:
        """The names whose values a learner is told."""
        names = self.draw.plan.given if self.shown is None else self.shown
        return frozenset(names).intersection(self.draw.plan.names)

    def list_worked(self, name: str, own: Own = ()) -> list[str]:
        """Return the steps in which a slip can lie behind this one's answer."""
        return list_worked_steps(self.draw.plan, [name], self.known.union(dict(own)))

    def list_slips(self, steps: Sequence[str]) -> dict[str, tuple[Slip, ...]]:
        """Return the slips of each step, from the last one back until there are plenty."""
        slips, parts = {}, 0
        for step in reversed(steps):
            slips[step] = self._list_slips_in(step)
            parts += len(list(walk(self.draw.plan.steps[step].tree)))
            if parts > _MOST_PARTS_SEARCHED:
                break
        return slips

    def _list_slips_in(self, step: str) -> tuple[Slip, ...]:
        plan, traits = self.draw.plan, self._traits
        earlier = plan.names[: plan.names.index(step)]
        others = [name for name in earlier if name in self.known or name in plan.sources[step]]
        names = dict.fromkeys([*plan.steps[step].names, *others[-_MOST_OTHER_NAMES:]])
        named_traits = tuple((name, traits[name]) for name in names)
        return list_slips(plan.steps[step], traits[step], named_traits)

    def is_off(self, step: str, slip: Slip) -> bool:
        return is_turned_off(self.slips_off, step, slip.family)

    def carry_slips(self, name: str, own: Own = ()) -> Sequence[CarriedSlip]:
        """Return the slips that change a step's value, the commonest first."""
        return _carry_slips(self, name, own)

    def carry_foreseen(self, name: str, own: Own = ()) -> Sequence[ValueMistake]:
        """Return what each of the author's mistakes makes of a step."""
        return _carry_foreseen(self, name, own) if self.mistakes else ()

    def follow_through(self, name: str, own: Own) -> Floats | None:
        """Estimate what a step comes to with no slip, from the learner's earlier values."""
        with np.errstate(all="ignore"):
            return _Route(self, name, own).follow_own()

    def work_out(self, name: str, step: str, way: Calculation, own: Own = ()) -> Value | None:
        """Return the exact value of `name` when `step` is worked another way."""
        told = {item: self.draw.value(item) for item in self.known - {name, *self.draw.given}}
        with suppress(StepFailed):
            value = self.draw.replace({**told, **dict(own), step: way}).value(name)
            return value if find_shape(value) == self._traits[name].shape else None
        return None

    def is_one_slip(self, first: CarriedSlip, second: CarriedSlip) -> bool:
        """Say whether two slips agree on other numbers too, and not just by chance on these."""
        if first.step != second.step:
            return False
        nudged = {
            name: value * (1 - at / 997)
            for at, (name, value) in enumerate(self.estimates.items(), 1)
        }
        with np.errstate(all="ignore"):
            one, other = (
                item.slip.estimator.estimate(nudged, Effort(quick=True)) for item in (first, second)
            )
        return one is not None and other is not None and is_same(one, other)

    def explain(self, name: str, found: CarriedSlip, typed: Own = (), *, sure: bool = True) -> str:
        """Return the feedback, as HTML with `{yours}` in it."""
        used = self.draw.plan.find_sources(found.slip.calculation)
        numbers = {item: self.draw.value(item) for item in self.known & used} | dict(typed)
        settings = self.steps.get(found.step)
        return write_feedback(
            found.slip,
            self.draw,
            found.step,
            settings.label if settings else None,
            tuple(item for item in numbers.items() if item[0] in used),
            is_earlier=found.step != name,
            sure=sure,
        )

    def list_mistakes(self, name: str, part: str | None = None) -> list[NamedMistake]:
        """Return the author's mistakes and the commonest slips, for the preview."""
        mistakes = [*self.carry_foreseen(name)]
        taken = [to_floats(mistake.value) for mistake in mistakes]
        for found in self.carry_slips(name):
            if found.rarity >= OCCASIONAL + 1 or len(mistakes) >= _MOST_PREVIEWED:
                break
            if any(is_same(found.estimate, other) for other in taken):
                continue
            taken.append(found.estimate)
            value = self.work_out(name, found.step, found.slip.calculation)
            if value is not None and not self.is_off(found.step, found.slip):
                code = found.slip.family.value
                mistakes.append(ValueMistake(code, value, self.explain(name, found)))
        return [
            NamedMistake(
                name if part is None else part,
                write_value(mistake.value),
                mistake.code,
                mistake.feedback_html.replace("{yours}", write_value(mistake.value)),
            )
            for mistake in mistakes
        ]

    @cached_property
    def _traits(self) -> dict[str, Traits]:
        return {name: _find_traits(self.draw.value(name)) for name in self.draw.plan.names}

    @cached_property
    def estimates(self) -> dict[str, Floats]:
        return {name: to_floats(self.draw.estimate(name)) for name in self.draw.plan.names}


def _find_traits(value: Value) -> Traits:
    entries: list[Fraction] = list_entries(value)
    is_whole = isinstance(value, Fraction) and value.denominator == 1
    return Traits(find_shape(value), is_whole, all(0 < entry < 1 for entry in entries))


@lru_cache(maxsize=1000)
def _carry_foreseen(finder: SlipFinder, name: str, own: Own) -> list[ValueMistake]:
    worked, plan, carried = finder.list_worked(name, own), finder.draw.plan, []
    for position, mistake in enumerate(finder.mistakes, start=1):
        if mistake.step in worked:
            value = finder.work_out(name, mistake.step, mistake.read(plan), own)
            if value is not None:
                carried.append(ValueMistake(mistake.name(position), value, mistake.feedback))
    return carried


@lru_cache(maxsize=300)
def _carry_slips(finder: SlipFinder, name: str, own: Own) -> list[CarriedSlip]:
    with np.errstate(all="ignore"):
        return list(_Route(finder, name, own).carry_slips())


class _Route:
    """The steps that a learner works on the way to an asked one, with one limit on the work."""

    def __init__(self, finder: SlipFinder, name: str, own: Own) -> None:
        self._finder, self._name, self._own = finder, name, own
        self._worked = finder.list_worked(name, own)
        self._effort = Effort(quick=True, spent=MAX_WORK - MAX_SEARCH_WORK)
        self._right = finder.estimates | {item: to_floats(value) for item, value in own}
        self._longest = max(getattr(value, "size", 1) for value in self._right.values())

    def follow_own(self) -> Floats | None:
        return self._follow(self._right, dict(self._own))

    def carry_slips(self) -> Iterator[CarriedSlip]:
        name, right = self._name, self._right
        if self.follow_own() is None:
            return
        slips = [
            (slip.rarity + _IN_AN_EARLIER_STEP * (step != name), step, slip)
            for step, its_slips in self._finder.list_slips(self._worked).items()
            for slip in its_slips
        ]
        for rarity, step, slip in sorted(slips, key=lambda item: item[0])[:MOST_SLIPS_CARRIED]:
            value = slip.estimator.estimate(right, self._effort, self._longest)
            if _differs(value, right[step]):
                estimate = value if step == name else self._follow({**right, step: value}, [step])
                if _differs(estimate, right[name]):
                    yield CarriedSlip(step, slip, rarity, estimate, self._own)

    def _follow(self, scope: dict[str, Floats], changed: Collection[str]) -> Floats | None:
        """Work out again, in the scope, each step that comes from a changed one."""
        plan = self._finder.draw.plan
        for step in self._worked:
            if not plan.sources[step].isdisjoint(changed):
                estimator = find_estimator(plan.steps[step])
                scope[step] = estimator.estimate(scope, self._effort, self._longest)
                if scope[step] is None:
                    return None
        return scope[self._name]


def _differs(value: Floats | None, right: Floats) -> bool:
    """Say whether it could stand in the right value's place, and isn't that value."""
    return has_shape_of(value, right) and not is_same(value, right)
