from dataclasses import dataclass
from http import HTTPStatus

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import LearnerView, OpenView, Serializer
from api.fields import MomentField
from api.questions import LessonLinkSerializer, QuestionSerializer
from courses.catalogue import LessonLink, find_lesson_outside, find_public_lesson, list_neighbours
from courses.content_version import cached_until_content_changes
from courses.models import Course, Lesson
from courses.visibility import list_hidden_courses
from quizzes.events import log_event
from quizzes.lessons import LessonBody, assemble_bodies
from quizzes.models import Event
from review.progress.locks import check_open


@dataclass(frozen=True)
class Page:
    lesson: Lesson
    prerequisites: list[LessonLink]
    unlocks: list[LessonLink]
    body: LessonBody


@extend_schema_field(
    {
        "type": "object",
        "description": "Each type adds fields of its own. `html` shows a block of any type.",
        "required": ["id", "type", "html"],
        "properties": {name: {"type": "string"} for name in ("id", "type", "html")},
        "additionalProperties": True,
    }
)
class BlockField(serializers.JSONField):
    pass


class TermSerializer(Serializer):
    term = serializers.CharField()
    html = serializers.CharField()


class SourceSerializer(Serializer):
    title = serializers.CharField()
    author = serializers.CharField()
    url = serializers.CharField()
    section = serializers.CharField()
    note = serializers.CharField()
    checked = serializers.CharField()


class LessonSerializer(Serializer):
    code = serializers.CharField(source="lesson.code")
    title = serializers.CharField(source="lesson.live.title")
    status = serializers.ChoiceField(["in_review", "published"], source="lesson.live.status")
    revision = serializers.IntegerField(source="lesson.live.number")
    course = serializers.CharField(source="lesson.course.code")
    module = serializers.CharField(source="lesson.module.code", allow_null=True)
    summary = serializers.CharField(source="lesson.live.front.summary")
    level = serializers.CharField(source="lesson.live.front.level")
    minutes = serializers.IntegerField(source="lesson.live.minutes", allow_null=True)
    residual = serializers.CharField(source="lesson.live.front.residual")
    objectives = serializers.ListField(
        child=serializers.CharField(), source="lesson.live.front.objectives", help_text="As HTML."
    )
    terms = TermSerializer(many=True, source="lesson.live.front.terms")
    sources = SourceSerializer(many=True, source="lesson.live.front.sources")
    prerequisites = LessonLinkSerializer(many=True)
    unlocks = LessonLinkSerializer(many=True)
    blocks = serializers.ListField(child=BlockField(), source="body.blocks")
    questions = QuestionSerializer(many=True, source="body.questions")


class LessonEventSerializer(Serializer):
    kind = serializers.ChoiceField(["visit", "read", "known", "not_known"])
    block = serializers.CharField(
        max_length=100, required=False, allow_null=True, help_text="With `visit`: where to resume."
    )
    happened_at = MomentField(required=False, allow_null=True)


class LessonView(OpenView):
    @extend_schema(responses=LessonSerializer)
    def get(self, request: Request, code: str) -> HttpResponse:
        """A lesson with its questions, and never their keys or solutions."""
        written = _write_lesson(code, frozenset())
        courses = written.courses_to_check
        if hidden := courses and courses & list_hidden_courses(self.learner):
            written = _write_lesson(code, hidden)
        check_open(written.course, code, self.learner)
        response = HttpResponse(written.body, content_type="application/json")
        response["Cache-Control"] = "private, no-cache"
        return response


@dataclass(frozen=True)
class _WrittenLesson:
    course: Course
    # The courses that the lesson shows something of, and that might be hidden. Usually none.
    courses_to_check: frozenset[str]
    body: bytes


@cached_until_content_changes(100)
def _write_lesson(code: str, hidden: frozenset[str]) -> _WrittenLesson:
    lesson, revision = find_lesson_outside(hidden, code)
    (body,) = assemble_bodies([revision], hidden)
    neighbours, course = list_neighbours(lesson, revision, hidden), lesson.course
    page = Page(lesson, neighbours.needs, neighbours.unlocks, body)
    courses = {
        course.code,
        *neighbours.courses,
        *(item.variant.course_code for item in body.questions),
    }
    if not (course.classes_only or course.retired):
        courses.remove(course.code)
    content = JSONRenderer().render(LessonSerializer(page).data)
    return _WrittenLesson(course, frozenset(courses), content)


class LessonEventsView(LearnerView):
    @extend_schema(request=LessonEventSerializer, responses={204: None})
    def post(self, request: Request, code: str) -> Response:
        """Note where the learner is in a lesson, that they have read it, or that they know it."""
        body = self.read_body(LessonEventSerializer)
        lesson, _ = find_public_lesson(code, self.learner)
        if body["kind"] == Event.Kind.READ:
            # Reading completes a lesson that has no questions, which would open its lock.
            check_open(lesson.course, code, self.learner)
        log_event(
            self.learner,
            body["kind"],
            lesson_id=lesson.pk,
            detail={"block": body["block"]} if body.get("block") else {},
            happened_at=body.get("happened_at"),
        )
        return Response(status=HTTPStatus.NO_CONTENT)
