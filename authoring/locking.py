"""Makes those who change content take turns, without holding up learners' answers.

Two edits that are each sound could together form a loop of prerequisites, so there is one writer
at a time. PostgreSQL locks one row for that. SQLite has one write lock for the whole database, so a
long job holds a lock file instead, which the system frees if the job is killed.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from django.db import connection, transaction
from filelock import FileLock, Timeout

from common.refusal import Refusal
from courses.content_version import lock_content_version

_TURN_SECS = 0.15
# A writer that waits for SQLite's lock tries again at least every 0.1 s.
_PAUSE_SECS = 0.11
_EDIT_WAITS_SECS = 0.5
_JOB_WAITS_SECS = 20


class ContentBusy(Refusal):
    def __init__(self) -> None:
        message = "A course is being imported or exported. Try again when that has finished."
        super().__init__("content_busy", message, status=HTTPStatus.CONFLICT)


def lock_content() -> None:
    """Keep other writers of content out until the transaction ends. Raises ContentBusy."""
    lock_content_version()
    if connection.vendor == "sqlite":
        with _hold_lock_file(_EDIT_WAITS_SECS):
            pass


@contextmanager
def reserve_content() -> Iterator[None]:
    """Keep other writers of content out during a long job. Raises ContentBusy.

    On SQLite this is no transaction: the job writes through `write_in_turns`.
    """
    if connection.vendor != "sqlite":
        with transaction.atomic():
            lock_content_version()
            yield
        return
    with _hold_lock_file(_JOB_WAITS_SECS):
        # Waits for an edit that found the lock file free and has not yet committed.
        with transaction.atomic():
            lock_content_version()
        yield


def write_in_turns(steps: Iterator[None]) -> None:
    """Run a generator that yields after each small write, letting others write in between."""
    while True:
        with transaction.atomic():
            deadline = time.monotonic() + _TURN_SECS
            for _ in steps:
                if time.monotonic() > deadline:
                    break
            else:
                return
        if not connection.in_atomic_block:
            time.sleep(_PAUSE_SECS)


@contextmanager
def _hold_lock_file(wait_secs: float) -> Iterator[None]:
    path = f"{connection.settings_dict['NAME']}-content.lock"
    try:
        held = FileLock(path, mode=0o600).acquire(timeout=wait_secs)
    except Timeout as error:
        raise ContentBusy from error
    with held:
        yield
