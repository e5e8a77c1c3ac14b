"""The form for a course's settings and modules."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import yaml
from django import forms
from pydantic import ValidationError

from authoring.locking import lock_content
from authoring.organising import foresee_effects
from authoring.parsing.course import CourseSettings, Named
from authoring.parsing.faults import FaultLog
from authoring.parsing.yaml_text import Document, read_yaml
from authoring.stored import read_settings
from courses.forms.versioned import VersionedForm
from courses.models import CODE_LENGTH, TITLE_LENGTH, Course

_MOST_FAULTS = 10
_LINES = forms.Textarea({"rows": 7, "class": "vLargeTextField code", "spellcheck": "false"})


class MappingField(forms.CharField):
    """Lines of `name: text`, as in course.yaml."""

    widget = _LINES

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


class ModulesField(forms.CharField):
    """Lines of `code: title`, in order. As text, two people's changes to the list can be merged."""

    widget = _LINES

    def prepare_value(self, value: object) -> object:
        if isinstance(value, tuple):
            return "\n".join(f"{item.code}: {' '.join(item.title.splitlines())}" for item in value)
        return value

    def clean(self, value: object) -> tuple[Named, ...]:
        modules: dict[str, Named] = {}
        for number, line in enumerate(super().clean(value).split("\n"), start=1):
            if not line.strip():
                continue
            code, _, title = (part.strip() for part in line.partition(":"))
            if code in modules:
                raise forms.ValidationError(f"Line {number}: another module has the code {code}.")
            try:
                modules[code] = Named(code=code, title=title)
            except ValidationError as error:
                raise forms.ValidationError(
                    f"Line {number}: write a code, a colon and a title of up to {TITLE_LENGTH} "
                    "characters. Use letters, digits, full stops, hyphens and underscores in the "
                    f"code, {CODE_LENGTH} at most."
                ) from error
        return tuple(modules.values())


class CourseForm(VersionedForm, forms.ModelForm[Course]):
    module_list = ModulesField(
        required=False,
        label="Modules",
        help_text="One a line, in order, such as: ML01.4: Regression. "
        "The lesson ML01.4.2 joins the module ML01.4.",
    )
    macros = MappingField(
        required=False, help_text="One a line, such as: pd: '\\frac{\\partial #1}{\\partial #2}'"
    )
    outside = MappingField(
        required=False,
        label="Outside prerequisites",
        help_text="Taught elsewhere, and never locking. One a line, such as: P01: Python basics",
    )

    def __init__(self, *args: Any, instance: Course | None = None, **kwargs: Any) -> None:
        if instance:
            self.versioned_fields = tuple(self.base_fields)
        super().__init__(*args, instance=instance, **kwargs)
        self.outdated_lessons: list[str] = []
        if instance:
            self.initial["module_list"] = read_settings(instance).modules

    def read_stored(self) -> Mapping[str, object]:
        lock_content()
        self.instance.refresh_from_db()
        return vars(self.instance) | {"module_list": read_settings(self.instance).modules}

    def clean(self) -> None:
        super().clean()
        if self.errors or (settings := self._read_settings()) is None:
            return
        self.cleaned_data["macros"] = settings.macros
        if not self.instance.pk:
            lock_content()
            # An import that was killed may have left a hidden row with this code.
            hidden = Course.with_staged.filter(code=settings.code, staged=True).first()
            self.instance = hidden or self.instance
            self.instance.staged = False
            return
        if _affects_lessons(self.instance, settings):
            effects = foresee_effects(self.instance, settings)
            self.outdated_lessons = effects.outdated
            for fault in effects.errors[:_MOST_FAULTS]:
                self.add_error(
                    None, f"This breaks {fault.path}, line {fault.line}: {fault.message}"
                )

    def _read_settings(self) -> CourseSettings | None:
        data, log = self.cleaned_data, FaultLog("")
        values = {
            "code": data.get("code", self.instance.code),
            "title": data["title"],
            "macros": data["macros"],
            "outside": _list_named(data["outside"]),
        }
        # Faults are located by line number, so give each field a made-up line of its own.
        document = Document(log, 0, values, {(name,): at for at, name in enumerate(values)})
        settings = document.validate(CourseSettings)
        for fault in log.faults:
            message = fault.message.partition("`: ")[2] or fault.message
            self.add_error(list(values)[fault.line], message[0].upper() + message[1:])
        return settings


def check_lessons_early(course: Course, data: Mapping[str, Any]) -> None:
    """Fill the cache that the form's check reads, so that the slow part holds no lock."""
    field = MappingField(required=False)
    # The form itself reports what can't be read.
    with suppress(forms.ValidationError, ValidationError):
        macros, outside = field.clean(data.get("macros")), field.clean(data.get("outside"))
        values = {"macros": macros, "outside": _list_named(outside)}
        settings = CourseSettings.model_validate(read_settings(course).model_dump() | values)
        if _affects_lessons(course, settings):
            foresee_effects(course, settings)


def _affects_lessons(course: Course, settings: CourseSettings) -> bool:
    outside = {item.code: item.title for item in settings.outside}
    return (settings.macros, outside) != (course.macros, course.outside)


def _list_named(titles: Mapping[str, object]) -> list[dict[str, object]]:
    return [{"code": code, "title": title} for code, title in titles.items()]
