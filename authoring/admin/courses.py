"""A course's settings and modules."""

from typing import Any

import yaml
from django import forms
from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern
from pydantic import ValidationError

from authoring.admin import course_pages
from authoring.admin.pages import Routes, list_routes
from authoring.fingerprints import fingerprint_settings
from authoring.organising import assign_modules, find_breakage, list_outdated
from authoring.parsing.course import CourseSettings, Named
from authoring.parsing.faults import FaultLog
from authoring.parsing.yaml_text import Document, read_yaml
from authoring.stored import read_settings
from authoring.storing import lock_content
from courses.models import Course, Module

_MOST_FAULTS = 10


class MappingField(forms.CharField):
    """Lines of `name: text`, as in course.yaml."""

    widget = forms.Textarea({"rows": 7, "class": "vLargeTextField code", "spellcheck": "false"})

    def prepare_value(self, value: object) -> object:
        if isinstance(value, dict):
            return yaml.safe_dump(value, allow_unicode=True, width=10_000) if value else ""
        return value

    def clean(self, value: object) -> dict[str, Any]:
        log = FaultLog("")
        document = read_yaml(super().clean(value), 1, log)
        if document is None:
            raise forms.ValidationError(
                [f"Line {item.line}: {item.message}" for item in log.faults]
            )
        return document.values

    def has_changed(self, initial: object, data: object) -> bool:
        try:
            return self.clean(data) != (initial or {})
        except forms.ValidationError:
            return True


class CourseForm(forms.ModelForm[Course]):
    macros = MappingField(
        required=False, help_text="One a line, such as: pd: '\\frac{\\partial #1}{\\partial #2}'"
    )
    outside = MappingField(
        required=False,
        label="Outside prerequisites",
        help_text="Taught elsewhere, and never locking. One a line, such as: P01: Python basics",
    )
    based_on = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["based_on"] = fingerprint_settings(read_settings(self.instance))

    def clean(self) -> None:
        super().clean()
        if self.errors or (settings := self._read_settings()) is None:
            return
        self.cleaned_data["macros"] = settings.macros
        if not self.instance.pk:
            return
        lock_content()
        stored = Course.objects.get(pk=self.instance.pk)
        if fingerprint_settings(read_settings(stored)) != self.cleaned_data["based_on"]:
            raise forms.ValidationError(
                "Someone changed this course while you had it open. "
                "Open it again in another tab, and copy your changes there."
            )
        if {"macros", "outside"} & set(self.changed_data):
            for fault in sorted(set(find_breakage(stored, settings)))[:_MOST_FAULTS]:
                self.add_error(
                    None, f"This breaks {fault.path}, line {fault.line}: {fault.message}"
                )

    def _read_settings(self) -> CourseSettings | None:
        data, log = self.cleaned_data, FaultLog("")
        values = {
            "code": data.get("code", self.instance.code),
            "title": data["title"],
            "macros": data["macros"],
            "outside": [{"code": code, "title": title} for code, title in data["outside"].items()],
        }
        # A fault is placed by its line, so each field stands on one of its own.
        document = Document(log, 0, values, {(name,): at for at, name in enumerate(values)})
        settings = document.validate(CourseSettings)
        for fault in log.faults:
            message = fault.message.partition("`: ")[2] or fault.message
            self.add_error(list(values)[fault.line], message[0].upper() + message[1:])
        return settings


class ModuleForm(forms.ModelForm[Module]):
    def clean_code(self) -> str:
        try:
            return Named(code=self.cleaned_data["code"], title="-").code
        except ValidationError as error:
            message = "Use letters, digits, full stops, hyphens and underscores, with no spaces."
            raise forms.ValidationError(message) from error


class ModuleInline(admin.TabularInline[Module, Course]):
    model = Module
    form = ModuleForm
    fields = ["position", "code", "title"]
    extra = 0
    verbose_name_plural = "Modules (the lesson DEMO.1.2 joins the module DEMO.1)"


@admin.register(Course)
class CourseAdmin(admin.ModelAdmin[Course]):
    form = CourseForm
    inlines = [ModuleInline]
    list_display = ["code", "title", "lessons"]
    ordering = ["code"]

    def get_urls(self) -> list[URLPattern]:
        views: Routes = {
            "import/": (course_pages.import_view, "authoring_import_zip"),
            "<int:pk>/export/": (course_pages.export_view, "authoring_export_zip"),
            "<int:pk>/files/": (course_pages.files_view, "authoring_files"),
            "<int:pk>/outline/": (course_pages.outline_view, "authoring_outline"),
        }
        return list_routes(views) + super().get_urls()

    def has_delete_permission(self, request: HttpRequest, obj: Course | None = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        return super().get_queryset(request).annotate(lesson_count=Count("lessons"))

    def get_fields(self, request: HttpRequest, obj: Course | None = None) -> list[Any]:
        fields = ["code", "title", "summary", "binding_locks", "macros", "outside"]
        return [*fields, "based_on"] if obj and self.has_change_permission(request) else fields

    def get_readonly_fields(self, request: HttpRequest, obj: Course | None = None) -> list[str]:
        return ["code"] if obj else []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        assign_modules(form.instance)
        if {"macros", "outside"} & set(form.changed_data) and (
            codes := list_outdated(form.instance)
        ):
            messages.info(
                request, f"Save these lessons to bring the change in: {', '.join(codes)}."
            )

    @admin.display(ordering="lesson_count")
    def lessons(self, course: Course) -> int:
        return int(vars(course)["lesson_count"])
