"""Rate limits. Redis counts for all processes; without it, each process counts for itself."""

import hashlib
import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cache
from http import HTTPStatus
from typing import TypeVar

from django.conf import settings
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage, Storage

from common.refusal import Refusal

MINUTE, HOUR = 60, 3600
# How long Redis is skipped after a failure, so that requests don't each wait for it.
_REST_SECONDS = 15
# Once an address has used up a limit, this share of it still passes in each period of this length.
_TRICKLE_SHARE, _TRICKLE_SECONDS = 1 / 200, 10

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rate:
    """How many are allowed in how many seconds. Rates with different labels count apart."""

    label: str
    amount: int
    seconds: int


class Limit(Rate, Enum):
    """The site's rate limits. Those counted by address leave room for a class of 300."""

    GUESTS_BY_ADDRESS = "guests", 1000, HOUR
    SIGNUPS_BY_ADDRESS = "signups", 900, HOUR
    RESETS_BY_ADDRESS = "resets", 600, HOUR
    NEW_PASSWORDS_BY_ADDRESS = "passwords", 900, HOUR
    RESETS_BY_ACCOUNT = "letters", 5, HOUR
    REPORTS_BY_ADDRESS = "reports", 600, HOUR
    REPORTS_BY_LEARNER = "sender", 30, HOUR
    SEARCHES_BY_ADDRESS = "searches", 18_000, MINUTE


class TooMany(Refusal):
    def __init__(self, wait_seconds: int) -> None:
        super().__init__(
            "throttled",
            f"That is too many requests. Try again in {wait_seconds} seconds.",
            status=HTTPStatus.TOO_MANY_REQUESTS,
        )
        self.wait_seconds = wait_seconds


class _Counters:
    def __init__(self, redis_url: str) -> None:
        self._local = MemoryStorage()
        self._shared = None
        self._resting_until = 0.0
        self.paused_until: dict[str, float] = {}
        if redis_url:
            self._shared = RedisStorage(
                redis_url.replace("unix://", "redis+unix://", 1),
                wrap_exceptions=True,
                socket_timeout=0.25,
                socket_connect_timeout=0.25,
            )

    def apply(self, action: Callable[[Storage], Result]) -> list[Result]:
        """Act on this process's counts, and on Redis's if it answers.

        The local counts always run, so that emptying Redis resets nothing.
        """
        results = [action(self._local)]
        if self._shared and time.monotonic() >= self._resting_until:
            try:
                results.append(action(self._shared))
            except StorageError:
                logger.warning("Redis doesn't answer, so rate limits hold for each process only.")
                self._resting_until = time.monotonic() + _REST_SECONDS
        return results


@cache
def get_counters() -> _Counters:
    return _Counters(settings.REDIS_URL)


def count(rate: Rate, who: str) -> None:
    """Count one, or raise TooMany and count nothing if that would be past the limit."""
    if wait_seconds := spend(rate, who, 1):
        refund(rate, who)
        raise TooMany(wait_seconds)


def count_shared(rate: Rate, who: str) -> None:
    """Count one against a limit that many people share, as a school does.

    Past the limit they are only slowed, so that one of them can't lock the others out for long.
    """
    if wait_seconds := min(spend(rate, who, 1), spend(_make_trickle(rate), who, 1)):
        refund_shared(rate, who)
        raise TooMany(wait_seconds)


def refund_shared(rate: Rate, who: str) -> None:
    refund(rate, who)
    refund(_make_trickle(rate), who)


def _make_trickle(rate: Rate) -> Rate:
    return Rate(rate.label, math.ceil(rate.amount * _TRICKLE_SHARE), _TRICKLE_SECONDS)


def spend(rate: Rate, who: str, amount: int) -> int:
    """Count an amount. Return the seconds to wait if the total is past the limit, and else 0."""
    key = _make_key(rate, who)

    def add(storage: Storage) -> int:
        is_past = storage.incr(key, rate.seconds, amount=amount) > _scale(rate)
        return _find_wait(storage, key) if is_past else 0

    return max(get_counters().apply(add))


def check(rate: Rate, who: str) -> None:
    """Raise TooMany if the limit is used up. This counts nothing."""
    key = _make_key(rate, who)

    def read(storage: Storage) -> int:
        return _find_wait(storage, key) if storage.get(key) >= _scale(rate) else 0

    if wait_seconds := max(get_counters().apply(read)):
        raise TooMany(wait_seconds)


def refund(rate: Rate, who: str) -> None:
    """Take back one that was counted."""
    key = _make_key(rate, who)

    def subtract(storage: Storage) -> None:
        # Below zero means that the window ended meanwhile.
        if storage.incr(key, rate.seconds, amount=-1) < 0:
            storage.clear(key)

    get_counters().apply(subtract)


def forget(rate: Rate, who: str) -> None:
    key = _make_key(rate, who)
    get_counters().apply(lambda storage: storage.clear(key))


def pause(who: str, seconds: int) -> None:
    """Have this process refuse someone for a while. Checking a pause needs no call to Redis."""
    counters, now = get_counters(), time.time()
    current = {name: until for name, until in counters.paused_until.copy().items() if until > now}
    counters.paused_until = current | {who: now + seconds}


def check_not_paused(who: str) -> None:
    if (seconds_left := get_counters().paused_until.get(who, 0) - time.time()) > 0:
        raise TooMany(math.ceil(seconds_left))


def _make_key(rate: Rate, who: str) -> str:
    return f"{rate.label}/{rate.seconds}/{hashlib.sha256(who.encode()).hexdigest()[:32]}"


def _scale(rate: Rate) -> int:
    factor: float = settings.RATE_LIMIT_FACTOR
    return max(1, round(rate.amount * factor))


def _find_wait(storage: Storage, key: str) -> int:
    return max(1, math.ceil(storage.get_expiry(key) - time.time()))
