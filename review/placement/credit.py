"""Derives from the log what placements credit. Whether it counts is for `progress.completion`.

A placement keeps its credit beside a digest of the evidence. Each read compares that with the log,
so a regrade shows at once, and no job has to be told of it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from uuid import UUID

from courses.digest import digest_of
from quizzes.log import load_past_answers
from quizzes.models import Event
from review.placement.inference import Belief, Evidence, Outcome
from review.placement.models import Placement
from review.placement.scopes import load_scope
from review.replay import is_remembered


@dataclass(frozen=True)
class Reply:
    """What a learner did with one of a placement's questions."""

    lesson_id: int
    question_id: int
    variant: str
    # None if they said that they haven't learned it.
    answer_id: UUID | None
    outcome: Outcome
    guess: float
    happened_at: datetime
    study_date: date


@dataclass(frozen=True)
class Result:
    placement: Placement
    replies: Sequence[Reply]

    @property
    def answered_right(self) -> set[int]:
        """The ids of the lessons that were shown to be known, and not just inferred to be."""
        return {reply.lesson_id for reply in self.replies if reply.outcome is Outcome.RIGHT}


def load_results(learner_ids: Collection[int]) -> list[Result]:
    """Return the learners' placements that have a reply, oldest first, with current credit."""
    replies = load_replies(learner_ids)
    placements = Placement.objects.filter(learner__in=learner_ids).select_related("course")
    in_order = placements.order_by("started_at", "pk")
    results = [Result(item, replies[item.pk]) for item in in_order if item.pk in replies]
    for result in results:
        _update_credit(result.placement, result.replies)
    return results


def load_replies(learner_ids: Collection[int]) -> dict[int, list[Reply]]:
    """Return the replies in each placement, by its id, oldest first."""
    events = Event.objects.filter(learner__in=learner_ids, kind=Event.Kind.PLACEMENT)
    rows = events.order_by("happened_at", "pk").values_list(
        "detail", "lesson", "question", "happened_at", "study_date"
    )
    answers = load_past_answers([UUID(row[0]["answer"]) for row in rows if "answer" in row[0]])
    replies = defaultdict(list)
    for detail, lesson_id, question_id, happened_at, study_date in rows:
        answer_id, outcome = None, Outcome.UNKNOWN
        if "answer" in detail:
            answer_id = UUID(detail["answer"])
            outcome = Outcome.RIGHT if is_remembered(answers[answer_id]) else Outcome.WRONG
        replies[detail["placement"]].append(
            Reply(
                *(lesson_id, question_id, detail["variant"], answer_id),
                *(outcome, detail["guess"], happened_at, study_date),
            )
        )
    return dict(replies)


def infer(placement: Placement, replies: Sequence[Reply]) -> Belief:
    return _infer_once(placement.scope_id, _list_evidence(placement, replies))


def forget_credit() -> None:
    """Have every placement's credit worked out again when it is next read."""
    Placement.objects.update(evidence_digest="")


def _update_credit(placement: Placement, replies: Sequence[Reply]) -> None:
    digest = digest_of(_list_evidence(placement, replies))
    if digest != placement.evidence_digest:
        lesson_ids = load_scope(placement.scope_id).lesson_ids
        credited = infer(placement, replies).list_credited()
        placement.credit = [lesson_ids[number] for number in credited]
        # If an older reading of the log is the last to write, the next read finds its digest stale.
        Placement.objects.filter(pk=placement.pk).update(
            credit=placement.credit, evidence_digest=digest
        )


def _list_evidence(placement: Placement, replies: Sequence[Reply]) -> tuple[Evidence, ...]:
    numbers = load_scope(placement.scope_id).numbers
    return tuple(sorted(Evidence(numbers[r.lesson_id], r.outcome, r.guess) for r in replies))


# A step needs the same belief twice: for the credit, and to choose the next question.
@lru_cache(maxsize=4)
def _infer_once(scope_digest: str, evidence: tuple[Evidence, ...]) -> Belief:
    return Belief(load_scope(scope_digest).graph, evidence)
