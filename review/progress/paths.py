"""Lists the lessons that a learner still needs before a goal lesson."""

from collections.abc import Sequence
from dataclasses import dataclass

from review.progress.states import Standing


@dataclass(frozen=True)
class Path:
    lessons: list[Standing]

    @property
    def minutes(self) -> int:
        return sum(standing.lesson.minutes or 0 for standing in self.lessons)


def find_path(standings: Sequence[Standing], goal: str) -> Path:
    """Return just the lessons still needed, each after its own prerequisites, and then the goal."""
    by_code = {standing.lesson.code: standing for standing in standings}
    place = {code: position for position, code in enumerate(by_code)}
    path: dict[str, Standing] = {}
    # A stack and not recursion, since a chain of prerequisites may be thousands long.
    stack = [goal]
    while stack:
        standing = by_code.get(stack[-1])
        if standing is None or standing.is_done or stack[-1] in path:
            stack.pop()
        elif waiting := [code for code in standing.missing if code in by_code and code not in path]:
            stack += sorted(waiting, key=place.__getitem__, reverse=True)
        else:
            path[stack.pop()] = standing
    return Path(list(path.values()))
