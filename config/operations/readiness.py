"""Whether the site can keep an answer now. Redis isn't asked, since learners don't need it."""

import math
import os
import threading
import time

from django.db import DatabaseError, InterfaceError, connection

from config.operations.models import WriteProbe

# About as much as an answer and its indexes write, so a nearly full disk doesn't pass.
_FILLER_BYTES = 48 * 1024
# Anyone may call the probe, so a successful write is trusted for this long.
_SECONDS_BETWEEN_WRITES = 1


class Readiness:
    def __init__(self) -> None:
        self._writing = threading.Lock()
        self._next_write_at = -math.inf
        self._takes_writes = True

    def find_fault(self) -> str | None:
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1")
        except (DatabaseError, InterfaceError):
            return "no database"
        if time.monotonic() >= self._next_write_at and self._writing.acquire(blocking=False):
            try:
                self._takes_writes = self._try_to_write()
            finally:
                self._writing.release()
        return None if self._takes_writes else "the database takes no writes"

    def _try_to_write(self) -> bool:
        # Random, because databases skip or compress what repeats.
        row = WriteProbe(pk=1, filler=os.urandom(_FILLER_BYTES))
        try:
            WriteProbe.objects.bulk_create(
                [row], update_conflicts=True, update_fields=["filler"], unique_fields=["id"]
            )
        except (DatabaseError, InterfaceError):
            return False
        self._next_write_at = time.monotonic() + _SECONDS_BETWEEN_WRITES
        return True
