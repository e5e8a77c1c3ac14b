"""Finds the placed lessons that a learner has since missed a question of."""

from collections.abc import Mapping
from datetime import datetime

from review.models import Card
from review.replay import is_remembered, pick_reviews
from review.scheduling import load_histories

# After this many reviews in a row are remembered, a miss is ordinary forgetting.
REVIEWS_TO_CONFIRM = 2

# A learner's id and a lesson's.
LessonKey = tuple[int, int]


def find_missed(placed_at: Mapping[LessonKey, datetime]) -> set[LessonKey]:
    """Call `catch_up` first. Otherwise recent answers are overlooked."""
    cards = Card.objects.filter(
        learner__in={learner for learner, _ in placed_at},
        question__lesson__in={lesson for _, lesson in placed_at},
    )
    lessons = {
        (learner, question): (learner, lesson)
        for learner, question, lesson in cards.values_list(
            "learner", "question", "question__lesson"
        )
        if (learner, lesson) in placed_at
    }
    histories = load_histories(lessons) if lessons else {}
    missed = set()
    for card, key in lessons.items():
        reviews = pick_reviews(histories[card].counted_answers)
        since = [answer for answer in reviews if answer.answered_at >= placed_at[key]]
        if not all(map(is_remembered, since[:REVIEWS_TO_CONFIRM])):
            missed.add(key)
    return missed
