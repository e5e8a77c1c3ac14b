"""Limits how much one learner can add to the log.

Measuring a log costs more than writing to it. So each process lets a learner write a small share
of the room that it last found, and measures again only when that share is used up. A learner can
overshoot a limit by the shares that other processes still hold.
"""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from django.db.models import Count, Sum, TextField
from django.db.models.functions import Cast, Length

from accounts.models import Learner
from common.refusal import Refusal
from quizzes.models import Answer, Event

_SHARES = 16
# The share of a limit that a process accepts before it first measures. Most learners never use it
# up.
_FIRST_SHARE = 1 / 250
_MOST_LEARNERS_KEPT = 20_000


@dataclass
class _Room:
    rows: float
    characters: float

    def holds(self, rows: int, characters: int) -> bool:
        return rows <= self.rows and characters <= self.characters


class StorageLimit:
    """The most rows that a learner can have in one table, and the most JSON in one column."""

    def __init__(self, model: type[Answer | Event], column: str, rows: int, characters: int):
        self._model, self._column = model, column
        self._limit = _Room(rows, characters)
        self._lock = threading.Lock()
        # For each learner: what is left of this process's share, and the room last measured.
        self._rooms: dict[object, tuple[_Room, _Room]] = {}

    def reserve(self, learner: Learner, values: Sequence[object]) -> None:
        """Make room for new rows with these JSON values, or raise Refusal."""
        rows, characters = len(values), sum(len(json.dumps(value)) for value in values)
        # With the date, because a restored database can give an id to someone else.
        key = learner.pk, learner.joined_at
        with self._lock:
            share, room = self._rooms.get(key) or self._give_first_share(key)
            if share.holds(rows, characters):
                share.rows -= rows
                share.characters -= characters
                return
        # A log never shrinks, so what didn't fit before needs no new measurement.
        if room.holds(rows, characters):
            room = self._measure_room(learner)
        share = _Room((room.rows - rows) / _SHARES, (room.characters - characters) / _SHARES)
        self._rooms[key] = share, room
        if not room.holds(rows, characters):
            raise self._refuse(too_many_rows=rows > room.rows)

    def _give_first_share(self, key: object) -> tuple[_Room, _Room]:
        if len(self._rooms) > _MOST_LEARNERS_KEPT:
            self._rooms.clear()
        share = _Room(self._limit.rows * _FIRST_SHARE, self._limit.characters * _FIRST_SHARE)
        return self._rooms.setdefault(key, (share, self._limit))

    def _measure_room(self, learner: Learner) -> _Room:
        used = self._model.objects.filter(learner=learner).aggregate(
            rows=Count("pk"), characters=Sum(Length(Cast(self._column, TextField())), default=0)
        )
        return _Room(self._limit.rows - used["rows"], self._limit.characters - used["characters"])

    def _refuse(self, *, too_many_rows: bool) -> Refusal:
        things = self._model._meta.verbose_name_plural
        most = (
            f"{self._limit.rows:,} {things}"
            if too_many_rows
            else f"{self._limit.characters:,} characters of {things}"
        )
        return Refusal(
            "storage_full",
            f"This wasn't stored, because one learner can keep at most {most}. "
            "All that you stored before is safe, and you can download it.",
            status=HTTPStatus.FORBIDDEN,
        )


ANSWER_LIMIT = StorageLimit(Answer, "response", rows=250_000, characters=50_000_000)
# An event's text is mostly the draft of an explanation, kept when the model answer is shown.
EVENT_LIMIT = StorageLimit(Event, "detail", rows=500_000, characters=50_000_000)
