"""Finds the corrected key, if any, against which to mark an answer to an earlier revision."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import groupby

from django.db.models import QuerySet

from courses.content_version import cached_until_content_changes
from courses.markup.html import to_plain_text
from quizzes.grading.carrying import can_carry_numbers
from quizzes.grading.responses import CheckedResponse
from quizzes.grading.results import AskAgain, Malformed, Marking
from quizzes.models import Edit, Question, QuestionRevision
from quizzes.variants import LoadedVariant, load_kind

# Maps each revision whose key was corrected to the revision that has the corrected key.
Corrections = Mapping[int, QuestionRevision]


def describe_edit(before: QuestionRevision, after: QuestionRevision) -> Edit:
    """Return the unsaved record of `after` going live in the place of `before`."""
    old, new = load_kind(before), load_kind(after)
    same_data = (
        before.kind == after.kind
        and new.asks_the_same_as(old)
        and can_carry_numbers(old, before.prompt_html, new)
    )
    return Edit(
        question_id=after.question_id,
        before=before,
        after=after,
        same_data=same_data,
        # A number question keeps its data in its prompt, so new words may be new numbers.
        same_prompt=to_plain_text(before.prompt_html) == to_plain_text(after.prompt_html),
        changes_marking=old.describe_marking() != new.describe_marking(),
    )


def find_last_released(question: Question) -> QuestionRevision | None:
    """Return the revision that learners saw last, even if the question has since been retired."""
    edit = question.edits.order_by("pk").last()
    return edit.after if edit else question.revisions.filter(released=True).last()


def follow_corrections(revision_id: int, edits: Iterable[Edit]) -> QuestionRevision | None:
    """Return the revision that has the corrected key for an earlier one, or None if there is none.

    `edits` are the question's, oldest first.
    """
    found, current, corrected, broken = None, revision_id, False, False
    for edit in edits:
        if edit.after_id == revision_id:
            # The revision was restored, which cancels the edits before this one.
            found, current, corrected, broken = None, revision_id, False, False
        elif edit.before_id == current and not broken:
            broken = not edit.carries_answers_over
            if not broken:
                current, corrected = edit.after_id, corrected or edit.changes_marking
                found = edit.after if corrected else None
    return found


def select_rekeyed_questions() -> QuerySet[Question]:
    """Return the questions whose marking has ever changed while their data stayed."""
    edits = Edit.objects.filter(same_data=True, changes_marking=True)
    return Question.objects.filter(pk__in=edits.values("question"))


@cached_until_content_changes(1)
def load_corrections() -> Corrections:
    edits = Edit.objects.filter(question__in=select_rekeyed_questions()).select_related("after")
    corrections = {}
    for _, group in groupby(edits.order_by("question", "pk"), lambda edit: edit.question_id):
        own = list(group)
        for revision_id in {edit.before_id for edit in own}:
            if holding := follow_corrections(revision_id, own):
                corrections[revision_id] = holding
    return corrections


def mark_at_best(
    variant: LoadedVariant,
    response: CheckedResponse,
    get_corrections: Callable[[], Corrections] = load_corrections,
) -> tuple[LoadedVariant, Marking]:
    """Mark against the key that was shown and against any corrected key, and return the better."""
    marking, fault = None, None
    try:
        marking = variant.mark(response)
    except AskAgain as error:
        fault = error
    if (marking is None or not marking.correct) and (
        revision := get_corrections().get(variant.revision_id)
    ):
        corrected = variant.under(revision)
        # The corrected steps may have no value on the old numbers.
        with suppress(AskAgain, Malformed, ValueError):
            other = corrected.mark(response)
            if marking is None or (other.correct, other.score) > (marking.correct, marking.score):
                return corrected, other
    if marking is None:
        assert fault is not None
        raise fault
    return variant, marking
