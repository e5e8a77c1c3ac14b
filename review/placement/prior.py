"""What learners may know of a graph of lessons, before any question is asked.

The prior is a sample of routes. A route gives each lesson the level at which it is learned, never
lower than that of a prerequisite. A learner is on one route at one level, and knows the lessons
below that level. So a few thousand routes stand for a hundred thousand states of knowledge.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from review.placement.graph import Graph

# A learner's level runs from 0, who knows nothing, to this, who knows everything.
TOP_LEVEL = 64

# A large graph gets fewer routes, which bounds the time and the memory.
_MOST_CELLS = 1_200_000
_FEWEST_ROUTES, _MOST_ROUTES = 256, 2048

Scores = NDArray[np.float32]


@lru_cache(maxsize=16)
def sample_routes(graph: Graph) -> NDArray[np.uint8]:
    """Return levels, with a row for each lesson and a column for each route."""
    # NumPy promises that this generator's stream never changes, so a rebuild gets the same routes.
    random = np.random.RandomState(0)
    count = int(np.clip(_MOST_CELLS // len(graph), _FEWEST_ROUTES, _MOST_ROUTES))

    def vary(rows: int, most: float, power: int) -> Scores:
        """Return noise whose size differs between routes. A higher power keeps more of it small."""
        noise = np.frombuffer(random.bytes(rows * count), np.int8).reshape(rows, count)
        size = most / 128 * random.random_sample(count) ** power
        return np.multiply(noise, size, dtype=np.float32)

    shares = random.dirichlet([0.3] * 3, count).T.astype(np.float32, order="C")
    # One route in five follows no usual order, and so is made by the noise alone.
    shares[:, ::5] = 0
    scores = np.einsum("lo,or->lr", _list_usual_orders(graph), shares)
    scores += vary(max(graph.courses) + 1, 1.0, 3)[list(graph.courses)]
    scores += vary(max(graph.modules) + 1, 0.7, 4)[list(graph.modules)]
    scores += _spread_along_branches(graph, vary(len(graph), 0.9, 3))
    _put_after_prerequisites(graph, scores)
    scores -= scores.min(axis=0)
    # With a margin at each end, so that knowing none or all is as likely as any other number.
    margin = TOP_LEVEL / (len(graph) + 1)
    scores *= (TOP_LEVEL - 2 * margin) / np.maximum(scores.max(axis=0), 1e-6)
    scores += margin
    levels: NDArray[np.uint8] = scores.astype(np.uint8)
    levels.flags.writeable = False
    return levels


def _list_usual_orders(graph: Graph) -> Scores:
    """Return how late each lesson comes, from 0 to 1: in reading, by depth, and by all it needs."""
    lessons = range(len(graph))
    keys = lessons, [graph.depths[lesson] for lesson in lessons], graph.count_needed()
    ranks = [np.searchsorted(np.sort(key), key) for key in keys]
    return (np.stack(ranks, axis=1) / len(graph)).astype(np.float32)


def _spread_along_branches(graph: Graph, noise: Scores) -> Scores:
    """Whoever is ahead in a lesson tends to be ahead in those that build on it."""
    for lesson in graph.depths:
        if needs := graph.needs[lesson]:
            noise[lesson] *= 0.5
            noise[lesson] += 0.85 * noise[max(needs)]
    return noise


def _put_after_prerequisites(graph: Graph, scores: Scores) -> None:
    """On half of the routes, delay a lesson. On the rest, move its prerequisites earlier."""
    # Leave a small gap after each prerequisite. Otherwise whole chains would be learned at one
    # level.
    depths = np.array([graph.depths[lesson] for lesson in range(len(graph))], np.float32)
    gaps = (0.4 * depths / (depths.max() + 1))[:, None]
    scores -= gaps
    waiting, hastening = np.array_split(scores, 2, axis=1)
    for lesson in graph.depths:
        for needed in graph.needs[lesson]:
            np.maximum(waiting[lesson], waiting[needed], out=waiting[lesson])
    for lesson in reversed(graph.depths):
        for needed in graph.needs[lesson]:
            np.minimum(hastening[needed], hastening[lesson], out=hastening[needed])
    scores += gaps
