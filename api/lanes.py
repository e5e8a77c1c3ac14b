"""Sorts requests into lanes. Each lane has its own threads, so one kind of work can't take all."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from django.http import HttpRequest

# Where the server leaves a request's Turn, in the WSGI environment.
TURN_KEY = "slopewise.turn"

# Far more than an answer or a report. Parsing alone makes a much larger body costly.
_LARGEST_ORDINARY_BODY = 64 * 2**10
_PASSWORD_PATHS = re.compile(
    r"/api/v1/(auth/(?!logout/).*|me/)"
    r"|/admin/(login|password_change|accounts/learner/(add|.*/password))/"
)
_COSTLY_PATHS = re.compile(
    r"/api/v1/((answers|events)/batch|fit|descend|me/export|courses/.*/bundle|review/ahead"
    r"|classes/\d+/(gradebook|gradebook/csv|briefing|questions|copy))/"
)
# Saving an assignment draws its numbers.
_COSTLY_WRITES = re.compile(r"/api/v1/(classes/\d+/assignments|assignments/\d+)/")


class Lane(Enum):
    READS = auto()
    # Separate from reads, so that reads go on while writers wait for a lock.
    WRITES = auto()
    COSTLY = auto()
    PASSWORDS = auto()


@dataclass
class Turn:
    """What the server knows of a running request, for work that can stop part of the way."""

    are_others_waiting: Callable[[], bool] = lambda: False
    has_sender_left: bool = False


def choose_lane(method: str, path: str, body_bytes: int) -> Lane:
    if body_bytes > _LARGEST_ORDINARY_BODY or _COSTLY_PATHS.fullmatch(path):
        return Lane.COSTLY
    if method in ("GET", "HEAD", "OPTIONS"):
        return Lane.READS
    if _COSTLY_WRITES.fullmatch(path):
        return Lane.COSTLY
    return Lane.PASSWORDS if _PASSWORD_PATHS.fullmatch(path) else Lane.WRITES


def get_turn(request: HttpRequest) -> Turn:
    return request.META.get(TURN_KEY) or Turn()
