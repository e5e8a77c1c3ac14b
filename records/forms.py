"""The admin's forms for changing a learner and a group."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError

from accounts.emails import normalize_email
from accounts.forms import NewEmailField, as_form_error
from accounts.superusers import refuse_last_superuser
from courses.forms.versioned import VersionedForm
from records.permission_lists import offer_useful_permissions

_RIGHTS = ("is_staff", "is_superuser", "groups", "user_permissions")


class GroupForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Group
        fields = ["name", "permissions"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        offer_useful_permissions(self.fields.get("permissions"))


class LearnerForm(VersionedForm, UserChangeForm):  # type: ignore[type-arg]
    """`email` is kept off the model, since a new address must be confirmed before it is used."""

    versioned_fields = ("email", "time_zone", "day_starts_at", "is_active", *_RIGHTS)

    email = forms.CharField(
        required=False,
        widget=forms.TextInput({"class": "vTextField"}),
        help_text="A new address is sent a link. A confirmed one stays until that is followed.",
    )
    new_email = ""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        offer_useful_permissions(self.fields.get("user_permissions"))

    def read_stored(self) -> Mapping[str, object]:
        # No lock is needed, since only the columns that were changed are written.
        return self.initial

    def clean_email(self) -> str | None:
        typed = self.cleaned_data["email"]
        present: str | None = self.instance.email
        if normalize_email(typed) != (present or ""):
            if present is None and not self.instance.lost_email:
                raise ValidationError("A guest gets an address by signing up.")
            self.new_email = NewEmailField().clean(typed)
        return present

    def clean(self) -> dict[str, Any]:
        super().clean()
        values, learner = self.cleaned_data, self.instance
        if self.errors:
            return values
        if not all(values.get(name) for name in ("is_active", "is_staff", "is_superuser")):
            with as_form_error():
                refuse_last_superuser(learner)
        # Staff from before addresses were confirmed have been vouched for already.
        if not learner.email_confirmed and (learner.is_unconfirmed or not learner.is_staff):
            for name in filter(self._is_granted, _RIGHTS):
                self.add_error(
                    name,
                    "Only a confirmed address can be given rights, since anyone can sign up with "
                    "another's. Send an invitation instead."
                    if learner.email
                    else "A guest can't be given rights. Send an invitation instead.",
                )
        return values

    def _is_granted(self, name: str) -> bool:
        new, old = self.cleaned_data.get(name), self.initial.get(name)
        if name.startswith("is_"):
            return bool(new and not old)
        return bool(set(new or ()) - set(old or ()))
