"""Keeps a locked lesson from being read, in a course whose locks are binding."""

from http import HTTPStatus

from accounts.models import Learner
from common.refusal import Refusal
from courses.models import Course
from review.progress.states import list_standings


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
    if not Course.objects.filter(binding_locks=True).exists():
        return {}
    return {item.lesson.code: item.missing for item in list_standings(learner) if item.is_closed}


def check_open(course: Course, code: str, learner: Learner | None) -> None:
    """Raise Locked if the lesson may not be read yet. Answers are never refused for a lock."""
    if course.binding_locks and (missing := list_closed(learner).get(code)):
        raise Locked(missing)
