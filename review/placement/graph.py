"""The lessons that a placement is about, as plain numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from courses.graph import measure_depths

Mask = NDArray[np.bool_]
# Masks along the last axis, with eight lessons to a byte and the first in its lowest bit.
Bits = NDArray[np.uint8]


@dataclass(frozen=True)
class Graph:
    """Lessons are numbered from 0, in reading order."""

    needs: tuple[tuple[int, ...], ...]
    # A number for each lesson's course, and one for its module.
    courses: tuple[int, ...]
    modules: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.needs)

    @cached_property
    def depths(self) -> dict[int, int]:
        """In an order that has each lesson after its prerequisites."""
        return measure_depths(dict(enumerate(self.needs)))

    @cached_property
    def unlocks(self) -> list[list[int]]:
        unlocks: list[list[int]] = [[] for _ in self.needs]
        for lesson, needs in enumerate(self.needs):
            for needed in needs:
                unlocks[needed].append(lesson)
        return unlocks

    def count_needed(self) -> list[int]:
        """Return for each lesson how many it takes to get there, itself included."""
        return [bits.bit_count() for bits in self._below]

    def count_building_on(self) -> list[int]:
        """Return for each lesson how many can't be reached without it, itself included."""
        return [bits.bit_count() for bits in self._above]

    def mask_needed_by(self, lessons: Iterable[int]) -> Mask:
        """Mark the lessons, and all that they need directly or through others."""
        return self.unpack(self._pack([_join(self._below, lessons)])[0])

    def mask_building_on(self, lessons: Iterable[int]) -> Mask:
        """Mark the lessons, and all that need them directly or through others."""
        return self.unpack(self._pack([_join(self._above, lessons)])[0])

    def pack_needed_by(self, groups: Iterable[Iterable[int]]) -> Bits:
        """Return `mask_needed_by` of each group of lessons, in an eighth of the memory."""
        return self._pack(_join(self._below, lessons) for lessons in groups)

    def pack_building_on(self, groups: Iterable[Iterable[int]]) -> Bits:
        return self._pack(_join(self._above, lessons) for lessons in groups)

    def pass_up(self, rows: Bits) -> Bits:
        """Given a row of bits for each lesson, add them to those of all that build on it."""
        return _follow_rows(self.needs, self.depths, rows)

    def pass_down(self, rows: Bits) -> Bits:
        """Given a row of bits for each lesson, add them to those of all that it needs."""
        return _follow_rows(self.unlocks, reversed(self.depths), rows)

    def unpack(self, bits: Bits) -> Mask:
        return np.unpackbits(bits, axis=-1, count=len(self), bitorder="little").view(bool)

    @cached_property
    def _below(self) -> list[int]:
        return _follow(self.needs, self.depths, [1 << at for at in range(len(self))])

    @cached_property
    def _above(self) -> list[int]:
        return _follow(self.unlocks, reversed(self.depths), [1 << at for at in range(len(self))])

    def _pack(self, rows: Iterable[int]) -> Bits:
        width = len(self) // 8 + 1
        joined = b"".join(row.to_bytes(width, "little") for row in rows)
        return np.frombuffer(joined, np.uint8).reshape(-1, width)


def _join(reached: list[int], lessons: Iterable[int]) -> int:
    bits = 0
    for lesson in lessons:
        bits |= reached[lesson]
    return bits


def _follow_rows(links: Sequence[Sequence[int]], order: Iterable[int], rows: Bits) -> Bits:
    reached = _follow(links, order, [int.from_bytes(row.tobytes()) for row in rows])
    joined = b"".join(row.to_bytes(rows.shape[1]) for row in reached)
    return np.frombuffer(joined, np.uint8).reshape(rows.shape)


def _follow(links: Sequence[Sequence[int]], order: Iterable[int], reached: list[int]) -> list[int]:
    """Add to each lesson's bits those of all that it leads to."""
    for lesson in order:
        for linked in links[lesson]:
            reached[lesson] |= reached[linked]
    return reached
