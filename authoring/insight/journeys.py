"""A course's statistics: how far learners get, and whether they recall what was predicted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from pydantic import BaseModel, Field

from authoring.insight.items import QuestionSums
from authoring.insight.logs import Log
from authoring.insight.recall import Calibration
from authoring.insight.syllabus import Syllabus, Unit

IDLE_DAYS = 14


class Stage(BaseModel):
    """A lesson, and how many learners got how far in it."""

    code: str = ""
    title: str = ""
    started: int = 0
    finished: int = 0
    stopped: int = 0


class CourseDetail(BaseModel):
    stages: list[Stage]
    memory_model: Calibration
    learner_model: Calibration


class CourseSums(BaseModel):
    learners: int = 0
    finished: int = 0
    stopped: int = 0
    stages: dict[int, Stage] = Field(default_factory=dict)
    memory_model: Calibration = Field(default_factory=Calibration)
    learner_model: Calibration = Field(default_factory=Calibration)

    def stage(self, lesson_id: int) -> Stage:
        return self.stages.get(lesson_id) or self.stages.setdefault(lesson_id, Stage())

    def describe(self, units: list[Unit]) -> CourseDetail:
        return CourseDetail(
            stages=[
                self.stage(unit.id).model_copy(update={"code": unit.code, "title": unit.title})
                for unit in units
            ],
            memory_model=self.memory_model,
            learner_model=self.learner_model,
        )


@dataclass
class _Journey:
    """One learner's way through one course."""

    last_seen_at: datetime
    # Where they last met something new. Reviews don't count, since they lead back to old lessons.
    lesson_id: int
    question_id: int | None = None
    started: set[int] = field(default_factory=set)


def add_journeys(
    log: Log,
    syllabus: Syllabus,
    now: datetime,
    course_sums: Callable[[int], CourseSums],
    question_sums: Callable[[int], QuestionSums],
) -> None:
    for course_id, journey in _trace(log, syllabus).items():
        sums, units = course_sums(course_id), syllabus.courses[course_id]
        sums.learners += 1
        for lesson_id in journey.started:
            stage = sums.stage(lesson_id)
            stage.started += 1
            stage.finished += lesson_id in log.completed_lessons
        # Whoever gets to the end hasn't stopped, even if they left a question behind.
        if units[-1].id in log.completed_lessons:
            sums.finished += 1
        elif journey.last_seen_at < now - timedelta(days=IDLE_DAYS):
            sums.stopped += 1
            sums.stage(journey.lesson_id).stopped += 1
            if journey.question_id is not None:
                question_sums(journey.question_id).stopped += 1


def _trace(log: Log, syllabus: Syllabus) -> dict[int, _Journey]:
    steps: list[tuple[datetime, int, int | None, object]] = [
        (attempt.at, item.lesson_id, item.id, item.id)
        for attempt in log.attempts
        if (item := syllabus.items.get(attempt.question_id))
    ]
    steps += [
        (visit.at, visit.lesson_id, None, (visit.lesson_id, visit.kind))
        for visit in log.visits
        if visit.lesson_id in syllabus.units
    ]
    journeys: dict[int, _Journey] = {}
    met = set()
    for at, lesson_id, question_id, what in sorted(steps, key=lambda step: step[0]):
        course_id = syllabus.units[lesson_id].course_id
        journey = journeys.get(course_id) or journeys.setdefault(course_id, _Journey(at, lesson_id))
        journey.last_seen_at = at
        if what not in met:
            met.add(what)
            journey.lesson_id, journey.question_id = lesson_id, question_id
            journey.started.add(lesson_id)
    return journeys
