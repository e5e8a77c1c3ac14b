"""How today's reviews have gone, and what is left of them."""

from dataclasses import dataclass
from datetime import date

from accounts.models import Learner
from review.queue import load_queue
from review.replay import is_remembered, pick_reviews
from review.scheduling import catch_up, load_histories


@dataclass(frozen=True)
class Summary:
    today: date
    remembered: int
    missed: int
    due_count: int
    held_back: int
    daily_limit: int


def summarise_today(learner: Learner) -> Summary:
    """Count each card that moved today by the rating that moved it."""
    catch_up(learner.pk)
    queue = load_queue(learner)
    moved = learner.cards.filter(last_reviewed__gte=queue.today)
    cards = list(moved.values_list("learner", "question"))
    histories = load_histories(cards)
    remembered = missed = 0
    for card in cards:
        reviews = list(pick_reviews(histories[card].counted_answers))
        if reviews and not is_remembered(reviews[-1]):
            missed += 1
        # A question that is right when first met in its lesson hasn't been in Review yet.
        elif len(reviews) > 1:
            remembered += 1
    return Summary(
        queue.today, remembered, missed, queue.length, queue.held_back, learner.daily_limit
    )
