"""Changing and resetting a password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction

from accounts.claiming import prepare_claim, settle_claim
from accounts.confirming import assigning_address, find_by_code, require_password
from accounts.emails import normalize_email
from accounts.guessing import Visitor
from accounts.limits import Limit, TooMany, count
from accounts.mailing.outbox import queue_letter
from accounts.models import Learner
from accounts.services import Session, start_session
from common.refusal import Refusal

_IF_UNCONFIRMED = (
    "This address was never confirmed. If the account is yours, open the link in a browser\nwhere "
    "you are logged in, and you keep your work. Anywhere else, you get a\nnew, empty account.\n\n"
)


class _ResetProofs(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        assert isinstance(user, Learner)
        # Django's own reset links stop working at each log-in or new password. A stranger who has
        # signed up with this address could then void every link before its owner had used it.
        secret = "unconfirmed" if user.is_unconfirmed else user.password
        return f"{user.pk}{secret}{timestamp}{user.email}"


def change_password(current_password: str, password: str, visitor: Visitor) -> None:
    """Set a new password, and log out every other device."""
    assert visitor.token is not None
    learner = visitor.token.learner
    require_password(learner, current_password, visitor, "current_password")
    hashed = make_password(password)
    with transaction.atomic():
        # A change of address that was asked for with the old password ends with it.
        Learner.objects.filter(pk=learner.pk).update(password=hashed, pending_email="")
        learner.tokens.exclude(pk=visitor.token.pk).delete()


def request_reset(email: str) -> None:
    """Mail a link if the address has an account. The caller can't tell whether it has."""
    email = normalize_email(email)
    try:
        count(Limit.RESETS_BY_ACCOUNT, email)
    except TooMany:
        return
    learner = Learner.objects.filter(email=email, is_active=True).first()
    # Do the same work when there is no account, so that the time taken doesn't reveal that. The
    # letter then has no address and has already expired, so it is never sent.
    reader = learner or Learner(pk=0)
    code = f"{reader.pk}.{_ResetProofs().make_token(reader)}"
    queue_letter(
        email if learner else "",
        "Choose a new Slopewise password",
        f"To choose a new password, open this link within two hours:\n"
        f"{settings.SITE_URL}/reset/#{code}\n\n"
        f"{_IF_UNCONFIRMED if reader.is_unconfirmed else ''}"
        "If you didn't ask for it, do nothing. Your password stays as it is.\n",
        learner_id=learner.pk if learner else None,
        useful_for=timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT if learner else -60),
    )


def confirm_reset(code: str, password: str, visitor: Visitor) -> Session:
    """Give the mailbox's owner an account with this password, and end its other tokens."""
    claim = prepare_claim(str(find_reset(code).email), password, visitor)
    with assigning_address("code"):
        # Read again under a lock, so that a link works once even when it is sent twice together.
        find_reset(code, lock=True)
        return start_session(settle_claim(claim), visitor)


def find_reset(code: str, *, lock: bool = False) -> Learner:
    learner_id, _, proof = code.partition(".")
    learner = find_by_code(learner_id, lock=lock)
    if learner is None or not _ResetProofs().check_token(learner, proof):
        raise Refusal("bad_code", "This link is used up or too old. Ask for another.", field="code")
    return learner
