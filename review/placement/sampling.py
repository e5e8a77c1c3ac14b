"""Sampling that always gives the same result, and the types that it works on."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float32]
Weights = NDArray[np.float64]
Numbers = NDArray[np.intp]

_GOLDEN_RATIO = (1 + 5**0.5) / 2


class Replies(NamedTuple):
    lessons: Numbers
    # How many times as likely each reply is if its lesson is known as if it isn't.
    ratios: Weights


class Dice:
    """Random numbers that are the same with every NumPy, so that a rebuild gives the same credit.

    NumPy promises that of a bit generator's raw stream, and of `RandomState`, which is slower.
    """

    def __init__(self) -> None:
        self._bits = np.random.PCG64(0)

    def roll(self, *shape: int) -> Chances:
        """Return uniform numbers, from 0 up to but not including 1."""
        size = math.prod(shape)
        raw = self._bits.random_raw(size // 2 + 1).astype("<u8", copy=False).view("<i4")[:size]
        rolls: Chances = np.multiply(raw & 2**24 - 1, 2.0**-24, dtype=np.float32)
        return rolls.reshape(shape)

    def roll_evenly(self, count: int) -> Weights:
        """Like `roll`, but any run of neighbours is spread evenly, which makes less noise."""
        rolls: Weights = (self.roll(1) + _GOLDEN_RATIO * np.arange(count)) % 1
        return rolls


def pick_evenly(weights: Chances | Weights, count: int) -> Numbers:
    """Return positions in proportion to their weights, and the same ones each time."""
    totals = weights.cumsum(dtype=np.float64)
    evenly: Weights = totals[-1] * (np.arange(count) + 0.5) / count
    return np.searchsorted(totals, evenly)
