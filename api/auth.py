"""Becoming a guest, signing up, logging in, and the links that prove a mailbox."""

from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.contrib.auth.password_validation import validate_password
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import confirming, invitations, passwords, services
from accounts.emails import MAX_EMAIL_LENGTH, validate_new_email
from accounts.guessing import Visitor, remember_device
from accounts.limits import Limit
from accounts.models import Learner, Token
from api.authentication import read_bearer_token
from api.base import LearnerView, OpenView, Serializer
from api.fields import TimeZoneField
from api.guest_cookie import is_from_our_pages, read_guest_cookie, set_guest_cookie
from common.refusal import Refusal
from records.merging import merge_guest


class PasswordField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=1000, trim_whitespace=False, **options)


class NewEmailField(serializers.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_EMAIL_LENGTH, validators=[validate_new_email], **options)


class TokenSerializer(Serializer):
    token = serializers.CharField(help_text="Send it as `Authorization: Bearer TOKEN`.")
    learner = serializers.IntegerField(help_text="Whose it is: the `id` of `me/`.")


class GuestSerializer(Serializer):
    time_zone = TimeZoneField(default="UTC")


class LoginSerializer(Serializer):
    email = serializers.EmailField(max_length=MAX_EMAIL_LENGTH)
    password = PasswordField()
    new_email = NewEmailField(required=False, help_text="Send it after `email_lost`.")


class NewPasswordSerializer(Serializer):
    password = PasswordField(validators=[validate_password])


class SignupSerializer(NewPasswordSerializer):
    email = NewEmailField()


class PasswordChangeSerializer(NewPasswordSerializer):
    current_password = PasswordField()


class MergeSerializer(Serializer):
    guest_token = serializers.CharField(max_length=200)


class ResetSerializer(Serializer):
    email = serializers.EmailField(max_length=MAX_EMAIL_LENGTH)


class CodeSerializer(Serializer):
    code = serializers.CharField(max_length=200, help_text="What follows # in the link.")


class ResetConfirmSerializer(NewPasswordSerializer, CodeSerializer):
    pass


class AcceptanceSerializer(NewPasswordSerializer, CodeSerializer):
    pass


class ConfirmationSerializer(CodeSerializer):
    password = PasswordField(required=False, help_text="Needed without the account's token.")


class ConfirmedSerializer(Serializer):
    email = serializers.CharField()


class ResetLinkSerializer(Serializer):
    email = serializers.CharField()
    keeps_work = serializers.BooleanField(
        help_text="If false, any password but the present one makes a new, empty account."
    )


class InvitationSerializer(Serializer):
    email = serializers.CharField()
    group = serializers.CharField()
    is_staff = serializers.BooleanField(help_text="The group's members may open the admin.")


def read_visitor(request: Request) -> Visitor:
    return Visitor.of(request, request.auth if isinstance(request.auth, Token) else None)


class TokenView(OpenView):
    def perform_authentication(self, request: Request) -> None:
        # An old token left in a client mustn't keep it from getting a new one.
        with suppress(AuthenticationFailed):
            super().perform_authentication(request)

    @property
    def guest(self) -> Learner | None:
        return self.learner if self.learner and self.learner.is_guest else None

    @property
    def visitor(self) -> Visitor:
        return read_visitor(self.request)

    def hand_over(self, session: services.Session, status: int = HTTPStatus.OK) -> Response:
        response = Response({"token": session.token, "learner": session.learner.pk}, status)
        if not session.learner.is_guest:
            remember_device(session.learner, self.visitor, response)
        return response


class GuestsView(TokenView):
    limit = Limit.GUESTS_BY_ADDRESS

    @extend_schema(request=GuestSerializer, responses={201: TokenSerializer}, tags=["auth"])
    def post(self, request: Request) -> Response:
        """Become a guest: a learner with no e-mail address or password."""
        body = self.read_body(GuestSerializer)
        guest = services.create_guest(self.visitor.device_name, **body)
        return self.hand_over(guest, HTTPStatus.CREATED)


class RestoreView(TokenView):
    @extend_schema(request=None, responses={200: TokenSerializer, 204: None}, tags=["auth"])
    def post(self, request: Request) -> Response:
        """For the site's own pages: get a guest's token back from their cookie, if there is one.

        Sent with the token of a guest who has an answer or a report, it sets that cookie.
        """
        if not is_from_our_pages(request):
            raise Refusal(
                "other_origin",
                "Only this site's own pages can restore a guest.",
                status=HTTPStatus.FORBIDDEN,
            )
        secret = read_bearer_token(request) if self.guest else read_guest_cookie(request)
        token = services.find_token(secret)
        if token is None or not token.learner.is_guest:
            return Response(status=HTTPStatus.NO_CONTENT)
        response = self.hand_over(services.Session(token.learner, secret))
        response["Cache-Control"] = "no-store"
        if token.learner.answers.exists() or token.learner.reports.exists():
            set_guest_cookie(response, secret)
        return response


