"""Which key applies to each revision today, and what is waiting for a regrade."""

import json
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Exists, OuterRef, QuerySet

from courses.digest import digest_of
from quizzes.corrections import load_corrections, select_rekeyed_questions
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.results import GRADER_VERSION
from quizzes.models import Answer, Edit, Mark, Question
from quizzes.regrading.models import Regrade


@dataclass(frozen=True)
class Keys:
    # Maps each revision whose key was corrected to the revision that has the corrected key.
    corrected: dict[int, int]
    # A hash for each question, as in `Regrade.keys`. It changes only when an edit changes the
    # marking.
    digests: dict[str, str]


def load_keys(question_id: int | None = None) -> Keys:
    rekeyed = select_rekeyed_questions()
    if question_id is not None:
        rekeyed = rekeyed.filter(pk=question_id)
    markings: dict[int, dict[int, str]] = {key: {} for key in rekeyed.values_list("pk", flat=True)}
    corrected = {}
    for revision_id, holding in load_corrections().items():
        if holding.question_id in markings:
            corrected[revision_id] = holding.pk
            markings[holding.question_id][revision_id] = _describe_marking(
                holding.kind, json.dumps(holding.settings)
            )
    return Keys(
        corrected, {str(key): digest_of(own) if own else "" for key, own in markings.items()}
    )


def list_waiting_questions() -> list[Question]:
    """Return the answered questions whose key has changed since they were last regraded."""
    done = Regrade.objects.filter(state=Regrade.State.DONE).order_by("worked_at")
    if whole_site := done.filter(question=None).last():
        done = done.filter(worked_at__gte=whole_site.worked_at)
    settled: dict[str, str] = {}
    for digests in done.values_list("keys", flat=True):
        settled |= digests
    changed = [key for key, digest in load_keys().digests.items() if digest != settled.get(key, "")]
    answered = Question.objects.filter(Exists(Answer.objects.filter(question=OuterRef("pk"))))
    return list(answered.filter(pk__in=changed).select_related("lesson").order_by("pk"))


def is_upgrade_waiting() -> bool:
    """Whether an older grader gave marks, and the site has not been regraded since."""
    oldest = Mark.objects.order_by("pk").values_list("grader_version", flat=True).first()
    regraded = Regrade.objects.filter(
        state=Regrade.State.DONE, question=None, grader_version=GRADER_VERSION
    )
    return oldest is not None and oldest < GRADER_VERSION and not regraded.exists()


def select_undecided_edits(question_id: int | None = None) -> QuerySet[Edit]:
    """Return the edits of prompts that block a regrade until an author says what they mean.

    The author has to say whether the new prompt still asks the same question.
    """
    rekeyed = Edit.objects.filter(
        question=OuterRef("question"), pk__gte=OuterRef("pk"), same_data=True, changes_marking=True
    )
    edits = Edit.objects.filter(Exists(rekeyed), same_data=True, same_prompt=False, declared=None)
    edits = edits.select_related("question__lesson", "before__question", "after").order_by("pk")
    return edits if question_id is None else edits.filter(question=question_id)


@lru_cache(maxsize=5000)
def _describe_marking(kind: str, settings: str) -> str:
    marking = KINDS[kind].model_validate(json.loads(settings)).describe_marking()
    return json.dumps(marking, sort_keys=True, default=str)
