"""Hints and solutions on request. Anyone may ask. A learner's request is logged, for Review."""

from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from accounts.models import Learner
from common.refusal import Refusal
from quizzes.events import log_event
from quizzes.grading.display import Option
from quizzes.grading.responses import Response
from quizzes.models import Event
from quizzes.variants import LoadedVariant


@dataclass(frozen=True)
class Revealed:
    html: str
    index: int | None = None
    hints_left: int | None = None
    rubric: Sequence[Option] = ()


def reveal_hint(variant: LoadedVariant, learner: Learner | None, index: int | None) -> Revealed:
    """Return the hint at `index` or, without one, the next that the learner hasn't had today."""
    hints = variant.hints_html
    if index is None:
        index = min(_count_hints_seen(variant, learner), len(hints) - 1)
    if not 0 <= index < len(hints):
        raise Refusal(
            "no_hint",
            f"This question has {len(hints)} hint(s).",
            field="index" if hints else "what",
            status=HTTPStatus.NOT_FOUND,
        )
    if learner:
        log_event(
            learner, Event.Kind.HINT, question_id=variant.question_id, detail={"index": index}
        )
    return Revealed(hints[index], index, len(hints) - index - 1)


def reveal_solution(
    variant: LoadedVariant, learner: Learner | None, response: Response | None
) -> Revealed:
    """Return the solution, drawn beside the given response or else the learner's latest."""
    if learner:
        draft = variant.kind.take_draft(response or {})
        detail = {"variant": variant.name} | ({"draft": draft} if draft else {})
        log_event(learner, Event.Kind.SOLUTION, question_id=variant.question_id, detail=detail)
        if response is None:
            answers = learner.answers.filter(question=variant.question_id, variant=variant.id)
            response = answers.order_by("answered_at").values_list("response", flat=True).last()
    return Revealed(variant.write_solution(response), rubric=variant.kind.list_rubric())


def _count_hints_seen(variant: LoadedVariant, learner: Learner | None) -> int:
    if learner is None:
        return 0
    today = learner.events.filter(
        kind=Event.Kind.HINT, question=variant.question_id, study_date=learner.today()
    )
    return max((event.detail["index"] + 1 for event in today), default=0)
