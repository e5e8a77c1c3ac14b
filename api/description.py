"""Serves the OpenAPI schema."""

from functools import cache

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from api.base import OpenView


class SchemaView(OpenView):
    authentication_classes = ()
    schema = None

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(_write_schema(), content_type="application/json")


@cache
def _write_schema() -> bytes:
    """Cached, because anyone may ask for the schema and it costs as much as a hundred calls."""
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(JSONRenderer().render(schema))
