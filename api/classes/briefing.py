from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import Serializer
from api.classes.base import MemberView
from api.classes.members import StudentSerializer
from api.fields import IdField
from api.questions import LessonLinkSerializer
from classes.briefing import REASONS, brief


class BriefingQuerySerializer(Serializer):
    assignment = IdField(required=False, help_text="By default, all that are current.")
    days = serializers.IntegerField(
        default=7, min_value=0, max_value=365, help_text="How far ahead `forgetting` looks."
    )


class NotStartedSerializer(Serializer):
    assignment = serializers.IntegerField(source="assignment.pk")
    title = serializers.CharField(source="assignment.title")
    due_at = serializers.DateTimeField(source="assignment.due_at")
    students = StudentSerializer(many=True)


class WeakPrerequisiteSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    reason = serializers.ChoiceField(REASONS)


class StuckSerializer(Serializer):
    student = StudentSerializer()
    assignment = serializers.IntegerField(source="assignment.pk")
    question = serializers.IntegerField(source="question.pk")
    key = serializers.CharField(source="question.key")
    lesson = LessonLinkSerializer()
    tries_used = serializers.IntegerField()
    tries_left = serializers.IntegerField(allow_null=True)
    prerequisite = WeakPrerequisiteSerializer(allow_null=True, help_text="Null if none is weak.")


class CommonMistakeSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField(allow_null=True, help_text="Null where an author named it.")
    students = serializers.IntegerField(help_text="How many made it.")
    example = serializers.CharField(allow_null=True, help_text="Its latest feedback.")
    lesson = serializers.CharField()
    key = serializers.CharField(help_text="The question on which it was last made.")


class FadingLessonSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    students = serializers.IntegerField(help_text="How many have learnt some of it.")
    students_fading = serializers.IntegerField(help_text="Of those, how many fall below 90%.")
    recall_now = serializers.FloatField()
    recall_then = serializers.FloatField(help_text="After `days`, if nobody reviews it.")


class BriefingSerializer(Serializer):
    students = serializers.IntegerField()
    not_started = NotStartedSerializer(many=True, help_text="One for each assignment covered.")
    stuck = StuckSerializer(many=True)
    mistakes = CommonMistakeSerializer(many=True)
    forgetting = FadingLessonSerializer(many=True)


class BriefingView(MemberView):
    @extend_schema(parameters=[BriefingQuerySerializer], responses=BriefingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Before a class meets: who hasn't started or is stuck, mistakes, and what is fading."""
        classroom = self.find_teacher(id).classroom
        query = self.read_query(BriefingQuerySerializer)
        briefing = brief(classroom, query["days"], query.get("assignment"))
        return Response(BriefingSerializer(briefing).data)
