"""The server's side of sending a staff form: once only, and as the person who opened it."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from http import HTTPStatus
from typing import Concatenate, ParamSpec

from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils import timezone

from common.refusal import Refusal
from courses.digest import digest_of
from courses.models import SentForm

Arguments = ParamSpec("Arguments")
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


@transaction.atomic
def _send_once(request: HttpRequest, run_view: Callable[[], HttpResponse]) -> HttpResponse:
    if request.POST.get("form_owner") != str(request.user.pk):
        raise Refusal(
            "other_owner",
            f"Someone else opened this page, and {request.user} is logged in now. "
            "To save it, log in again as that person.",
            status=HTTPStatus.CONFLICT,
        )
    content = {name: values for name, values in request.POST.lists() if name not in _NOT_CONTENT}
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
