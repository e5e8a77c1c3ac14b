"""Confirming and changing an e-mail address, which belongs to whoever can read its mail."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.core import signing
from django.db import IntegrityError, transaction

from accounts.emails import normalize_email
from accounts.guessing import Visitor, is_password_of
from accounts.limits import HOUR, Rate, count
from accounts.mailing.outbox import queue_letter
from accounts.models import EmailState, Learner
from common.refusal import Refusal

LINK_LIFETIME = timedelta(days=7)

_LETTERS_BY_LEARNER = Rate("confirmations by learner", 10, HOUR)
_LETTERS_BY_RECIPIENT = Rate("confirmations by recipient", 5, HOUR)


@contextmanager
def assigning_address(field: str = "email") -> Iterator[None]:
    """Open a transaction that gives an account an address. Refuse if another took it first."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise refuse_as_taken(field) from error


def require_password(learner: Learner, password: str | None, visitor: Visitor, field: str) -> None:
    if not password:
        raise Refusal("required", "Give your password to do this.", field=field)
    if not is_password_of(learner, password, visitor):
        raise Refusal("bad_credentials", "This isn't your password.", field=field)


def queue_confirmation(learner: Learner) -> None:
    """Send a link to the address that awaits confirmation. Raises TooMany past its limit."""
    address = _find_address_to_confirm(learner)
    if not address:
        raise Refusal("nothing_to_confirm", "You have no address that needs confirming.")
    count(_LETTERS_BY_LEARNER, str(learner.pk))
    count(_LETTERS_BY_RECIPIENT, address)
    code = _make_signer(address).sign(str(learner.pk))
    queue_letter(
        address,
        "Confirm your address for Slopewise",
        f"To confirm that this address is yours, open this link within {LINK_LIFETIME.days} days:\n"
        f"{settings.SITE_URL}/confirm/#{code}\n\n"
        "If you didn't give this address to Slopewise, do nothing. It won't be used.\n",
        learner_id=learner.pk,
        useful_for=LINK_LIFETIME,
    )


def change_address(learner: Learner, email: str) -> None:
    """Replace an unconfirmed address at once. Keep any other until the new one is confirmed."""
    email = normalize_email(email)
    with assigning_address():
        learner.refresh_from_db(from_queryset=Learner.objects.select_for_update())
        if email == learner.email:
            return
        holder = Learner.objects.filter(email=email).first()
        if holder and (learner.is_guest or not holder.is_unconfirmed):
            raise refuse_as_taken("email")
        if not holder and (learner.is_guest or learner.is_unconfirmed):
            _drop_waiting_letters(learner)
            _set_address(learner, email, EmailState.UNCONFIRMED)
        else:
            learner.pending_email = email
            learner.save(update_fields=["pending_email"])
        queue_confirmation(learner)


def cancel_address_change(learner: Learner) -> None:
    Learner.objects.filter(pk=learner.pk).update(pending_email="")


def confirm_address(code: str, password: str | None, visitor: Visitor) -> Learner:
    """Confirm an address for someone who holds the link, and the account's token or password.

    The link alone isn't enough. Whoever got it through a typing mistake could then reset the
    password, and read a stranger's work.
    """
    learner, address = _read_code(code, lock=False)
    if not visitor.holds_token_of(learner):
        if not password:
            raise Refusal(
                "password_needed",
                "Give the account's password, or open the link where you are logged in.",
                field="password",
                status=HTTPStatus.FORBIDDEN,
            )
        require_password(learner, password, visitor, "password")
    with assigning_address("code"):
        learner, address = _read_code(code, lock=True)
        if address != learner.email:
            _leave_address(learner, address)
        _set_address(learner, address, EmailState.CONFIRMED)
    return learner


def release_address(holder: Learner) -> None:
    """Take an unconfirmed address from its holder, who keeps their work, devices and password."""
    _drop_waiting_letters(holder)
    holder.groups.clear()
    holder.user_permissions.clear()
    Learner.objects.filter(pk=holder.pk).update(
        email=None, lost_email=holder.email, pending_email="", is_staff=False, is_superuser=False
    )


def _leave_address(learner: Learner, new: str) -> None:
    holder = Learner.objects.select_for_update().filter(email=new).first()
    if holder and holder.is_unconfirmed:
        release_address(holder)
    _drop_waiting_letters(learner)
    if learner.email and not learner.is_unconfirmed:
        queue_letter(
            learner.email,
            "Your Slopewise address has changed",
            f"Your account at {settings.SITE_URL} now uses the address {new}.\n\n"
            "If you didn't change it, tell the people who run the site.\n",
            learner_id=learner.pk,
        )


def _set_address(learner: Learner, email: str, state: EmailState) -> None:
    learner.email, learner.email_state = email, state
    learner.pending_email = learner.lost_email = ""
    learner.save(update_fields=["email", "email_state", "pending_email", "lost_email"])


def _drop_waiting_letters(learner: Learner) -> None:
    learner.letters.filter(to=learner.email, sent_at=None).delete()


def _find_address_to_confirm(learner: Learner) -> str | None:
    return learner.pending_email or (None if learner.email_confirmed else learner.email)


def _read_code(code: str, *, lock: bool) -> tuple[Learner, str]:
    learner = find_by_code(code.partition(".")[0], lock=lock)
    if learner and (address := _find_address_to_confirm(learner)) and _is_code_for(address, code):
        return learner, address
    if learner and learner.email_confirmed and _is_code_for(str(learner.email), code):
        # The link was opened twice, or the reply to its first use was lost.
        message = f"{learner.email} is confirmed. There is nothing more to do."
        raise Refusal("bad_code", message, field="code")
    raise Refusal(
        "bad_code",
        "This link is used up or too old. You can ask for another on your Account page.",
        field="code",
    )


def _is_code_for(address: str, code: str) -> bool:
    try:
        _make_signer(address).unsign(code, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return False
    return True


def find_by_code(learner_id: str, *, lock: bool) -> Learner | None:
    """Return the active account whose id a link starts with. The link isn't checked yet."""
    if not (learner_id.isdecimal() and len(learner_id) <= 18):
        return None
    learners = Learner.objects.select_for_update() if lock else Learner.objects.all()
    return learners.filter(pk=int(learner_id), is_active=True, email__isnull=False).first()


class _LinkSigner(signing.TimestampSigner):
    def signature(self, value: bytes | str, key: bytes | str | None = None) -> str:
        # Mail programs leave a final - or _ out of a link, so the usual base 64 won't do.
        return super().signature(value, key).encode().hex()[:64]


def _make_signer(address: str) -> signing.TimestampSigner:
    return _LinkSigner(salt=f"confirm {address}", sep=".")


def refuse_as_taken(field: str) -> Refusal:
    return Refusal(
        "email_taken",
        "There is already an account with this address. If the address is yours, "
        "log in or reset the password.",
        field=field,
        status=HTTPStatus.CONFLICT,
    )
