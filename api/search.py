from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.addresses import find_client_address
from accounts.limits import Limit, count
from api.base import OpenView, Serializer
from api.paging import page_of, respond_with_all
from courses.visibility import list_hidden_courses
from quizzes.search.results import search_lessons
from review.progress.locks import list_closed


class SearchQuerySerializer(Serializer):
    q = serializers.CharField(max_length=200, allow_blank=True)


class HitSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    block = serializers.CharField(allow_null=True)
    snippet = serializers.CharField(help_text="Plain text, with formulas such as `x̄² + 1/n`.")


class SearchView(OpenView):
    @extend_schema(
        parameters=[SearchQuerySerializer], responses=page_of(HitSerializer), tags=["lessons"]
    )
    def get(self, request: Request) -> Response:
        """The lessons that hold every word, best first. Quotation marks ask for a phrase."""
        count(Limit.SEARCHES_BY_ADDRESS, find_client_address(request))
        query = self.read_query(SearchQuerySerializer)["q"]
        hits = search_lessons(query, list_closed(self.learner), list_hidden_courses(self.learner))
        return respond_with_all(HitSerializer, hits)
