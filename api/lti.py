"""Launches from an LMS, and a class's link with its LMS course."""

from datetime import date
from http import HTTPStatus
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.days import find_time_zone
from accounts.guessing import Visitor
from api.auth import TokenSerializer
from api.base import LearnerView, OpenView, Serializer
from api.classes.base import MemberView
from api.fields import IdField
from api.paging import PageQuerySerializer, page_of, respond_with_page
from classes.classrooms import check_not_archived
from classes.lti import choosing, status, syncing
from classes.lti.launching import finish_launch
from classes.lti.lms_courses import find_lms_course, find_own_assignment
from classes.lti.logins import MOST_TOKEN_CHARACTERS
from classes.lti.models import OutgoingScore
from classes.lti.outbox import POINTS
from common.refusal import Refusal


class LaunchSerializer(Serializer):
    state = serializers.CharField(max_length=100)
    id_token = serializers.CharField(max_length=MOST_TOKEN_CHARACTERS)
    verifier = serializers.CharField(
        max_length=100, allow_blank=True, help_text="The secret that `/lti/login/` gave."
    )
    time_zone = serializers.CharField(
        max_length=100, default="UTC", help_text="For a new account or class. If unknown, UTC."
    )


class ArrivalSerializer(TokenSerializer):
    path = serializers.CharField(help_text="The page to open.")
    notice = serializers.CharField(allow_null=True, help_text="Show it to a new student.")


class OfferedCourseSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()


class LaunchClassSerializer(Serializer):
    id = serializers.IntegerField()
    course = OfferedCourseSerializer()
    time_zone = serializers.CharField()


class CopyOfferSerializer(Serializer):
    title = serializers.CharField()
    source_class = serializers.CharField()
    was_due_on = serializers.DateField()
    others = serializers.IntegerField(help_text="That class's other linked assignments.")


class LaunchChoicesSerializer(Serializer):
    platform = serializers.CharField()
    title = serializers.CharField(help_text="Of the LMS course.")
    wants_link = serializers.BooleanField(help_text="The LMS asks what a new link should open.")
    classroom = LaunchClassSerializer(allow_null=True)
    courses = OfferedCourseSerializer(many=True, help_text="Empty once it has an assignment.")
    copy = CopyOfferSerializer(allow_null=True, help_text="The link came with a copied course.")
    path = serializers.CharField(allow_null=True, help_text="Set once nothing is left to choose.")


class LaunchChoiceSerializer(Serializer):
    course = serializers.CharField(max_length=100, required=False, help_text="For the class.")
    due_on = serializers.DateField(required=False, help_text="Copy the assignment, due this day.")
    with_others = serializers.BooleanField(default=False, help_text="Copy the others too.")

    def validate_due_on(self, day: date) -> date:
        if not 2000 <= day.year < 2200:
            raise serializers.ValidationError("Give a year from 2000 to 2199.")
        return day


class LinkChoiceSerializer(Serializer):
    lesson = serializers.CharField(max_length=100, allow_null=True, default=None)
    assignment = IdField(allow_null=True, default=None)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["lesson"] and attrs["assignment"]:
            raise serializers.ValidationError({"lesson": "Give this or `assignment`, not both."})
        return attrs


class LinkReplySerializer(Serializer):
    url = serializers.CharField()
    jwt = serializers.CharField(help_text="Post it to `url` from the browser, as the field `JWT`.")


