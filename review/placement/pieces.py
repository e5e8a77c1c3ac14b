"""The pieces of a graph that a learner may have studied, or left out, as a whole.

A goal is a lesson, a module or the start of a course, with all that it needs. A gap is a lesson, a
module or the rest of a course, with all that builds on it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from review.placement.graph import Graph, Mask
from review.placement.sampling import Numbers, Weights

# How often a piece is a lesson, a module, and one end of a course.
_SHARES_OF_GOALS = 0.85, 0.1, 0.05
_SHARES_OF_GAPS = 0.25, 0.45, 0.3
# The reading order is cut at about this many places.
_CUTS = 64


class Pieces:
    """All goals or all gaps. They are numbered: each lesson, each module, then ends of courses."""

    def __init__(self, graph: Graph, *, are_gaps: bool) -> None:
        self.graph, self.are_gaps = graph, are_gaps
        self.modules = _group(graph.modules)
        ends = (rest if are_gaps else start for start, rest in _cut_courses(graph))
        self._ends = [end for end in ends if end]
        seeds = [*([lesson] for lesson in range(len(graph))), *self.modules, *self._ends]
        # A row for each piece, with a bit for each lesson that it holds.
        self._bits = graph.pack_building_on(seeds) if are_gaps else graph.pack_needed_by(seeds)

    def mask_holding(self, lessons: Numbers) -> Mask:
        """Return a row for each piece, which marks those of these lessons that it holds."""
        bytes_at, bits_at = np.divmod(lessons, 8)
        holds: Mask = self._bits[:, bytes_at] & (1 << bits_at).astype(np.uint8) > 0
        return holds

    @cached_property
    def chances(self) -> Weights:
        """A larger piece is rarer. Otherwise a few would hold most lessons."""
        counts = [len(self.graph), len(self.modules), len(self._ends)]
        shares = np.divide(_SHARES_OF_GAPS if self.are_gaps else _SHARES_OF_GOALS, counts)
        outside = len(self.graph) + 1 - np.bitwise_count(self._bits).sum(axis=1)
        weights = np.repeat(shares, counts) * outside
        chances: Weights = weights / weights.sum()
        return chances

    def mask_known(self, has_piece: Mask) -> Mask:
        """Turn a row for each piece into a row for each lesson. Each column is one learner."""
        graph, packed = self.graph, np.packbits(has_piece, axis=1)
        own, larger = np.split(packed, [len(graph)])
        for row, lessons in zip(larger, self.modules + self._ends, strict=True):
            if row.any():
                own[lessons] |= row
        known = ~graph.pass_up(own) if self.are_gaps else graph.pass_down(own)
        return np.unpackbits(known, axis=1, count=has_piece.shape[1]).view(bool)


def _cut_courses(graph: Graph) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the lessons before and after each cut: of each course, and of all in a row."""
    courses = _group(graph.courses)
    if len(courses) > 1:
        courses.append(list(range(len(graph))))
    for lessons in courses:
        count = max(_CUTS * len(lessons) // len(graph), 4)
        for cut in np.unique(np.linspace(0, len(lessons), count + 1, dtype=int)):
            yield lessons[:cut], lessons[cut:]


def _group(numbers: Sequence[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for lesson, number in enumerate(numbers):
        groups[number].append(lesson)
    return list(groups.values())
