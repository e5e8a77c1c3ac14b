"""What a browser needs in order to keep the pages: the service worker, and the site's own files."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import etag, require_safe

_STATIC = Path(__file__).parent / "static"
_TEMPLATES = Path(__file__).parent / "templates"
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
_ALWAYS_ASK = {"Cache-Control": "no-cache"}


@dataclass(frozen=True)
class StaticFile:
    path: str
    media_type: str
    text: str


@dataclass(frozen=True)
class Build:
    """One version of the pages' templates, scripts and styles, which work only together."""

    name: str
    files: list[StaticFile]


def find_build() -> Build:
    # A developer edits scripts without restarting the server.
    return _read_build.__wrapped__() if settings.DEBUG else _read_build()


@require_safe
@gzip_page
@etag(lambda request: find_build().name)
def serve_build(request: HttpRequest) -> HttpResponse:
    """All in one reply, so that an update of the site can't come between two of its files."""
    return HttpResponse(orjson.dumps(find_build()), "application/json", headers=_ALWAYS_ASK)


@require_safe
def serve_worker(request: HttpRequest) -> HttpResponse:
    """A service worker sees only the pages below its own address, so it can't be in /static/."""
    script = (_STATIC / "web/offline/worker.js").read_bytes()
    return HttpResponse(script, _MEDIA_TYPES[".js"], headers=_ALWAYS_ASK)


@cache
def _read_build() -> Build:
    files = [
        StaticFile(
            f"{settings.STATIC_URL}{path.relative_to(_STATIC).as_posix()}",
            _MEDIA_TYPES[path.suffix],
            path.read_text("utf-8"),
        )
        for path in sorted(_STATIC.rglob("[!.]*"))
        if path.suffix in _MEDIA_TYPES
    ]
    templates = [path.read_text("utf-8") for path in sorted(_TEMPLATES.rglob("[!.]*.html"))]
    return Build(hashlib.sha256(orjson.dumps([files, templates])).hexdigest()[:16], files)
