from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import LearnerView, Serializer
from quizzes.runs import resume_run


class RunSerializer(Serializer):
    variant = serializers.CharField()
    answered = serializers.IntegerField()
    of = serializers.IntegerField()
    right = serializers.IntegerField()
    played = serializers.ListField(child=serializers.DictField())
    next = serializers.DictField(allow_null=True)


class RunView(LearnerView):
    @extend_schema(responses=RunSerializer, tags=["answers"])
    def get(self, request: Request, question: int) -> Response:
        """Resume a `descent` question: the steps already predicted, and the next to predict."""
        return Response(RunSerializer(resume_run(self.learner, question)).data)
