"""Lays out scatter charts. `insight/scatter.html` draws them, in the admin's own colours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.urls import reverse

from authoring.insight.models import QuestionStatistics
from authoring.insight.recall import Calibration

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 406, 12, 272


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[float]
    style: str

    def place(self, value: float, start: int, end: int) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(start + share * (end - start), 1)

    def list_ticks(self, start: int, end: int) -> list[tuple[float, str]]:
        return [(self.place(tick, start, end), format(tick, self.style)) for tick in self.ticks]


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    title: str
    radius: float = 4.5
    is_flagged: bool = False
    link: str | None = None


def draw_calibration(calibration: Calibration, name: str) -> str:
    most = max((row.answers for row in calibration.rows), default=1)
    dots = [
        Dot(
            row.predicted,
            row.actual,
            f"Predicted {row.predicted:.0%}, actual {row.actual:.0%}, answers: {row.answers:,}",
            radius=round(2.5 + 7.5 * (row.answers / most) ** 0.5, 1),
        )
        for row in calibration.rows
    ]
    return _draw(name, _in_percent("Predicted"), _in_percent("Actual"), dots, guide=(0, 1))


def draw_questions(questions: Iterable[QuestionStatistics]) -> str:
    dots = [
        Dot(
            row.first_try_rate,
            row.discrimination,
            f"{row}{', flagged' if row.is_flagged else ''}",
            is_flagged=row.is_flagged,
            link=reverse("admin:insight_questionstatistics_change", args=[row.pk]),
        )
        for row in questions
        if row.first_try_rate is not None and row.discrimination is not None
    ]
    up = Axis("Discrimination", [-1, -0.5, 0, 0.5, 1], "g")
    return _draw("The questions", _in_percent("Right at the first try"), up, dots, guide=(0, 0))


def _in_percent(title: str) -> Axis:
    return Axis(title, [0, 0.25, 0.5, 0.75, 1], ".0%")


def _draw(name: str, across: Axis, up: Axis, dots: Sequence[Dot], guide: tuple[int, int]) -> str:
    """`guide` gives a dashed line by its heights at the left and at the right."""
    if not dots:
        return ""
    context = {
        "name": name,
        "across": across,
        "up": up,
        "frame": {"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM},
        "x_ticks": across.list_ticks(_LEFT, _RIGHT),
        "y_ticks": up.list_ticks(_BOTTOM, _TOP),
        "guide": [up.place(height, _BOTTOM, _TOP) for height in guide],
        "dots": [
            (across.place(dot.x, _LEFT, _RIGHT), up.place(dot.y, _BOTTOM, _TOP), dot)
            for dot in dots
        ],
    }
    return render_to_string("insight/scatter.html", context)
