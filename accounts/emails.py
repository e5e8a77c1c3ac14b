"""The one form in which an e-mail address is stored and compared."""

from django.core.exceptions import ValidationError

MAX_EMAIL_LENGTH = 254

# The only letter whose lower case is longer: an i, and then a combining dot.
_DOTTED_I = "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"


def normalize_email(email: str | None) -> str:
    return fit_email((email or "").strip().lower())


def fit_email(email: str) -> str:
    """Undo the growth of an address that lower-casing has made too long for its column."""
    if len(email) <= MAX_EMAIL_LENGTH:
        return email
    return email.replace(_DOTTED_I.lower(), _DOTTED_I)


def validate_new_email(email: str) -> None:
    if _DOTTED_I in email:
        raise ValidationError(f"Type a plain i in place of {_DOTTED_I}.", code="invalid")
