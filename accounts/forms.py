"""The admin's forms for logging in, and for new learners, passwords and invitations."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import forms as auth_forms
from django.core.exceptions import ValidationError

from accounts.emails import MAX_EMAIL_LENGTH, normalize_email, validate_new_email
from accounts.guessing import Visitor, guessing
from accounts.invitations import check_invitable
from accounts.models import Invitation, Learner
from accounts.superusers import refuse_last_superuser
from common.refusal import Refusal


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
        with as_form_error(), guessing(email, account, Visitor.of(self.request)) as guess:
            try:
                super().clean()
            except ValidationError as error:
                self.add_error(None, error)
            guess.is_wrong = bool(self.errors)
        return self.cleaned_data


class NewLearnerForm(auth_forms.AdminUserCreationForm):
    email = NewEmailField()


class PasswordForm(auth_forms.AdminPasswordChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any]:
        values = super().clean() or self.cleaned_data
        if self.user.is_guest and not self.user.lost_email:
            raise ValidationError({"password1": "A guest gets a password by signing up."})
        if self.user.is_from_lms:
            raise ValidationError({"password1": "Their LMS logs them in, with no password here."})
        if not values.get("set_usable_password", True):
            # Django's page for this form shows only the errors that belong to a field.
            with as_form_error("usable_password"):
                refuse_last_superuser(self.user)
        return values


class InvitationForm(forms.ModelForm[Invitation]):
    email = NewEmailField(widget=forms.EmailInput({"class": "vTextField"}))

    def clean_email(self) -> str:
        with as_form_error():
            check_invitable(self.cleaned_data["email"])
        return str(self.cleaned_data["email"])


@contextmanager
def as_form_error(field: str | None = None) -> Iterator[None]:
    try:
        yield
    except Refusal as error:
        raise ValidationError({field: error.message} if field else error.message) from error
