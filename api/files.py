"""Serves figures and downloads only to those who may see a course that uses them.

A browser sends no token with an <img> or a link. So a member of a restricted course gets a cookie
that names their token. It opens these files and nothing else, and ends when the token does.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response

from accounts.guessing import COOKIE_SECONDS
from accounts.models import Learner, Token
from accounts.services import find_token
from api.authentication import read_bearer_token
from courses.assets import list_restricting_courses
from courses.visibility import list_hidden_courses

FILES_COOKIE = "slopewise_files"

FileView = Callable[..., HttpResponseBase]


def for_those_who_may_see(serve: FileView) -> FileView:
    @wraps(serve)
    def guarded(request: HttpRequest, digest: str, **others: Any) -> HttpResponseBase:
        courses = list_restricting_courses(digest)
        if not courses:
            return serve(request, digest, **others)
        if courses <= list_hidden_courses(_find_viewer(request)):
            raise Http404
        etag = f'"{digest}"'
        response = get_conditional_response(request, etag) or serve(request, digest, **others)
        response["Cache-Control"] = "private, no-cache"
        response["ETag"] = etag
        return response

    return guarded


def offer_files_cookie(request: HttpRequest, response: HttpResponseBase, token: Token) -> None:
    if _read_cookie(request) != token.digest:
        response.set_signed_cookie(
            FILES_COOKIE,
            token.digest,
            max_age=COOKIE_SECONDS,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def _read_cookie(request: HttpRequest) -> str:
    return request.get_signed_cookie(FILES_COOKIE, default="") or ""


def _find_viewer(request: HttpRequest) -> Learner | None:
    if secret := read_bearer_token(request):
        token = find_token(secret)
        return token.learner if token else None
    # Staff preview lessons in the admin, where they have a session.
    if isinstance(request.user, Learner) and request.user.is_staff:
        return request.user
    return Learner.objects.filter(is_active=True, tokens__digest=_read_cookie(request)).first()
