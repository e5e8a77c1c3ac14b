"""The forms that change lessons: the editor's, and a row of a course's outline."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.models import Learner
from authoring.admin.pages import describe_fault
from authoring.editing import Arrangement, create_lesson, save_lesson_text
from authoring.locking import lock_content
from authoring.parsing.faults import Fault, Faulty
from courses.forms.versioned import VersionedForm
from courses.models import Course, Lesson, LessonRevision

# The name of the button that saves and asks for review.
ASK_FOR_REVIEW = "_review"


class RevisionForm(VersionedForm):
    """Carries the number of the revision that it started from, in its field `based_on`."""

    carries_base_values = False

    def start_from(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.base: LessonRevision | None = None
        self.initial = {"based_on": lesson.latest.number, **self.read_values(lesson.latest)}

    def read_values(self, revision: LessonRevision) -> dict[str, object]:
        raise NotImplementedError

    def read_stored(self) -> Mapping[str, object]:
        lock_content()
        self.start_from(Lesson.objects.get(pk=self.lesson.pk))
        return self.initial

    def read_base(self) -> Mapping[str, object]:
        number = str(self["based_on"].data)
        if re.fullmatch("[0-9]{1,9}", number):
            self.base = self.lesson.revisions.filter(number=number).first()
        return self.read_values(self.base) if self.base else {}

    def move_base(self, data: dict[str, Any], stored: Mapping[str, str]) -> None:
        data[self.add_prefix("based_on")] = str(self.lesson.latest.number)


class TextForm(VersionedForm, forms.ModelForm[Lesson]):
    """Saves during validation, because some faults are found only against the stored lessons."""

    author: Learner

    text = forms.CharField(strip=False, widget=forms.Textarea({"class": "lesson-text"}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.warnings: list[Fault] = []
        self.is_ready = ASK_FOR_REVIEW in self.data

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        try:
            self.store(self.cleaned_data["text"])
        except Faulty as error:
            for fault in error.faults:
                self.add_error("text", describe_fault(fault))

    def store(self, text: str) -> None:
        raise NotImplementedError


class NewLessonForm(TextForm):
    course = forms.ModelChoiceField(Course.objects.order_by("code"), empty_label=None)

    def store(self, text: str) -> None:
        course = self.cleaned_data["course"]
        self.instance = create_lesson(
            course, text, self.author, {}, self.warnings, is_ready=self.is_ready
        )


class LessonForm(RevisionForm, TextForm):
    versioned_fields = ("text",)

    based_on = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_from(self.instance)

    def read_values(self, revision: LessonRevision) -> dict[str, object]:
        return {"text": revision.source}

    def store(self, text: str) -> None:
        self.warnings = save_lesson_text(
            self.lesson.pk, text, self.author, self.lesson.latest.number, is_ready=self.is_ready
        )

    @property
    def overtaken_by(self) -> LessonRevision | None:
        """The revision that was saved while this form was open, if there is one."""
        return self.lesson.latest if self.base and self.base != self.lesson.latest else None


class PlaceForm(RevisionForm, forms.Form):
    """One lesson's row of the outline. It is bound only if the row was sent."""

    versioned_fields = ("order", "prerequisites")

    based_on = forms.IntegerField(widget=forms.HiddenInput)
    order = forms.IntegerField(required=False, min_value=-(10**6), max_value=10**6)
    prerequisites = forms.CharField(required=False, max_length=2000)

    def __init__(self, lesson: Lesson, data: Any) -> None:
        prefix = f"lesson-{lesson.pk}"
        super().__init__(data if f"{prefix}-based_on" in data else None, prefix=prefix)
        self.start_from(lesson)
        for name in self.versioned_fields:
            self.fields[name].widget.attrs["aria-label"] = f"{name.title()} of {lesson.code}"

    def read_values(self, revision: LessonRevision) -> dict[str, object]:
        return {"order": revision.order, "prerequisites": ", ".join(revision.front["needs"])}

    def read_change(self) -> Arrangement | None:
        if not self.is_valid():
            return None
        order, latest = self.cleaned_data["order"], self.lesson.latest
        codes = re.findall(r"[^\s,;]+", self.cleaned_data["prerequisites"])
        if (order, codes) == (latest.order, latest.front["needs"]):
            return None
        return Arrangement(self.lesson.pk, order, codes)
