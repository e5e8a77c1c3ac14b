"""One learner's answers while others stall uploads, send costly batches and log in."""

import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from benchmarks.load.answers import Answers
from benchmarks.load.rig import Rig
from benchmarks.load.site.pupils import PUPILS, write_login
from tests.support.crowd import find_question, stall_upload, write_costly_batch

STALLED_UPLOADS, COSTLY_BATCHES = 200, 4
# Shorter than the server's timeout for a stalled upload.
_SECONDS_STALLED = 10
_SECONDS_BETWEEN_ANSWERS = 0.05


@dataclass(frozen=True)
class Outcome:
    seconds: list[float]
    answers: Counter[int]
    logins: Counter[int]

    @property
    def percentile_95(self) -> float:
        return statistics.quantiles(self.seconds, n=20, method="inclusive")[-1]


def measure(rig: Rig) -> Outcome:
    """The bystander answers for as long as the log-ins last. All come from one address."""
    site, answers, finished = rig.site, Answers(rig), threading.Event()
    token, batch = site.guest(), write_costly_batch(find_question(site, "origin-formula"))

    def keep_stalling() -> None:
        while not finished.is_set():
            connections = [stall_upload(site, token) for _ in range(STALLED_UPLOADS)]
            finished.wait(_SECONDS_STALLED)
            for connection in connections:
                connection.close()

    def keep_uploading() -> None:
        while not finished.is_set():
            # As a new guest each time, whose budget is still whole.
            site.call("answers/batch/", batch, site.guest()).raise_for_status()

    seconds: list[float] = []
    statuses: Counter[int] = Counter()
    with ThreadPoolExecutor(1 + COSTLY_BATCHES + PUPILS) as pool:
        others = [pool.submit(job) for job in [keep_stalling, *[keep_uploading] * COSTLY_BATCHES]]
        try:
            logins = [pool.submit(site.call, "auth/login/", write_login(n)) for n in range(PUPILS)]
            while not all(login.done() for login in logins):
                body = answers.write_in_full(len(seconds))
                began = time.perf_counter()
                statuses[site.call("answers/", body, token).status_code] += 1
                seconds.append(time.perf_counter() - began)
                time.sleep(_SECONDS_BETWEEN_ANSWERS)
        finally:
            finished.set()
    for other in others:
        other.result()
    return Outcome(seconds, statuses, Counter(login.result().status_code for login in logins))
