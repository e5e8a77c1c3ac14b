"""Django's middleware for sessions, which the API skips because it uses tokens."""

from typing import Any

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.messages.middleware import MessageMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin


class _OutsideTheApi(MiddlewareMixin):
    def __call__(self, request: HttpRequest) -> Any:
        if request.path.startswith("/api/"):
            return self.get_response(request)
        return super().__call__(request)


class Sessions(_OutsideTheApi, SessionMiddleware):
    pass


class Authentication(_OutsideTheApi, AuthenticationMiddleware):
    pass


class Messages(_OutsideTheApi, MessageMiddleware):
    pass
