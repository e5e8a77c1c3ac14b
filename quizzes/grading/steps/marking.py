"""Marks a learner's values for an author's steps, by the same rules as least squares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from quizzes.grading.marking_values import KnownMistake, ReadValue, mark_value, read_value
from quizzes.grading.precision import Precision, Target
from quizzes.grading.results import AskAgain, PartFault, PartMark, Verdict
from quizzes.grading.rules import Expected
from quizzes.grading.steps.errors import StepFailed
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.graph import find_working, list_inputs, name_entry
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.printed_tables import TABULATED
from quizzes.grading.steps.values import (
    Place,
    find_shape,
    take_entry,
)
from quizzes.grading.typed.expressions import Operation, walk
from quizzes.grading.working.follow_through import OwnWork

_TABLE_ADVICE = "A printed table may have too few figures for this one: use a calculator."


class StepMarker:
    """Marks one response. Each step follows through from those that were marked before it."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw
        self._work = OwnWork(find_working(draw))
        self._wrongly_zero: set[str] = set()

    def sort(self, names: Iterable[str]) -> list[str]:
        """Return names in the order to mark them: steps as they are worked, then the rest."""
        ranks = {name: at for at, name in enumerate(self.draw.plan.names)}
        return sorted(names, key=lambda name: ranks.get(name, len(ranks)))

    def mark(
        self,
        name: str,
        typed: object,
        precision: Precision,
        mistakes: Iterable[KnownMistake] = (),
        *,
        part: str | None = None,
        unit: str | None = None,
    ) -> PartMark:
        """Mark a response's part, or a `ReadValue`. Raises AskAgain or Malformed."""
        key, part = self.draw.value(name), part or name
        value = (
            typed if isinstance(typed, ReadValue) else read_value(part, typed, key, precision, unit)
        )
        work = self._work if name in self.draw.plan.steps else None

        def expect(place: Place) -> Expected:
            return Expected(Target(take_entry(key, place)), (), work, name_entry(name, place))

        try:
            mark = mark_value(
                part, value, key, precision, unit=unit, mistakes=mistakes, expect=expect
            )
        except AskAgain as error:
            raise AskAgain(*(self._advise(name, fault) for fault in error.faults)) from None
        finally:
            if work and value.wrong_unit is None:
                self._gather(name, find_shape(key))
        return self._refuse_mere_zeros(name, value, mark)

    def judge_choice(
        self, conditions: Sequence[Calculation | bool], ticked: Sequence[bool]
    ) -> Verdict:
        """Judge a choice, given for each option when it is right and whether it was ticked."""

        def agrees(draw: Draw) -> bool:
            return all(
                (condition if isinstance(condition, bool) else draw.holds(condition)) == is_ticked
                for condition, is_ticked in zip(conditions, ticked, strict=True)
            )

        if agrees(self.draw):
            return Verdict.RIGHT
        used = (name for item in conditions if not isinstance(item, bool) for name in item.names)
        return self.follow_through(used, agrees)

    def follow_through(self, used: Iterable[str], agrees: Callable[[Draw], bool]) -> Verdict:
        """Judge an answer that isn't the key by the learner's own values for the names it uses."""
        verdict = Verdict.WRONG
        for own, from_right_parts in self._mix(tuple(dict.fromkeys(used))):
            with suppress(StepFailed):
                if agrees(own):
                    if from_right_parts:
                        return Verdict.RIGHT
                    verdict = Verdict.FOLLOW_THROUGH
        return verdict

    def list_own_draws(self, name: str) -> list[Draw]:
        """Return the draw with the learner's values for a step's inputs: typed, then unrounded."""
        step = self.draw.plan.steps.get(name)
        return [own for own, _ in islice(self._mix(step.names if step else ()), 2)]

    def _mix(self, names: tuple[str, ...]) -> Iterator[tuple[Draw, bool]]:
        inputs = list_inputs(self.draw, names)
        for mixture in self._work.mix(inputs):
            own = dict(zip(inputs, mixture.values, strict=True))
            yield self.draw.replace(own), mixture.from_right_parts

    def _gather(self, name: str, shape: tuple[int, ...]) -> None:
        """Record the entries as the list or matrix that later steps use."""
        if shape:
            items = [name_entry(name, (at,)) for at in range(shape[0])]
            for item in items:
                self._gather(item, shape[1:])
            self._work.record_list(name, items)

    def _refuse_mere_zeros(self, name: str, value: ReadValue, mark: PartMark) -> PartMark:
        """A 0 that comes from a wrong 0 takes no working, so it doesn't follow through."""
        if mark.verdict is Verdict.RIGHT or any(item.value for item in value.readings):
            return mark
        if mark.verdict is Verdict.WRONG:
            self._wrongly_zero.add(name)
        elif not self._wrongly_zero.isdisjoint(self.draw.plan.sources[name]):
            return PartMark(Verdict.WRONG, mark.read_as)
        return mark

    def _advise(self, name: str, fault: PartFault) -> PartFault:
        if fault.code != "rounded_early":
            return fault
        plan = self.draw.plan
        used = list_inputs(self.draw, (name, *plan.sources[name]))
        nodes = (node for step in used for node in walk(plan.steps[step].tree))
        if any(isinstance(node, Operation) and node.operator in TABULATED for node in nodes):
            return replace(fault, message=f"{fault.message} {_TABLE_ADVICE}")
        return fault
