"""A lesson's history, and the pages that compare and restore its revisions."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from authoring.admin.corrections import mention_regrading
from authoring.admin.pages import describe_fault, require, show_page, show_warnings
from authoring.diffs import compare_revisions
from authoring.editing import EditedMeanwhile
from authoring.parsing.faults import Faulty
from authoring.publishing import restore_revision
from courses.forms.versioned import StaffForm
from courses.models import Lesson, LessonRevision


class ConfirmForm(StaffForm, forms.Form):
    based_on = forms.IntegerField()
    note = forms.CharField(max_length=5000, required=False, widget=forms.Textarea({"rows": 3}))

    def explain(self, error: Exception) -> None:
        if isinstance(error, Faulty):
            for fault in error.faults:
                self.add_error(None, describe_fault(fault))
        else:
            self.add_error(None, f"{error} Nothing was done. This page now shows the newer text.")


def history_view(request: HttpRequest, lesson: Lesson | None) -> HttpResponse:
    require(request, "view_lesson")
    if lesson is None:
        raise Http404
    revisions = (
        lesson.revisions.select_related("author").prefetch_related("reviews").order_by("-number")
    )
    page = Paginator(revisions.defer("source", "blocks"), 100).get_page(request.GET.get("page"))
    return show_page(request, "history", f"History of {lesson.code}", lesson, {"page": page})


def diff_view(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, "view_lesson")
    lesson = get_object_or_404(Lesson, pk=pk)
    old, new = (_find_revision(lesson, request.GET.get(name, "")) for name in ("old", "new"))
    title = f"{lesson.code}: from revision {old.number} to {new.number}"
    return show_page(request, "diff", title, lesson, {"diff": compare_revisions(old, new)})


def restore_view(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    author = require(request, "change_lesson")
    lesson = get_object_or_404(Lesson, pk=pk)
    revision = _find_revision(lesson, str(number))
    form = ConfirmForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            warnings = restore_revision(revision, form.cleaned_data["based_on"], author)
        except (Faulty, EditedMeanwhile) as error:
            form.explain(error)
        else:
            messages.success(request, f"Revision {number} of {lesson.code} is restored.")
            show_warnings(request, map(describe_fault, warnings))
            mention_regrading(request, [lesson.code])
            return redirect("admin:courses_lesson_history", pk)
    context = {
        "form": form,
        "revision": revision,
        "diff": compare_revisions(lesson.latest, revision),
    }
    return show_page(request, "restore", f"Restore {revision}", lesson, context)


def _find_revision(lesson: Lesson, number: str) -> LessonRevision:
    if not (number.isdecimal() and len(number) < 10):
        raise Http404
    return get_object_or_404(lesson.revisions, number=int(number))
