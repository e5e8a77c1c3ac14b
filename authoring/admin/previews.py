"""What the editor's preview calls."""

import json
from dataclasses import asdict

from django import forms
from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.response import TemplateResponse
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST

from authoring.admin.pages import require
from authoring.preview.pages import preview_text
from authoring.preview.trials import mark_trial, step_trial
from courses.models import Course, Lesson, LessonRevision

_STEPS = {"next": 1, "previous": -1}


class PreviewForm(forms.Form):
    """A stored revision, or a text for a lesson, or a text for a new lesson in a course."""

    revision = forms.ModelChoiceField(LessonRevision.objects.all(), required=False)
    lesson = forms.ModelChoiceField(Lesson.objects.all(), required=False)
    course = forms.ModelChoiceField(Course.objects.all(), required=False)
    text = forms.CharField(strip=False, required=False)


@require_POST
def preview_view(request: HttpRequest) -> HttpResponse:
    require(request, "view_lesson")
    form = PreviewForm(request.POST)
    if not form.is_valid():
        return _refuse(" ".join(str(error) for errors in form.errors.values() for error in errors))
    revision, lesson, course, text = map(form.cleaned_data.get, form.fields)
    if revision:
        preview = preview_text(revision.lesson, revision.source, revision.files)
    elif lesson or course:
        require(request, "change_lesson" if lesson else "add_lesson")
        preview = preview_text(lesson or Lesson(course=course, path="new.md"), text or "")
    else:
        return _refuse("Choose a course, or first add one.")
    return JsonResponse(asdict(preview))


@xframe_options_sameorigin
def frame_view(request: HttpRequest) -> HttpResponse:
    """Serve the preview as a page of its own, so that the admin's styles don't affect it."""
    require(request, "view_lesson")
    policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; form-action 'none'"
    headers = {"Content-Security-Policy": policy}
    return TemplateResponse(request, "authoring/preview_frame.html", headers=headers)


@require_POST
def try_view(request: HttpRequest) -> HttpResponse:
    """Mark a `response` to a previewed question, or go to its `next` or `previous` variant."""
    require(request, "view_lesson")
    token, by = request.POST.get("token", ""), _STEPS.get(request.POST.get("step", ""))
    try:
        return JsonResponse({"html": step_trial(token, by)}) if by else _mark(request, token)
    except BadSignature:
        return _refuse("This preview is out of date. Reload the page.")


def _mark(request: HttpRequest, token: str) -> HttpResponse:
    try:
        response = json.loads(request.POST.get("response", ""))
    except (ValueError, RecursionError):
        response = None
    if not isinstance(response, dict):
        return _refuse("The response has to be a JSON object.")
    return JsonResponse(mark_trial(token, response))


def _refuse(message: str) -> HttpResponse:
    return JsonResponse({"error": message}, status=400)
