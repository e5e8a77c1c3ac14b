"""The inbox's filters."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from feedback.models import Reply, Report
from feedback.triage import list_handlers


class StatusFilter(admin.SimpleListFilter):
    title = "status"
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        statuses = [(status.value, str(status.label)) for status in Report.Status]
        return [("waiting", "Open or in progress"), *statuses]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Report]) -> QuerySet[Report]:
        if self.value() == "waiting":
            return queryset.exclude(status__in=Report.CLOSED)
        return queryset.filter(status=self.value()) if self.value() else queryset


class AssigneeFilter(admin.SimpleListFilter):
    """Lists only staff. Django's own filter would list every learner on the site."""

    title = "assignee"
    parameter_name = "assigned"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        others = list_handlers().exclude(pk=request.user.pk or 0)
        return [("me", "Me"), ("nobody", "Nobody"), *((str(one), str(one)) for one in others)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Report]) -> QuerySet[Report]:
        match self.value():
            case None:
                return queryset
            case "me":
                return queryset.filter(assignee=request.user.pk)
            case "nobody":
                return queryset.filter(assignee=None)
            case email:
                return queryset.filter(assignee__email=email)


class RepliedFilter(admin.SimpleListFilter):
    title = "reply"
    parameter_name = "replied"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Replied to"), ("no", "Not replied to")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Report]) -> QuerySet[Report]:
        if self.value() is None:
            return queryset
        replied = Exists(Reply.objects.filter(report=OuterRef("pk")))
        return queryset.filter(replied if self.value() == "yes" else ~replied)
