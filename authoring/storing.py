"""Writes parsed lessons to the database as revisions. Callers hold the transaction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Max
from django.utils import timezone

from accounts.models import Learner
from authoring.parsing.consistency import Known, find_conflicts
from authoring.parsing.faults import Fault, Faulty, raise_errors
from authoring.parsing.files import File
from authoring.parsing.lesson import ParsedLesson
from authoring.parsing.questions import OwnQuestion
from courses.content_version import lock_content_version
from courses.models import (
    PUBLIC_STATUSES,
    Asset,
    Course,
    CourseFile,
    Lesson,
    LessonRevision,
    Prerequisite,
)
from quizzes.corrections import find_last_released, record_edit
from quizzes.grading.kinds.registry import KINDS
from quizzes.lessons import list_block_ids
from quizzes.models import Placement, Question, QuestionRevision
from quizzes.revisions import Wording, add_revision


@dataclass(frozen=True)
class Change:
    origin: LessonRevision.Origin
    author: Learner | None = None
    signed_off_by: Learner | None = None
    note: str = ""


def lock_content() -> None:
    """Make writers take turns: two edits that are each sound could together form a loop."""
    lock_content_version()


def store_lessons(
    lessons: Sequence[ParsedLesson], change: Change, faults: list[Fault]
) -> list[str]:
    """Save the lessons, whose courses must exist, and return the codes of those that changed.

    Warnings are added to `faults`.
    """
    faults += find_conflicts(lessons, describe_site(lessons))
    raise_errors(faults)
    writers = [_LessonWriter(parsed, change) for parsed in lessons]
    # A lesson may reuse a question that a later one brings, so all questions go first.
    for writer in writers:
        writer.store_questions()
    changed = [writer for writer in writers if writer.store_revision()]
    # Likewise, a question that moves must leave its old lesson before it joins its new one.
    for writer in changed:
        writer.retire_questions()
    for writer in changed:
        writer.release()
    return [writer.lesson.code for writer in changed]


def store_files(course: Course, files: Iterable[File], *, replace: bool) -> None:
    """Keep the files' bytes. Without `replace`, a path that the course has keeps its meaning."""
    held = dict(course.files.values_list("path", "asset"))
    for file in files:
        if held.get(file.path) == file.digest:
            continue
        if not Asset.objects.filter(pk=file.digest).exists():
            Asset.objects.create(
                digest=file.digest, content=file.content, media_type=file.media_type
            )
        if replace or file.path not in held:
            CourseFile.objects.update_or_create(
                course=course, path=file.path, defaults={"asset_id": file.digest}
            )


def describe_site(lessons: Sequence[ParsedLesson]) -> dict[str, Known]:
    # A preview holds no lock, so a lesson may be added between these queries.
    site: dict[str, Known] = defaultdict(lambda: Known(""))
    site |= {
        code: Known(course, status in PUBLIC_STATUSES)
        for code, course, status in Lesson.objects.values_list(
            "code", "course__code", "live__status"
        )
    }
    for code, links in Lesson.objects.public().values_list("code", "live__front__links"):
        site[code].links.extend(links)
    for code, needs in Prerequisite.objects.values_list("lesson__code", "needs__code"):
        site[code].needs.append(needs)
    fields = "lesson_revision__lesson__code", "question__course__code", "question__key"
    live = Placement.objects.filter(lesson_revision__in=Lesson.objects.public().values("live"))
    for code, course, key, revision in live.values_list(*fields, "question_revision"):
        if revision:
            site[code].owns.add(key)
        else:
            site[code].borrows.add((course, key))
    drafts = Placement.objects.filter(lesson_revision__in=Lesson.objects.values("draft"))
    for code, _, key in drafts.exclude(question_revision=None).values_list(*fields):
        site[code].draft_owns.add(key)
    linked = {link.lesson_code for lesson in lessons for link in lesson.links if link.block}
    for lesson in Lesson.objects.filter(code__in=linked).select_related("live", "draft"):
        shown = lesson.live if lesson.live and site[lesson.code].is_public else lesson.latest
        site[lesson.code].blocks.update(list_block_ids(shown.blocks))
    return dict(site)


