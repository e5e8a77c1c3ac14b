"""Samples the knowledge states of one sort of learner, to fit their replies.

This is a particle filter. A particle is a profile with the pieces that it has so far. Each reply in
turn settles the pieces that hold its lesson, and weighs the particles.

Here a ratio says how many times as likely a reply is if none of the learner's pieces holds its
lesson as if one does. So gaps and goals are treated alike.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from review.placement.graph import Mask
from review.placement.prior import Rates, Sort
from review.placement.sampling import Dice, Numbers, Replies, Weights, pick_evenly

# Looking ahead takes each reply on its own, though one piece may explain many. So they count less.
_TEMPERING = 0.45
# A higher total changes nothing, and its exponential could overflow.
_HIGHEST_RATE = 30


class Posterior:
    def __init__(self, sort: Sort, replies: Replies, particles: int) -> None:
        holds = sort.pieces.mask_holding(replies.lessons)
        ratios = replies.ratios if sort.pieces.are_gaps else 1 / replies.ratios
        # Replies that rule pieces out go first. Then come those that the fewest pieces explain.
        order = np.lexsort((holds.sum(axis=0), ratios < 1))
        self._sort, self._groups = sort, _group(holds[:, order], sort.rates)
        fit, self._profiles, self._has_group = _filter(self._groups, ratios[order], particles)
        # How many times as likely the replies are for this sort as for a learner who knows nothing.
        self.fit = fit if sort.pieces.are_gaps else fit * float(replies.ratios.prod())

    def draw_states(self, count: int) -> Mask:
        """Return what is known, with a row for each lesson and a column for each state."""
        dice, groups = Dice(), self._groups
        picked = pick_evenly(np.ones(len(self._profiles)), count)
        used, columns = np.unique(self._profiles[picked], return_inverse=True)
        rates = self._sort.rates.take(used, axis=1)[groups.pieces]
        has_piece = dice.roll(len(rates), count) < (-np.expm1(-rates)).take(columns, axis=1)
        # A last group that holds no asked lesson stays as it was drawn.
        for has_any, (start, end) in zip(self._has_group[picked].T, groups.spans, strict=False):
            has_piece[start:end] &= has_any
            # As in `_settle`, draw the first piece, and leave the later ones as they are.
            states = np.flatnonzero(has_any)
            ends = rates[start:end, columns[states]].cumsum(axis=0)
            is_before = ends[:-1] <= -np.log1p(dice.roll(len(states)) * np.expm1(-ends[-1]))
            has_piece[start : end - 1, states] &= ~is_before
            has_piece[start + is_before.sum(axis=0), states] = True
        return self._sort.pieces.mask_known(has_piece[np.argsort(groups.pieces)])


@dataclass(frozen=True)
class _Groups:
    """The replies can't tell apart pieces that hold the same asked lessons, so those are one group.

    The groups are in the order of the first reply whose lesson they hold.
    """

    # The pieces' numbers, group by group, and where each group starts and ends among them.
    pieces: Numbers
    spans: list[tuple[int, int]]
    # A row for each group, and a column for each reply.
    holds: Mask
    # For each reply, the groups that it settles.
    turns: list[slice]
    # A row for each profile, and a column for each group.
    rates: Weights


def _group(holds: Mask, rates: Rates) -> _Groups:
    # A placement has fewer replies than an integer has bits.
    bits = 1 << np.arange(holds.shape[1])[::-1]
    keys = -(holds * bits).sum(axis=1)
    pieces = np.argsort(keys, kind="stable")
    keys, starts = np.unique(keys[pieces], return_index=True)
    spans = list(pairwise([*starts.tolist(), len(pieces)]))
    turns = [slice(*ends) for ends in pairwise([0, *np.searchsorted(keys, -bits, side="right")])]
    totals = np.array([rates[pieces[start:end]].sum(axis=0) for start, end in spans], np.float64)
    return _Groups(pieces, spans, holds[pieces[starts]], turns, totals.clip(0, _HIGHEST_RATE).T)


def _filter(groups: _Groups, ratios: Weights, count: int) -> tuple[float, Numbers, Mask]:
    """Return the fit, each particle's profile, and in which groups it has a piece."""
    dice, outlooks = Dice(), _look_ahead(groups, ratios)
    weights = np.exp(outlooks[0].sum(axis=1))
    fit, profiles = weights.mean(), pick_evenly(weights, count)
    expected = weights[profiles]
    is_outside = np.ones((count, len(ratios)), bool)
    has_group = np.zeros((count, 0), bool)
    for reply, turn in enumerate(groups.turns):
        holds, outlook = groups.holds[turn], outlooks[reply + 1][profiles]
        rates = groups.rates[:, turn][profiles]
        # Favour the groups that would explain later replies too, and take that back in the weight.
        unexplained = outlook * is_outside[:, reply + 1 :]
        favours = -np.einsum("pr,gr->pg", unexplained, holds[:, reply + 1 :])
        favoured = np.log1p(np.expm1(rates) * np.exp(favours))
        has_new, fits = _settle(favoured, np.where(is_outside[:, reply], ratios[reply], 1), dice)
        fits *= np.exp((favoured - rates - favours * has_new).sum(axis=1))
        particles, new = np.nonzero(has_new)
        rows, held = np.nonzero(holds[new])
        is_outside[particles[rows], held] = False
        ahead = np.exp((outlook * is_outside[:, reply + 1 :]).sum(axis=1))
        weights = fits * ahead / expected
        fit *= weights.mean()
        kept = pick_evenly(weights, count)
        profiles, expected, is_outside = profiles[kept], ahead[kept], is_outside[kept]
        has_group = np.hstack([has_group, has_new])[kept]
    return float(fit), profiles, has_group


def _look_ahead(groups: _Groups, ratios: Weights) -> list[Weights]:
    """Before each reply and after the last: roughly, the log of how each later one fits a profile.

    Without this, the first replies would leave only profiles that can't explain the rest.
    """
    outlooks, totals = [], np.zeros((len(groups.rates), len(ratios)))
    powers = np.where(ratios < 1, _TEMPERING, 1)
    for reply, turn in reversed(list(enumerate(groups.turns))):
        # Pieces that a reply all but rules out explain no later one.
        reach = slice(reply, None if ratios[reply] < 1 else reply + 1)
        totals[:, reach] += np.einsum("pg,gr->pr", groups.rates[:, turn], groups.holds[turn, reach])
        fits = np.log1p(np.exp(-totals[:, reply:]) * (ratios[reply:] - 1))
        outlooks.append(fits * powers[reply:])
    return [*reversed(outlooks), totals[:, :0]]


def _settle(rates: Weights, ratios: Weights, dice: Dice) -> tuple[Mask, Weights]:
    """Draw each particle's groups, with having none of them made `ratios` times as likely.

    Return them, and how well the reply fits the particle. Picture the rates end to end on a line,
    with points at random along it. The first point is drawn, and those after it fall as usual.
    """
    ends = rates.cumsum(axis=1)
    has_any = -np.expm1(-rates.sum(axis=1))
    fits = has_any + (1 - has_any) * ratios
    rolls = dice.roll_evenly(len(rates)) * fits
    firsts = np.where(rolls < has_any, -np.log1p(-np.minimum(rolls, 1 - 1e-12)), np.inf)[:, None]
    is_drawn = dice.roll(*rates.shape) < -np.expm1(-rates)
    return (ends > firsts) & ((ends - rates <= firsts) | is_drawn), fits
