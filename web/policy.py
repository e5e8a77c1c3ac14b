"""What a page may load, where its forms may post, and who may frame it."""

from collections.abc import Sequence

from django.http import HttpResponse

_FOR_EVERY_PAGE = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "font", "connect", "manifest")),
    # MathML has no other way to align a column or colour a symbol.
    "style-src-attr 'unsafe-inline'",
    "base-uri 'none'",
)


def set_policy(
    response: HttpResponse, *, framed_by: Sequence[str] = (), posts_to: Sequence[str] = ()
) -> None:
    ancestors = " ".join(framed_by) or "'none'"
    actions = " ".join(["'self'", *posts_to])
    # In a frame, a script may have to fetch a figure with the token.
    images = "'self' data:" if framed_by else "'self'"
    rules = (
        *_FOR_EVERY_PAGE,
        f"img-src {images}",
        f"form-action {actions}",
        f"frame-ancestors {ancestors}",
    )
    response["Content-Security-Policy"] = "; ".join(rules)
    # X-Frame-Options can't name a site, so Django's middleware has to leave it out.
    vars(response)["xframe_options_exempt"] = bool(framed_by)
