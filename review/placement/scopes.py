"""Stores which lessons a placement is about, and reads them back as a graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from courses.catalogue import Entry
from courses.digest import digest_of
from review.placement.graph import Graph
from review.placement.models import Scope
from review.progress.prerequisites import list_needed


@dataclass(frozen=True)
class LoadedScope:
    graph: Graph
    # By each lesson's number in the graph.
    lesson_ids: Sequence[int]

    @cached_property
    def numbers(self) -> dict[int, int]:
        return {lesson_id: number for number, lesson_id in enumerate(self.lesson_ids)}


def store_scope(entries: Sequence[Entry], course: str) -> str:
    """Return the digest of a course's scope. `entries` has all that the learner may see."""
    lessons = list_needed(entries, [entry.code for entry in entries if entry.course == course])
    numbers = {entry.code: number for number, entry in enumerate(lessons)}
    courses: dict[str, int] = {}
    modules: dict[tuple[str, str | None], int] = {}
    rows = [
        [
            entry.id,
            courses.setdefault(entry.course, len(courses)),
            modules.setdefault((entry.course, entry.module), len(modules)),
            sorted(numbers[link.code] for link in entry.prerequisites if not link.outside),
        ]
        for entry in lessons
    ]
    scope = Scope(digest_of(rows), rows)
    Scope.objects.bulk_create([scope], ignore_conflicts=True)
    return scope.digest


@lru_cache(maxsize=32)
def load_scope(digest: str) -> LoadedScope:
    lesson_ids, courses, modules, needs = zip(*Scope.objects.get(pk=digest).lessons, strict=True)
    return LoadedScope(Graph(tuple(map(tuple, needs)), courses, modules), lesson_ids)
