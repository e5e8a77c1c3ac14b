"""Slows whoever guesses at a password, without locking out its owner.

A wrong password uses up an allowance. A device or a network address that the account has used
before has an allowance of its own, which guesses from anywhere else can't touch.
"""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.utils.crypto import salted_hmac

from accounts.addresses import find_client_address
from accounts.limits import MINUTE, Rate, TooMany, check, count, refund
from accounts.models import KnownAddress, Learner, Token

DEVICE_COOKIE = "slopewise_device"
# The longest that browsers keep a cookie.
COOKIE_SECONDS = 400 * 24 * 60 * 60
ACCOUNTS_PER_DEVICE = 100
ADDRESSES_PER_ACCOUNT = 20

# Each of these counts the wrong passwords for one account.
_FROM_KNOWN_DEVICE = Rate("guesses by device", 20, 10 * MINUTE)
_FROM_KNOWN_ADDRESS = Rate("guesses at known address", 30, 10 * MINUTE)
_SPACED_OUT = Rate("spaced guesses", 1, 15)
_FROM_ONE_NEW_ADDRESS = Rate("guesses at new address", 20, 10 * MINUTE)
_FROM_ALL_NEW_ADDRESSES = Rate("guesses by strangers", 30, 10 * MINUTE)
# Right passwords are limited too, since each one costs a hash.
_RIGHT_PASSWORDS = Rate("right passwords", 60, 10 * MINUTE)


@dataclass(frozen=True)
class Visitor:
    """Where a request comes from, and the token that it carries."""

    address: str
    device_cookie: str = ""
    device_name: str = ""
    token: Token | None = None

    @classmethod
    def of(cls, request: HttpRequest, token: Token | None = None) -> "Visitor":
        name = "".join(filter(str.isprintable, request.headers.get("User-Agent", "")))
        cookie = request.COOKIES.get(DEVICE_COOKIE, "")
        return cls(find_client_address(request), cookie, name, token)

    def holds_token_of(self, learner: Learner) -> bool:
        return self.token is not None and self.token.learner_id == learner.pk


@dataclass
class Guess:
    is_wrong: bool = True


@contextmanager
def guessing(email: str, learner: Learner | None, visitor: Visitor) -> Iterator[Guess]:
    """Allow one try at a password, or raise TooMany. Only wrong passwords count to the limit."""
    guess = Guess()
    if learner:
        check(_RIGHT_PASSWORDS, str(learner.pk))
    with ExitStack() as refunds:
        # Counted before the hash, so that guesses sent together can't pass the limit.
        is_known = learner is not None and _count_as_known(learner, visitor, refunds)
        if not is_known:
            _count(refunds, _FROM_ONE_NEW_ADDRESS, f"{email} {visitor.address}")
            _count(refunds, _FROM_ALL_NEW_ADDRESSES, email)
        yield guess
        if guess.is_wrong:
            refunds.pop_all()
        elif learner:
            count(_RIGHT_PASSWORDS, str(learner.pk))


def is_password_of(learner: Learner, password: str, visitor: Visitor) -> bool:
    with guessing(str(learner), learner, visitor) as guess:
        guess.is_wrong = not learner.check_password(password)
    return not guess.is_wrong


@transaction.atomic
def remember_address(learner: Learner, address: str) -> None:
    # The lock keeps the account from being deleted between here and the commit.
    if not Learner.objects.select_for_update(no_key=True).filter(pk=learner.pk).exists():
        return
    KnownAddress.objects.bulk_create(
        [KnownAddress(learner=learner, digest=_sign(learner, address))],
        update_conflicts=True,
        unique_fields=["learner", "digest"],
        update_fields=["last_used_at"],
    )
    known = KnownAddress.objects.filter(learner=learner)
    known.filter(pk__in=known.order_by("-last_used_at")[ADDRESSES_PER_ACCOUNT:]).delete()


def remember_device(learner: Learner, visitor: Visitor, response: HttpResponseBase) -> None:
    """Set a cookie that lets nobody in, and only proves that this account has been used here.

    It holds a random name for the device, and then one signature of that name for each account.
    """
    name, *signatures = visitor.device_cookie.split(".")
    if len(name) != 32:
        name, signatures = secrets.token_hex(16), []
    signatures = list(dict.fromkeys([_sign(learner, name), *signatures]))[:ACCOUNTS_PER_DEVICE]
    response.set_cookie(
        DEVICE_COOKIE,
        ".".join([name, *signatures]),
        max_age=COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def _count_as_known(learner: Learner, visitor: Visitor, refunds: ExitStack) -> bool:
    """Count a try against a device or address that the account has used, if this is one."""
    devices = []
    if visitor.token and visitor.holds_token_of(learner):
        devices.append(f"token {visitor.token.pk}")
    name, *signatures = visitor.device_cookie.split(".")
    if _sign(learner, name) in signatures:
        devices.append(f"{learner.pk} {name}")
    for device in devices:
        with suppress(TooMany):
            _count(refunds, _FROM_KNOWN_DEVICE, device)
            return True
    digest = _sign(learner, visitor.address)
    if not KnownAddress.objects.filter(learner=learner, digest=digest).exists():
        return False
    try:
        _count(refunds, _FROM_KNOWN_ADDRESS, digest)
    except TooMany:
        # The guesser may share the owner's address, as at a school, so slow the tries down instead
        # of refusing them all.
        _count(refunds, _SPACED_OUT, digest)
    return True


def _count(refunds: ExitStack, rate: Rate, who: str) -> None:
    count(rate, who)
    refunds.callback(refund, rate, who)


def _sign(learner: Learner, text: str) -> str:
    return salted_hmac(__name__, f"{learner.pk} {text}", algorithm="sha256").hexdigest()[:24]
