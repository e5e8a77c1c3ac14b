from http import HTTPStatus

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import Serializer
from api.classes.base import MemberView
from api.paging import PageQuerySerializer, page_of, respond_with_page
from classes.joining import add_teacher
from classes.members import add_sort_name, check_teaches, find_member, remove_member, rename_member
from classes.models import NAME_LENGTH, STUDENT_NUMBER_LENGTH, Member, Role


class StudentSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    student_number = serializers.CharField()


class MemberSerializer(StudentSerializer):
    role = serializers.ChoiceField(Role.values)
    email = serializers.SerializerMethodField(help_text="A teacher's. A student's is never given.")
    joined_at = serializers.DateTimeField()
    removed_at = serializers.DateTimeField(allow_null=True)

    def get_email(self, member: Member) -> str | None:
        return member.learner.email if member.is_teacher else None


class RosterQuerySerializer(PageQuerySerializer):
    removed = serializers.BooleanField(default=False, help_text="Those who left or were removed.")


class MemberChangeSerializer(Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False)
    student_number = serializers.CharField(
        max_length=STUDENT_NUMBER_LENGTH, required=False, allow_blank=True
    )


class NewTeacherSerializer(Serializer):
    email = serializers.CharField(max_length=254, help_text="An invited teacher's.")
    name = serializers.CharField(max_length=NAME_LENGTH, required=False, allow_blank=True)


class RosterView(MemberView):
    @extend_schema(
        operation_id="classes_members_list",
        parameters=[RosterQuerySerializer],
        responses=page_of(MemberSerializer),
    )
    def get(self, request: Request, id: int) -> Response:
        """A class's students and teachers, by name."""
        members = self.find_teacher(id).classroom.members.select_related("learner")
        members = members.filter(
            removed_at__isnull=not self.read_query(RosterQuerySerializer)["removed"]
        )
        return respond_with_page(request, MemberSerializer, add_sort_name(members), "sort_name")


class RosterEntryView(MemberView):
    @extend_schema(request=MemberChangeSerializer, responses=MemberSerializer)
    def patch(self, request: Request, id: int, member: int) -> Response:
        """Correct a name or a student number."""
        found = find_member(self.find_teacher(id).classroom, member)
        rename_member(found, **self.read_body(MemberChangeSerializer))
        return Response(MemberSerializer(found).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int, member: int) -> Response:
        """Remove a member, or leave. Their work is kept, and counts again if they rejoin."""
        caller = self.find_place(id)
        if member != caller.pk:
            check_teaches(caller)
        remove_member(find_member(caller.classroom, member))
        return Response(status=HTTPStatus.NO_CONTENT)


class TeachersView(MemberView):
    @extend_schema(request=NewTeacherSerializer, responses={201: MemberSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a co-teacher, who can do all that the first one can."""
        classroom = self.find_teacher(id).classroom
        member = add_teacher(classroom, **self.read_body(NewTeacherSerializer))
        return Response(MemberSerializer(member).data, HTTPStatus.CREATED)
