"""The median latency of each call on a small site and on a large one, asked in turn."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from benchmarks.load.answers import Answers
from benchmarks.load.client import play, write_request
from benchmarks.load.rig import LEARNERS, Rig

_READS = [
    *("lessons/ML01.4.2/", "courses/", "answers/", "tell-us/", "me/export/"),
    *(f"review/{name}/" for name in ("due", "cards", "forecast", "practice")),
    *(f"progress/{name}" for name in ("", "activity/", "mistakes/", "weakest/", "path/B.40/")),
]
_ADMIN_LISTS = [
    *(f"quizzes/answer/{query}" for query in ("", "?p=100", "?q=sum-1", "?q=guest+5")),
    *(f"feedback/report/{query}" for query in ("", "?q=think", "blocks/")),
    *("regrading/regrade/", "regrading/questionedit/", "accounts/learner/"),
    *("insight/questionstatistics/", "insight/coursestatistics/"),
]


def compare(rigs: Sequence[Rig], rounds: int) -> Iterator[tuple[str, list[float]]]:
    """Yield each call's name, and its median seconds on each site."""
    answers = {rig: Answers(rig) for rig in rigs}

    def time_in_turn(write: Callable[[Rig, int], bytes], turns: int) -> list[float]:
        seconds = [
            [play(rig.url, [[write(rig, turn)]])[0] for rig in rigs] for turn in range(turns)
        ]
        return [statistics.median(own) for own in zip(*seconds, strict=True)]

    def write_answer(rig: Rig, turn: int) -> bytes:
        login = rig.learners[turn % LEARNERS]
        return write_request("/api/v1/answers/", login, answers[rig].write(turn))

    for path in _READS:
        read = partial(_write_read, f"/api/v1/{path}")
        yield f"GET {path}", time_in_turn(read, rounds * LEARNERS)
    for path in _ADMIN_LISTS:
        yield f"admin/{path}", time_in_turn(partial(_write_visit, f"/admin/{path}"), 1 + 2 * rounds)
    yield "POST answers/", time_in_turn(write_answer, rounds * LEARNERS)


def _write_read(path: str, rig: Rig, turn: int) -> bytes:
    return write_request(path, rig.learners[turn % LEARNERS])


def _write_visit(path: str, rig: Rig, turn: int) -> bytes:
    return write_request(path, rig.admin)
