from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from accounts.admin_permissions import ReadOnly
from authoring.insight import charts, items, spreadsheets
from authoring.insight.journeys import IDLE_DAYS, CourseDetail
from authoring.insight.models import CourseFigures, QuestionFigures
from authoring.insight.surveying import get_survey, request_survey
from quizzes.admin_pages import open_object, render_page
from quizzes.inspection import STYLESHEETS, draw_question


class _FiguresAdmin(ReadOnly, admin.ModelAdmin[Any]):
    change_list_template = "insight/list.html"
    exports: dict[str, Callable[[Any], Iterable[spreadsheets.Row]]]

    class Media:
        css = {"all": [*STYLESHEETS["all"], "insight/charts.css"]}

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("<slug:name>.csv", guard(self.export)),
            path("update/", guard(require_POST(self.update))),
            *super().get_urls(),
        ]

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        # Django doesn't check the range of a primary key that is also a foreign key.
        return super().get_object(request, object_id, from_field) if len(object_id) < 19 else None

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = f"Insight into {self.opts.verbose_name_plural}"
        context = {"title": title, "survey": get_survey(), "exports": list(self.exports)}
        return super().changelist_view(request, context)

    def export(self, request: HttpRequest, name: str) -> HttpResponse:
        """Send the rows that the list has, under the same search, filters and order."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        if name not in self.exports:
            raise Http404(f"The files here are {', '.join(self.exports)}.")
        try:
            rows = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            return redirect(f"admin:insight_{self.opts.model_name}_changelist")
        return HttpResponse(
            spreadsheets.write_csv(self.exports[name](rows.iterator())),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
        )

    def update(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        request_survey()
        return redirect(f"admin:insight_{self.opts.model_name}_changelist")


@admin.register(QuestionFigures)
class QuestionFiguresAdmin(_FiguresAdmin):
    list_display = ["name", "learners", "first_try", "how_hard", "tells_apart", "stopped"]
    list_filter = ["is_flagged", "question__course"]
    list_select_related = ["question__lesson"]
    search_fields = ["question__key", "question__lesson__code"]
    exports = {
        "questions": spreadsheets.list_questions,
        "wrong-answers": spreadsheets.list_wrong_answers,
    }

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return ["-is_flagged", F("first_try_rate").asc(nulls_last=True), "pk"]

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        figures = open_object(self, request, object_id)
        live = figures.question.live
        context = {
            "title": str(figures),
            "figures": figures,
            "detail": items.QuestionDetail.model_validate(figures.detail),
            "drawn": live and draw_question(live),
            "survey": get_survey(),
            "least_learners": items.LEAST_LEARNERS,
            "least_others": items.LEAST_OTHER_QUESTIONS,
        }
        return render_page(self, request, "question.html", context)

    @admin.display(description="Question", ordering="question__lesson__code")
    def name(self, figures: QuestionFigures) -> str:
        if figures.is_flagged:
            return format_html('{}<div class="flag">Check the key</div>', figures)
        return str(figures)

    @admin.display(description="First try", ordering="first_try_rate")
    def first_try(self, figures: QuestionFigures) -> str | None:
        if figures.first_try_rate is None:
            return None
        share = f"{figures.first_try_rate:.0%}"
        return format_html('<span class="bar"><span style="width: {0}"></span></span> {0}', share)

    @admin.display(description="Difficulty", ordering="difficulty")
    def how_hard(self, figures: QuestionFigures) -> str | None:
        return None if figures.difficulty is None else f"{figures.difficulty:z.1f}"

    @admin.display(description="Discrimination", ordering="discrimination")
    def tells_apart(self, figures: QuestionFigures) -> str | None:
        return None if figures.discrimination is None else f"{figures.discrimination:z.2f}"


@admin.register(CourseFigures)
class CourseFiguresAdmin(_FiguresAdmin):
    list_display = ["course", "learners", "finished", "stopped"]
    list_select_related = ["course"]
    ordering = ["course__code"]
    exports = {"lessons": spreadsheets.list_lessons, "recall": spreadsheets.list_recall}

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        figures = open_object(self, request, object_id)
        detail = CourseDetail.model_validate(figures.detail)
        models = {
            "The memory model": detail.memory_model,
            "The learner model": detail.learner_model,
        }
        context = {
            "title": str(figures),
            "figures": figures,
            "active": figures.learners - figures.finished - figures.stopped,
            "idle_days": IDLE_DAYS,
            "stages": detail.stages,
            "models": [
                (name, own, charts.draw_calibration(own, name)) for name, own in models.items()
            ],
            "questions": charts.draw_questions(_select_questions(figures)),
            "survey": get_survey(),
        }
        return render_page(self, request, "course.html", context)


def _select_questions(figures: CourseFigures) -> QuerySet[QuestionFigures]:
    own = QuestionFigures.objects.filter(question__course=figures.pk)
    # The flagged ones are drawn last, on top.
    return own.select_related("question__lesson").defer("detail").order_by("is_flagged", "pk")
