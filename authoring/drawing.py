"""Lays out a course's prerequisites from left to right, ready to be drawn."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from textwrap import wrap

from courses.graph import find_cycle, measure_depths
from courses.models import Course, Lesson

WIDTH, HEIGHT = 180, 62
_ACROSS, _DOWN, _MARGIN = WIDTH + 80, 18, 8
_LANE_HEIGHT = 4

# A lesson's code, or where an arrow passes through a column: its two ends and that column.
Place = str | tuple[str, str, int]


@dataclass(frozen=True)
class Box:
    code: str
    title: str
    # Its status, or `other` for another course's lesson, or `outside`.
    style: str
    lesson_id: int | None
    x: int
    y: int

    @property
    def title_lines(self) -> list[str]:
        return wrap(self.title, 26, max_lines=2, placeholder="…")


@dataclass(frozen=True)
class Arrow:
    needed: str
    by: str
    path: str


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]


def draw_prerequisites(course: Course, lessons: Sequence[Lesson]) -> Drawing:
    """Draw what the lessons' latest texts say, drafts included."""
    needs: dict[str, list[str]] = {item.code: list(item.latest.front["needs"]) for item in lessons}
    # Drafts are checked one at a time, so together they can form a loop.
    ranked = {code: list(codes) for code, codes in needs.items()}
    while loop := find_cycle(ranked):
        ranked[loop[0]].remove(loop[1])
    depths = measure_depths(ranked)
    routes: dict[tuple[str, str], list[Place]] = {
        (earlier, later): [
            earlier,
            *((earlier, later, depth) for depth in range(depths[earlier] + 1, depths[later])),
            later,
        ]
        for later, codes in needs.items()
        for earlier in codes
    }
    codes = list(dict.fromkeys([*needs, *(earlier for earlier, _ in routes)]))
    middles = _stack(codes, depths, list(routes.values()))

    def left_of(place: Place) -> int:
        return _MARGIN + _ACROSS * (depths[place] if isinstance(place, str) else place[2])

    def trace(route: list[Place]) -> str:
        path = f"M{left_of(route[0]) + WIDTH} {middles[route[0]]}"
        for start, end in pairwise(route):
            x, y = left_of(end), middles[end]
            path += f" C{left_of(start) + WIDTH + 40} {middles[start]} {x - 40} {y} {x} {y}"
            path += "" if isinstance(end, str) else f" h{WIDTH}"
        return path

    others = Lesson.objects.filter(code__in=codes).exclude(course=course)
    known = {item.code: item for item in (*lessons, *others.select_related("live", "draft"))}
    boxes = []
    for code in codes:
        corner = left_of(code), middles[code] - HEIGHT // 2
        if lesson := known.get(code):
            style = (lesson.live or lesson.latest).status if code in needs else "other"
            boxes.append(Box(code, lesson.latest.title, style, lesson.pk, *corner))
        else:
            boxes.append(Box(code, course.outside.get(code, ""), "outside", None, *corner))
    return Drawing(
        max((box.x for box in boxes), default=0) + WIDTH + _MARGIN,
        max(middles.values(), default=0) + HEIGHT // 2 + _MARGIN,
        boxes,
        [Arrow(*ends, trace(route)) for ends, route in routes.items()],
    )


def _stack(codes: list[str], depths: dict[str, int], routes: list[list[Place]]) -> dict[Place, int]:
    """Return each place's height: the free one nearest to the mean height of its predecessors."""
    columns: dict[int, list[Place]] = defaultdict(list)
    before: dict[Place, list[Place]] = defaultdict(list)
    for code in codes:
        columns[depths[code]].append(code)
    for route in routes:
        for start, end in pairwise(route):
            before[end].append(start)
            if not isinstance(end, str):
                columns[end[2]].append(end)
    middles: dict[Place, int] = {}
    for depth in sorted(columns):
        wishes = {
            place: fmean([middles[item] for item in before[place] if item in middles] or [0])
            for place in columns[depth]
        }
        free = _MARGIN
        for place in sorted(wishes, key=wishes.__getitem__):
            half = (HEIGHT if isinstance(place, str) else _LANE_HEIGHT) // 2
            middles[place] = max(round(wishes[place]), free + half)
            free = middles[place] + half + _DOWN
    return middles
