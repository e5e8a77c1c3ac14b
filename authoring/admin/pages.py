"""What the authoring pages have in common."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from accounts.models import Learner
from authoring.parsing.faults import Fault
from courses.forms.sending import sent_once

_MOST_MESSAGES = 10

# Each view and its name, by its route.
Routes = Mapping[str, tuple[Callable[..., HttpResponseBase], str]]


def list_routes(views: Routes, send: Callable[[Any], Any] = sent_once) -> list[URLPattern]:
    guard = admin.site.admin_view
    return [path(route, guard(send(view)), name=name) for route, (view, name) in views.items()]


def require(request: HttpRequest, *permissions: str) -> Learner:
    """Return the user, if they have all of these permissions of the courses app."""
    user = request.user
    if not (
        isinstance(user, Learner) and user.has_perms(f"courses.{name}" for name in permissions)
    ):
        raise PermissionDenied
    return user


def show_page(
    request: HttpRequest,
    name: str,
    title: str,
    about: Model | type[Model],
    context: Mapping[str, Any],
) -> HttpResponse:
    return TemplateResponse(
        request,
        f"authoring/{name}.html",
        {
            **admin.site.each_context(request),
            "title": title,
            "opts": about._meta,
            "original": about if isinstance(about, Model) else None,
            **context,
        },
    )


def describe_fault(fault: Fault) -> str:
    return f"Line {fault.line}{' (warning)' if fault.is_warning else ''}: {fault.message}"


def show_warnings(request: HttpRequest, warnings: Iterable[str]) -> None:
    texts = list(dict.fromkeys(warnings))
    for text in texts[:_MOST_MESSAGES]:
        messages.warning(request, text)
    if len(texts) > _MOST_MESSAGES:
        messages.warning(request, f"Warnings that aren't shown: {len(texts) - _MOST_MESSAGES}.")
