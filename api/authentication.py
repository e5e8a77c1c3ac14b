from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import Learner, Token
from accounts.services import find_token, note_use


def read_bearer_token(request: HttpRequest) -> str:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return str(secret.strip()) if scheme.lower() == "bearer" else ""


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Learner, Token] | None:
        if not request.META.get("HTTP_AUTHORIZATION"):
            return None
        token = find_token(read_bearer_token(request))
        if token is None:
            raise AuthenticationFailed(
                "Authorization isn't `Bearer TOKEN` with a current token.", "bad_token"
            )
        note_use(token, request)
        return token.learner, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
