"""The cookie from which a guest's token can be restored.

Safari deletes what a site's scripts have stored after seven days without a visit, but keeps the
cookies that its server has set. Only `guests/restore/` accepts this one, so no other call can be
forged with it. It holds the token itself, and so ends when the token does.
"""

from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponseBase

from accounts.guessing import COOKIE_SECONDS
from accounts.models import Token
from accounts.services import find_token
from api.authentication import read_bearer_token

GUEST_COOKIE = "slopewise_guest"

_STORING_WORK = frozenset(f"/api/v1/{call}/" for call in ("answers", "answers/batch", "tell-us"))
_MAY_END_A_TOKEN = ("/api/v1/auth/", "/api/v1/me/", "/api/v1/guests/restore/")


class GuestCookie:
    """Sets the cookie when a guest stores work, and clears it once its token has ended."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        if request.method not in ("POST", "DELETE") or response.status_code >= 300:
            return response
        if request.path in _STORING_WORK:
            # DRF leaves the token that it found on Django's request.
            token = getattr(request, "auth", None)
            if isinstance(token, Token) and token.learner.is_guest and is_from_our_pages(request):
                set_guest_cookie(response, read_bearer_token(request))
        elif request.path.startswith(_MAY_END_A_TOKEN) and _has_ended(request, response):
            response.delete_cookie(GUEST_COOKIE, samesite="Lax")
        return response


def set_guest_cookie(response: HttpResponseBase, secret: str) -> None:
    response.set_cookie(
        GUEST_COOKIE,
        _sign(secret, settings.SECRET_KEY),
        max_age=COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        # With Strict, a page that is opened from a link on another site wouldn't see it.
        samesite="Lax",
    )


@lru_cache(maxsize=1000)
def _sign(secret: str, key: str) -> str:
    """Cached, because each of a guest's answers sets the cookie again."""
    return signing.Signer(key=key, salt=GUEST_COOKIE).sign_object(secret)


def read_guest_cookie(request: HttpRequest) -> str:
    """Return the token that the cookie holds, or an empty string."""
    cookie = request.COOKIES.get(GUEST_COOKIE, "")
    try:
        return str(signing.Signer(salt=GUEST_COOKIE).unsign_object(cookie))
    except signing.BadSignature:
        return ""


def is_from_our_pages(request: HttpRequest) -> bool:
    """SameSite isn't enough: it lets in other ports and sibling subdomains."""
    if site := request.META.get("HTTP_SEC_FETCH_SITE"):
        return bool(site == "same-origin")
    # Browsers leave that header out on plain HTTP, but name the origin of every POST.
    if (origin := request.META.get("HTTP_ORIGIN")) is None:
        return True
    ours = urlsplit(settings.SITE_URL)
    return origin in (f"{request.scheme}://{request.get_host()}", f"{ours.scheme}://{ours.netloc}")


def _has_ended(request: HttpRequest, response: HttpResponseBase) -> bool:
    if GUEST_COOKIE not in request.COOKIES or GUEST_COOKIE in response.cookies:
        return False
    token = find_token(read_guest_cookie(request))
    return token is None or not token.learner.is_guest
