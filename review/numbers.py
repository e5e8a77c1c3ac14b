"""Picks a learner's next variant of a question, skipping any that they have seen today."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from accounts.models import Learner
from quizzes.models import Event
from quizzes.variants import Met, Shown, show_for_review


@dataclass(frozen=True)
class Position:
    """Where a learner is in their own order of a question's variants."""

    question_id: int
    reviews: int
    last_variant: int | None


def list_seen_today(learner: Learner, question_ids: Collection[int]) -> dict[int, set[str]]:
    """Return the names of the variants that were answered, or whose solutions were shown."""
    today = {"question__in": question_ids, "study_date__gte": learner.today()}
    answered = learner.answers.filter(**today).values_list("question", "variant__name").distinct()
    seen = defaultdict(set)
    for question_id, name in answered:
        seen[question_id].add(name)
    for question_id, kind, detail in learner.events.filter(**today).values_list(
        "question", "kind", "detail"
    ):
        if kind == Event.Kind.SOLUTION and "variant" in detail:
            seen[question_id].add(detail["variant"])
    return seen


def show_unseen(
    learner_id: int, positions: Iterable[Met], seen: Mapping[int, Collection[str]]
) -> dict[int, Shown]:
    """Return each question's next variant that isn't among `seen`. Leave out one that has none."""
    found: dict[int, Shown] = {}
    passed: set[str] = set()
    waiting = {position.question_id: position for position in positions}
    while waiting:
        shown, before, waiting = show_for_review(learner_id, waiting.values()), waiting, {}
        for key, question in shown.items():
            if question.variant.name not in seen.get(key, ()):
                found[key] = question
            elif question.variant.name not in passed:
                passed.add(question.variant.name)
                waiting[key] = Position(key, before[key].reviews or 1, question.variant.number)
    return found
