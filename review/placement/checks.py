"""Brings placed lessons into Review, a few each day, with one question from each."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Max, Min, QuerySet

from accounts.models import Learner
from common.prepared import prepared
from courses.visibility import list_hidden_courses
from review.placement.models import Placement
from review.placement.questions import list_own_questions
from review.progress.completion import load_outline, load_work

CHECKS_A_DAY = 3


@dataclass(frozen=True)
class Check:
    """A question that has no card yet. Its first answer makes one, as in a lesson."""

    question_id: int
    lesson_id: int
    due: date


def list_checks(learner: Learner, today: date, days: int = 0) -> list[Check]:
    """Return today's checks, and those of the coming days if each day's are done on time."""
    if not (placements := _select_credit(learner.pk)):
        return []
    outline = load_outline(list_hidden_courses(learner))
    work = load_work([learner.pk], outline)[learner.pk]
    visible = {entry.id for entry in outline.entries}
    credit = {key: own.credit for key, own in work.items() if own.credit and key in visible}
    # Count reopened lessons too. Otherwise each miss would make room for another check that day.
    credited = set(credit).union(*(lesson_ids for (lesson_ids,) in placements))
    cards = learner.cards.values_list("question__lesson")
    in_review, begun_today = set(), 0
    for lesson_id, reviews, first in cards.annotate(Max("reviews"), Min("last_reviewed")):
        in_review.add(lesson_id)
        begun_today += lesson_id in credited and reviews == 1 and first >= today
    own = list_own_questions()
    waiting = [key for key in credit if work[key].is_placed and key in own and key not in in_review]
    waiting.sort(key=lambda key: (credit[key].rank, key))
    checks: list[Check] = []
    for day in (today + timedelta(days=ahead) for ahead in range(days + 1)):
        room = max(CHECKS_A_DAY - (begun_today if day == today else 0), 0)
        # The day of the placement itself has had questions enough.
        ready = [key for key in waiting if credit[key].result.replies[-1].study_date < day]
        for key in ready[:room]:
            waiting.remove(key)
            asked = {reply.question_id for reply in credit[key].result.replies}
            question = min(own[key], key=lambda item: (not item.is_marked, item.id in asked))
            checks.append(Check(question.id, key, day))
    return checks


@prepared
def _select_credit(learner_id: int) -> QuerySet[Placement, tuple[list[int]]]:
    return Placement.objects.filter(learner=learner_id, answered__gt=0).values_list("credit")
