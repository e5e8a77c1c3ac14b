from django.db import connection
from django.db.models import BinaryField, Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Length, Substr
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from courses.models import Asset, CourseFile

# An address holds its content's hash, so what it serves never changes.
_CACHE_FOREVER = "public, max-age=31536000, immutable"
_PIECE_BYTES = 2**20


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
def serve_download(request: HttpRequest, digest: str, name: str) -> StreamingHttpResponse:
    """Hand out a course's file to be saved. The browser never opens it as a page of this site."""
    # Otherwise anyone could make a link that saves a data file as run-me.bat.
    named = Q(path=name) | Q(path__endswith=f"/{name}")
    if "\0" in name or not CourseFile.objects.filter(named).exists():
        raise Http404
    size = Asset.objects.filter(digest=digest).values_list(Length("content"), flat=True).first()
    if size is None:
        raise Http404
    saved_as = "".join(char if char.isprintable() else "_" for char in name)
    return StreamingHttpResponse(
        (_read_piece(digest, start) for start in range(0, size, _PIECE_BYTES)),
        content_type="application/octet-stream",
        headers={
            "Content-Length": str(size),
            "Cache-Control": _CACHE_FOREVER,
            "Content-Disposition": str(content_disposition_header(True, saved_as)),
            "Content-Security-Policy": "default-src 'none'; sandbox",
            "X-Content-Type-Options": "nosniff",
        },
    )


def _read_piece(digest: str, start: int) -> bytes:
    """A whole class may fetch the slides at once, so no request holds the whole file."""
    asset = Asset.objects.filter(digest=digest)
    if connection.vendor != "sqlite":
        piece = Substr("content", start + 1, _PIECE_BYTES, output_field=BinaryField())
        return bytes(asset.values_list(piece, flat=True).get())
    # SQLite's substr() would load the whole value for each piece.
    row = asset.values_list(RawSQL("rowid", ()), flat=True).get()
    with connection.connection.blobopen(
        Asset._meta.db_table, "content", row, readonly=True
    ) as blob:
        return bytes(blob[start : start + _PIECE_BYTES])
