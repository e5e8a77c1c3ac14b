"""What a learner has chosen to study: some courses, a goal lesson, or both."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Learner
from accounts.services import lock_learners
from common.prepared import prepared
from courses.catalogue import find_public_lesson
from courses.graph import natural_key
from courses.models import PUBLIC_STATUSES
from courses.outlines import find_public_course
from courses.visibility import list_hidden_courses
from review.progress.models import Aim


@dataclass(frozen=True)
class Aims:
    # Codes.
    courses: list[str]
    goal: str | None


def load_aims(learner: Learner) -> Aims:
    """Leave out what the learner can't see just now. It comes back if the course does."""
    hidden = list_hidden_courses(learner)
    courses, goal = [], None
    for course, lesson, lessons_course, status in _select_aims(learner.pk):
        if course and course not in hidden:
            courses.append(course)
        elif status in PUBLIC_STATUSES and lessons_course not in hidden:
            goal = lesson
    return Aims(sorted(courses, key=natural_key), goal)


@transaction.atomic
def choose_courses(learner: Learner, codes: Collection[str]) -> None:
    """Replace the chosen courses. Choices that the learner can't see just now are kept."""
    courses = [find_public_course(code, learner, field="courses") for code in set(codes)]
    if lock_learners([learner.pk]):
        chosen = learner.aims.filter(course__isnull=False)
        chosen.exclude(course__code__in=list_hidden_courses(learner)).delete()
        Aim.objects.bulk_create(Aim(learner=learner, course=course) for course in courses)


@transaction.atomic
def choose_goal(learner: Learner, code: str | None) -> None:
    goal = None if code is None else find_public_lesson(code, learner, field="goal")[0]
    if lock_learners([learner.pk]):
        learner.aims.filter(goal__isnull=False).delete()
        if goal:
            learner.aims.create(goal=goal)


@prepared
def _select_aims(learner_id: int) -> QuerySet[Aim, tuple[str | None, ...]]:
    return Aim.objects.filter(learner=learner_id).values_list(
        "course__code", "goal__code", "goal__course__code", "goal__live__status"
    )
