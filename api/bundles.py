"""A whole course in one response, for reading offline."""

from collections import defaultdict

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response, set_response_etag
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from api.base import OpenView, Serializer
from api.courses import CourseSerializer
from api.lessons import LessonSerializer, Page
from api.questions import OptionSerializer, QuestionSerializer
from courses.catalogue import LessonLink, list_entries
from courses.graph import natural_key
from courses.models import Lesson
from courses.outlines import Outline, find_public_course, outline_courses
from quizzes.lessons import assemble_bodies
from quizzes.variants import Shown
from review.progress.locks import list_closed


class BundledQuestionSerializer(QuestionSerializer):
    hints_html = serializers.ListField(child=serializers.CharField(), source="variant.hints_html")
    solution_html = serializers.SerializerMethodField(help_text="For self-rated kinds only.")
    rubric = OptionSerializer(many=True, source="variant.kind.list_rubric")

    def get_solution_html(self, shown: Shown) -> str | None:
        return shown.variant.write_solution() if shown.variant.kind.self_rated else None


class BundledLessonSerializer(LessonSerializer):
    questions = BundledQuestionSerializer(many=True, source="body.questions")


class BundleSerializer(Serializer):
    course = CourseSerializer()
    lessons = BundledLessonSerializer(many=True, help_text="Less any behind a binding lock.")


class BundleView(OpenView):
    @extend_schema(responses={200: BundleSerializer, 304: None})
    def get(self, request: Request, code: str) -> HttpResponseBase:
        """A course with its lessons and hints. Send its ETag as If-None-Match to spot changes."""
        (outline,) = outline_courses([find_public_course(code)])
        pages = _list_pages(outline, closed=list_closed(self.learner))
        body = BundleSerializer({"course": outline, "lessons": pages}).data
        response = HttpResponse(JSONRenderer().render(body), content_type="application/json")
        response["Cache-Control"] = "private, no-cache"
        set_response_etag(response)
        return get_conditional_response(request, response["ETag"], response=response) or response


def _list_pages(outline: Outline, closed: dict[str, list[str]]) -> list[Page]:
    unlocks: dict[str, list[LessonLink]] = defaultdict(list)
    for entry in sorted(list_entries(), key=lambda entry: natural_key(entry.code)):
        for link in entry.prerequisites:
            unlocks[link.code].append(LessonLink(entry.code, entry.title))
    rows = Lesson.objects.public().filter(course=outline.course)
    lessons = {lesson.code: lesson for lesson in rows.select_related("live", "course", "module")}
    entries = [
        entry for entry in outline.lessons if entry.code in lessons and entry.code not in closed
    ]
    bodies = assemble_bodies([live for entry in entries if (live := lessons[entry.code].live)])
    return [
        Page(lessons[entry.code], list(entry.prerequisites), unlocks[entry.code], body)
        for entry, body in zip(entries, bodies, strict=True)
    ]
