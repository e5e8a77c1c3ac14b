"""How far a learner has come in a run of predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

from accounts.models import Learner
from common.refusal import Refusal
from courses.visibility import is_shut_out
from quizzes.grading.responses import Response
from quizzes.log import list_marked
from quizzes.variants import LoadedVariant, show_questions


@dataclass(frozen=True)
class RunSoFar:
    variant: str
    answered: int
    of: int
    right: int
    played: list[dict[str, object]]
    next: dict[str, object] | None


def resume_run(learner: Learner, question_id: int) -> RunSoFar:
    shown = show_questions([question_id]).get(question_id)
    run = shown.variant.kind.resume(_read_answers(learner, shown.variant)) if shown else None
    if shown is None or run is None or is_shut_out(learner, shown.variant.course_code):
        raise Refusal(
            "not_found",
            "No descent question has this id.",
            field="question",
            status=HTTPStatus.NOT_FOUND,
        )
    played = [step.to_json() for step in run.played]
    upcoming = None if run.next is None else run.next.to_json()
    return RunSoFar(shown.variant.name, len(played), run.of, run.right, played, upcoming)


def _read_answers(learner: Learner, variant: LoadedVariant) -> Iterator[tuple[Response, bool]]:
    answers = learner.answers.filter(question=variant.question_id, variant=variant.id)
    for item in list_marked(list(answers.order_by("answered_at", "id"))):
        yield item.answer.response, item.mark.correct
