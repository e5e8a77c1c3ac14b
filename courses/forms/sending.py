"""The server's side of sending a staff form: once only, and as the person who opened it."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from http import HTTPStatus
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.utils import timezone

from common.refusal import Refusal
from courses.digest import digest_of
from courses.models import SentForm

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row", bound=Model)
View = Callable[Concatenate[HttpRequest, Arguments], HttpResponse]

_REMEMBERED_FOR = timedelta(days=30)
# The token changes with each log-in, and the buttons only choose the page that comes next.
_NOT_CONTENT = ("csrfmiddlewaretoken", "_save", "_continue", "_addanother")


def sent_once(view: View[Arguments]) -> View[Arguments]:
    """For a view that redirects when it has saved, and whose form holds `{% staff_form %}`.

    `staff-form.js` asks for JSON, so that the page and its text stay put if anything fails.
    """

    @wraps(view)
    def send(
        request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        def run_view() -> HttpResponse:
            return view(request, *args, **kwargs)

        try:
            if "form_id" not in request.POST:
                return run_view()
            response = _send_once(request, run_view)
        except Refusal as refusal:
            return _show_refusal(request, refusal)
        if request.accepts("text/html"):
            return response
        return JsonResponse({"next": response.get("Location")})

    return send


class SentOnceAdmin(admin.ModelAdmin[Row]):
    """Its add and change pages hold `{% staff_form %}`."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return sent_once(super().changeform_view)(request, *args, **kwargs)


def answered_in_place(view: View[[]]) -> View[[]]:
    """For an import, which is too long for one transaction, and does no harm if it is repeated.

    The view returns a page, and `staff-form.js` shows it. If that page still has the form, only its
    `.form-outcome` is shown. So the chosen file stays, and a reload sends nothing again.
    """

    @wraps(view)
    def send(request: HttpRequest, /) -> HttpResponse:
        try:
            if "form_id" in request.POST:
                _check_owner(request)
            response = view(request)
        except Refusal as refusal:
            return _show_refusal(request, refusal)
        if request.accepts("text/html"):
            return response
        assert isinstance(response, TemplateResponse)
        return JsonResponse({"page": response.rendered_content})

    return send


def _check_owner(request: HttpRequest) -> None:
    if request.POST.get("form_owner") != str(request.user.pk):
        raise Refusal(
            "other_owner",
            f"Someone else opened this page, and {request.user} is logged in now. "
            "To save it, log in again as that person.",
            status=HTTPStatus.CONFLICT,
        )


def _describe_content(request: HttpRequest) -> dict[str, list[str]]:
    content = {name: values for name, values in request.POST.lists() if name not in _NOT_CONTENT}
    for name in request.FILES:
        for file in request.FILES.getlist(name):
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
            content.setdefault(name, []).append(f"{file.name} {digest.hexdigest()}")
            file.seek(0)
    return content


@transaction.atomic
def _send_once(request: HttpRequest, run_view: Callable[[], HttpResponse]) -> HttpResponse:
    _check_owner(request)
    content = _describe_content(request)
    # A second copy that arrives at the same moment waits here until the first has committed.
    sent, is_first = SentForm.objects.get_or_create(digest=digest_of([request.path, content]))
    if not is_first:
        messages.success(request, "This had been saved already.")
        return HttpResponseRedirect(sent.next_url)
    response = run_view()
    if isinstance(response, HttpResponseRedirect):
        sent.next_url = response.url
        sent.save()
        SentForm.objects.filter(sent_at__lt=timezone.now() - _REMEMBERED_FOR).delete()
    else:
        sent.delete()
    return response


def _show_refusal(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if not request.accepts("text/html"):
        return JsonResponse({"error": refusal.message}, status=refusal.status)
    context = admin.site.each_context(request) | {"title": "Nothing was done", "refusal": refusal}
    return render(request, "courses/refusal.html", context, status=refusal.status)
