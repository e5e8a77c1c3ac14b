"""The rules that span lessons: codes, prerequisites, question keys, reuse and links."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from authoring.parsing.covering import check_covers, warn_of_lost_targets
from authoring.parsing.faults import Fault
from authoring.parsing.folder import ParsedCourse
from authoring.parsing.known import Known, QuestionName
from authoring.parsing.lesson import ParsedLesson
from authoring.parsing.questions import BorrowedQuestion
from courses.graph import describe_cycle, list_cycles

# Each suggestion compares a name with every block's.
_MOST_HINTS = 100


def find_conflicts(
    lessons: Sequence[ParsedLesson],
    stored: Mapping[str, Known],
    unread: Collection[str] = (),
    exported: Collection[str] = (),
) -> list[Fault]:
    """Return what would be wrong with the site, drafts included, if these lessons were saved.

    `unread` are lessons that exist but have errors of their own, which aren't blamed on others.

    `exported` are the shown paths of texts that are unchanged since a site exported them. A site
    must be able to import its own export, so in those texts a broken link is only a warning, as is
    any conflict in a text that learners don't see. A question that has moved is still found.
    """
    if faults := list(_check_codes(lessons, stored)):
        return faults
    site = apply_lessons(lessons, stored)
    # Where a public lesson and a hidden one conflict, the later one is blamed.
    lessons = sorted(lessons, key=lambda lesson: not lesson.is_public)
    hidden = {lesson.shown_path for lesson in lessons if not lesson.is_public}
    faults = [
        *_check_prerequisites(lessons, site, unread),
        *_check_loops(lessons, site),
        *_check_keys(lessons, stored, site),
        *_check_borrowing(lessons, site, unread, exported),
        *_check_backlinks(lessons, site),
        *_check_lending(lessons, stored, site),
        *warn_of_lost_targets(lessons, site),
    ]
    return [
        *_excuse(faults, hidden.intersection(exported)),
        *_excuse(_check_links(lessons, site, unread), exported),
        *_excuse(check_covers(lessons, site, unread), exported),
    ]


def find_course_conflicts(
    courses: Sequence[ParsedCourse], stored: Mapping[str, Known]
) -> list[Fault]:
    """Return the conflicts of course folders: of their lessons, and then of their drafts."""
    lessons = [lesson for course in courses for lesson in course.lessons]
    drafts = [draft for course in courses for draft in course.drafts]
    unread = {code for course in courses for code in course.unread_codes}
    exported = {path for course in courses for path in course.unedited_paths}
    return [
        *find_conflicts(lessons, stored, unread, exported),
        *find_conflicts(drafts, apply_lessons(lessons, stored), unread, exported),
    ]


def _excuse(faults: Iterable[Fault], paths: Collection[str]) -> Iterator[Fault]:
    return (replace(fault, is_warning=True) if fault.path in paths else fault for fault in faults)


def apply_lessons(lessons: Sequence[ParsedLesson], stored: Mapping[str, Known]) -> dict[str, Known]:
    site = dict(stored)
    for lesson in lessons:
        course, keys = lesson.course.code, {question.key for question in lesson.own_questions}
        old = stored.get(lesson.code, Known(course))
        blocks = set(lesson.block_lines)
        if lesson.is_draft:
            shown = old.blocks if old.is_public else blocks
            needs = list(lesson.front.prerequisites)
            site[lesson.code] = replace(
                old, draft_needs=needs, draft_owns=keys, draft_borrows=set(), blocks=shown
            )
        elif lesson.is_public:
            needs = list(lesson.front.prerequisites)
            site[lesson.code] = Known(
                course, True, needs, keys, blocks=blocks, covers=lesson.covers
            )
        else:
            site[lesson.code] = Known(course, draft_owns=keys, blocks=blocks)
    return site


def _check_codes(lessons: Sequence[ParsedLesson], stored: Mapping[str, Known]) -> Iterator[Fault]:
    first: dict[str, ParsedLesson] = {}
    for lesson in lessons:
        other, known = first.setdefault(lesson.code, lesson), stored.get(lesson.code)
        if other is not lesson:
            message = f"{other.shown_path} has the code {lesson.code} too. Change one."
        elif known and known.course != lesson.course.code:
            message = f"the code {lesson.code} belongs to the course {known.course}. Change it."
        else:
            continue
        yield Fault(lesson.shown_path, lesson.line_of("code"), message)


def _check_prerequisites(
    lessons: Sequence[ParsedLesson], site: Mapping[str, Known], unread: Collection[str]
) -> Iterator[Fault]:
    for lesson in lessons:
        outside = {item.code for item in lesson.course.outside}
        for code in lesson.front.prerequisites:
            if code not in site and code not in outside and code not in unread:
                yield Fault(
                    lesson.shown_path,
                    lesson.line_of("prerequisites"),
                    f"there is no lesson {code}. Add or import that lesson too, "
                    "or list it among the course's `outside` prerequisites.",
                )


def _check_loops(lessons: Sequence[ParsedLesson], site: Mapping[str, Known]) -> Iterator[Fault]:
    """Look for loops in the live lessons, then with these texts added, then with all drafts too."""
    live = {code: known.needs for code, known in site.items()}
    drafts = {code: item.draft_needs for code, item in site.items() if item.draft_needs is not None}
    written = {lesson.code: list(lesson.front.prerequisites) for lesson in lessons}
    saved = {lesson.code: lesson for lesson in lessons}
    alone = live | written
    reported: set[str] = set()
    for graph in (live, alone, live | drafts | written):
        for loop in list_cycles(graph):
            members = [saved[code] for code in sorted(saved.keys() & loop)]
            # A loop that has none of these lessons is reported when one of its own is saved.
            if not members or reported.issuperset(loop):
                continue
            reported.update(loop)
            lesson = min(members, key=lambda item: item.is_public != (graph is live))
            start = loop.index(lesson.code)
            message = describe_cycle([*loop[start:-1], *loop[: start + 1]])
            if in_drafts := [
                code for code in loop[1:] if graph is not live and graph[code] != alone[code]
            ]:
                message += f" It runs through the draft of {', '.join(in_drafts)}."
            yield Fault(lesson.shown_path, lesson.line_of("prerequisites"), message)


def _check_keys(
    lessons: Sequence[ParsedLesson], stored: Mapping[str, Known], site: Mapping[str, Known]
) -> Iterator[Fault]:
    held = {code: known.owns | known.draft_owns for code, known in stored.items()}
    live_in: dict[QuestionName, set[str]] = {}
    for code, known in site.items():
        for key in known.owns:
            live_in.setdefault((known.course, key), set()).add(code)
    drafts = {lesson.code for lesson in lessons if lesson.is_draft}
    saved = {lesson.code for lesson in lessons}
    drafted_in = {
        (known.course, key): code
        for code, known in site.items()
        if code not in saved
        for key in known.draft_owns - known.owns
        if known.draft_needs is not None
    }
    written_in: dict[QuestionName, str] = {}
    for lesson in lessons:
        if lesson.front.status == "retired":
            continue
        for question in lesson.own_questions:
            name = lesson.course.code, question.key
            here = f"{lesson.shown_path}:{question.line}"
            others = live_in.get(name, set()) - {lesson.code}
            if lesson.is_draft:
                others -= drafts
            if (first := written_in.setdefault(name, here)) != here:
                message = f"the key #{question.key} is already used at {first}. Rename one."
            elif others and not others <= {item.code for item in lessons if item.is_public}:
                message = (
                    f"the key #{question.key} is in use in the live lesson {min(others)}. "
                    "Rename it, or first remove it from that lesson."
                )
            elif name in drafted_in and question.key not in held.get(lesson.code, ()):
                message = (
                    f"the key #{question.key} is in use in the draft of {drafted_in[name]}. "
                    "Rename it, or first remove it from that draft."
                )
            else:
                continue
            yield Fault(lesson.shown_path, question.line, message)


def _check_borrowing(
    lessons: Sequence[ParsedLesson],
    site: Mapping[str, Known],
    unread: Collection[str],
    exported: Collection[str],
) -> Iterator[Fault]:
    owners = {(known.course, key): known for known in site.values() for key in known.owns}
    for lesson in lessons:
        asked = {(lesson.course.code, question.key) for question in lesson.own_questions}
        for question in lesson.questions:
            if not isinstance(question, BorrowedQuestion) or question.lesson_code in unread:
                continue
            owner = site.get(question.lesson_code)
            if owner and lesson.shown_path in exported:
                owner = owners.get((owner.course, question.key), owner)
            if owner is None or question.key not in owner.owns | owner.draft_owns:
                message = (
                    f"there is no question #{question.key} in a lesson {question.lesson_code}."
                )
            elif lesson.is_public and question.key not in owner.owns:
                message = f"#{question.key} isn't public in {question.lesson_code} yet."
            elif (owner.course, question.key) in asked:
                message = f"this lesson asks #{question.key} already."
            else:
                asked.add((owner.course, question.key))
                continue
            yield Fault(lesson.shown_path, question.line, message)


def _check_links(
    lessons: Sequence[ParsedLesson], site: Mapping[str, Known], unread: Collection[str]
) -> Iterator[Fault]:
    for lesson in lessons:
        own_blocks = set(lesson.block_lines)
        for at, link in enumerate(lesson.links):
            code, is_own = link.lesson_code, link.lesson_code == lesson.code
            if code not in site:
                if code not in unread:
                    yield Fault(
                        lesson.shown_path, link.line, f"there is no lesson {code} to link to."
                    )
                continue
            blocks = own_blocks if is_own else site[code].blocks
            if link.block and link.block not in blocks:
                close = get_close_matches(link.block, blocks, n=1) if at < _MOST_HINTS else []
                hint = f" Did you mean #{close[0]}?" if close else ""
                where = "this lesson" if is_own else code
                message = f"{where} has no block #{link.block} to link to.{hint}"
                yield Fault(lesson.shown_path, link.line, message)
            elif lesson.is_public and not site[code].is_public:
                message = f"{code} isn't public, so learners can't follow this link."
                yield Fault(lesson.shown_path, link.line, message, is_warning=True)


def _check_backlinks(lessons: Sequence[ParsedLesson], site: Mapping[str, Known]) -> Iterator[Fault]:
    """Warn of the links that break in lessons that aren't being saved."""
    going_live = {lesson.code: lesson for lesson in lessons if not lesson.is_draft}
    for other, known in site.items():
        for code, block in known.links:
            lesson = going_live.get(code)
            if lesson and (not lesson.is_public or (block and block not in lesson.block_lines)):
                target = f"#{block} in this lesson" if block else "this lesson"
                message = f"{other} links to {target}, which learners will no longer find."
                yield Fault(lesson.shown_path, 1, message, is_warning=True)


def _check_lending(
    lessons: Sequence[ParsedLesson], stored: Mapping[str, Known], site: Mapping[str, Known]
) -> Iterator[Fault]:
    """Refuse to remove a question that another lesson, which isn't being saved, still borrows."""
    live = {(known.course, key) for known in site.values() for key in known.owns}
    orphans = {name: code for code, known in site.items() for name in known.borrows - live}
    written = live | {(known.course, key) for known in site.values() for key in known.draft_owns}
    for code, known in site.items():
        orphans |= dict.fromkeys(known.draft_borrows - written, f"the draft of {code}")
    for lesson in lessons:
        before = stored.get(lesson.code, Known(""))
        for key in before.owns | before.draft_owns:
            if borrower := orphans.get((lesson.course.code, key)):
                yield Fault(
                    lesson.shown_path,
                    1,
                    f"{borrower} still asks this lesson's question #{key}. Remove it there first.",
                )
