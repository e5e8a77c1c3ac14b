from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from accounts.admin_permissions import ReadOnly
from config.operations.jobs import describe_status
from config.operations.models import JobRun


@admin.register(JobRun)
class JobRunAdmin(ReadOnly, admin.ModelAdmin[JobRun]):
    """Any member of staff may look: it says why a reply or a regrade is slow to arrive."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: JobRun | None = None) -> bool:
        return request.user.is_staff

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "title": "Background jobs",
            "status": describe_status(),
        }
        return TemplateResponse(request, "admin/operations/jobs.html", context)
