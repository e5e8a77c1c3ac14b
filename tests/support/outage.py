"""Outages of the live server. Unlike a browser's offline switch, they reach a service worker."""

import threading
from contextlib import contextmanager
from unittest import mock

from django.core.servers.basehttp import WSGIRequestHandler


@contextmanager
def outage(visitor, *, stalled=False):
    """Drop each request unanswered: at once or, if `stalled`, only when the outage ends."""
    is_over = threading.Event()

    def drop(handler):
        if stalled:
            is_over.wait()
        handler.close_connection = True
        return False

    visitor.expected_failures.append("net::ERR_")
    try:
        with mock.patch.object(WSGIRequestHandler, "parse_request", drop):
            yield
    finally:
        is_over.set()


def wait_until_held(page):
    """Wait until the device holds all that it should, and its service worker is at work."""
    page.wait_for_function(
        """() => JSON.parse(localStorage["slopewise.held.summary"] ?? "{}").isComplete
            && !localStorage["slopewise.held.stale"]""",
        timeout=90_000,
    )
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")


def reconnect(page):
    page.evaluate("dispatchEvent(new Event('online'))")
    page.wait_for_function(
        "() => !Object.keys(localStorage).some((key) => /\\.(answer|event)\\./.test(key))"
    )
