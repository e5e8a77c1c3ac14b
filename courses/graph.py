"""The order of lessons: by their codes, and by what each one needs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

Node = TypeVar("Node")

# Finding each loop walks the whole graph.
_MOST_CYCLES = 20


def natural_key(code: str) -> str:
    """Return a key under which M04.3 sorts before M04.10."""
    return re.sub(r"\d+", lambda run: run[0].zfill(20), code.lower())


def find_cycle(needs: Mapping[Node, Iterable[Node]]) -> list[Node]:
    """Return a loop in which each lesson needs the next and the last is the first, or []."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def list_cycles(graph: Mapping[Node, list[Node]]) -> Iterator[list[Node]]:
    """Yield loops as `find_cycle` gives them, breaking each to find the next."""
    needs = dict(graph)
    for _ in range(_MOST_CYCLES):
        if not (loop := find_cycle(needs)):
            return
        yield loop
        needs[loop[0]] = [node for node in needs[loop[0]] if node != loop[1]]


def describe_cycle(loop: list[str]) -> str:
    return f"the prerequisites form a loop: {' → '.join(loop)}. Remove one of these."


def measure_depths(needs: Mapping[Node, Iterable[Node]]) -> dict[Node, int]:
    """Return the length of the longest chain of prerequisites below each lesson."""
    depths: dict[Node, int] = {}
    for lesson in TopologicalSorter(needs).static_order():
        depths[lesson] = max((depths[other] + 1 for other in needs.get(lesson, ())), default=0)
    return depths
