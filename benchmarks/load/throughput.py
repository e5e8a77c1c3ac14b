"""Rates under the load of 16 learners, each beside the baseline's in the same round."""

import json
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from benchmarks.load.answers import Answers, PartsAnswers
from benchmarks.load.client import play, write_request
from benchmarks.load.rig import LEARNERS, Rig

BASELINE, SINGLE = "Baseline", "Answers marked, stored and scheduled"
BATCH, MINIMAL_BATCH = "Batch upload", "Batch upload with no solutions"
# The same questions on so many days make one upload.
_DAYS_OFFLINE = 3


class Load:
    def __init__(self, rig: Rig, requests_each: int) -> None:
        self._rig, self._each, self._answers = rig, requests_each, Answers(rig)
        self._parts = PartsAnswers(rig)

    def measure(self, rounds: int) -> dict[str, list[float]]:
        """Return each measure's rate in each round, after one round to warm up."""
        measures: dict[str, Callable[[], float]] = {
            BASELINE: self._insert,
            "Lesson reads": lambda: self._read(longest),
            "Due queue": lambda: self._read("review/due/"),
            "Home call": lambda: self._read("progress/"),
            SINGLE: lambda: self._answer(self._answers),
            "Answers to `parts` questions": lambda: self._answer(self._parts),
            BATCH: lambda: self._upload("representation"),
            MINIMAL_BATCH: lambda: self._upload("minimal"),
        }
        longest = self._find_longest_lesson()
        rates = defaultdict(list)
        for _ in range(1 + rounds):
            for name, measure in measures.items():
                rates[name].append(measure())
                self._rig.wait_until_idle()
        return {name: found[1:] for name, found in rates.items()}

    def count_due(self) -> float:
        _, bodies = play(self._rig.url, self._script_reads("review/due/", 1))
        return statistics.mean(len(json.loads(body)["results"]) for body in bodies)

    def _insert(self) -> float:
        scripts = [
            self._script_answers("/baseline/", login, self._answers) for login in self._rig.baseline
        ]
        return LEARNERS * self._each / play(self._rig.url, scripts)[0]

    def _read(self, path: str) -> float:
        return LEARNERS * self._each / play(self._rig.url, self._script_reads(path, self._each))[0]

    def _answer(self, answers: Answers | PartsAnswers) -> float:
        # New learners, so that every answer makes a card.
        logins = self._rig.add_guests()
        scripts = [self._script_answers("/api/v1/answers/", login, answers) for login in logins]
        return self._store(logins, scripts)

    def _upload(self, reply: str) -> float:
        logins = self._rig.add_guests()
        days = [datetime.now(UTC) - timedelta(days=1 + ago) for ago in range(_DAYS_OFFLINE)]
        scripts = []
        for login in logins:
            answers = [
                self._answers.write(place) | {"answered_at": day.isoformat()}
                for day in days
                for place in range(self._each)
            ]
            headers = f"{login}\r\nPrefer: return={reply}"
            scripts.append([write_request("/api/v1/answers/batch/", headers, {"answers": answers})])
        return self._store(logins, scripts)

    def _store(self, logins: Sequence[str], scripts: Sequence[Sequence[bytes]]) -> float:
        """Count what reached the log, since the odd answer is sent back to be typed again."""
        before = self._rig.count_scheduled()
        sending, _ = play(self._rig.url, scripts)
        # A read schedules whatever the background job hasn't yet, so no idle waiting is timed.
        reads = [[write_request("/api/v1/review/forecast/?days=1", login)] for login in logins]
        scheduling, _ = play(self._rig.url, reads)
        return (self._rig.count_scheduled() - before) / (sending + scheduling)

    def _script_answers(
        self, path: str, login: str, answers: Answers | PartsAnswers
    ) -> list[bytes]:
        return [write_request(path, login, answers.write(n)) for n in range(self._each)]

    def _script_reads(self, path: str, times: int) -> list[list[bytes]]:
        return [[write_request(f"/api/v1/{path}", login)] * times for login in self._rig.learners]

    def _find_longest_lesson(self) -> str:
        call = self._rig.site.call
        courses = call("courses/").json()["results"]
        paths = [f"lessons/{item['code']}/" for course in courses for item in course["lessons"]]
        return max(paths, key=lambda path: len(call(path).content))
