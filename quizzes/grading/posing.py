"""A question with one set of numbers. Learners, the preview and the admin all get it from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from quizzes.grading.display import QuestionDisplay
from quizzes.grading.kinds.base import Kind
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.responses import Response


@dataclass(frozen=True)
class QuestionTexts:
    prompt_html: str
    hints_html: Sequence[str]
    solution_html: str


class PosedVariant:
    def __init__(
        self,
        name: str,
        kind_name: str,
        settings: Mapping[str, Any],
        written: QuestionTexts,
        changes: Mapping[str, Any],
    ) -> None:
        """`settings` and `written` are the author's. `changes` is one of `draw_variants`, or {}."""
        self.name = name
        self.kind_name = kind_name
        self._settings = {**settings, **changes}
        self._written = written
        self._has_own_numbers = bool(changes)

    @cached_property
    def kind(self) -> Kind:
        return KINDS[self.kind_name].model_validate(self._settings)

    @cached_property
    def display(self) -> QuestionDisplay:
        return self.kind.show(seed=self.name)

    @cached_property
    def texts(self) -> QuestionTexts:
        """The author's texts as they hold for this variant."""
        # The author's solution is written for their own numbers.
        return replace(self._written, solution_html="") if self._has_own_numbers else self._written

    @cached_property
    def prompt_html(self) -> str:
        return f"{self.texts.prompt_html}\n{self.display.given_html}".strip()

    @property
    def hints_html(self) -> list[str]:
        return list(self.texts.hints_html)

    def write_solution(self, response: Response | None = None) -> str:
        return f"{self.texts.solution_html}\n{self.kind.write_solution(response)}".strip()
