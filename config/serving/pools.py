"""A fixed set of threads that visitors use in turn."""

import asyncio
import threading
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")


class Visitor(NamedTuple):
    address: str
    # A token or a session, as it was sent. It isn't checked, so it only divides an address's turns.
    login: str


@dataclass(eq=False)
class _Job:
    visitor: Visitor
    work: Callable[[], Any]
    result: asyncio.Future[Any]


class FairPool:
    """Turns go round the addresses that are waiting, and then round the visitors at each.

    So a newcomer waits for one job of each other visitor, however many they have queued. The
    threads last as long as the process, and so does the number of database connections.
    Only the event loop may call this.
    """

    def __init__(self, name: str, threads: int, threads_per_visitor: int) -> None:
        self._free_threads, self._threads_per_visitor = threads, threads_per_visitor
        # Dictionaries keep their order, so whoever was served is put back at the end.
        self._waiting: dict[str, dict[Visitor, deque[_Job]]] = {}
        self._running: Counter[Visitor] = Counter()
        self._started: SimpleQueue[_Job] = SimpleQueue()
        for _ in range(threads):
            threading.Thread(target=self._run_jobs, name=name, daemon=True).start()

    def submit(self, visitor: Visitor, work: Callable[[], Result]) -> asyncio.Future[Result]:
        """Queue some work, and return its result to come."""
        job = _Job(visitor, work, asyncio.get_running_loop().create_future())
        self._waiting.setdefault(visitor.address, {}).setdefault(visitor, deque()).append(job)
        self._start_jobs()
        return job.result

    def withdraw(self, visitor: Visitor, result: asyncio.Future[Any]) -> None:
        """Cancel a job and let go of it, unless it has started."""
        jobs = self._waiting.get(visitor.address, {}).get(visitor, deque())
        for job in jobs:
            if job.result is result:
                jobs.remove(job)
                self._drop_empty_queues(visitor)
                result.cancel()
                return

    def has_queue(self) -> bool:
        """Whether anyone waits for lack of a thread. Any thread may ask."""
        return not self._free_threads and bool(self._waiting)

    def _start_jobs(self) -> None:
        while self._free_threads and (visitor := self._find_next_visitor()):
            visitors = self._waiting[visitor.address] = self._waiting.pop(visitor.address)
            jobs = visitors[visitor] = visitors.pop(visitor)
            job = jobs.popleft()
            self._drop_empty_queues(visitor)
            self._free_threads -= 1
            self._running[visitor] += 1
            self._started.put(job)

    def _find_next_visitor(self) -> Visitor | None:
        for visitors in self._waiting.values():
            for visitor in visitors:
                if self._running[visitor] < self._threads_per_visitor:
                    return visitor
        return None

    def _drop_empty_queues(self, visitor: Visitor) -> None:
        visitors = self._waiting[visitor.address]
        if not visitors[visitor]:
            del visitors[visitor]
        if not visitors:
            del self._waiting[visitor.address]

    def _run_jobs(self) -> None:
        while True:
            self._run(self._started.get())

    def _run(self, job: _Job) -> None:
        value, failure = None, None
        try:
            value = job.work()
        except Exception as error:
            failure = error
        job.result.get_loop().call_soon_threadsafe(self._finish, job, value, failure)

    def _finish(self, job: _Job, value: object, failure: Exception | None) -> None:
        self._free_threads += 1
        self._running[job.visitor] -= 1
        if not self._running[job.visitor]:
            del self._running[job.visitor]
        self._start_jobs()
        if job.result.cancelled():
            return
        if failure:
            job.result.set_exception(failure)
        else:
            job.result.set_result(value)
