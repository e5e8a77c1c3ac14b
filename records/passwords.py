"""Changing and resetting a password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction

from accounts.limits import Limit, TooMany, count
from accounts.mailing.outbox import queue_letter
from accounts.models import Learner, Token
from accounts.services import issue_token
from common.refusal import Refusal


def change_password(token: Token, current_password: str, password: str) -> None:
    """Set a new password, and log out every other device."""
    learner = token.learner
    count(Limit.LOGINS_BY_ACCOUNT, learner.email or str(learner.pk))
    if not learner.check_password(current_password):
        raise Refusal("bad_credentials", "This isn't your password.", field="current_password")
    hashed = make_password(password)
    with transaction.atomic():
        Learner.objects.filter(pk=learner.pk).update(password=hashed)
        learner.tokens.exclude(pk=token.pk).delete()


def request_reset(email: str) -> None:
    """Mail a link if the address has an account. The caller can't tell whether it has."""
    email = Learner.objects.normalize_email(email)
    try:
        count(Limit.RESETS_BY_ACCOUNT, email)
    except TooMany:
        return
    learner = Learner.objects.filter(email=email, is_active=True).first()
    # Without an account the same work is done, or the time taken would tell. That letter has
    # no address and is out of date already, so it is never sent.
    reader = learner or Learner(pk=0)
    code = f"{reader.pk}.{default_token_generator.make_token(reader)}"
    queue_letter(
        email if learner else "",
        "Choose a new Slopewise password",
        f"To choose a new password, open this link within two hours:\n"
        f"{settings.SITE_URL}/reset/#{code}\n\n"
        "If you didn't ask for it, do nothing. Your password stays as it is.\n",
        learner_id=learner.pk if learner else None,
        useful_for=timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT if learner else -60),
    )


def confirm_reset(code: str, password: str, device: str) -> tuple[Learner, str]:
    """Set the password, log out every device, and return the learner with a new token."""
    learner_id, _, proof = code.partition(".")
    learners = Learner.objects.filter(is_active=True).exclude(email=None)
    is_id = learner_id.isdecimal() and len(learner_id) <= 18
    learner = learners.filter(pk=int(learner_id)).first() if is_id else None
    if learner is not None and default_token_generator.check_token(learner, proof):
        hashed = make_password(password)
        with transaction.atomic():
            # The condition makes a link good for one use, even when two come at once.
            if learners.filter(pk=learner.pk, password=learner.password).update(password=hashed):
                learner.tokens.all().delete()
                return learner, issue_token(learner, device)
    raise Refusal("bad_code", "This link is used up or too old. Ask for another.", field="code")
