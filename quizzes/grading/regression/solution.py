"""A least-squares question's whole solution: the working, the answers and the plot."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from html import escape

from quizzes.grading.figures import FIGURES_SHOWN, write_for_solution, write_rounded, write_typeable
from quizzes.grading.regression import asks, marking, worked
from quizzes.grading.regression.plot import Curve, Plot
from quizzes.grading.regression.problem import Problem
from quizzes.grading.responses import Response
from quizzes.grading.results import AskAgain, Verdict


def write_answer(problem: Problem, part: str, write: Callable[[Fraction], str]) -> str:
    keys = [problem.key(name) for name in asks.list_quantities(part, problem)]
    values = [key for key in keys if key is not None]
    if len(values) < len(keys):
        return marking.NO_UNIQUE_ANSWER
    texts = list(map(write, values))
    if part == "line":
        slope = f"({texts[0]})" if "/" in texts[0] else texts[0]
        return f"y = {slope}x + {texts[1]}".replace("+ -", "- ").removesuffix(" + 0")
    return "; ".join(texts)


class Solution:
    def __init__(
        self,
        problem: Problem,
        parts: Sequence[str],
        residuals: Sequence[Fraction] | None,
        start_marking: Callable[[], marking.Marker],
    ) -> None:
        """`residuals` are given where the question has those and no points."""
        self.problem, self.parts, self.residuals = problem, parts, residuals
        self._start_marking = start_marking

    def write(self, response: Response | None) -> str:
        if not worked.needs_fit(self.parts):
            return self._worked_solution
        own = marking.find_own_line(self.parts, response, self.problem) if response else None
        line = (own.intercept.value, own.slope.value) if own else self.problem.coefficients
        if line == self.problem.coefficients:
            return self._worked_solution + self._usual_plot
        return self._worked_solution + self._plot([Curve("Your line", line)])

    @cached_property
    def _usual_plot(self) -> str:
        given = self.problem.given
        return self._plot([Curve("The given line", given)] if given else [])

    @cached_property
    def _worked_solution(self) -> str:
        answers = "".join(
            f"<li>{escape(asks.label(part, self.problem))}: "
            f'<strong data-part="{part}">{self._show_answer(part)}</strong></li>'
            for part in self.parts
        )
        if self.residuals is not None:
            return f"{worked.work_from_residuals(self.residuals, self.parts)}<ul>{answers}</ul>"
        working = worked.work_through(self.problem, self.parts)
        return f"{working}\n<ul>{answers}</ul>\n"

    def _show_answer(self, part: str) -> str:
        def is_right(text: str) -> bool:
            with suppress(AskAgain):
                marks = self._start_marking().mark([part], {part: text})
                return marks[part].verdict is Verdict.RIGHT
            return False

        text = write_for_solution(partial(write_answer, self.problem, part), is_right)
        names = asks.list_quantities(part, self.problem)
        if len(names) == 1 and text != write_answer(self.problem, part, write_typeable):
            return f"≈ {text}"
        if len(names) == 1 and "/" in text and (key := self.problem.key(names[0])):
            # A decimal is easier to judge by eye. It is added only if it would be accepted too.
            decimal = write_rounded(key, FIGURES_SHOWN)
            return f"{text} ≈ {decimal}" if is_right(decimal) else text
        return text

    def _plot(self, others: list[Curve]) -> str:
        problem = self.problem
        if self.residuals is not None or len(problem.features) > 1:
            return ""
        curves = []
        if problem.best is not None:
            name = "The best line" if problem.is_straight else "The best fit"
            curves.append(Curve(name, problem.best.coefficients))
        return f"<figure>{self._canvas.draw(curves + others)}</figure>"

    @cached_property
    def _canvas(self) -> Plot:
        return Plot(self.problem)
