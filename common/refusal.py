"""The error that services raise for a request that they turn down.

Every layer from `accounts` up raises it, which is why it is in the lowest one.
"""

from collections.abc import Mapping
from http import HTTPStatus


class Refusal(Exception):
    """A request that can't be met, with a stable code and the field at fault."""

    def __init__(
        self,
        code: str,
        message: str,
        *,
        field: str | None = None,
        status: HTTPStatus = HTTPStatus.BAD_REQUEST,
        extra: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = field
        self.status = status
        self.extra = dict(extra or {})
