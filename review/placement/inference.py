"""Infers which lessons a learner knows from a few questions, and chooses the next to ask about."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from review.placement.graph import Graph, Mask
from review.placement.prior import TOP_LEVEL, sample_routes

# Even a typed answer can be right by luck, and even the easiest choice can be missed.
_LEAST_GUESS, _MOST_GUESS = 0.03, 0.8
# The chances that someone who knows a lesson gets its question wrong, or says that they don't.
_SLIP, _MODESTY = 0.12, 0.03
# The share of those who don't know a lesson who say so, and don't try its question.
_FRANKNESS = 0.5
# A lesson is credited if it is sure, or if it is likely and the expected share of wrong credit
# stays under the limit.
_SURE, _LIKELY, _MOST_WRONG_SHARE = 0.9, 0.7, 0.035
# No question is worth asking that is expected to remove less uncertainty than this. It is measured
# as the sum of the lessons' variances, so a lesson at even odds holds 0.25.
_LEAST_GAIN = 0.025
# With fewer routes than this left, their chance features would be mistaken for evidence.
_FEWEST_ROUTES_IN_PLAY = 30
_STATES_COMPARED, _LESSONS_COMPARED, _LESSONS_SUMMED = 300, 120, 400

Chances = NDArray[np.float64]


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNKNOWN = "unknown"


class Evidence(NamedTuple):
    lesson: int
    outcome: Outcome
    # The chance of getting the question right without knowing the lesson.
    guess: float

    @property
    def ratio(self) -> float:
        """How many times as likely this outcome is if the lesson is known as if it isn't."""
        guess = min(max(self.guess, _LEAST_GUESS), _MOST_GUESS)
        if self.outcome is Outcome.RIGHT:
            return (1 - _SLIP - _MODESTY) / guess
        if self.outcome is Outcome.WRONG:
            return _SLIP / (1 - guess)
        return _MODESTY / _FRANKNESS


