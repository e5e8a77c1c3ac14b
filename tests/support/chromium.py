"""Chromium as the system installs it, driven by Playwright."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import need_program

_WHOLE_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Drawing through an imitated graphics card is much slower.
_OPTIONS = ["--disable-gpu"]

expect.set_options(timeout=20_000)


@contextmanager
def start_playwright():
    """Yield a function that launches a browser. A thread can have only one Playwright at a time."""

    def launch(*, back_forward_cache=False):
        if back_forward_cache:
            return playwright.chromium.launch(
                executable_path=need_program(*_WHOLE_BROWSERS),
                args=_OPTIONS,
                ignore_default_args=["--disable-back-forward-cache"],
            )
        # The headless shell is the same engine without the browser's own windows, which are costly.
        program = need_program("chromium-headless-shell", *_WHOLE_BROWSERS)
        return playwright.chromium.launch(executable_path=program, args=_OPTIONS)

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, beside which Django would refuse to query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield launch
