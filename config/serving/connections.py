"""Keeps room for new connections, by closing those that hold a place and shouldn't.

granian can't be asked to close a connection, so this works on the process's own sockets. It shuts
them down, and granian then closes them as if the client had left.
"""

import socket
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from accounts.addresses import is_our_proxy, name_network

MOST_UNREAD_SECONDS = 60

_MOST_CONNECTIONS = 10_000
_SHARE_KEPT_FREE = 0.2
_SECONDS_BETWEEN_CHECKS = 1
_OPEN_FILES = Path("/dev/fd")


def make_room_for_connections() -> int:
    """Raise the limit on open files, often 1,024, and return how many connections fit in it."""
    if sys.platform == "win32":
        return _MOST_CONNECTIONS
    import resource

    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    # Each connection may need a temporary file too. macOS refuses to go above 10,240.
    wanted = 10_240 if sys.platform == "darwin" else 3 * _MOST_CONNECTIONS
    if files == resource.RLIM_INFINITY:
        return _MOST_CONNECTIONS
    files = max(files, wanted if most == resource.RLIM_INFINITY else min(wanted, most))
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, most))
    return min(_MOST_CONNECTIONS, files * 3 // 4)


def watch_connections() -> None:
    if sys.platform == "linux":
        most = int(make_room_for_connections() * (1 - _SHARE_KEPT_FREE))
        threading.Thread(target=_watch, args=[most], name="connections", daemon=True).start()


def _watch(most: int) -> None:
    # granian begins to listen only once it has loaded the application.
    while (port := _prepare_listener()) is None:
        time.sleep(0.05)
    while True:
        time.sleep(_SECONDS_BETWEEN_CHECKS)
        # With no file to spare, even listing them fails. The next check tries again.
        with suppress(OSError):
            if len(numbers := _list_open_files()) > most:
                _close_surplus(numbers, port, most)


def _prepare_listener() -> int | None:
    """Have the kernel end each connection whose client stops reading, and return the port."""
    for number in _list_open_files():
        with suppress(OSError), _borrow(number) as found:
            if found.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                milliseconds = 1000 * MOST_UNREAD_SECONDS
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)
                return int(found.getsockname()[1])
    return None


def _close_surplus(numbers: list[int], port: int, most: int) -> None:
    """Close surplus connections, each from the address that has the most at that point."""
    by_address: dict[str, list[tuple[int, object]]] = defaultdict(list)
    count = 0
    for number in numbers:
        with suppress(OSError), _borrow(number) as found:
            if found.family != socket.AF_UNIX and found.getsockname()[1] == port:
                peer, count = found.getpeername(), count + 1
                # A proxy's connections are everyone's, and sharing them out is its own job.
                if not is_our_proxy(peer[0]):
                    by_address[name_network(peer[0])].append((number, peer))
    # Close low file numbers first, since a newcomer to a full server gets a high one.
    ranked = sorted(
        (place, number, peer)
        for held in by_address.values()
        for place, (number, peer) in enumerate(reversed(held))
    )
    for _, number, peer in ranked[::-1][: max(0, count - most)]:
        with suppress(OSError), _borrow(number) as found:
            # The number may have gone to another socket meanwhile.
            if found.getpeername() == peer:
                found.shutdown(socket.SHUT_RDWR)


def _list_open_files() -> list[int]:
    return sorted(int(file.name) for file in _OPEN_FILES.iterdir())


@contextmanager
def _borrow(number: int) -> Iterator[socket.socket]:
    """Raises OSError unless the file is a socket.

    It isn't duplicated, since closing a duplicate of SQLite's file would release SQLite's locks.
    """
    borrowed = socket.socket(fileno=number)
    try:
        yield borrowed
    finally:
        borrowed.detach()