class SignupView(TokenView):
    limit = Limit.SIGNUPS_BY_ADDRESS

    @extend_schema(request=SignupSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Make an account, and mail a link that confirms its address.

        Sent with a guest's token, it keeps the work and ends that token.
        """
        body = self.read_body(SignupSerializer)
        session = services.sign_up(**body, visitor=self.visitor, guest=self.guest)
        return self.hand_over(session, HTTPStatus.CREATED)


class LoginView(TokenView):
    @extend_schema(request=LoginSerializer, responses=TokenSerializer)
    def post(self, request: Request) -> Response:
        """Get a token. Sent with a guest's token, it moves the guest's work into the account.

        On a device that people share, send no token, ask, and then call `auth/merge/`.
        """
        account = services.check_login(**self.read_body(LoginSerializer), visitor=self.visitor)
        if self.guest:
            merge_guest(self.guest, account)
        return self.hand_over(services.start_session(account, self.visitor))


class MergeView(LearnerView):
    @extend_schema(request=MergeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Move a guest's work into the account whose token is sent. The guest's tokens end."""
        token = services.find_token(self.read_body(MergeSerializer)["guest_token"])
        if self.learner.is_guest:
            raise Refusal("invalid", "Log in first: only an account can take a guest's work.")
        if token is None or not token.learner.is_guest:
            raise Refusal("not_a_guest", "No guest has this token.", field="guest_token")
        merge_guest(token.learner, self.learner)
        return Response(status=HTTPStatus.NO_CONTENT)


class LogoutView(LearnerView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """End the token that is sent. Other devices stay logged in."""
        assert isinstance(request.auth, Token)
        request.auth.delete()
        return Response(status=HTTPStatus.NO_CONTENT)


class PasswordView(LearnerView):
    @extend_schema(request=PasswordChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change the password. Every other device is logged out."""
        body = self.read_body(PasswordChangeSerializer)
        passwords.change_password(**body, visitor=read_visitor(request))
        return Response(status=HTTPStatus.NO_CONTENT)


class ResetView(TokenView):
    limit = Limit.RESETS_BY_ADDRESS

    @extend_schema(request=ResetSerializer, responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail a link for choosing a new password. The reply is the same for any address."""
        passwords.request_reset(**self.read_body(ResetSerializer))
        return Response(status=HTTPStatus.ACCEPTED)


class ResetLinkView(TokenView):
    @extend_schema(request=CodeSerializer, responses=ResetLinkSerializer)
    def post(self, request: Request) -> Response:
        """Say what a reset link would do for this caller, without using it up."""
        account = passwords.find_reset(**self.read_body(CodeSerializer))
        keeps_work = not account.is_unconfirmed or self.visitor.holds_token_of(account)
        return Response({"email": account.email, "keeps_work": keeps_work})


class ResetConfirmView(TokenView):
    limit = Limit.NEW_PASSWORDS_BY_ADDRESS

    @extend_schema(request=ResetConfirmSerializer, responses=TokenSerializer)
    def post(self, request: Request) -> Response:
        """Choose a new password and log in. Every other device is logged out.

        If the address was never confirmed, its account comes only with one of that account's
        tokens or its present password. Otherwise the address goes to a new, empty account.
        """
        body = self.read_body(ResetConfirmSerializer)
        session = passwords.confirm_reset(**body, visitor=self.visitor)
        if self.guest:
            merge_guest(self.guest, session.learner)
        return self.hand_over(session)


class ConfirmView(TokenView):
    @extend_schema(request=ConfirmationSerializer, responses=ConfirmedSerializer)
    def post(self, request: Request) -> Response:
        """Confirm an address. Send the account's token or password with the code."""
        body = self.read_body(ConfirmationSerializer)
        account = confirming.confirm_address(body["code"], body.get("password"), self.visitor)
        return Response({"email": account.email})


class ConfirmationLetterView(LearnerView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail another link to the address that isn't confirmed yet."""
        confirming.queue_confirmation(self.learner)
        return Response(status=HTTPStatus.ACCEPTED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Give up a change of address, so that its link no longer works."""
        confirming.cancel_address_change(self.learner)
        return Response(status=HTTPStatus.NO_CONTENT)


class InvitationLinkView(TokenView):
    @extend_schema(request=CodeSerializer, responses=InvitationSerializer)
    def post(self, request: Request) -> Response:
        """Say what an invitation offers, without using it up."""
        found = invitations.find_invitation(**self.read_body(CodeSerializer))
        is_staff = invitations.gives_admin_access(found.group)
        return Response({"email": found.email, "group": found.group.name, "is_staff": is_staff})


class InvitationView(TokenView):
    @extend_schema(request=AcceptanceSerializer, responses=TokenSerializer)
    def post(self, request: Request) -> Response:
        """Accept an invitation and log in. For an account that exists, it works as a reset does."""
        body = self.read_body(AcceptanceSerializer)
        return self.hand_over(invitations.accept_invitation(**body, visitor=self.visitor))
