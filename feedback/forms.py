"""The admin's forms for reports."""

from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.models import Learner
from courses.forms.versioned import StaffForm, VersionedForm
from courses.models import LessonRevision
from feedback.models import MAX_MESSAGE_LENGTH, Report
from feedback.triage import list_handlers, list_possible_fixes, lock_report


def _ask_for_text(rows: int, help_text: str, label: str | None = None) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=MAX_MESSAGE_LENGTH,
        widget=forms.Textarea({"rows": rows}),
        help_text=help_text,
    )


class TriageForm(VersionedForm, forms.Form):
    """The form for one report. It saves only what was altered, so two people can use it at once."""

    versioned_fields = ("status", "fixed_in", "assignee")

    reply = _ask_for_text(5, "The sender sees this.")
    note = _ask_for_text(2, "Only staff see this.", "Private note")
    status = forms.ChoiceField(choices=Report.Status.choices)
    fixed_in = forms.ModelChoiceField[LessonRevision](
        None, required=False, empty_label="No revision"
    )
    assignee = forms.ModelChoiceField[Learner](None, required=False, empty_label="Nobody")

    def __init__(self, report: Report, data: Any = None) -> None:
        super().__init__(data, initial=_read_values(report))
        self.report = report
        fixes, assignee = self.fields["fixed_in"], self.fields["assignee"]
        assert isinstance(fixes, forms.ModelChoiceField)
        assert isinstance(assignee, forms.ModelChoiceField)
        fixes.queryset = list_possible_fixes(report)
        assignee.queryset = list_handlers(also=report.assignee_id)
        self.fields["reply"].help_text = _say_where_a_reply_goes(report)

    def read_stored(self) -> Mapping[str, object]:
        return _read_values(lock_report(self.report) or self.report)

    def clean(self) -> None:
        super().clean()
        named = "fixed_in" in self.changed_data and self.cleaned_data.get("fixed_in")
        if named and self.cleaned_data.get("status") != Report.Status.RESOLVED:
            self.add_error("status", "A report that names its fix is resolved. Choose “Resolved”.")


class BulkForm(StaffForm, forms.Form):
    reply = _ask_for_text(
        5, "Each sender sees this, and gets it by e-mail if they left an address."
    )
    note = _ask_for_text(2, "Only staff see this.", "Private note")
    status = forms.ChoiceField(
        choices=[("", "Leave as it is"), *Report.Status.choices], required=False
    )
    name_fix = forms.BooleanField(
        required=False,
        label="Name the fix",
        help_text="When resolving, name each lesson's live revision if it came after the report.",
    )
    assignee = forms.ModelChoiceField[Learner](None, required=False, empty_label="Leave as it is")

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        assignee = self.fields["assignee"]
        assert isinstance(assignee, forms.ModelChoiceField)
        assignee.queryset = list_handlers()

    def clean(self) -> None:
        if self.cleaned_data.get("name_fix") and self.data.get("status") != Report.Status.RESOLVED:
            self.add_error("status", "A report that names its fix is resolved. Choose “Resolved”.")


def _read_values(report: Report) -> dict[str, object]:
    return {"status": report.status, "fixed_in": report.fixed_in_id, "assignee": report.assignee_id}


def _say_where_a_reply_goes(report: Report) -> str:
    if report.email:
        where = "The sender sees this, and it is" if report.learner_id else "This is"
        return f"{where} mailed to {report.email}."
    if report.learner_id:
        return "The sender sees this beside their report. They left no e-mail address."
    return "This would reach nobody: the sender had no token, and left no address."
