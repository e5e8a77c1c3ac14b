"""Infers which lessons a learner knows from a few questions, and chooses the next to ask about."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from review.placement.filtering import Posterior
from review.placement.graph import Graph, Mask
from review.placement.prior import sample_prior
from review.placement.sampling import Chances, Numbers, Replies, pick_evenly

# Whole numbers of 64-bit words. A large graph gets fewer states, which bounds the time.
_STATES, _STATES_IF_LARGE, _LARGE = 1024, 512, 1000
# Even a typed answer can be right by luck, and even the easiest choice can be missed.
_LEAST_GUESS, _MOST_GUESS = 0.03, 0.8
# The chances that someone who knows a lesson gets its question wrong, or says that they don't.
_SLIP, _MODESTY = 0.1, 0.02
# The chance that someone who doesn't know a lesson says so, for those who ever do.
_LEAST_FRANKNESS, _MOST_FRANKNESS = 0.5, 0.8
# A lesson is credited if it is sure. Likely ones are added, the surest first, while the expected
# number of wrong ones stays under a share of all lessons and a share of the credit.
_SURE, _LIKELY, _MOST_WRONG_OF_ALL = 0.95, 0.6, 0.035
# That share grows with the replies, since after only a few the chances are mostly the prior's.
_WRONG_OF_CREDIT_AT_FIRST, _WRONG_OF_CREDIT_PER_REPLY = 0.06, 0.005
# No question is worth asking that is expected to remove less uncertainty than this. It is measured
# as the sum of the lessons' variances, so a lesson at even odds holds 0.25.
_LEAST_TOLD = 0.025
_LESSONS_COMPARED, _LESSONS_SUMMED = 200, 400


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNKNOWN = "unknown"


class Evidence(NamedTuple):
    lesson: int
    outcome: Outcome
    # The chance of getting the question right without knowing the lesson.
    guess: float

    def weigh(self, frankness: float) -> float:
        """Return how many times as likely this outcome is if the lesson is known as if it isn't.

        `frankness` is the chance that the learner says so when they don't know, and doesn't try.
        """
        guess = min(max(self.guess, _LEAST_GUESS), _MOST_GUESS)
        tries = 1 - min(frankness, _MOST_FRANKNESS)
        if self.outcome is Outcome.RIGHT:
            return (1 - _SLIP - _MODESTY) / (tries * guess)
        if self.outcome is Outcome.WRONG:
            return _SLIP / (tries * (1 - guess))
        return _MODESTY / max(frankness, _LEAST_FRANKNESS)


class Belief:
    """The posterior, as a sample of states. The order of the evidence plays no part."""

    def __init__(self, graph: Graph, evidence: Iterable[Evidence]) -> None:
        self._graph = graph
        self._evidence = sorted(evidence)
        # If someone usually says when they haven't learned a lesson, even a wrong try says little.
        outcomes = Counter(item.outcome for item in self._evidence)
        frankness = outcomes[Outcome.UNKNOWN] / (outcomes.total() - outcomes[Outcome.RIGHT] + 1)
        replies = Replies(
            np.array([item.lesson for item in self._evidence], np.intp),
            np.array([item.weigh(frankness) for item in self._evidence]),
        )
        prior, count = sample_prior(graph), _STATES_IF_LARGE if len(graph) > _LARGE else _STATES
        sorts = [Posterior(sort, replies, count) for sort in prior]
        weights = np.multiply([sort.share for sort in prior], [sort.fit for sort in sorts])
        counts = np.bincount(pick_evenly(weights, count), minlength=len(sorts)).tolist()
        states = [sort.draw_states(n) for sort, n in zip(sorts, counts, strict=True) if n]
        # A row for each lesson, with a bit for each state in which it is known.
        self._states = np.ascontiguousarray(np.packbits(np.hstack(states), axis=1)).view(np.uint64)
        self.chances = _measure_shares(self._states)

    def list_credited(self) -> list[int]:
        """Return the lessons that are known surely enough, the least sure first."""
        if not any(item.outcome is Outcome.RIGHT for item in self._evidence):
            return []
        chances = self.chances.copy()
        chances[self._mask_refuted()] = 0
        surest_first = np.argsort(-chances, kind="stable")
        ranked = chances[surest_first]
        share = max(_WRONG_OF_CREDIT_AT_FIRST, _WRONG_OF_CREDIT_PER_REPLY * len(self._evidence))
        counts = np.arange(1, len(ranked) + 1)
        allowed = np.minimum(share * counts, _MOST_WRONG_OF_ALL * len(ranked))
        is_allowed = (np.cumsum(1 - ranked) <= allowed) | self._mask_proved()[surest_first]
        is_credited = (ranked >= _SURE) | (ranked >= _LIKELY) & is_allowed
        return [int(lesson) for lesson in surest_first[is_credited][::-1]]

    def choose_lesson(self, askable: Mapping[int, float]) -> int | None:
        """Return the lesson whose question says most about all the rest, or None to stop.

        With each lesson that may be asked comes the chance that its question is guessed.
        """
        if not askable:
            return None
        chances = self.chances
        lessons = self._pick_candidates(np.array(list(askable)))
        # Only the lessons that are still uncertain matter, and a share of them stands for all.
        uncertain = np.flatnonzero(chances * (1 - chances) > 1e-3)
        stride = len(uncertain) // _LESSONS_SUMMED + 1
        others = uncertain[::stride]
        guesses = np.array([askable[lesson] for lesson in lessons.tolist()], np.float32)[:, None]
        guesses = guesses.clip(_LEAST_GUESS, _MOST_GUESS)
        signal = 1 - _SLIP - guesses
        right = guesses + signal * chances[lessons, None]
        shifts, before = signal * self._measure_covariances(lessons, others), chances[others]
        told = stride * (np.square(shifts) / (right * (1 - right))).sum(axis=1)
        if told.max() < _LEAST_TOLD:
            return None
        if_right, if_wrong = before + shifts / right, before - shifts / (1 - right)
        after = right * _value(if_right) + (1 - right) * _value(if_wrong)
        gains = (after - _value(before)).sum(axis=1)
        return int(lessons[np.where(told >= _LEAST_TOLD, gains, -np.inf).argmax()])

    def _pick_candidates(self, lessons: Numbers) -> Numbers:
        """Return mostly those near even odds, but also likely ones, to put credit to the test."""
        if len(lessons) <= _LESSONS_COMPARED:
            return lessons
        in_order = lessons[np.argsort(-self.chances[lessons], kind="stable")]
        chances = self.chances[in_order]
        doubts = np.sqrt(chances * (1 - chances))
        return in_order[np.unique(pick_evenly(doubts, _LESSONS_COMPARED))]

    def _measure_covariances(self, lessons: Numbers, others: Numbers) -> Chances:
        theirs = self._states[others]
        both = np.array([_measure_shares(theirs & own) for own in self._states[lessons]])
        covariances: Chances = both - self.chances[lessons, None] * self.chances[others]
        return covariances

    def _mask_proved(self) -> Mask:
        """Mark the lessons with a right answer that is hard to guess, and all that they need."""
        right = (item for item in self._evidence if item.outcome is Outcome.RIGHT)
        return self._graph.mask_needed_by(
            item.lesson for item in right if item.guess <= _LEAST_GUESS
        )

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


def _measure_shares(states: NDArray[np.uint64]) -> Chances:
    shares: Chances = np.bitwise_count(states).mean(axis=1, dtype=np.float32) / 64
    return shares


def _value(chances: NDArray[np.floating]) -> Chances:
    """Return what it is worth to have these chances: next to nothing, until they earn credit."""
    values: Chances = np.log1p(np.exp(8 * (chances - 0.65)))
    return values
