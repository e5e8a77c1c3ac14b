from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import OpenView, Serializer
from api.paging import PageQuerySerializer, page_of, respond_with_page
from api.questions import LessonLinkSerializer
from courses.outlines import find_course_outside, outline_courses, select_public_courses
from courses.visibility import list_hidden_courses


class EntrySerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    status = serializers.ChoiceField(["in_review", "published"])
    module = serializers.CharField(allow_null=True)
    minutes = serializers.IntegerField(allow_null=True)
    question_count = serializers.IntegerField()
    prerequisites = LessonLinkSerializer(many=True)


class ModuleSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    lessons = EntrySerializer(many=True)


class CourseSerializer(Serializer):
    code = serializers.CharField(source="course.code")
    title = serializers.CharField(source="course.title")
    summary = serializers.CharField(source="course.summary")
    binding_locks = serializers.BooleanField(source="course.binding_locks")
    classes_only = serializers.BooleanField(source="course.classes_only")
    modules = ModuleSerializer(many=True)
    lessons = EntrySerializer(many=True, help_text="All of them, in a module or not, in order.")


class CourseListView(OpenView):
    @extend_schema(
        operation_id="courses_list",
        parameters=[PageQuerySerializer],
        responses=page_of(CourseSerializer),
    )
    def get(self, request: Request) -> Response:
        """The courses, each with its outline."""
        hidden = list_hidden_courses(self.learner)
        courses, outline = select_public_courses(hidden), partial(outline_courses, hidden=hidden)
        return respond_with_page(request, CourseSerializer, courses, "code", outline)


class CourseView(OpenView):
    @extend_schema(responses=CourseSerializer)
    def get(self, request: Request, code: str) -> Response:
        """One course's outline."""
        hidden = list_hidden_courses(self.learner)
        (outline,) = outline_courses([find_course_outside(hidden, code)], hidden)
        return Response(CourseSerializer(outline).data)
