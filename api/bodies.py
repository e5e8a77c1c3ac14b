"""Refuses a body before anything reads it, where Django's own limit wouldn't."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.wsgi import WSGIRequest
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse, JsonResponse

from api.problems import MEDIA_TYPE, describe
from common.refusal import Refusal

MAX_STAFF_UPLOAD_BYTES = 200 * 2**20


class BodyLimit:
    """Needed because Django reads a chunked body as empty, and stores files of any size."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        refusal = _check(request)
        if refusal is None:
            return self._get_response(request)
        return JsonResponse(describe(refusal), status=refusal.status, content_type=MEDIA_TYPE)


def is_from_staff(environ: dict[str, Any]) -> bool:
    """Tell from the headers alone, so that a stranger's large upload is never read."""
    close_old_connections()
    request = WSGIRequest(dict(environ))
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return get_user(request).is_staff


def _check(request: HttpRequest) -> Refusal | None:
    if "HTTP_TRANSFER_ENCODING" in request.META:
        message = "Send the body in one piece, with a Content-Length."
        return Refusal("length_required", message, field="body", status=HTTPStatus.LENGTH_REQUIRED)
    length, limit = (
        int(request.META.get("CONTENT_LENGTH") or 0),
        settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    )
    if length > limit and request.path.startswith("/admin/") and request.user.is_staff:
        limit = MAX_STAFF_UPLOAD_BYTES
    if length <= limit:
        return None
    message, status = f"The limit is {limit // 2**20} MiB.", HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return Refusal("too_large", message, field="body", status=status)