class Belief:
    """The posterior over routes and levels. The order of the evidence plays no part."""

    def __init__(self, graph: Graph, evidence: Iterable[Evidence]) -> None:
        self._graph = graph
        self._evidence = sorted(evidence)
        self._routes = sample_routes(graph)
        self._weights, strength = self._weigh_states()
        self.chances = self._add_along_prerequisites(self._add_up_chances(), 1 - strength)

    def list_credited(self) -> list[int]:
        """Return the lessons that are known surely enough, the least sure first."""
        if not any(item.outcome is Outcome.RIGHT for item in self._evidence):
            return []
        chances = self.chances.round(6)
        chances[self._mask_refuted()] = 0
        surest_first = np.argsort(-chances, kind="stable")
        ranked = chances[surest_first]
        wrong_share = np.cumsum(1 - ranked) / np.arange(1, len(ranked) + 1)
        is_credited = (ranked >= _SURE) | (ranked >= _LIKELY) & (wrong_share <= _MOST_WRONG_SHARE)
        return [int(lesson) for lesson in surest_first[is_credited][::-1]]

    def choose_lesson(self, askable: Sequence[int]) -> int | None:
        """Return the lesson whose question says most about all the rest, or None to stop."""
        if not askable:
            return None
        lessons = np.array(askable)
        chance, signal = self.chances[lessons], 1 - _SLIP - _LEAST_GUESS
        right = _LEAST_GUESS + signal * chance
        # An answer is expected to cut another lesson's variance by this times their covariance².
        reach = signal**2 / (right * (1 - right))
        own_gain = reach * (chance * (1 - chance)) ** 2
        best = np.argsort(-own_gain, kind="stable")[:_LESSONS_COMPARED]
        # Only the lessons that are still uncertain matter, and a share of them stands for all.
        uncertain = np.flatnonzero(self.chances * (1 - self.chances) > 1e-3)
        stride = len(uncertain) // _LESSONS_SUMMED + 1
        asked, others = self._sample_states(lessons[best]), self._sample_states(uncertain[::stride])
        # Not `@`, whose threads would take the cores that other requests need.
        covariances = np.einsum("as,os->ao", asked, others) / _STATES_COMPARED
        gains = stride * reach[best] * np.square(covariances).sum(axis=1)
        return int(lessons[best[gains.argmax()]]) if gains.max() >= _LEAST_GAIN else None

    def _weigh_states(self) -> tuple[Chances, float]:
        """Return each state's chance, by route and level, and the share of the evidence used.

        Few routes fit a learner who knows an unusual mix. The evidence is then weakened until
        enough do, and the rest of it is left for `_add_along_prerequisites`.
        """
        count = self._routes.shape[1]
        # Knowing a lesson changes the likelihood at every level above the lesson's own.
        changes = np.zeros((count, TOP_LEVEL + 1), np.float32)
        for item in self._evidence:
            changes[np.arange(count), self._routes[item.lesson] + 1] += np.log(item.ratio)
        likelihoods = changes.cumsum(axis=1)
        likelihoods -= likelihoods.max()
        for strength in (0.8**times for times in range(12)):
            weights = np.exp(strength * likelihoods)
            # Many learners are new to the whole subject, and some know all of it.
            weights[:, [0, TOP_LEVEL]] *= 4
            weights /= weights.sum(dtype=np.float64)
            if 1 / np.square(weights.sum(axis=1)).sum() >= _FEWEST_ROUTES_IN_PLAY:
                break
        return weights.astype(np.float64), strength

    def _add_along_prerequisites(self, chances: Chances, strength: float) -> Chances:
        """Apply Bayes' rule to each lesson asked about, what it needs, and what builds on it."""
        for item in self._evidence if strength else ():
            ratio, before = item.ratio**strength, chances[item.lesson]
            total = before * ratio + 1 - before
            needed = self._graph.mask_needed_by([item.lesson])
            later = self._graph.mask_building_on([item.lesson]) & ~needed
            chances[needed] = 1 - (1 - np.maximum(chances[needed], before)) / total
            chances[later] = np.minimum(chances[later], before) * ratio / total
        return chances.clip(0, 1)

    def _add_up_chances(self) -> Chances:
        above = self._weights[:, :0:-1].cumsum(axis=1)[:, ::-1].astype(np.float32)
        starts = np.arange(len(above)) * TOP_LEVEL
        # A few lessons at a time, since taking 10 MB from the system costs more than the sums.
        pieces = np.array_split(self._routes, self._routes.size // 2**14 + 1)
        sums = [above.take(piece + starts).sum(axis=1) for piece in pieces]
        return np.concatenate(sums, dtype=np.float64).clip(0, 1)

    def _sample_states(self, lessons: NDArray[np.intp]) -> NDArray[np.float32]:
        """Return how far each lesson is from its mean, in states picked by their chances."""
        routes, levels = self._typical_states
        states = np.asarray(self._routes[lessons][:, routes] < levels, dtype=np.float32)
        states -= states.mean(axis=1, keepdims=True)
        # The routes say how lessons go together, but the chances say how uncertain each still is.
        variances = np.square(states).mean(axis=1) + 1 / _STATES_COMPARED
        chances = self.chances[lessons]
        states *= np.sqrt(chances * (1 - chances) / variances)[:, None]
        return np.ascontiguousarray(states)

    @cached_property
    def _typical_states(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        totals = self._weights.cumsum()
        evenly = totals[-1] * (np.arange(_STATES_COMPARED) + 0.5) / _STATES_COMPARED
        return np.divmod(np.searchsorted(totals, evenly), TOP_LEVEL + 1)

    def _mask_refuted(self) -> Mask:
        """Mark the lessons that stay uncredited, however well the learner does elsewhere.

        These are the ones that they say they haven't learned, and the ones that they missed or that
        build on a miss. A right answer in the lesson, or in one that builds on it, excuses a miss.
        """
        asked = {
            outcome: [item.lesson for item in self._evidence if item.outcome is outcome]
            for outcome in Outcome
        }
        shown = self._graph.mask_needed_by(asked[Outcome.RIGHT])
        missed = asked[Outcome.WRONG] + asked[Outcome.UNKNOWN]
        refuted = self._graph.mask_building_on(item for item in missed if not shown[item]) & ~shown
        refuted[asked[Outcome.UNKNOWN]] = True
        return refuted
