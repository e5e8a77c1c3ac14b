from functools import partial
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import Serializer
from api.classes.base import MemberView
from api.classes.scores import ScoreSerializer
from api.fields import IdField
from api.paging import PageQuerySerializer, page_of, respond_with_page
from api.writing import write
from classes.gradebook import GradebookRow, list_assignments, list_rows, write_gradebook
from classes.members import add_sort_name, select_students


class GradebookRowSerializer(Serializer):
    id = serializers.IntegerField(source="member.pk")
    name = serializers.CharField(source="member.name")
    student_number = serializers.CharField(source="member.student_number")
    scores = serializers.SerializerMethodField(help_text="From 0 to 1, by assignment id.")
    details = serializers.SerializerMethodField(help_text="More about each, by assignment id.")
    average = serializers.FloatField(allow_null=True, help_text="Over those that are past due.")

    def get_scores(self, row: GradebookRow) -> dict[str, float]:
        return {str(score.assignment.pk): score.value for score in row.scores}

    @extend_schema_field(serializers.DictField(child=ScoreSerializer()))
    def get_details(self, row: GradebookRow) -> dict[str, Any]:
        return {str(score.assignment.pk): write(ScoreSerializer, score) for score in row.scores}


class GradebookQuerySerializer(PageQuerySerializer):
    assignment = IdField(required=False, help_text="Only this one.")


class GradebookView(MemberView):
    @extend_schema(parameters=[GradebookQuerySerializer], responses=page_of(GradebookRowSerializer))
    def get(self, request: Request, id: int) -> Response:
        """Each student's score in each assignment, by name."""
        classroom = self.find_teacher(id).classroom
        students = add_sort_name(select_students(classroom))
        only = self.read_query(GradebookQuerySerializer).get("assignment")
        rows = partial(list_rows, assignments=list_assignments(classroom, only))
        return respond_with_page(request, GradebookRowSerializer, students, "sort_name", rows)


class GradebookFileView(MemberView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, id: int) -> HttpResponse:
        """The whole gradebook, as a spreadsheet."""
        classroom = self.find_teacher(id).classroom
        name = f"{slugify(classroom.title, allow_unicode=True)[:80] or 'class'}-gradebook.csv"
        return HttpResponse(
            write_gradebook(classroom),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": str(content_disposition_header(True, name))},
        )