class _LessonWriter:
    def __init__(self, parsed: ParsedLesson, change: Change) -> None:
        self.parsed = parsed
        self.change = change
        self.course = Course.objects.get(code=parsed.course.code)
        self.own: dict[str, QuestionRevision] = {}
        place = {
            "path": parsed.path,
            "module": self.course.modules.filter(
                code=parsed.course.find_module(parsed.code)
            ).first(),
        }
        self.lesson, _ = Lesson.objects.update_or_create(
            code=parsed.code, course=self.course, defaults=place
        )

    def store_questions(self) -> None:
        for parsed in self.parsed.own_questions:
            question, _ = Question.objects.get_or_create(
                course=self.course, key=parsed.key, defaults={"lesson": self.lesson}
            )
            wording = Wording(
                parsed.kind_name,
                parsed.kind,
                parsed.prompt_html,
                parsed.hints_html,
                parsed.solution_html,
            )
            try:
                self.own[parsed.key] = add_revision(question, wording)
            except ValueError as error:
                raise Faulty([Fault(self.parsed.shown_path, parsed.line, str(error))]) from error

    def store_revision(self) -> bool:
        """Add a revision unless the lesson already reads exactly so. Say whether it did."""
        parsed, lesson = self.parsed, self.lesson
        store_files(self.course, parsed.files, replace=False)
        current = lesson.draft if parsed.is_draft else lesson.live
        if current is not None and current.digest == parsed.digest:
            return self.change.origin != LessonRevision.Origin.IMPORT and self._drop_draft()
        placed = self._list_placements()
        number = (lesson.revisions.aggregate(last=Max("number"))["last"] or 0) + 1
        revision = lesson.revisions.create(
            number=number,
            digest=parsed.digest,
            files={file.path: file.digest for file in parsed.files},
            question_count=sum(self._makes_card(item) for item in placed),
            origin=self.change.origin,
            author=self.change.author,
            signed_off_by=self.change.signed_off_by,
            note=self.change.note,
            **parsed.content,
        )
        for item in placed:
            item.lesson_revision = revision
        Placement.objects.bulk_create(placed)
        if parsed.is_draft:
            lesson.draft = revision
        else:
            lesson.revisions.filter(pk=lesson.live_id or 0).update(replaced_at=timezone.now())
            lesson.live, lesson.draft, lesson.proposed = revision, None, False
        lesson.save(update_fields=["live", "draft", "proposed"])
        return True

    def retire_questions(self) -> None:
        if not self.parsed.is_draft:
            self.lesson.questions.update(live=None)
            self.lesson.prerequisites.all().delete()

    def release(self) -> None:
        if not self.parsed.is_public:
            return
        for revision in self.own.values():
            before = find_last_released(revision.question)
            if before is not None and before != revision:
                record_edit(before, revision)
            Question.objects.filter(pk=revision.question_id).update(
                live=revision, lesson=self.lesson
            )
        released = [revision.pk for revision in self.own.values()]
        QuestionRevision.objects.filter(pk__in=released).update(released=True)
        outside = {item.code for item in self.parsed.course.outside}
        codes = [code for code in self.parsed.content["front"]["needs"] if code not in outside]
        lessons = Lesson.objects.in_bulk(codes, field_name="code")
        Prerequisite.objects.bulk_create(
            Prerequisite(lesson=self.lesson, needs=lessons[code]) for code in codes
        )

    def _drop_draft(self) -> bool:
        """An editor who puts the live text back has no draft any more."""
        if self.parsed.is_draft or self.lesson.draft is None:
            return False
        self.lesson.draft, self.lesson.proposed = None, False
        self.lesson.save(update_fields=["draft", "proposed"])
        return True

    def _list_placements(self) -> list[Placement]:
        placed = []
        for position, item in enumerate(self.parsed.questions):
            if isinstance(item, OwnQuestion):
                revision = self.own[item.key]
                placed.append(
                    Placement(
                        position=position, question=revision.question, question_revision=revision
                    )
                )
            else:
                question = Question.objects.get(
                    course__lessons__code=item.lesson_code, key=item.key
                )
                placed.append(Placement(position=position, question=question))
        return placed

    @staticmethod
    def _makes_card(placement: Placement) -> bool:
        revision = placement.question_revision or placement.question.revisions.latest("number")
        return KINDS[revision.kind].makes_card
