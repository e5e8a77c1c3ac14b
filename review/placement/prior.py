"""What learners are likely to know before any question is asked, as a sample of profiles.

A profile gives each piece a rate. The learner has that piece with the chance 1 − exp(−rate),
whatever others they have. One sort of learner knows the lessons that are in none of their gaps, and
the other those that are in any of their goals.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from review.placement.graph import Graph
from review.placement.pieces import Pieces

Rates = NDArray[np.float32]
Span = tuple[float, float]

# A large graph gets fewer profiles, which bounds the time and the memory.
_MOST_CELLS = 900_000
_FEWEST_PROFILES, _MOST_PROFILES = 400, 1200
# A piece with the highest rate is as good as certain.
_LOWEST_RATE, _HIGHEST_RATE = 1e-7, 8.0

# How much each of the measures in `_measure_lateness` tends to count.
_BY_READING = 1, 0.05, 0.05, 0.05, 0.05, 0.05, 0.05
_BY_NEEDS = 0.05, 0.1, 0.1, 0.8, 0.3, 0.1, 0.5
_BY_DEPTH = 0.02, 0.05, 0.05, 0.3, 0.1, 0.02, 1


class Habit(NamedTuple):
    """A way of learning. Each of its profiles takes a value from within each span."""

    share: float
    # How fast the log of a lesson's rate grows with its lateness. Without one, lessons get no rate.
    slope: Span | None = None
    lateness: Sequence[float] = _BY_DEPTH
    # The share of the lessons' rates that goes to their modules instead.
    by_module: Span = 0, 0.1
    # A rate added for lessons on which little builds, since those go unused.
    rust: Span = 0, 0
    # The expected number of further pieces, which may be anywhere.
    strays: Span = 0, 0


_HABITS_WITH_GAPS = {
    "follows the course": Habit(0.07, (10, 300), _BY_READING, by_module=(0, 0.5)),
    "has gone rusty": Habit(0.09, (10, 300), _BY_READING, rust=(0.1, 0.8)),
    "skips parts": Habit(0.05, (100, 300), _BY_READING, strays=(0.5, 6)),
    "knows nearly all": Habit(0.02, strays=(0, 4)),
    "goes as far as they are able": Habit(0.2, (2, 25), _BY_NEEDS),
    "takes whatever is open": Habit(0.12, (1.5, 6)),
    "prefers some modules": Habit(0.1, (1, 6), by_module=(0.3, 1)),
    "finishes each branch": Habit(0.07, (-1, -20), by_module=(0, 1)),
}
_HABITS_WITH_GOALS = {
    "is new to it all": Habit(0.01),
    "has a few goals": Habit(0.15, strays=(1.5, 6)),
    "has many goals": Habit(0.12, (-0.1, -5), _BY_NEEDS, by_module=(0, 0.2)),
}


class Sort(NamedTuple):
    # Its chance, before any question is asked.
    share: float
    pieces: Pieces
    # A row for each piece, and a column for each profile.
    rates: Rates


@lru_cache(maxsize=8)
def sample_prior(graph: Graph) -> list[Sort]:
    # NumPy promises that this generator's stream never changes, so a rebuild gets the same prior.
    random = np.random.RandomState(0)
    count = np.clip(_MOST_CELLS // len(graph), _FEWEST_PROFILES, _MOST_PROFILES)
    lateness, sorts = _measure_lateness(graph), []
    for habits in (_HABITS_WITH_GAPS, _HABITS_WITH_GOALS):
        pieces = Pieces(graph, are_gaps=habits is _HABITS_WITH_GAPS)
        rates = [
            _sample_habit(pieces, habit, lateness, round(habit.share * count), random)
            for habit in habits.values()
        ]
        share = sum(habit.share for habit in habits.values())
        sorts.append(Sort(share, pieces, np.hstack(rates).clip(_LOWEST_RATE, _HIGHEST_RATE)))
    return sorts


def _sample_habit(
    pieces: Pieces, habit: Habit, lateness: Rates, count: int, random: np.random.RandomState
) -> Rates:
    def vary(span: Span) -> Rates:
        return random.uniform(*span, count).astype(np.float32)

    graph, rates = pieces.graph, np.outer(pieces.chances.astype(np.float32), vary(habit.strays))
    if habit.slope:
        slopes = random.permutation(np.geomspace(*habit.slope, count))
        weights = (slopes * random.dirichlet(habit.lateness, count).T).astype(np.float32, order="C")
        # Not `@`, whose threads would take the cores that other requests need.
        own = _scale(pieces, np.einsum("lm,mp->lp", lateness, weights), random)
        own += np.outer(np.array(graph.count_building_on(), np.float32) ** -2, vary(habit.rust))
        # A lone module would make knowledge all or nothing.
        by_module = vary(habit.by_module) * (1 - 1 / len(pieces.modules))
        rates[: len(graph)] += own * (1 - by_module)
        for row, lessons in enumerate(pieces.modules, start=len(graph)):
            rates[row] += own[lessons].mean(axis=0) * by_module
    return rates


def _scale(pieces: Pieces, logs: Rates, random: np.random.RandomState) -> Rates:
    """Turn the logs of relative rates into rates, so that any amount of knowledge is likely.

    Each profile gets another lesson as the edge of what is known, and that lesson gets any chance.
    """
    size, count = logs.shape
    holds = pieces.mask_holding(((np.arange(count) + 0.5) * size / count).astype(np.intp))[:size]
    logs -= np.where(holds, logs, -np.inf).max(axis=0)
    relative = np.exp(logs.clip(-30, 30))
    totals = -np.log(random.permutation(np.linspace(0.05, 0.95, count, dtype=np.float32)))
    scales = totals / (relative * holds).sum(axis=0)
    rates: Rates = np.minimum(relative * scales, _HIGHEST_RATE)
    return rates


def _measure_lateness(graph: Graph) -> Rates:
    """Return how late each lesson comes, from 0 to 1, by seven measures.

    They are its rank in reading, in depth and in how much it needs; its depth; the log of how much
    it needs; how little builds on it; and the log of its depth.
    """
    lessons = range(len(graph))
    depths, needed = [graph.depths[lesson] for lesson in lessons], graph.count_needed()
    ranks = [np.searchsorted(np.sort(key), key) for key in (lessons, depths, needed)]
    amounts = [depths, np.log(needed), -np.log(graph.count_building_on()), np.log1p(depths)]
    measures = np.array([*ranks, *amounts]).T
    measures -= measures.min(axis=0)
    return np.asarray(measures / np.maximum(measures.max(axis=0), 1e-6), np.float32)
