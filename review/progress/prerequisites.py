"""Follows prerequisites through the catalogue."""

from collections.abc import Iterable, Sequence

from courses.catalogue import Entry


def list_needed(entries: Sequence[Entry], codes: Iterable[str]) -> list[Entry]:
    """Return the named lessons and all that they need among `entries`, in the same order."""
    unreached = {entry.code: entry for entry in entries}
    waiting = list(codes)
    while waiting:
        if entry := unreached.pop(waiting.pop(), None):
            waiting += (link.code for link in entry.prerequisites if not link.outside)
    return [entry for entry in entries if entry.code not in unreached]
