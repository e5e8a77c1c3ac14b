"""A lesson's text as learners would get it, with its faults. Nothing is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.template.loader import render_to_string

from authoring.checking.draws import Drawing, check_draws
from authoring.editing import hold_for_sign_off, needs_sign_off, refuse_taken_code
from authoring.parsing.consistency import find_conflicts
from authoring.parsing.faults import Fault, FaultLog
from authoring.parsing.lesson import MAX_QUESTIONS, ParsedLesson
from authoring.parsing.questions import BorrowedQuestion, OwnQuestion, ParsedQuestion
from authoring.preview.trials import Trial, render_trial
from authoring.stored import parse_text
from authoring.storing import describe_site
from courses.forms.merging import find_conflict
from courses.markup.html import fill_question_slots
from courses.models import Lesson
from quizzes.grading.posing import QuestionTexts
from quizzes.models import Question
from quizzes.variants import load_kind


@dataclass(frozen=True)
class Preview:
    faults: list[Fault]
    # None where the front matter can't be read.
    html: str | None = None
    block_lines: dict[str, int] = field(default_factory=dict)
    widgets: list[dict[str, Any]] = field(default_factory=list)


def preview_text(lesson: Lesson, text: str, pinned: Mapping[str, str] | None = None) -> Preview:
    """With `pinned`, the text is a stored revision's, which isn't about to be saved."""
    log = FaultLog(lesson.path)
    if pinned is None and (line := find_conflict(text)):
        log.error(line, "someone else changed these lines too. Keep yours, theirs or both.")
        return Preview(log.faults)
    parsed = parse_text(lesson, text, log, lesson.kept_files if pinned is None else pinned)
    if parsed is None or len(parsed.questions) > MAX_QUESTIONS:
        return Preview(sorted(set(log.faults)))
    if pinned is None:
        _rehearse_save(lesson, parsed, log)
    trials = {at: _render_question(item, log) for at, item in enumerate(parsed.questions)}
    blocks = [
        {
            "id": block["id"],
            "line": parsed.block_lines[block["id"]],
            "html": fill_question_slots(block["html"], trials),
        }
        for block in parsed.blocks
    ]
    context = {"front": parsed.front, "rendered": parsed.rendered_front, "blocks": blocks}
    html = render_to_string("authoring/preview_lesson.html", context)
    widgets = [
        {name: block[name] for name in ("id", "name", "settings")}
        for block in parsed.blocks
        if block["type"] == "widget"
    ]
    return Preview(sorted(set(log.faults)), html, parsed.block_lines, widgets)


def _rehearse_save(lesson: Lesson, parsed: ParsedLesson, log: FaultLog) -> None:
    if lesson.pk is None:
        refuse_taken_code(parsed, log)
    if needs_sign_off(parsed):
        parsed = hold_for_sign_off(parsed, log.faults)
    log.faults += find_conflicts([parsed], describe_site([parsed]))


def _render_question(item: ParsedQuestion, log: FaultLog) -> str:
    question = item if isinstance(item, OwnQuestion) else _borrow(item)
    if question is None:
        return ""
    lender = item.lesson_code if isinstance(item, BorrowedQuestion) else None
    # A borrowed question's faults are reported in its own lesson.
    count = check_draws(question, FaultLog("") if lender else log)
    texts = QuestionTexts(question.prompt_html, question.hints_html, question.solution_html)
    return render_trial(Trial(Drawing.of(question), texts, count, lender))


def _borrow(item: BorrowedQuestion) -> OwnQuestion | None:
    question = Question.objects.filter(course__lessons__code=item.lesson_code, key=item.key).first()
    if question is None:
        return None
    revision = question.live or question.revisions.latest("number")
    kind = load_kind(revision)
    wording = revision.prompt_html, tuple(revision.hints_html), revision.solution_html
    return OwnQuestion(item.line, item.key, revision.kind, kind, *wording)
