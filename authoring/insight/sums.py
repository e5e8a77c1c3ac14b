"""The sums of one run: carried from slice to slice in the database, and at last published."""

from datetime import datetime
from typing import Generic, TypeVar

from pydantic import BaseModel

from authoring.insight.first_tries import FirstTries
from authoring.insight.items import QuestionSums
from authoring.insight.journeys import CourseSums, add_journeys
from authoring.insight.logs import Log
from authoring.insight.models import CourseStatistics, QuestionStatistics, Subtotal
from authoring.insight.recall import predict_reviews
from authoring.insight.syllabus import Syllabus

Kept = TypeVar("Kept", bound=BaseModel)


class _SumsById(Generic[Kept]):
    """Sums by id. Only those that a slice touches are parsed, and written back."""

    def __init__(self, kind: type[Kept], stored: dict[str, str]) -> None:
        self._kind, self._stored = kind, stored
        self._touched: dict[int, Kept] = {}

    def __call__(self, pk: int) -> Kept:
        if pk not in self._touched:
            self._touched[pk] = self._kind.model_validate_json(
                self._stored.get(self._name(pk), "{}")
            )
        return self._touched[pk]

    def list_rows(self) -> list[Subtotal]:
        return [
            Subtotal(name=self._name(pk), sums=sums.model_dump_json())
            for pk, sums in self._touched.items()
        ]

    def _name(self, pk: int) -> str:
        return f"{self._kind.__name__} {pk}"


class Sums:
    def __init__(self, syllabus: Syllabus, now: datetime) -> None:
        self._syllabus, self._now = syllabus, now
        stored = dict(Subtotal.objects.values_list("name", "sums"))
        self._questions, self._courses = (
            _SumsById(QuestionSums, stored),
            _SumsById(CourseSums, stored),
        )
        self._first_tries = FirstTries(syllabus, self._questions)

    def add(self, log: Log) -> None:
        self._first_tries.add(log)
        add_journeys(log, self._syllabus, self._now, self._courses, self._questions)
        items = self._syllabus.items
        live = [attempt for attempt in log.attempts if attempt.question_id in items]
        for attempt in live:
            if attempt.predicted is not None:
                sums = self._courses(items[attempt.question_id].course_id)
                sums.learner_model.add(attempt.predicted, attempt.is_recalled)
        with_cards = (attempt for attempt in live if items[attempt.question_id].makes_card)
        for attempt, chance in predict_reviews(with_cards):
            sums = self._courses(items[attempt.question_id].course_id)
            sums.memory_model.add(chance, attempt.is_recalled)

    def store(self) -> None:
        Subtotal.objects.bulk_create(
            [*self._questions.list_rows(), *self._courses.list_rows()],
            update_conflicts=True,
            unique_fields=["name"],
            update_fields=["sums"],
        )

    def publish(self) -> None:
        """Replace all the statistics, in the caller's transaction so that readers see no gap."""
        for model in (Subtotal, QuestionStatistics, CourseStatistics):
            model.objects.all().delete()
        QuestionStatistics.objects.bulk_create(map(self._describe_question, self._syllabus.items))
        CourseStatistics.objects.bulk_create(map(self._describe_course, self._syllabus.courses))

    def _describe_question(self, question_id: int) -> QuestionStatistics:
        sums = self._questions(question_id)
        detail = sums.describe()
        return QuestionStatistics(
            question_id=question_id,
            learners=sums.learners,
            first_try_rate=sums.first_try_rate,
            difficulty=sums.difficulty,
            discrimination=sums.discrimination,
            stopped=sums.stopped,
            is_flagged=any(wrong.is_suspect for wrong in detail.wrong_answers),
            detail=detail.model_dump(mode="json"),
        )

    def _describe_course(self, course_id: int) -> CourseStatistics:
        sums = self._courses(course_id)
        return CourseStatistics(
            course_id=course_id,
            learners=sums.learners,
            finished=sums.finished,
            stopped=sums.stopped,
            detail=sums.describe(self._syllabus.courses[course_id]).model_dump(mode="json"),
        )
