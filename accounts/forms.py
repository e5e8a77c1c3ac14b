"""The admin's forms for logging in, for learners and for invitations."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import forms as auth_forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from accounts.emails import MAX_EMAIL_LENGTH, normalize_email, validate_new_email
from accounts.guessing import Visitor, guessing
from accounts.invitations import check_invitable
from accounts.models import Invitation, Learner
from accounts.superusers import refuse_last_superuser
from common.refusal import Refusal

_RIGHTS = ("is_staff", "is_superuser", "groups", "user_permissions")


class NewEmailField(forms.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_EMAIL_LENGTH, **options)

    def clean(self, value: Any) -> str:
        email = super().clean(value)
        validate_new_email(email or "")
        return normalize_email(email)


class LoginForm(AdminAuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        if self.errors:
            return self.cleaned_data
        email = normalize_email(self.cleaned_data["username"])
        account = Learner.objects.filter(email=email, is_active=True).first()
        with _as_form_error(), guessing(email, account, Visitor.of(self.request)) as guess:
            try:
                super().clean()
            except ValidationError as error:
                self.add_error(None, error)
            guess.is_wrong = bool(self.errors)
        return self.cleaned_data


class NewLearnerForm(auth_forms.AdminUserCreationForm):
    email = NewEmailField()


class LearnerForm(auth_forms.UserChangeForm):  # type: ignore[type-arg]
    """`email` is kept off the model, since a new address must be confirmed before it is used."""

    email = forms.CharField(
        required=False,
        widget=forms.TextInput({"class": "vTextField"}),
        help_text="A new address is sent a link. A confirmed one stays until that is followed.",
    )
    started_from = forms.JSONField(required=False, widget=forms.HiddenInput)
    new_email = ""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = {
            name: _describe(self.initial.get(name))
            for name in self.fields
            if name not in ("password", "started_from")
        }
        self.initial["started_from"] = self._stored
        for field in self.fields.values():
            # After Back, a browser would put old values beside a new `started_from`.
            field.widget.attrs["autocomplete"] = "off"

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
        self._refuse_overwriting()
        if self.errors:
            return values
        if not all(values.get(name) for name in ("is_active", "is_staff", "is_superuser")):
            with _as_form_error():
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

    def _refuse_overwriting(self) -> None:
        """An old page mustn't bring back rights or an address that have been changed since."""
        shown = self.cleaned_data.get("started_from")
        if not isinstance(shown, dict):
            return
        for name, stored in self._stored.items():
            if shown.get(name) != stored and name in self.changed_data:
                self.add_error(
                    name,
                    f"Someone changed this to “{stored}” while you had the page open. "
                    "Save again to replace that with yours.",
                )
        data = cast(QueryDict, self.data).copy()
        data["started_from"] = json.dumps(self._stored)
        self.data = data

    def _is_granted(self, name: str) -> bool:
        new, old = self.cleaned_data.get(name), self.initial.get(name)
        if name.startswith("is_"):
            return bool(new and not old)
        return bool(set(new or ()) - set(old or ()))


class PasswordForm(auth_forms.AdminPasswordChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any]:
        values = super().clean() or self.cleaned_data
        if self.user.is_guest and not self.user.lost_email:
            raise ValidationError({"password1": "A guest gets a password by signing up."})
        if not values.get("set_usable_password", True):
            # Django's page for this form shows only the errors that belong to a field.
            with _as_form_error("usable_password"):
                refuse_last_superuser(self.user)
        return values


class InvitationForm(forms.ModelForm[Invitation]):
    email = NewEmailField(widget=forms.EmailInput({"class": "vTextField"}))

    def clean_email(self) -> str:
        with _as_form_error():
            check_invitable(self.cleaned_data["email"])
        return str(self.cleaned_data["email"])


def _describe(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(sorted(map(str, value))) or "none"
    return "" if value is None else str(value)


@contextmanager
def _as_form_error(field: str | None = None) -> Iterator[None]:
    try:
        yield
    except Refusal as error:
        raise ValidationError({field: error.message} if field else error.message) from error
