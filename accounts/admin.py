"""The admin's own log-in and password pages, which count wrong passwords as the API does."""

from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import forms
from accounts.guessing import Visitor, guessing, remember_address, remember_device
from accounts.limits import TooMany
from accounts.models import Learner


def log_in(request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
    """The admin's log-in page, which also remembers the device and address that were used."""
    response = admin.AdminSite.login(admin.site, request, extra_context)
    has_logged_in = request.method == "POST" and response.status_code == HTTPStatus.FOUND
    if has_logged_in and isinstance(request.user, Learner):
        visitor = Visitor.of(request)
        remember_address(request.user, visitor.address)
        remember_device(request.user, visitor, response)
    return response


def change_own_password(
    request: HttpRequest, extra_context: dict[str, Any] | None = None
) -> HttpResponse:
    """The admin's change-password page. A wrong old password counts as a failed log-in."""
    if request.method != "POST":
        return admin.AdminSite.password_change(admin.site, request, extra_context)
    assert isinstance(request.user, Learner)
    try:
        with guessing(str(request.user), request.user, Visitor.of(request)) as guess:
            response = admin.AdminSite.password_change(admin.site, request, extra_context)
            guess.is_wrong = response.status_code != HTTPStatus.FOUND
    except TooMany as error:
        messages.error(request, error.message)
        return redirect("admin:password_change")
    return response


admin.site.login_form = forms.LoginForm
admin.site.login = log_in  # type: ignore[method-assign]
admin.site.password_change = change_own_password  # type: ignore[method-assign, assignment]
