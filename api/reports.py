from http import HTTPStatus

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny, BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.limits import Limit, count
from api.base import LearnerView, OpenView, Serializer
from api.fields import AnswerIdField, IdField, MomentField
from api.paging import PageQuerySerializer, page_of, respond_with_page
from feedback.models import MAX_MESSAGE_LENGTH, Report
from feedback.services import (
    Message,
    describe_reports,
    file_report,
    find_earlier_copy,
    note_replies_read,
    select_with_unread_reply,
)


class MessageSerializer(Serializer):
    lesson = serializers.CharField(max_length=40, help_text="Its code.")
    message = serializers.CharField(max_length=MAX_MESSAGE_LENGTH)
    block = serializers.CharField(max_length=100, required=False, allow_blank=True, allow_null=True)
    question = IdField(required=False, allow_null=True)
    answer = AnswerIdField(required=False, allow_null=True, help_text="One of the sender's own.")
    category = serializers.ChoiceField(Report.Category.choices, required=False)
    email = serializers.EmailField(
        max_length=254, required=False, allow_blank=True, allow_null=True
    )
    key = AnswerIdField(
        required=False,
        allow_null=True,
        help_text="A UUID of the client's own. With it, a report that is sent again is filed once.",
    )


class ReportQuerySerializer(PageQuerySerializer):
    unread = serializers.BooleanField(
        required=False, help_text="Only those with a reply that the learner hasn't been shown."
    )


class RepliesReadSerializer(Serializer):
    until = MomentField(help_text="The `created_at` of the newest reply that was shown.")


class ReplySerializer(Serializer):
    message = serializers.CharField()
    created_at = serializers.DateTimeField()


class ReportSerializer(Serializer):
    id = serializers.IntegerField()
    lesson = serializers.CharField()
    block = serializers.CharField(allow_null=True)
    question = serializers.IntegerField(allow_null=True)
    answer = serializers.UUIDField(allow_null=True)
    category = serializers.ChoiceField(Report.Category.choices)
    message = serializers.CharField()
    status = serializers.ChoiceField(Report.Status.choices)
    created_at = serializers.DateTimeField()
    fixed_in_revision = serializers.IntegerField(
        allow_null=True, help_text="The number of the lesson's revision that fixed it."
    )
    replies = ReplySerializer(many=True, help_text="From the staff, oldest first.")


class TellUsView(OpenView):
    limit = Limit.REPORTS_BY_ADDRESS

    def get_permissions(self) -> list[BasePermission]:
        return [IsAuthenticated() if self.request.method in ("GET", "HEAD") else AllowAny()]

    @extend_schema(
        request=MessageSerializer, responses={201: ReportSerializer, 200: ReportSerializer}
    )
    def post(self, request: Request) -> Response:
        """Send the staff a report about a lesson. The same `key` again gives 200."""
        message, learner = Message(**self.read_body(MessageSerializer)), self.learner
        if earlier := find_earlier_copy(message, learner):
            return Response(ReportSerializer(describe_reports([earlier])[0]).data)
        if learner:
            count(Limit.REPORTS_BY_LEARNER, str(learner.pk))
        (report,) = describe_reports([file_report(message, learner)])
        return Response(ReportSerializer(report).data, HTTPStatus.CREATED)

    @extend_schema(parameters=[ReportQuerySerializer], responses=page_of(ReportSerializer))
    def get(self, request: Request) -> Response:
        """The learner's own reports with the staff's replies, newest first."""
        assert self.learner is not None
        unread = self.read_query(ReportQuerySerializer).get("unread")
        reports = select_with_unread_reply(self.learner) if unread else self.learner.reports.all()
        return respond_with_page(
            request, ReportSerializer, reports, "-created_at", describe_reports
        )


class RepliesReadView(LearnerView):
    @extend_schema(request=RepliesReadSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Say that the learner has been shown the replies to their reports."""
        note_replies_read(self.learner, **self.read_body(RepliesReadSerializer))
        return Response(status=HTTPStatus.NO_CONTENT)
