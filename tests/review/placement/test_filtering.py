"""The sampled states, against sums over every state on graphs small enough for that."""

from random import Random

import numpy as np
import pytest

from benchmarks.placement import make_deep_graph, make_wide_graph
from review.placement.filtering import Posterior
from review.placement.graph import Graph
from review.placement.prior import sample_prior
from review.placement.sampling import Replies

SIZE = 10


def list_every_state(sort):
    """Return each set of lessons as a row, and the chance that it is the known one."""
    powers, sets = 1 << np.arange(SIZE), np.arange(1 << SIZE)
    pieces = sort.pieces.mask_holding(np.arange(SIZE)) @ powers
    # A row for each union of pieces, and a column for each profile.
    chances = np.outer(sets == 0, np.ones(sort.rates.shape[1]))
    for piece, rates in zip(pieces, sort.rates, strict=True):
        reached = np.flatnonzero(chances.any(axis=1))
        moved = chances[reached] * -np.expm1(-rates)
        chances[reached] -= moved
        np.add.at(chances, reached | piece, moved)
    inside = sets[:, None] & powers > 0
    return ~inside if sort.pieces.are_gaps else inside, chances.mean(axis=1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("has_goals", [False, True])
def test_the_sample_agrees_with_the_exact_posterior(seed, has_goals):
    random = Random(seed)
    modules = tuple(lesson // 3 for lesson in range(SIZE))
    graph = Graph(make_wide_graph(2 * SIZE, random).needs[:SIZE], (0,) * SIZE, modules)
    asked = random.choices(range(SIZE), k=2 * seed)
    replies = Replies(np.array(asked, int), np.array(random.choices([29, 3.5, 0.1], k=len(asked))))
    sort = sample_prior(graph)[has_goals]

    known, chances = list_every_state(sort)
    exact = chances * np.where(known[:, replies.lessons], replies.ratios, 1).prod(axis=1)

    posterior = Posterior(sort, replies, 1024)
    assert posterior.fit == pytest.approx(exact.sum(), rel=0.1)
    shares = posterior.draw_states(1000).mean(axis=1)
    assert shares == pytest.approx(exact @ known / exact.sum(), abs=0.1)


@pytest.mark.parametrize("make", [make_wide_graph, make_deep_graph])
@pytest.mark.parametrize("ratios", [[29], [0.04], [29, 0.04], [0.04, 29]])
def test_30_extreme_replies_give_states_that_respect_prerequisites(make, ratios):
    graph = make(90, Random(5))
    replies = Replies(np.arange(0, 90, 3), np.repeat(np.array(ratios, float), 30 // len(ratios)))
    for sort in sample_prior(graph):
        posterior = Posterior(sort, replies, 1024)
        assert 0 < posterior.fit < np.inf
        states = posterior.draw_states(100)
        for lesson, needs in enumerate(graph.needs):
            assert (states[list(needs)] >= states[lesson]).all()
