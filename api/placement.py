from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.answers import ShownSerializer
from api.base import LearnerView, Serializer
from api.questions import QuestionSerializer
from review.placement.placing import describe_placement, start_placement, take_reply


class PlacementStartSerializer(Serializer):
    course = serializers.CharField(help_text="Its code.")


class PlacementReplySerializer(ShownSerializer):
    response = serializers.DictField(required=False, help_text="As for `answers/`.")
    unknown = serializers.BooleanField(
        default=False, help_text="“I haven't learned this”, in place of a response."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["unknown"] == ("response" in attrs):
            message = "Send either a response or `unknown: true`."
            raise serializers.ValidationError({"response": message})
        return attrs


class PlacementSerializer(Serializer):
    id = serializers.IntegerField()
    course = serializers.CharField()
    question = QuestionSerializer(allow_null=True, help_text="Null at the end.")
    answered = serializers.IntegerField()
    most_questions = serializers.IntegerField(help_text="It often ends sooner.")
    known = serializers.ListField(
        child=serializers.CharField(), help_text="The codes of the lessons credited so far."
    )


class PlacementsView(LearnerView):
    @extend_schema(
        request=PlacementStartSerializer,
        responses={201: PlacementSerializer, 200: PlacementSerializer},
        operation_id="placement_start",
    )
    def post(self, request: Request) -> Response:
        """Find the learner's level in a course. An unfinished placement is resumed, with 200."""
        code = self.read_body(PlacementStartSerializer)["course"]
        state, is_new = start_placement(self.learner, code)
        status = HTTPStatus.CREATED if is_new else HTTPStatus.OK
        return Response(PlacementSerializer(state).data, status)


class PlacementView(LearnerView):
    @extend_schema(responses=PlacementSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The question that is waiting, and what is credited so far."""
        return Response(PlacementSerializer(describe_placement(self.learner, id)).data)

    @extend_schema(
        request=PlacementReplySerializer,
        responses=PlacementSerializer,
        operation_id="placement_reply",
    )
    def post(self, request: Request, id: int) -> Response:
        """Reply to the waiting question, and get the next. The same body again changes nothing."""
        body = self.read_body(PlacementReplySerializer)
        state = take_reply(
            self.learner, id, body["question"], body["variant"], body.get("response")
        )
        return Response(PlacementSerializer(state).data)
