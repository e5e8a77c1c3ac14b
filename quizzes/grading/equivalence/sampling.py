"""Chooses samples: at many scales, beside a formula's constants, and between its landmarks.

The same formulas always get the same samples, so a mark never depends on luck.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from flint import fmpq

from quizzes.grading.equivalence.landmarks import (
    InnerPart,
    find_landmarks,
    list_inner_parts,
    to_place,
)
from quizzes.grading.equivalence.samples import Outcome, Sample, Space, Span, draw_between
from quizzes.grading.equivalence.work import OutOfWork, Work
from quizzes.grading.typed.errors import NoValue
from quizzes.grading.typed.evaluation import Compiled
from quizzes.grading.typed.expressions import list_names
from quizzes.grading.typed.reals import Real

# Everyday sizes come first: they show most differences, and read best in a message.
_EVERYDAY = [fmpq(size) for size in (3, 1, 10, 50)]
_SCALES = _EVERYDAY + [fmpq(10) ** power for power in (-1, 3, -2, 4, -4, 6, -8, 9, -15, 15, 30)]
_MOST_CONSTANTS = 8
_ENOUGH_WITH_VALUE = 32
_MOST_EXTRA_DRAWS = 400
_FEWEST_ROUNDS, _MOST_ROUNDS = 2, 4
_NEAR = fmpq(1, 10**9)
_COST_OF_DRAWING = 5


@dataclass(frozen=True)
class Trial:
    sample: Sample
    # The key's outcome there.
    outcome: Outcome

    @property
    def has_value(self) -> bool:
        return not isinstance(self.outcome, NoValue)


class Sampler:
    """Draws samples and works the key out at each. It stops quietly when its work runs out."""

    def __init__(self, key: Compiled, space: Space, work: Work, seed: int = 0) -> None:
        self.trials: list[Trial] = []
        self._key = key
        self._space = space
        self._work = work
        self._random = Random(seed)

    def cover_scales(self) -> None:
        with suppress(OutOfWork):
            for scale in _SCALES:
                self._draw([scale], signs=[1])
                self._draw([scale], signs=[-1])
                if len(self._space.spans) > 1 or self._space.point_names:
                    self._draw([scale])
                    self._draw([scale, *_EVERYDAY])

    def cover_constants(self, constants: Sequence[Real]) -> None:
        """Sample beside the constants that lie furthest from everyday sizes."""
        places = {abs(place) for value in constants if (place := to_place(value))}
        with suppress(OutOfWork):
            for size in sorted(places, key=lambda size: -max(size, 1 / size))[:_MOST_CONSTANTS]:
                for sign in (1, -1):
                    self._draw([size], signs=[sign], least=fmpq(9, 10))
                    self._draw([size * fmpq(11, 10)], signs=[sign], least=fmpq(10, 11))

    def cover_landmarks(self, formula: Compiled, start: Sample) -> None:
        """Move one variable at a time through every stretch between the formula's landmarks.

        Each move starts from the last one's best sample, which finds a narrow or distant domain.
        """
        names = [name for name in list_names(formula.expression) if name in self._space.spans]
        with suppress(OutOfWork):
            parts = list_inner_parts(formula.expression, self._work, with_divisors=False)
            for done in range(1, _MOST_ROUNDS + 1 if parts else 0):
                for name in names:
                    start = self._move(parts, start, name)
                enough = len(names) == 1 or done >= _FEWEST_ROUNDS
                if enough and any(trial.has_value for trial in self.trials):
                    return

    def cover_holes(self, formula: Compiled, start: Sample) -> None:
        """Sample at the landmarks themselves, where a factor may cancel."""
        with suppress(OutOfWork):
            parts = list_inner_parts(formula.expression, self._work, with_divisors=True)
            for name, span in self._space.spans.items():
                for place in () if span.whole else self._list_landmarks(parts, start, name):
                    self._try(start.fix(name, place))

    def top_up(self) -> None:
        """Add everyday samples until the key has a value at enough."""
        missing = _ENOUGH_WITH_VALUE - sum(trial.has_value for trial in self.trials)
        with suppress(OutOfWork):
            for index in range(_MOST_EXTRA_DRAWS):
                if missing <= 0 and index >= 2 * len(_EVERYDAY):
                    return
                scale = _EVERYDAY[index % len(_EVERYDAY)]
                missing -= self._draw([scale], signs=[1, -1] if index % 3 else [1]).has_value

    def find_start(self) -> Sample:
        return max(self.trials, key=_rank).sample

    def _draw(
        self, scales: Sequence[fmpq], signs: Sequence[int] = (1, -1), least: fmpq | None = None
    ) -> Trial:
        """Give each value one of the signs, and a size from `least` to 1 times a scale."""

        def pick() -> fmpq:
            self._work.spend(_COST_OF_DRAWING)
            size = draw_between(self._random, least or fmpq(1, 50), fmpq(1))
            return size * scales[self._choose(len(scales))] * signs[self._choose(len(signs))]

        return self._try(self._space.draw(self._random, pick))

    def _move(self, parts: Sequence[InnerPart], start: Sample, name: str) -> Sample:
        span = self._space.spans[name]
        landmarks = self._list_landmarks(parts, start, name)
        # Prefer the samples on which the key's evaluation gets furthest, and then one beside a
        # landmark, which stays on a narrow peak.
        ranked = []
        for low, high, beside in _list_stretches(landmarks, span):

            def pick(_: fmpq, low: fmpq = low, high: fmpq = high) -> fmpq:
                self._work.spend(_COST_OF_DRAWING)
                return span.fit(draw_between(self._random, low, high), self._random)

            trial = self._try(start.change(name, pick))
            ranked.append((_rank(trial), bool(beside), self._random.random(), trial.sample))
        return max(ranked, key=lambda item: item[:3])[3] if ranked else start

    def _list_landmarks(self, parts: Sequence[InnerPart], sample: Sample, name: str) -> list[fmpq]:
        """Finding them gets a share of the work that is left, so that some remains for sampling."""
        places = {fmpq(0)}
        share = Work((self._work.allowed - self._work.spent) // 3)
        with suppress(OutOfWork):
            for part in parts:
                if name in part.names:
                    places.update(find_landmarks(part, sample, name, share))
        self._work.spend(share.spent)
        return sorted(filter(self._space.spans[name].holds, places))

    def _try(self, sample: Sample) -> Trial:
        self.trials.append(trial := Trial(sample, sample.work_out(self._key, self._work)))
        return trial

    def _choose(self, count: int) -> int:
        # Of Random's methods, only random() is promised to stay the same between Python's versions.
        return int(self._random.random() * count)


def _rank(trial: Trial) -> float:
    """Return how many operations of the key succeeded on this sample."""
    return trial.outcome.step if isinstance(trial.outcome, NoValue) else float("inf")


def _list_stretches(
    landmarks: Sequence[fmpq], span: Span
) -> Iterator[tuple[fmpq, fmpq, fmpq | None]]:
    """Yield each stretch between landmarks, then its two tips with the landmark that they touch."""
    if not landmarks:
        return
    first, last = landmarks[0], landmarks[-1]
    low = first - abs(first) - 1 if span.low is None else span.low
    high = last + abs(last) + 1 if span.high is None else span.high
    for start, end in pairwise(sorted({low, *landmarks, high})):
        tip = min(end - start, fmpq(1)) * _NEAR
        yield start, end, None
        if start in landmarks:
            yield start, start + tip, start
        if end in landmarks:
            yield end - tip, end, end
