"""Checks that a platform signed a message, against a stored copy of its public keys."""

import threading
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from django.db.models import Q
from django.utils import timezone
from pydantic import BaseModel, Field

from classes.lti.calling import CallFailed, call
from classes.lti.keys import ALGORITHM
from classes.lti.models import Platform
from common.refusal import Refusal

# Anyone can send a message that names an unknown key. So a platform's keys are fetched at most this
# often, by one thread of a process at a time, and no other thread waits for it.
REST_BETWEEN_FETCHES = timedelta(seconds=10)
_FETCH_SECONDS = 5
_fetching = threading.Lock()

# After this, the keys are fetched again, so that one that was withdrawn stops working.
_FRESH_FOR = timedelta(hours=1)
# How long the old keys are still used while the platform's can't be fetched.
_USABLE_FOR = timedelta(days=1)


class KeysPending(Refusal):
    def __init__(self) -> None:
        message = "Slopewise is waiting for the LMS's keys. Try again in a few seconds."
        super().__init__("keys_pending", message, status=HTTPStatus.CONFLICT)


class _Keyset(BaseModel):
    keys: list[dict[str, Any]] = Field(max_length=100)


def check_signature(platform: Platform, token: str, launch_began_at: datetime) -> None:
    """Raise KeysPending if the answer may be different in a few seconds."""
    if _was_fetched_since(platform, timezone.now() - _FRESH_FOR) and _is_signed(platform, token):
        return
    if not _was_fetched_since(platform, launch_began_at):
        _fetch_keys(platform)
    if _was_fetched_since(platform, timezone.now() - _USABLE_FOR) and _is_signed(platform, token):
        return
    if _was_fetched_since(platform, launch_began_at):
        raise Refusal(
            "bad_signature",
            f"This launch isn't signed with any of {platform}'s keys. If it came from there, "
            "Slopewise's admin should check the platform's public keyset URL.",
        )
    tried_at = platform.keyset_tried_at
    if platform.keyset_problem and tried_at and tried_at >= launch_began_at:
        message = f"The launch can't be checked without {platform}'s keys."
        raise Refusal("keys_unavailable", f"{message} {platform.keyset_problem}")
    raise KeysPending


def _was_fetched_since(platform: Platform, moment: datetime) -> bool:
    return platform.keyset_fetched_at is not None and platform.keyset_fetched_at >= moment


def _is_signed(platform: Platform, token: str) -> bool:
    import jwt

    key_id = jwt.get_unverified_header(token).get("kid")
    for key in platform.keyset:
        if key_id in (None, key["kid"]):
            try:
                jwt.PyJWS().decode(token, jwt.PyJWK(key, ALGORITHM).key, [ALGORITHM])
            except (jwt.PyJWTError, ValueError):
                continue
            return True
    return False


def _fetch_keys(platform: Platform) -> None:
    if not _fetching.acquire(blocking=False):
        return
    try:
        # The address is part of the condition, in case an admin corrects it meanwhile.
        row = Platform.objects.filter(pk=platform.pk, keyset_url=platform.keyset_url)
        now = timezone.now()
        has_rested = Q(keyset_tried_at=None) | Q(keyset_tried_at__lte=now - REST_BETWEEN_FETCHES)
        if row.filter(has_rested).update(keyset_tried_at=now, keyset_problem=""):
            try:
                row.update(keyset=_download_keys(platform), keyset_fetched_at=now)
            except CallFailed as failure:
                row.update(keyset_problem=failure.message)
            platform.refresh_from_db()
    finally:
        _fetching.release()


def _download_keys(platform: Platform) -> list[dict[str, str]]:
    reply = call(platform.callable_origins, platform.keyset_url, seconds=_FETCH_SECONDS)
    keys = [
        {name: str(key.get(name, "")) for name in ("kty", "kid", "n", "e")}
        for key in reply.read(_Keyset, "public keyset").keys
        if key.get("kty") == "RSA" and key.get("use", "sig") == "sig"
    ]
    return [key for key in keys if "".join(key.values()).isprintable()]
