"""Merges two people's edits to one text, line by line."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

# The editor's script looks for these same lines.
START_OF_MINE = "<<<<<<< Your text"
DIVIDER = "======="
END_OF_THEIRS = ">>>>>>> Saved meanwhile"


@dataclass(frozen=True, order=True)
class _Edit:
    """One person's replacement of `base[start:end]`."""

    start: int
    end: int
    is_mine: bool
    lines: list[str]


def merge_texts(base: str, mine: str, theirs: str) -> str:
    """Merge two edits of `base`. Where they change the same lines, keep both, marked."""
    old = base.split("\n")
    edits = [*_list_edits(old, mine, is_mine=True), *_list_edits(old, theirs, is_mine=False)]
    merged: list[str] = []
    reached = 0
    for group in _group_clashes(old, sorted(edits)):
        start, end = group[0].start, max(edit.end for edit in group)
        merged += old[reached:start]
        own = _apply(old, start, end, [edit for edit in group if edit.is_mine])
        other = _apply(old, start, end, [edit for edit in group if not edit.is_mine])
        if own == old[start:end]:
            merged += other
        elif other in (own, old[start:end]):
            merged += own
        else:
            merged += [START_OF_MINE, *own, DIVIDER, *other, END_OF_THEIRS]
        reached = end
    return "\n".join(merged + old[reached:])


def find_conflict(text: str) -> int | None:
    """Return the number of the first line that still marks a conflict."""
    lines = enumerate(text.split("\n"), start=1)
    return next((at for at, line in lines if line.strip() in (START_OF_MINE, END_OF_THEIRS)), None)


def _list_edits(old: list[str], text: str, *, is_mine: bool) -> Iterator[_Edit]:
    new = text.split("\n")
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "equal":
            continue
        # In a long text the first pass doesn't match on common lines, such as blank ones.
        before, after = old[start:end], new[new_start:new_end]
        finer = SequenceMatcher(None, before, after, autojunk=len(before) > 500)
        for change, low, high, new_low, new_high in finer.get_opcodes():
            if change != "equal":
                yield _Edit(start + low, start + high, is_mine, after[new_low:new_high])


def _group_clashes(old: list[str], edits: list[_Edit]) -> list[list[_Edit]]:
    groups: list[list[_Edit]] = []
    last_of: dict[bool, _Edit] = {}
    for edit in edits:
        rival = last_of.get(not edit.is_mine)
        if rival and rival in groups[-1] and _clash(old, rival, edit):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        last_of[edit.is_mine] = edit
    return groups


def _clash(old: list[str], first: _Edit, second: _Edit) -> bool:
    if second.start < first.end or first.start == first.end == second.start == second.end:
        return True
    # One added paragraph can be matched on either side of a blank line, and mustn't come twice.
    are_neighbours = not any(old[first.end : second.start])
    return are_neighbours and any(set(first.lines) & set(second.lines))


def _apply(old: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    lines: list[str] = []
    for edit in edits:
        lines += old[start : edit.start] + edit.lines
        start = edit.end
    return lines + old[start:end]
