"""Gives an account to someone who has opened a reset link or an invitation sent to its address."""

from dataclasses import dataclass

from django.contrib.auth.hashers import make_password

from accounts.confirming import release_address
from accounts.guessing import Visitor
from accounts.models import EmailState, Learner
from common.refusal import Refusal


@dataclass(frozen=True)
class Claim:
    email: str
    hashed_password: str
    holder: Learner | None
    gets_account: bool


def prepare_claim(email: str, password: str, visitor: Visitor) -> Claim:
    """Decide whether they get the account that holds the address, or a new one.

    Hashing the password is slow, so this runs before any lock is taken.
    """
    holder = Learner.objects.filter(email=email).first()
    gets_account = holder is not None
    if holder and holder.is_unconfirmed and not visitor.holds_token_of(holder):
        # This needs no rate limit, since one try uses the link up.
        gets_account = holder.is_active and holder.check_password(password)
    return Claim(email, make_password(password), holder, gets_account)


def settle_claim(claim: Claim) -> Learner:
    """Return the confirmed account, with its new password and no tokens. Needs a transaction."""
    holder = Learner.objects.select_for_update().filter(email=claim.email).first()
    if holder != claim.holder or (holder and not holder.is_unconfirmed and not claim.gets_account):
        raise Refusal("changed", "The account changed just now. Try again.", field="code")
    login = {"password": claim.hashed_password, "email_state": EmailState.CONFIRMED}
    if holder and claim.gets_account:
        Learner.objects.filter(pk=holder.pk).update(**login, pending_email="")
        holder.tokens.all().delete()
        holder.refresh_from_db()
        return holder
    if holder:
        release_address(holder)
    return Learner.objects.create(email=claim.email, **login)
