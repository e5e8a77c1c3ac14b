"""The web server: granian, with the timer for background jobs."""

import _thread
import gc
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connections
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server import MPServer

from config.serving.connections import make_room_for_connections
from config.timer import Timer

_MOST_HEADER_BYTES = 32 * 2**10


def claim_address(host: str, port: int) -> tuple[str, int]:
    """Return the numeric address to serve on, or raise OSError if it is not free.

    granian shares its port with any other granian, so it would not notice by itself.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as probe:
        address, free_port = probe.getsockname()[:2]
    return address, free_port


class Server(MPServer):
    def __init__(self, address: str, port: int, workers: int, on_ready: Callable[[], None]) -> None:
        super().__init__(
            "config.asgi:application",
            address=address,
            port=port,
            interface=Interfaces.ASGINL,
            workers=workers,
            backlog=4096,
            backpressure=make_room_for_connections(),
            # While it waits to see which protocol a client speaks, granian keeps no deadline.
            http=HTTPModes.http1,
            http1_settings=HTTP1Settings(max_buffer_size=_MOST_HEADER_BYTES),
            websockets=False,
            workers_kill_timeout=5,
            respawn_failed_workers=True,
            respawn_interval=0.1,
            log_level=LogLevels.error,
        )
        self._on_ready = on_ready
        self._timer = Timer()
        self.on_shutdown(self._timer.stop)

    def startup(self, spawn_target: Any, target_loader: Any) -> None:
        with self._ready_to_fork():
            super().startup(spawn_target, target_loader)  # type: ignore[no-untyped-call]
        while not self.main_loop_interrupt.is_set():
            try:
                socket.create_connection((self.bind_addr, self.bind_port), timeout=1).close()
            except OSError:
                time.sleep(0.05)
            else:
                self._on_ready()
                return

    def _stop_workers(self) -> None:
        super()._stop_workers()  # type: ignore[no-untyped-call]
        if self.interrupt_signal:
            # Ctrl-C reaches the workers too, and one that stops first hasn't failed.
            self.interrupt_children.clear()

    def _respawn_workers(self, *args: Any, **kwargs: Any) -> None:
        with self._ready_to_fork():
            super()._respawn_workers(*args, **kwargs)

    @contextmanager
    def _ready_to_fork(self) -> Iterator[None]:
        """A worker must inherit neither a connection nor a lock that another thread holds."""
        self._timer.stop()
        connections.close_all()
        # The collector then neither walks nor copies all that was imported, in any worker.
        gc.freeze()
        yield
        self._timer.start()

    def signal_handler_interrupt(self, *args: Any, **kwargs: Any) -> None:
        """Wake the main thread from another one.

        A handler runs on the main thread between any two of its steps, so it would wait for ever
        for the event's lock if that thread held it, as it does while it handles a first signal.
        """
        if not self.interrupt_signal:
            self.interrupt_signal = True
            _thread.start_new_thread(self.main_loop_interrupt.set, ())

    def signal_handler_reload(self, *args: Any, **kwargs: Any) -> None:
        """Stop on a hang-up: closing the terminal should leave no server behind."""
        self.signal_handler_interrupt()
