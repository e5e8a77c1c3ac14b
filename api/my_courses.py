from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import LearnerView, Serializer
from review.progress.aims import choose_courses, choose_goal, load_aims

MOST_COURSES = 200


class MyCoursesSerializer(Serializer):
    courses = serializers.ListField(
        child=serializers.CharField(), max_length=MOST_COURSES, help_text="Their codes."
    )
    goal = serializers.CharField(allow_null=True, help_text="A lesson's code, in any course.")


class MyCoursesView(LearnerView):
    @extend_schema(responses=MyCoursesSerializer)
    def get(self, request: Request) -> Response:
        """The courses and the goal that `next_lesson` in `progress/` follows."""
        return Response(MyCoursesSerializer(load_aims(self.learner)).data)

    @extend_schema(request=MyCoursesSerializer, responses=MyCoursesSerializer)
    def patch(self, request: Request) -> Response:
        """Replace the courses, the goal, or both. No progress depends on either."""
        body = self.read_body(MyCoursesSerializer, partial=True)
        with transaction.atomic():
            if "courses" in body:
                choose_courses(self.learner, body["courses"])
            if "goal" in body:
                choose_goal(self.learner, body["goal"])
        return self.get(request)
