"""Runs Django on a request, and keeps the whole reply so that the thread is free to go."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Any

from django.http import HttpResponse

from api.lanes import TURN_KEY
from config.serving.spools import SMALL_BYTES, Spool

Environ = dict[str, Any]
Handler = Callable[[Environ, Any], Any]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: list[tuple[bytes, bytes]]
    body: IO[bytes]


def run_handler(handler: Handler, environ: Environ, address: str) -> Reply:
    """Raises OSError if there is no room for the reply."""
    headers: list[tuple[str, str]] = []
    response = handler(environ, lambda status, given: headers.extend(given))
    if file := getattr(response, "file_to_stream", None):
        # It is sent from where it is, with no copy.
        return Reply(response.status_code, _encode(headers), file)
    with closing(response):
        if not response.streaming and sum(map(len, response)) <= SMALL_BYTES:
            return Reply(response.status_code, _encode(headers), BytesIO(response.content))
        body = _spool(response, environ, address)
    if body.tell() and "Content-Length" not in response:
        # Without it, a reply that was cut short could pass for a whole one.
        headers.append(("Content-Length", str(body.tell())))
    body.seek(0)
    return Reply(response.status_code, _encode(headers), body)


def to_reply(response: HttpResponse) -> Reply:
    return Reply(response.status_code, _encode(response.items()), BytesIO(response.content))


def _spool(pieces: Iterable[bytes], environ: Environ, address: str) -> Spool:
    with ExitStack() as on_failure:
        body = on_failure.enter_context(closing(Spool(address)))
        for piece in pieces:
            if environ[TURN_KEY].has_sender_left:
                break
            body.write(piece)
        on_failure.pop_all()
    return body


def _encode(headers: Iterable[tuple[str, str]]) -> list[tuple[bytes, bytes]]:
    return [(name.encode("ascii"), value.strip().encode("latin-1")) for name, value in headers]
