"""A throwaway site with a history, in real processes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.load.memory import read_own_mib, read_peak_mib
from tests.support.site import Site, list_children, wait_for

LEARNERS, WEB_WORKERS = 16, 2

# The model predicts a learner's first answer to a question on each study date.
_UNLEARNED = """
    SELECT 1 FROM quizzes_answer a
    WHERE received_at > (SELECT learned_until FROM practice_weights)
    AND NOT EXISTS (
        SELECT 1 FROM quizzes_answer b JOIN practice_prediction p ON p.answer_id = b.id
        WHERE (b.learner_id, b.question_id, b.study_date)
            = (a.learner_id, a.question_id, a.study_date)
    )
    LIMIT 1
"""


@dataclass(frozen=True)
class Walk:
    items: int
    seconds: float
    mib: float

    @property
    def rate(self) -> float:
        return self.items / self.seconds


class Rig:
    def __init__(self, folder: Path, postgres_url: str | None, redis_url: str) -> None:
        folder.mkdir()
        self.site = Site(folder, postgres_url)
        # The last of a queue of log-ins waits for all the others.
        self.site.timeout = 600
        self.site.environment |= {
            "DJANGO_SETTINGS_MODULE": "benchmarks.load.site.settings",
            # Override these, in case the shell's variables point at a real site.
            "DATABASE_URL": self.site.database_url or "",
            **dict.fromkeys(["REDIS_URL", "EMAIL_URL", "SITE_URL", "ALLOWED_HOSTS"], ""),
        }
        self._redis_url = redis_url

    def fill(self, answers: int) -> None:
        logins = self._run("fill", str(answers), str(LEARNERS))
        self.learners = [f"Authorization: Bearer {token}" for token in logins["learners"]]
        self.baseline = [f"Authorization: Token {token}" for token in logins["baseline"]]
        self.admin = f"Cookie: sessionid={logins['admin']}"

    def walk(self, job: str) -> Walk:
        return Walk(**self._run("timed", job))

    def grow(self, times: int) -> None:
        self._run("grow", str(times))

    def run_capped(self, job: str, mib: int) -> Walk:
        return Walk(**self._run("capped", job, str(mib)))

    def measure_class(self, students: int, assignments: int) -> Any:
        self.site.environment["SLOPEWISE_RATE_LIMIT_FACTOR"] = "1000"
        return self._run("gradebook", str(students), str(assignments))

    def serve(self, workers: int = WEB_WORKERS, limit_factor: int = 1000) -> None:
        self.site.environment["REDIS_URL"] = self._redis_url
        self.site.environment["SLOPEWISE_RATE_LIMIT_FACTOR"] = str(limit_factor)
        if self._redis_url:
            self.site.start("worker", "--concurrency", "1")
            self.site.start("beat")
        self._server = self.site.serve("--workers", str(workers))
        self.url: str = self.site.url

    def add_guests(self) -> list[str]:
        return [f"Authorization: Bearer {self.site.guest()}" for _ in range(LEARNERS)]

    def count_scheduled(self) -> int:
        assert not self.site.query("SELECT 1 FROM quizzes_unscheduled")
        return int(self.site.query("SELECT count(*) FROM quizzes_answer")[0][0])

    def wait_until_idle(self) -> None:
        """Keep the learner model's work on one measure's answers out of the next measure."""
        wait_for(lambda: not self.site.query(_UNLEARNED), seconds=300)

    def describe_memory(self) -> str:
        workers = list_children(self._server)
        peak, own = (max(map(read, workers)) for read in (read_peak_mib, read_own_mib))
        return f"{peak:.0f} MiB resident at its peak, {own:.0f} MiB proportional now"

    def stop(self) -> None:
        self.site.kill()

    def close(self) -> None:
        self.site.close()

    def _run(self, *arguments: str) -> Any:
        process = self.site.start(*arguments)
        failed, output = process.wait(), process.log.read_text()
        if failed:
            raise RuntimeError(output)
        return json.loads(output.splitlines()[-1])
