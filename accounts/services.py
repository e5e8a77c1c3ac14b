"""Guests, accounts and their tokens."""

import hashlib
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.addresses import find_client_address
from accounts.confirming import (
    assigning_address,
    change_address,
    queue_confirmation,
    refuse_as_taken,
)
from accounts.emails import normalize_email
from accounts.guessing import Visitor, guessing, remember_address
from accounts.limits import TooMany
from accounts.models import EmailState, Learner, Token
from common.prepared import prepared
from common.refusal import Refusal

FIRST_ADMIN_EMAIL = "admin@localhost"
TOKENS_PER_ACCOUNT = 1000

# Each earlier holder of an address costs one more hash on every wrong password.
_EARLIER_HOLDERS_TRIED = 3
_TOKEN_FIELDS = [field.attname for field in Token._meta.fields]
_LEARNER_FIELDS = [field.attname for field in Learner._meta.fields]


@dataclass(frozen=True)
class Login:
    email: str
    password: str


@dataclass(frozen=True)
class Session:
    learner: Learner
    token: str


def issue_token(learner: Learner, device: str = "") -> str:
    secret = secrets.token_urlsafe(32)
    Token.objects.create(learner=learner, digest=digest_secret(secret), device=device[:200])
    return secret


def find_token(secret: str) -> Token | None:
    row = select_token(digest_secret(secret)).first()
    return build_token(row) if row else None


def select_token(digest: str, *more_columns: Any) -> QuerySet[Token, tuple[Any, ...]]:
    """Return the columns that `build_token` takes, and then any that the caller adds."""
    tokens = Token.objects.filter(digest=digest, learner__is_active=True)
    learner_columns = (f"learner__{name}" for name in _LEARNER_FIELDS)
    return tokens.values_list(*_TOKEN_FIELDS, *learner_columns, *more_columns)


def build_token(row: Sequence[Any]) -> Token:
    split = len(_TOKEN_FIELDS)
    token = Token.from_db(DEFAULT_DB_ALIAS, _TOKEN_FIELDS, row[:split])
    token.learner = Learner.from_db(DEFAULT_DB_ALIAS, _LEARNER_FIELDS, row[split:])
    return token


def note_use(token: Token, request: HttpRequest) -> None:
    """Record, once a day, that a token is in use and where from."""
    if token.last_used_on < (today := timezone.now().date()):
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
        if not token.learner.is_guest:
            remember_address(token.learner, find_client_address(request))


@transaction.atomic
def create_guest(device: str = "", time_zone: str = "UTC") -> Session:
    guest = Learner.objects.create(password=make_password(None), time_zone=time_zone)
    return Session(guest, issue_token(guest, device))


@transaction.atomic
def start_session(account: Learner, visitor: Visitor) -> Session:
    """Give a token to someone who has shown that the account is theirs."""
    Learner.objects.filter(pk=account.pk).update(last_login=timezone.now())
    remember_address(account, visitor.address)
    token = issue_token(account, visitor.device_name)
    least_used = account.tokens.order_by("-last_used_on", "-pk")[TOKENS_PER_ACCOUNT:]
    Token.objects.filter(pk__in=least_used).delete()
    return Session(account, token)


def sign_up(email: str, password: str, visitor: Visitor, guest: Learner | None = None) -> Session:
    """Make an account whose address is still to be confirmed. A guest becomes that account."""
    if Learner.objects.filter(email=normalize_email(email)).exists():
        raise refuse_as_taken("email")
    # Hashing is slow on purpose, so it is done before the transaction takes any lock.
    login = {
        "email": normalize_email(email),
        "email_state": EmailState.UNCONFIRMED,
        "lost_email": "",
        "password": make_password(password),
    }
    with assigning_address():
        # The condition stops two sign-ups from both claiming one guest.
        if guest and Learner.objects.filter(pk=guest.pk, email=None).update(**login):
            guest.tokens.all().delete()
            account = Learner.objects.get(pk=guest.pk)
        else:
            account = Learner.objects.create(**login)
        # The account works without its letter, and its page offers to send one later.
        with suppress(TooMany):
            queue_confirmation(account)
        return start_session(account, visitor)


def check_login(
    email: str, password: str, visitor: Visitor, new_email: str | None = None
) -> Learner:
    """Return the account for a login. If its address has been claimed, it must give a new one."""
    email = normalize_email(email)
    active = Learner.objects.filter(is_active=True)
    holder = active.filter(email=email).first()
    earlier = active.filter(email=None, lost_email=email).order_by("-pk")[:_EARLIER_HOLDERS_TRIED]
    candidates = [holder, *earlier] if holder else list(earlier)
    with guessing(email, holder, visitor) as guess:
        if not candidates:
            # Hash anyway, so that the time taken doesn't reveal that the address has no account.
            make_password(password)
        learner = next((one for one in candidates if one.check_password(password)), None)
        guess.is_wrong = learner is None or learner.is_guest
    if learner is None:
        raise Refusal(
            "bad_credentials",
            "No account has this email and password.",
            field="password",
            status=HTTPStatus.UNAUTHORIZED,
        )
    if learner.is_guest:
        if not new_email:
            raise Refusal(
                "email_lost",
                "You never confirmed this address, and its owner has claimed it. "
                "Your work is safe: give another address to log in.",
                field="new_email",
                status=HTTPStatus.UNAUTHORIZED,
            )
        change_address(learner, new_email)
    return learner


@prepared
def lock_learners(learner_ids: list[int]) -> QuerySet[Learner, tuple[int, float, int]]:
    """Lock learners until the transaction ends, and return their scheduling settings.

    They can still add answers meanwhile. The newest is locked first, as in a merge, which locks
    the guest before the account: opposite orders could deadlock.
    """
    learners = Learner.objects.filter(pk__in=learner_ids).order_by("-pk")
    return learners.select_for_update(no_key=True).values_list(
        "pk", "retention", "longest_interval_days"
    )


def create_first_admin() -> Login | None:
    """Give a site that has no accounts yet its admin, and return the login."""
    if Learner.objects.exclude(email=None).exists():
        return None
    login = Login(FIRST_ADMIN_EMAIL, secrets.token_hex(10))
    Learner.objects.create_superuser(login.email, login.password)
    return login


def digest_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
