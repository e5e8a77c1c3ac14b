"""The admin's pages for learners, groups and invitations. They need layers above `accounts`."""

from contextlib import nullcontext, suppress
from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import ManyToManyField
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from accounts import forms
from accounts.confirming import change_address, queue_confirmation
from accounts.invitations import LIFETIME, invite
from accounts.limits import TooMany
from accounts.models import EmailState, Invitation, Learner, Token
from common.refusal import Refusal
from courses.forms.sending import SentOnceAdmin
from quizzes.admin_pages import filter_by
from records.forms import GroupForm, LearnerForm


@admin.register(Learner)
class LearnerAdmin(SentOnceAdmin[Learner], UserAdmin):  # type: ignore[type-arg]
    form = LearnerForm
    change_form_template = "courses/staff_change_form.html"
    add_form = forms.NewLearnerForm
    change_password_form = forms.PasswordForm
    list_display = ["__str__", "show_confirmation", "is_staff", "is_active", "joined_at"]
    list_filter = [
        filter_by("is_staff", "staff status"),
        filter_by("is_active", "active status"),
        "groups",
    ]
    search_fields = ["email", "lost_email"]
    ordering = ["-joined_at"]
    # Django's two lists rebuild their fields in script, so what is chosen there couldn't be kept.
    filter_horizontal = ()
    formfield_overrides = {ManyToManyField: {"widget": CheckboxSelectMultiple}}
    readonly_fields = ["show_confirmation", "joined_at", "last_login"]
    fieldsets = [
        (None, {"fields": ["email", "show_confirmation", "password", "joined_at", "last_login"]}),
        ("Study dates", {"fields": ["time_zone", "day_starts_at"]}),
        ("Access", {"fields": ["is_active", "is_staff", "is_superuser", "groups"]}),
        ("Individual permissions", {"fields": ["user_permissions"], "classes": ["collapse"]}),
    ]
    add_fieldsets = (
        (
            None,
            {
                "fields": ("email", "password1", "password2"),
                "description": "To add staff or a teacher, add an invitation instead.",
            },
        ),
    )

    @admin.display(description="E-mail confirmation")
    def show_confirmation(self, learner: Learner) -> str:
        if learner.is_guest:
            lost = learner.lost_email
            return f"No address: {lost} was claimed by its owner" if lost else "No address"
        waiting = f"; changing to {learner.pending_email}" if learner.pending_email else ""
        return learner.get_email_state_display() + waiting

    def save_model(self, request: HttpRequest, obj: Learner, form: Any, change: bool) -> None:
        if not change:
            obj.email_state = EmailState.UNCONFIRMED
            obj.save()
            with suppress(TooMany):
                queue_confirmation(obj)
            return
        # The other columns may have been changed by the learner since this request read them.
        columns = {field.name for field in obj._meta.fields} - {"email"}
        obj.save(update_fields=columns.intersection(form.changed_data))
        if form.new_email:
            self._change_address(request, obj, form.new_email)

    def _change_address(self, request: HttpRequest, learner: Learner, email: str) -> None:
        try:
            change_address(learner, email)
        except Refusal as error:
            learner.refresh_from_db()
            messages.error(request, f"The address wasn't changed to {email}. {error.message}")
        else:
            messages.info(request, f"A link to confirm the new address is on its way to {email}.")

    def response_change(self, request: HttpRequest, obj: Learner) -> HttpResponse:
        response = super().response_change(request, obj)
        # Someone who has just given up their own rights can no longer see the next page.
        if obj == request.user and not obj.has_perm("accounts.change_learner"):
            return redirect("admin:index")
        return response

    def user_change_password(
        self, request: HttpRequest, id: str, form_url: str = ""
    ) -> HttpResponse:
        # Switching a password off locks the superusers. Setting one is slow, and must lock nothing.
        is_switching_off = request.POST.get("usable_password") == "false"
        with transaction.atomic() if is_switching_off else nullcontext():
            response = super().user_change_password(request, id, form_url)
        # This page can also switch the password off, which sets no new one.
        if response.status_code == HTTPStatus.FOUND:
            Token.objects.filter(learner=int(id)).delete()
        return response

    def has_delete_permission(self, request: HttpRequest, obj: Learner | None = None) -> bool:
        # Deleting a learner would delete their answers too. Staff switch "is active" off instead.
        return False


admin.site.unregister(Group)
admin.site.register(Group, GroupAdmin, form=GroupForm)


@admin.register(Invitation)
class InvitationAdmin(SentOnceAdmin[Invitation]):
    change_form_template = "courses/staff_change_form.html"
    form = forms.InvitationForm
    fields = ["email", "group"]
    list_display = ["email", "group", "expires_at"]
    ordering = ["-expires_at"]

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        invitation, link = invite(obj.email, obj.group)
        obj.pk = invitation.pk
        messages.info(
            request,
            format_html(
                "This link is being mailed to {}. You can also hand it over yourself. It works "
                "once, within {} days, and is shown only now: <code>{}</code>",
                obj.email,
                LIFETIME.days,
                link,
            ),
        )

    def has_add_permission(self, request: HttpRequest) -> bool:
        # Whoever sees the link can log in under that address, even if it is a superuser's.
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False
