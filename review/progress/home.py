"""All that a home screen shows: lesson states, where to resume, what is due, and the streak."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import QuerySet

from accounts.models import Learner
from common.prepared import prepared
from quizzes.models import Answer, Event
from review.progress.activity import measure_streak
from review.progress.aims import Aims, load_aims
from review.progress.paths import find_path
from review.progress.prerequisites import list_needed
from review.progress.states import Standing, State, list_standings
from review.queue import count_due

_READINESS = (State.STARTED, State.READY, State.LOCKED)


@dataclass(frozen=True)
class Resume:
    lesson: str
    block: str | None


@dataclass(frozen=True)
class CourseProgress:
    code: str
    title: str
    lessons: int
    completed: int
    mastered: int
    minutes_left: int
    chosen: bool


@dataclass(frozen=True)
class Home:
    today: date
    resume: Resume | None
    next_lesson: str | None
    goal: str | None
    due_count: int
    streak: int
    courses: list[CourseProgress]
    lessons: list[Standing]


def describe_home(learner: Learner) -> Home:
    standings, aims = list_standings(learner), load_aims(learner)
    wanted = _list_wanted(standings, aims)
    resume = _find_resume_point(learner, _add_prerequisites(standings, wanted))
    return Home(
        today=learner.today(),
        resume=resume,
        next_lesson=_choose_next(standings, wanted, resume),
        goal=aims.goal,
        due_count=count_due(learner),
        streak=measure_streak(learner),
        courses=_add_up_courses(standings, aims),
        lessons=standings,
    )


def _list_wanted(standings: Sequence[Standing], aims: Aims) -> list[Standing]:
    """Return the goal until it is reached, then what is left of the chosen courses, or of all."""
    left = [item for item in standings if not item.is_done]
    if goal := [item for item in left if item.lesson.code == aims.goal]:
        return goal
    return [item for item in left if item.lesson.course in aims.courses] if aims.courses else left


def _add_prerequisites(standings: Sequence[Standing], wanted: list[Standing]) -> list[Standing]:
    left = {item.lesson.code: item for item in standings if not item.is_done}
    if len(wanted) == len(left):
        return wanted
    entries = [item.lesson for item in left.values()]
    return [left[entry.code] for entry in list_needed(entries, (w.lesson.code for w in wanted))]


def _find_resume_point(learner: Learner, standings: Sequence[Standing]) -> Resume | None:
    """Return the last place read or answered in any lesson that is begun but not done."""
    codes = {item.lesson.id: item.lesson.code for item in standings if item.is_under_way}
    if not codes:
        return None
    lesson_ids = list(codes)
    places = _select_last_visit(learner.pk, lesson_ids) + _select_last_answer(
        learner.pk, lesson_ids
    )
    latest = max(places, key=lambda place: place[0], default=None)
    return None if latest is None else Resume(codes[latest[1]], latest[2])


@prepared
def _select_last_visit(learner_id: int, lesson_ids: list[int]) -> QuerySet[Event, tuple[Any, ...]]:
    visits = Event.objects.filter(learner=learner_id, kind=Event.Kind.VISIT, lesson__in=lesson_ids)
    latest_first = visits.order_by("-happened_at", "-id")
    return latest_first.values_list("happened_at", "lesson", "detail__block")[:1]


@prepared
def _select_last_answer(
    learner_id: int, lesson_ids: list[int]
) -> QuerySet[Answer, tuple[Any, ...]]:
    answers = Answer.objects.filter(learner=learner_id, question__lesson__in=lesson_ids).exclude(
        practice=True
    )
    latest_first = answers.order_by("-answered_at", "-id")
    return latest_first.values_list("answered_at", "question__lesson", "question__key")[:1]


def _choose_next(
    standings: Sequence[Standing], wanted: list[Standing], resume: Resume | None
) -> str | None:
    """Continue the unfinished lesson, or else the course that was last worked on.

    If the lesson found is locked, return the first prerequisite that it still needs.
    """
    if not wanted:
        return None
    code = resume.lesson if resume else _pick_lesson(standings, wanted).lesson.code
    return find_path(standings, code).lessons[0].lesson.code


def _pick_lesson(standings: Sequence[Standing], wanted: list[Standing]) -> Standing:
    courses = {item.lesson.course for item in wanted}
    worked = [
        (item.last_worked_at, item.lesson.course)
        for item in standings
        if item.last_worked_at and item.lesson.course in courses
    ]
    if worked:
        _, course = max(worked)
        wanted = [item for item in wanted if item.lesson.course == course]
    return min(wanted, key=lambda item: _READINESS.index(item.state))


def _add_up_courses(standings: Sequence[Standing], aims: Aims) -> list[CourseProgress]:
    by_course: dict[str, list[Standing]] = defaultdict(list)
    for standing in standings:
        by_course[standing.lesson.course].append(standing)
    return [
        CourseProgress(
            code,
            lessons[0].lesson.course_title,
            lessons=len(lessons),
            completed=sum(item.is_done for item in lessons),
            mastered=sum(item.state is State.MASTERED for item in lessons),
            minutes_left=sum(item.lesson.minutes or 0 for item in lessons if not item.is_done),
            chosen=code in aims.courses,
        )
        for code, lessons in by_course.items()
    ]
