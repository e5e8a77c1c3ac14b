"""Lets the threads of one process share a commit to SQLite.

SQLite has one writer at a time, and the others sleep and poll. Here they queue instead, and whoever
has the turn writes for all who are waiting, with one flush to the disk.
"""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import IntegrityError, connection, transaction

# Each statement's SQL, with the rows to run it on.
Statements = Sequence[tuple[str, Sequence[Sequence[Any]]]]


@dataclass
class _Write:
    statements: Statements
    is_taken: bool = False
    is_committed: bool = False


_turn = threading.Lock()
_waiting: deque[_Write] = deque()


def write_together(statements: Statements) -> None:
    """Run all of the statements or none. Outside a transaction, return once they are committed."""
    own = _Write(statements)
    if connection.in_atomic_block:
        _run([own])
        return
    _waiting.append(own)
    with _turn:
        if not own.is_taken:
            group = [_waiting.popleft() for _ in range(len(_waiting))]
            for write in group:
                write.is_taken = True
            if len(group) > 1:
                # If one write fails, each thread retries its own alone, so only the one at fault
                # raises.
                with suppress(IntegrityError):
                    _run(group)
        if not own.is_committed:
            _run([own])


def _run(writes: Sequence[_Write]) -> None:
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        for write in writes:
            for sql, rows in write.statements:
                cursor.executemany(sql, rows)
    for write in writes:
        write.is_committed = True
