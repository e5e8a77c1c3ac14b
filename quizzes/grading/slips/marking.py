"""Marks an author's steps, and names the slip behind a wrong answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from quizzes.grading.marking_values import (
    KnownMistake,
    ReadValue,
    ValueMistake,
    fits_mistake,
    read_value,
)
from quizzes.grading.precision import Fit, Precision, Target
from quizzes.grading.results import PartMark, Verdict
from quizzes.grading.rules import mark_mistakes
from quizzes.grading.slips.changes import OCCASIONAL
from quizzes.grading.slips.estimating import is_same
from quizzes.grading.slips.finder import Own, SlipFinder
from quizzes.grading.slips.matching import WrongAnswer
from quizzes.grading.slips.settings import ALL
from quizzes.grading.steps.marking import StepMarker
from quizzes.grading.steps.values import Value, arrange, find_shape, list_entries

_MOST_OFFERED = 3
_MOST_COMPARED = 8
# Within this share of the key, rounding on the way may explain an answer as well as a slip does.
_NEAR_THE_KEY = 0.2
_SMALLEST, _LARGEST = 1e-250, 1e250


@dataclass(frozen=True)
class _Found(ValueMistake):
    is_sure: bool = True
    # Whether it counts as evidence against early rounding. If not, it is named only once the answer
    # is marked wrong.
    sways_mark: bool = True


class SlipMarker(StepMarker):
    """Marks one response. A slip is looked for in the learner's own earlier values."""

    def __init__(self, finder: SlipFinder) -> None:
        super().__init__(finder.draw)
        self._finder = finder
        self._typed: dict[str, Value] = {}
        # The unrounded values, which a learner may have gone on with after rounding only in the
        # box.
        self._unrounded: dict[str, Value] = {}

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
        key = self.draw.value(name)
        if not isinstance(typed, ReadValue):
            typed = read_value(part or name, typed, key, precision, unit)
        if typed.wrong_unit is not None or name not in self.draw.plan.steps:
            return super().mark(name, typed, precision, mistakes, part=part, unit=unit)
        found: list[_Found] = []
        answer = typed

        def list_mistakes() -> Iterator[_Found]:
            """The rules read this at most once, and not at all if the answer is the key."""
            found.extend(self._find(name, answer, precision, mistakes))
            yield from (item for item in found if item.sways_mark)

        mark = super().mark(name, typed, precision, list_mistakes(), part=part, unit=unit)
        own = arrange((reading.value for reading in typed.readings), find_shape(key))
        self._typed[name] = own
        self._unrounded[name] = key if mark.verdict is Verdict.RIGHT else own
        if mark.verdict is not Verdict.WRONG or not found:
            return mark
        self._unrounded[name] = found[0].value
        return _name_slips(mark, found)

    def _find(
        self, name: str, typed: ReadValue, precision: Precision, mistakes: Iterable[KnownMistake]
    ) -> list[_Found]:
        key, finder = self.draw.value(name), self._finder
        may_be_slip = ALL not in finder.slips_off and _is_plainly_off(typed, key, precision)
        mistakes = list(mistakes)
        if not (may_be_slip or mistakes or finder.mistakes):
            return []
        sources = self.draw.plan.sources[name]
        as_typed, unrounded = (
            tuple(item for item in values.items() if item[0] in sources)
            for values in (self._typed, self._unrounded)
        )
        owns = [unrounded] if as_typed == unrounded else [unrounded, as_typed]
        foreseen = [item for own in owns for item in finder.carry_foreseen(name, own)]
        fitting = [
            _Found(item.code, item.value, item.feedback_html)
            for item in (*mistakes, *foreseen)
            if fits_mistake(typed, item.value, key, precision)
        ]
        if fitting or not may_be_slip:
            return fitting
        return self._find_slips(name, WrongAnswer(typed.readings), owns, as_typed)

    def _find_slips(
        self, name: str, answer: WrongAnswer, owns: Sequence[Own], as_typed: Own
    ) -> list[_Found]:
        finder, sure = self._finder, answer.is_telling
        if as_typed and any(answer.rounds(finder.follow_through(name, own)) for own in owns):
            return []
        chosen = answer.choose([item for own in owns for item in finder.carry_slips(name, own)])
        if any(finder.is_off(item.step, item.slip) for item in chosen):
            return []
        key = finder.estimates[name]
        found: dict[str, _Found] = {}
        for at, item in enumerate(chosen[:_MOST_COMPARED]):
            code = item.slip.family.value
            if code in found or len(found) == _MOST_OFFERED:
                continue
            if any(finder.is_one_slip(earlier, item) for earlier in chosen[:at]):
                continue
            value = finder.work_out(name, item.step, item.slip.calculation, item.own)
            if value is not None:
                feedback = finder.explain(name, item, as_typed, sure=sure)
                is_clear = sure and item.rarity < OCCASIONAL
                sways_mark = is_clear or not is_same(item.estimate, key, _NEAR_THE_KEY)
                found[code] = _Found(code, value, feedback, sure, sways_mark)
        return list(found.values())


def _is_plainly_off(typed: ReadValue, key: Value, precision: Precision) -> bool:
    """Say whether it misses the key, and is of a size that floats can hold."""
    pairs = zip(typed.readings, list_entries(key), strict=True)
    fits = (precision.compare(reading, Target(entry)) for reading, entry in pairs)
    return any(fit not in (Fit.EXACT, Fit.CLOSE) for fit in fits) and all(
        not reading.value or _SMALLEST < abs(reading.value) < _LARGEST for reading in typed.readings
    )


def _name_slips(mark: PartMark, found: Sequence[_Found]) -> PartMark:
    named = mark_mistakes(mark.read_as, [(item.code, item.feedback_html) for item in found])
    codes = named.candidates or (found[0].code,)
    is_certain = found[0].is_sure and not named.candidates
    return replace(
        mark,
        mistake=named.mistake if is_certain else None,
        candidates=() if is_certain else codes,
        feedback=named.feedback,
        feedback_html=named.feedback_html,
    )
