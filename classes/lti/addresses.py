"""This site's LTI addresses, and the rules for a platform's."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError

URL_LENGTH = 1000

# An origin goes into a Content-Security-Policy header, where `*`, `;` and spaces have meanings.
_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?")
_LOOPBACK = ("localhost", "127.0.0.1")


def locate(page: str) -> str:
    """Return the address of `login`, `launch` or `keys`, as a platform is told it."""
    return f"{settings.SITE_URL}/lti/{page}/"


def find_origin(url: str) -> str | None:
    """Return the scheme, host and port, as the library that makes our calls reads them."""
    import httpx

    try:
        parsed = httpx.URL(url)
        host = parsed.raw_host.decode()
    except (httpx.InvalidURL, ValueError):
        return None
    if parsed.scheme not in ("http", "https") or parsed.userinfo or not _HOST.fullmatch(host):
        return None
    if parsed.port is not None and not 0 < parsed.port < 2**16:
        return None
    return f"{parsed.scheme}://{parsed.netloc.decode()}"


def validate_url(url: str) -> None:
    if (origin := find_origin(url)) is None:
        raise ValidationError(
            "“%(url)s” isn't an address like https://lms.example.edu.", params={"url": url}
        )
    parsed = urlsplit(origin)
    is_trial = parsed.hostname in _LOOPBACK or not settings.SITE_URL.startswith("https://")
    if parsed.scheme != "https" and not is_trial:
        raise ValidationError(
            "“%(url)s” has to start with https://, since marks and log-ins go there.",
            params={"url": url},
        )


def validate_urls(text: str) -> None:
    for url in text.split():
        validate_url(url)


def list_origins(text: str) -> list[str]:
    """Return the origins of addresses that spaces or line breaks separate, each once."""
    return list(dict.fromkeys(filter(None, map(find_origin, text.split()))))