class LmsAssignmentSerializer(Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    has_column = serializers.BooleanField(help_text="Without one, no score is sent.")
    wants_column = serializers.BooleanField(help_text="The next sync adds one.")
    sent = serializers.IntegerField()
    waiting = serializers.IntegerField()
    failed = serializers.IntegerField(help_text="The LMS refused them. They are still tried.")


class LmsCourseSerializer(Serializer):
    platform = serializers.CharField()
    title = serializers.CharField()
    is_active = serializers.BooleanField(help_text="If false, nothing is sent or synced.")
    has_roster = serializers.BooleanField()
    may_add_columns = serializers.BooleanField()
    is_syncing = serializers.BooleanField()
    synced_at = serializers.DateTimeField(allow_null=True)
    sync_problem = serializers.CharField()
    assignments = LmsAssignmentSerializer(many=True)


class LmsSerializer(Serializer):
    lms = LmsCourseSerializer(allow_null=True, help_text="Null if no LMS made this class.")


class LmsRequestSerializer(Serializer):
    retry = serializers.BooleanField(default=False, help_text="Try every unsent score now.")
    sync = serializers.BooleanField(default=False, help_text="Read the roster and columns again.")
    add_column = IdField(required=False, help_text="For the assignment with this id.")


class UnsentScoreSerializer(Serializer):
    member = serializers.IntegerField()
    name = serializers.CharField()
    assignment = serializers.IntegerField()
    score = serializers.SerializerMethodField(help_text="0 to 1. Null empties the LMS's cell.")
    failed = serializers.BooleanField(source="is_refused")
    problem = serializers.CharField(help_text="Why the last try didn't work, if there was one.")
    next_try_at = serializers.DateTimeField()

    def get_score(self, row: OutgoingScore) -> float | None:
        points: float | None = row.score.get("scoreGiven")
        return None if points is None else round(points / POINTS, 8)


class LaunchesView(OpenView):
    # Whoever else is logged in on this browser plays no part.
    authentication_classes = ()

    @extend_schema(request=LaunchSerializer, responses={201: ArrivalSerializer}, tags=["lti"])
    def post(self, request: Request) -> Response:
        """Finish a launch from an LMS, and get a token. After `keys_pending`, send it again."""
        body = self.read_body(LaunchSerializer)
        body["time_zone"] = find_time_zone(body["time_zone"]) or "UTC"
        arrival = finish_launch(**body, visitor=Visitor.of(request))
        session = {"token": arrival.session.token, "learner": arrival.session.learner.pk}
        reply = session | {"path": arrival.path, "notice": arrival.notice}
        return Response(reply, HTTPStatus.CREATED)


class LaunchView(LearnerView):
    @extend_schema(responses=LaunchChoicesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What the teacher of this launch has to choose."""
        visit = choosing.find_visit(self.learner, id)
        return Response(LaunchChoicesSerializer(choosing.list_choices(visit)).data)

    @extend_schema(request=LaunchChoiceSerializer, responses=LaunchChoicesSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Choose the class's course, or the due date of an assignment that came with a copy."""
        visit = choosing.find_visit(self.learner, id)
        body = self.read_body(LaunchChoiceSerializer)
        if "course" in body:
            choosing.choose_course(visit, body["course"])
        if "due_on" in body:
            choosing.copy_assignments(visit, body["due_on"], with_others=body["with_others"])
        return self.get(request, id)


class LinkView(LearnerView):
    @extend_schema(request=LinkChoiceSerializer, responses=LinkReplySerializer)
    def post(self, request: Request, id: int) -> Response:
        """Answer a request for a deep link: a lesson, an assignment or, with neither, the class."""
        visit = choosing.find_visit(self.learner, id)
        reply = choosing.write_link(visit, **self.read_body(LinkChoiceSerializer))
        return Response(LinkReplySerializer(reply).data)


class LmsView(MemberView):
    @extend_schema(responses=LmsSerializer)
    def get(self, request: Request, id: int) -> Response:
        """For teachers: the last roster sync, and how many scores are sent, waiting or failed."""
        classroom = self.find_teacher(id).classroom
        lms_course = find_lms_course(classroom)
        described = lms_course and status.describe_status(lms_course, classroom)
        return Response(LmsSerializer({"lms": described}).data)

    @extend_schema(request=LmsRequestSerializer, responses={202: None})
    def post(self, request: Request, id: int) -> Response:
        """For teachers: have the background jobs retry, sync or add a column, within seconds."""
        classroom = self.find_teacher(id).classroom
        body = self.read_body(LmsRequestSerializer)
        if (lms_course := find_lms_course(classroom)) is None:
            raise Refusal("no_lms", "No LMS made this class.", status=HTTPStatus.CONFLICT)
        wants_sync = body["sync"] or "add_column" in body
        if wants_sync:
            check_not_archived(classroom)
        if "add_column" in body:
            assignment = find_own_assignment(classroom, body["add_column"], "add_column")
            syncing.ask_for_column(lms_course, assignment)
        if wants_sync:
            syncing.sync_soon(lms_course)
        if body["retry"]:
            status.retry_now(classroom)
        return Response(status=HTTPStatus.ACCEPTED)


class UnsentScoresView(MemberView):
    @extend_schema(parameters=[PageQuerySerializer], responses=page_of(UnsentScoreSerializer))
    def get(self, request: Request, id: int) -> Response:
        """For teachers: each score that the LMS hasn't taken yet, and why."""
        rows = status.select_unsent_in(self.find_teacher(id).classroom)
        return respond_with_page(request, UnsentScoreSerializer, rows, "id")


urlpatterns = [
    path("lti/launches/", LaunchesView.as_view()),
    path("lti/launches/<id:id>/", LaunchView.as_view()),
    path("lti/launches/<id:id>/link/", LinkView.as_view()),
    path("classes/<id:id>/lms/", LmsView.as_view()),
    path("classes/<id:id>/lms/scores/", UnsentScoresView.as_view()),
]
