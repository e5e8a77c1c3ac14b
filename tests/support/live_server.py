"""Django's live server, which runs on threads beside a test."""

import threading
from contextlib import contextmanager
from unittest import mock

from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.servers.basehttp import WSGIRequestHandler
from django.core.signals import request_finished, request_started
from django.utils.decorators import method_decorator
from django.views.decorators.cache import cache_control

from tests.support.site import wait_for


@contextmanager
def serving_quickly():
    cached = method_decorator(cache_control(max_age=3600))(StaticFilesHandler.serve)
    with (
        # It writes headers and body apart, so each reply would wait 40 ms for an ACK.
        mock.patch.object(WSGIRequestHandler, "disable_nagle_algorithm", True),
        # Unlike the real server, it would have each page ask again for every script.
        mock.patch.object(StaticFilesHandler, "serve", cached),
    ):
        yield


@contextmanager
def waiting_for_requests():
    """End only when every request has. One that went on would write to the next test's database."""
    busy, own = set(), threading.current_thread()

    def begin(**_):
        busy.add(threading.current_thread())

    def finish(**_):
        busy.discard(threading.current_thread())

    request_started.connect(begin)
    request_finished.connect(finish)
    try:
        yield
        wait_for(lambda: not any(thread.is_alive() for thread in busy - {own}))
    finally:
        request_started.disconnect(begin)
        request_finished.disconnect(finish)
