"""Keeps a locked lesson from being read, in a course whose locks are binding."""

from http import HTTPStatus

from accounts.models import Learner
from common.refusal import Refusal
from courses.models import Course
from review.progress.states import State, list_standings


class Locked(Refusal):
    def __init__(self, missing: list[str]) -> None:
        super().__init__(
            "locked",
            f"This lesson opens once you have completed {', '.join(missing)}.",
            status=HTTPStatus.FORBIDDEN,
            extra={"missing": missing},
        )
        self.missing = missing


def list_closed(learner: Learner | None) -> dict[str, list[str]]:
    """Return the lessons that a binding lock keeps shut, with what each is missing."""
    binding = set(Course.objects.filter(binding_locks=True).values_list("code", flat=True))
    return {
        standing.lesson.code: standing.missing
        for standing in (list_standings(learner) if binding else ())
        if standing.state is State.LOCKED and standing.lesson.course in binding
    }


def check_open(course: Course, code: str, learner: Learner | None) -> None:
    """Raise Locked if the lesson may not be read yet. Answers are never refused for a lock."""
    if course.binding_locks and (missing := list_closed(learner).get(code)):
        raise Locked(missing)
