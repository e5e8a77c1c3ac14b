from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from courses.models import Asset, CourseFile

# An address holds its content's hash, so what it serves never changes.
_CACHE_FOREVER = "public, max-age=31536000, immutable"


@require_safe
def serve_picture(request: HttpRequest, digest: str) -> HttpResponse:
    asset = get_object_or_404(Asset, digest=digest, media_type__startswith="image/")
    return HttpResponse(
        bytes(asset.content),
        content_type=asset.media_type,
        headers={
            "Cache-Control": _CACHE_FOREVER,
            # An SVG opened by itself is a document, and could otherwise run script as this site.
            "Content-Security-Policy": (
                "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
            ),
        },
    )


@require_safe
def serve_download(request: HttpRequest, digest: str, name: str) -> HttpResponse:
    """Hand out a course's file to be saved. The browser never opens it as a page of this site."""
    # Otherwise anyone could make a link that saves a data file as run-me.bat.
    named = Q(path=name) | Q(path__endswith=f"/{name}")
    if "\0" in name or not CourseFile.objects.filter(named).exists():
        raise Http404
    asset = get_object_or_404(Asset, digest=digest)
    saved_as = "".join(char if char.isprintable() else "_" for char in name)
    return HttpResponse(
        bytes(asset.content),
        content_type="application/octet-stream",
        headers={
            "Cache-Control": _CACHE_FOREVER,
            "Content-Disposition": str(content_disposition_header(True, saved_as)),
            "Content-Security-Policy": "default-src 'none'; sandbox",
            "X-Content-Type-Options": "nosniff",
        },
    )
