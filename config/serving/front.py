"""The ASGI application. It does all the waiting on clients, and gives Django only whole requests.

Django's own ASGI handler would start a thread for each request, with no bound and no order.
"""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from io import BytesIO
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.http import parse_cookie

from accounts.addresses import read_client_address
from api.bodies import MAX_STAFF_UPLOAD_BYTES, is_from_staff
from api.lanes import TURN_KEY, Lane, Turn, choose_lane
from api.problems import respond_unavailable, respond_with_problem
from config.serving.connections import MOST_UNREAD_SECONDS
from config.serving.pools import FairPool, Visitor
from config.serving.replies import Environ, Handler, Reply, run_handler, to_reply
from config.serving.spools import SMALL_BYTES, Spool

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# Each lane's threads, and how many of them one visitor may hold. More threads would only queue for
# the GIL. A class that logs in counts as one visitor, and a hash is short, so it may hold both
# password threads.
THREADS = {Lane.READS: (3, 2), Lane.WRITES: (4, 3), Lane.COSTLY: (2, 1), Lane.PASSWORDS: (2, 2)}

MOST_SILENT_SECONDS = 20
# A body that trickles in more slowly than this has stalled too.
_LEAST_BYTES_PER_SECOND = 1000
# Large pieces are quicker to send, but granian holds several for each client that stops reading.
_SMALL_PIECE, _LARGE_PIECE, _MOST_REPLIES_IN_LARGE_PIECES = 8 * 2**10, 128 * 2**10, 8
# Most requests are over by then, and are spared the cost of watching their connection.
_SECONDS_BEFORE_WATCHING = 0.05

logger = logging.getLogger(__name__)


class Front:
    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._pools = {lane: FairPool(lane.name, *sizes) for lane, sizes in THREADS.items()}
        self._replies_in_transit = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            reply = await self._answer(_build_environ(scope), receive)
        except _SenderLeft:
            return
        except _Stalled:
            detail = "The body stopped arriving. It is safe to send the request again."
            reply = to_reply(respond_with_problem(HTTPStatus.REQUEST_TIMEOUT, "timeout", detail))
        except Exception:
            # Django handles its views' errors, so this is a lack of disk space or a broken stream.
            logger.exception("A request or its reply couldn't be held.")
            reply = to_reply(respond_unavailable("The server can't finish this just now."))
        is_crowded = self._replies_in_transit >= _MOST_REPLIES_IN_LARGE_PIECES
        self._replies_in_transit += 1
        try:
            with closing(reply.body), suppress(TimeoutError):
                await _send_reply(reply, send, _SMALL_PIECE if is_crowded else _LARGE_PIECE)
        finally:
            self._replies_in_transit -= 1

    async def _answer(self, environ: Environ, receive: Receive) -> Reply:
        visitor = _identify(environ)
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not await self._is_worth_reading(environ, length, visitor):
            length = 0
        with closing(BytesIO() if length <= SMALL_BYTES else Spool(visitor.address)) as body:
            if length:
                await _read_body(receive, body)
            pool = self._pools[choose_lane(environ["REQUEST_METHOD"], environ["PATH_INFO"], length)]
            turn = Turn(pool.has_queue)
            environ |= {"wsgi.input": body, TURN_KEY: turn}
            result = pool.submit(
                visitor, partial(run_handler, self._handler, environ, visitor.address)
            )

            def give_up() -> None:
                turn.has_sender_left = True
                pool.withdraw(visitor, result)

            with closing(_DisconnectWatch(receive, give_up)):
                try:
                    return await result
                except asyncio.CancelledError:
                    if turn.has_sender_left:
                        raise _SenderLeft from None
                    raise

    async def _is_worth_reading(self, environ: Environ, length: int, visitor: Visitor) -> bool:
        """If not, Django gets the headers alone, and api.bodies.BodyLimit says why."""
        if "HTTP_TRANSFER_ENCODING" in environ:
            return False
        if length <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return True
        return (
            length <= MAX_STAFF_UPLOAD_BYTES
            and environ["PATH_INFO"].startswith("/admin/")
            and await self._pools[Lane.READS].submit(visitor, partial(is_from_staff, environ))
        )


class _SenderLeft(Exception):
    pass


class _Stalled(Exception):
    pass


class _DisconnectWatch:
    def __init__(self, receive: Receive, on_disconnect: Callable[[], None]) -> None:
        self._receive, self._on_disconnect = receive, on_disconnect
        self._pending: asyncio.Handle | asyncio.Task[None] = asyncio.get_running_loop().call_later(
            _SECONDS_BEFORE_WATCHING, self._start
        )

    def close(self) -> None:
        self._pending.cancel()

    def _start(self) -> None:
        self._pending = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self._on_disconnect()


def _build_environ(scope: Message) -> Environ:
    environ: Environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.errors": sys.stderr,
        "wsgi.input": BytesIO(),
        "wsgi.url_scheme": scope["scheme"],
    }
    for name, raw_value in scope["headers"]:
        # Drop these. Otherwise X_Forwarded_For could pass for the X-Forwarded-For that a proxy
        # sets.
        if b"_" in name:
            continue
        key, value = name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[key] = value
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += f"{'; ' if key == 'HTTP_COOKIE' else ','}{value}"
        else:
            environ[key] = value
    return environ


def _identify(environ: Environ) -> Visitor:
    login = environ.get("HTTP_AUTHORIZATION") or parse_cookie(environ.get("HTTP_COOKIE", "")).get(
        settings.SESSION_COOKIE_NAME, ""
    )
    return Visitor(read_client_address(environ), login)


async def _read_body(receive: Receive, body: IO[bytes]) -> None:
    clock = asyncio.get_running_loop().time
    began = clock()
    try:
        async with asyncio.timeout_at(began + MOST_SILENT_SECONDS) as deadline:
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise _SenderLeft
                body.write(message["body"])
                if not message["more_body"]:
                    break
                on_schedule_until = began + body.tell() / _LEAST_BYTES_PER_SECOND
                deadline.reschedule(min(clock(), on_schedule_until) + MOST_SILENT_SECONDS)
    except TimeoutError:
        raise _Stalled from None
    body.seek(0)


async def _send_reply(reply: Reply, send: Send, piece_bytes: int) -> None:
    await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
    piece = reply.body.read(piece_bytes)
    while True:
        following = reply.body.read(piece_bytes)
        async with asyncio.timeout(MOST_UNREAD_SECONDS):
            await send({"type": "http.response.body", "body": piece, "more_body": bool(following)})
        if not (piece := following):
            return
