"""One revision: its text beside its preview."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.admin_permissions import ReadOnly
from courses.models import LessonRevision


@admin.register(LessonRevision)
class LessonRevisionAdmin(ReadOnly, admin.ModelAdmin[LessonRevision]):
    change_form_template = "authoring/revision.html"
    list_display = ["__str__", "standing", "people", "saved"]
    list_filter = ["origin", "status"]
    list_select_related = ["lesson", "author"]
    search_fields = ["lesson__code"]
    fields = ["number"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[LessonRevision]:
        return super().get_queryset(request).defer("source", "blocks")

    @admin.display(description="Status", ordering="status")
    def standing(self, revision: LessonRevision) -> str:
        status, origin = revision.get_status_display(), revision.get_origin_display()
        return format_html('{}<div class="quiet">{}</div>', status, origin)

    @admin.display(description="Author", ordering="author__email")
    def people(self, revision: LessonRevision) -> str:
        signed = f"signed off by {revision.signer_name}" if revision.signer_name else ""
        return format_html('{}<div class="quiet">{}</div>', revision.author or "-", signed)

    @admin.display(ordering="created_at")
    def saved(self, revision: LessonRevision) -> str:
        return f"{revision.created_at:%Y-%m-%d %H:%M}"
