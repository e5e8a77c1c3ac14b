"""Checks what questions say that they cover, against the whole site."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches

from authoring.parsing.faults import Fault
from authoring.parsing.known import Known, QuestionName
from authoring.parsing.lesson import ParsedLesson
from authoring.parsing.questions import Covered, OwnQuestion
from courses.graph import list_cycles

# Each suggestion compares a key with all of a lesson's.
_MOST_HINTS = 100


def check_covers(
    lessons: Sequence[ParsedLesson], site: Mapping[str, Known], unread: Collection[str]
) -> Iterator[Fault]:
    """Check each question's `covers`. `site` is as it would be with these lessons saved."""
    written = _list_written(site)
    live = {(known.course, key) for known in site.values() for key in known.owns}
    hints_left = _MOST_HINTS
    for lesson in lessons:
        if lesson.front.status == "retired":
            continue
        outside = {item.code for item in lesson.course.outside}
        for question, target in _list_targets(lesson):
            code = target.lesson_code or lesson.code
            if code in unread or (code in outside and code not in site):
                continue
            name = (site[code].course if code in site else "", target.key)
            is_warning = False
            if code not in site:
                message = (
                    f"there is no lesson {code}. Add or import that lesson too, "
                    "or list it among the course's `outside` prerequisites."
                )
            elif name == (lesson.course.code, question.key):
                message = "a question can't cover itself. Remove this entry."
            elif name not in written:
                keys = (site[code].owns | site[code].draft_owns) if hints_left > 0 else set()
                hints_left -= 1
                close = get_close_matches(target.key, keys - {question.key}, n=1)
                hint = f" Did you mean #{close[0]}?" if close else ""
                message = f"there is no question #{target.key} in {code}.{hint}"
                # Another site's copy of an outside course may well differ from the author's.
                is_warning = code in outside
            elif lesson.is_public and name not in live:
                message = f"#{target.key} isn't public in {code}, so it isn't covered until it is."
                is_warning = True
            else:
                continue
            yield Fault(lesson.shown_path, target.line, f"`covers`: {message}", is_warning)
    yield from _check_loops(lessons, site)


def warn_of_lost_targets(
    lessons: Sequence[ParsedLesson], site: Mapping[str, Known]
) -> Iterator[Fault]:
    """Warn if a lesson that isn't being saved covers a question that these lessons lack."""
    live = {(known.course, key) for known in site.values() for key in known.owns}
    going_live = {lesson.code: lesson for lesson in lessons if not lesson.is_draft}
    for other, known in site.items():
        for key, targets in {} if other in going_live else known.covers.items():
            for code, target in targets:
                if code in going_live and (site[code].course, target) not in live:
                    message = (
                        f"{other}#{key} covers #{target}, which learners won't find in this "
                        "lesson. Change its `covers`."
                    )
                    yield Fault(going_live[code].shown_path, 1, message, is_warning=True)


def _list_written(site: Mapping[str, Known]) -> set[QuestionName]:
    return {(known.course, key) for known in site.values() for key in known.owns | known.draft_owns}


def _list_targets(lesson: ParsedLesson) -> Iterator[tuple[OwnQuestion, Covered]]:
    return ((question, target) for question in lesson.own_questions for target in question.covers)


def _check_loops(lessons: Sequence[ParsedLesson], site: Mapping[str, Known]) -> Iterator[Fault]:
    covers = {code: known.covers for code, known in site.items()}
    covers |= {lesson.code: lesson.covers for lesson in lessons if lesson.is_draft}
    graph: dict[QuestionName, list[QuestionName]] = {}
    for lesson_code, by_key in covers.items():
        for key, targets in by_key.items():
            name = site[lesson_code].course, key
            names = ((site[code].course, target) for code, target in targets if code in site)
            graph[name] = [other for other in names if other != name]
    saved = {
        (lesson.course.code, question.key): (lesson, question)
        for lesson in lessons
        for question in lesson.own_questions
        if question.covers
    }
    for loop in list_cycles(graph):
        if start := min(saved.keys() & loop, default=None):
            lesson, question = saved[start]
            at = loop.index(start)
            path = " → ".join(f"#{key}" for _, key in (*loop[at:-1], *loop[: at + 1]))
            message = f"`covers`: these questions cover each other: {path}. Remove one of these."
            yield Fault(lesson.shown_path, question.covers[0].line, message)
