from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import Learner, Token
from accounts.services import build_token, digest_secret, note_use, select_token
from common.prepared import prepared
from courses.visibility import note_hidden_courses, select_course_access


def read_bearer_token(request: HttpRequest) -> str:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return str(secret.strip()) if scheme.lower() == "bearer" else ""


@prepared
def _select_token_and_access(digest: str) -> QuerySet[Token, tuple[Any, ...]]:
    """Find the token and its learner's course access in one statement. Most calls need both."""
    return select_token(digest, *select_course_access("learner"))


class BearerAuthentication(BaseAuthentication):
    # Each request has an instance of its own.
    sees_restricted_course = False

    def authenticate(self, request: Request) -> tuple[Learner, Token] | None:
        if not request.META.get("HTTP_AUTHORIZATION"):
            return None
        rows = _select_token_and_access(digest_secret(read_bearer_token(request)))
        if not rows:
            raise AuthenticationFailed(
                "Authorization isn't `Bearer TOKEN` with a current token.", "bad_token"
            )
        *columns, hidden, self.sees_restricted_course = rows[0]
        token = build_token(columns)
        note_hidden_courses(token.learner, hidden)
        note_use(token, request)
        return token.learner, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
