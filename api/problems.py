"""Every failure as RFC 9457 `application/problem+json`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Any

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from accounts.limits import TooMany
from common.refusal import Refusal
from quizzes.grading.regression.fit import BadData
from quizzes.grading.results import AskAgain, Malformed, PartFault

MEDIA_TYPE = "application/problem+json"
MOST_ERRORS_LISTED = 50
RETRY_AFTER_SECONDS = 2


@dataclass(frozen=True)
class FieldError:
    field: str
    code: str
    message: str
    part: str | None = None
    read_as: str | None = None


class FieldErrorSerializer(serializers.Serializer[FieldError]):
    field = serializers.CharField(help_text="The path to it, such as `response.slope`.")
    code = serializers.CharField()
    message = serializers.CharField()
    part = serializers.CharField(allow_null=True)
    read_as = serializers.CharField(allow_null=True)


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable, so a client may branch on it.")
    detail = serializers.CharField()
    field = serializers.CharField(required=False, help_text="The first field at fault.")
    part = serializers.CharField(required=False, help_text="The first part to type again.")
    missing = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="With `locked`: what comes first."
    )
    errors = FieldErrorSerializer(many=True)  # type: ignore[assignment]


def describe(error: Exception) -> dict[str, Any] | None:
    """Return the problem for an error that the request caused, and None for any other."""
    match error:
        case Refusal(field=None):
            return _write(error.status, error.code, error.message) | error.extra
        case Refusal(field=str(field)):
            return _write_faults(error.status, [FieldError(field, error.code, error.message)])
        case BadData():
            fault = FieldError(error.field, "invalid", str(error))
            return _write_faults(HTTPStatus.BAD_REQUEST, [fault])
        case Malformed():
            return _write_faults(HTTPStatus.BAD_REQUEST, [_locate(error.fault)])
        case AskAgain():
            return _write_faults(HTTPStatus.UNPROCESSABLE_ENTITY, list(map(_locate, error.faults)))
        case exceptions.ValidationError():
            faults = list(_flatten(error.detail, ""))[:MOST_ERRORS_LISTED]
            return _write_faults(HTTPStatus.BAD_REQUEST, faults) | {"code": "invalid"}
        case exceptions.APIException():
            return _write(error.status_code, str(error.get_codes()), str(error.detail))
        case Http404():
            return _write(HTTPStatus.NOT_FOUND, "not_found", "There is nothing at this address.")
    return None


def handle_exception(error: Exception, context: object) -> Response | None:
    problem = describe(error)
    if problem is None:
        return None
    response = Response(problem, problem["status"], content_type=MEDIA_TYPE)
    if problem["status"] == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    if isinstance(error, TooMany):
        response["Retry-After"] = error.wait_seconds
    return response


@csrf_exempt
def answer_unknown_path(request: HttpRequest) -> HttpResponse:
    detail = "There is no such call. Addresses end in a slash; /api/v1/docs/ lists them."
    return respond_with_problem(HTTPStatus.NOT_FOUND, "not_found", detail)


def answer_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This site doesn't answer to that Host. Its operator can add it to ALLOWED_HOSTS."
        return respond_with_problem(HTTPStatus.BAD_REQUEST, "bad_host", detail)
    if request.path.startswith("/api/"):
        return respond_with_problem(
            HTTPStatus.BAD_REQUEST, "bad_request", "The request is malformed."
        )
    return defaults.bad_request(request, exception)


def answer_server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return respond_unavailable("The database can't be reached just now.")
    if request.path.startswith("/api/"):
        detail = "Something failed on our side. It is safe to send the request again."
        return respond_with_problem(HTTPStatus.INTERNAL_SERVER_ERROR, "server_error", detail)
    return defaults.server_error(request)


def respond_unavailable(cause: str) -> HttpResponse:
    detail = f"{cause} It is safe to send the request again."
    response = respond_with_problem(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", detail)
    response["Retry-After"] = RETRY_AFTER_SECONDS
    return response


def respond_with_problem(status: int, code: str, detail: str) -> HttpResponse:
    return JsonResponse(_write(status, code, detail), status=status, content_type=MEDIA_TYPE)


def _write(status: int, code: str, detail: str) -> dict[str, Any]:
    return {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": int(status),
        "code": code,
        "detail": detail,
        "errors": [],
    }


def _write_faults(status: int, faults: Sequence[FieldError]) -> dict[str, Any]:
    first = faults[0]
    detail = " ".join(f"{fault.part or fault.field}: {fault.message}" for fault in faults)
    problem = _write(status, first.code, detail)
    problem |= {"field": first.field, "errors": [asdict(fault) for fault in faults]}
    return problem | ({"part": first.part} if first.part else {})


def _locate(fault: PartFault) -> FieldError:
    return FieldError(
        f"response.{fault.part}", fault.code, fault.message, fault.part, fault.read_as
    )


def _flatten(detail: object, path: str) -> Iterator[FieldError]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            step = "" if name == "non_field_errors" else name
            yield from _flatten(inner, f"{path}.{step}".strip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _flatten(inner, path)
    else:
        yield FieldError(path or "body", getattr(detail, "code", None) or "invalid", str(detail))
