"""Budgets of processor time. A request is charged what it cost, and a spent budget gives 429.

Each call has budgets of its own, so a learner who has exported too much can still answer.
"""

from collections.abc import Iterable, Iterator
from http import HTTPStatus
from time import thread_time

from accounts.limits import MINUTE, Rate, check_not_paused, pause, spend
from api.lanes import Turn

# In milliseconds. Visitors at one address who send no token count as one visitor.
_BY_VISITOR = Rate("visitor-time", 20_000, MINUTE)
_BY_ADDRESS = Rate("address-time", 40_000, MINUTE)
# Once an address's budget is spent, only those of its learners who used this much have to wait.
_MODEST_USE = Rate("modest-time", 2_000, MINUTE)
# Ordinary requests cost less than this. With a token they aren't charged, which saves a call to
# Redis.
_FREE_MILLISECONDS = 25

# For one upload. A thousand ordinary answers take about a second.
MOST_SECONDS_ALONE, MOST_SECONDS_WITH_QUEUE = 8, 2


class Meter:
    """Times one request, on the thread that serves it."""

    def __init__(self, call: str, address: str, learner_id: int | None) -> None:
        self._visitor, self._address = f"{call} {learner_id or address}", f"{call} {address}"
        self._has_token = learner_id is not None
        self._began = thread_time()

    def check(self) -> None:
        """Raise TooMany if the visitor has to wait."""
        check_not_paused(self._visitor)

    def is_time_up(self, turn: Turn) -> bool:
        """Whether work that can be sent again should stop here."""
        most = MOST_SECONDS_WITH_QUEUE if turn.are_others_waiting() else MOST_SECONDS_ALONE
        return turn.has_sender_left or thread_time() - self._began > most

    def charge(self, status: int) -> None:
        cost = round(1000 * (thread_time() - self._began))
        # A refused request isn't charged to the budget that an address shares, unless it is a 422,
        # which cost a full marking.
        is_shared = status < HTTPStatus.BAD_REQUEST or status == HTTPStatus.UNPROCESSABLE_ENTITY
        if not self._has_token:
            wait_seconds = spend(_BY_VISITOR, self._visitor, max(cost, 1)) if is_shared else 0
        elif cost < _FREE_MILLISECONDS:
            return
        else:
            wait_seconds = spend(_BY_VISITOR, self._visitor, cost)
            if is_shared:
                address_wait = spend(_BY_ADDRESS, self._address, cost)
                if spend(_MODEST_USE, self._visitor, cost):
                    wait_seconds = max(wait_seconds, address_wait)
        if wait_seconds:
            pause(self._visitor, wait_seconds)

    def charge_after(self, pieces: Iterable[bytes], status: int) -> Iterator[bytes]:
        """Charge for a streamed reply once it has been sent."""
        try:
            yield from pieces
        finally:
            self.charge(status)
