"""How many cards come due on each of the coming days."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count

from accounts.models import Learner
from review.queue import load_checks, load_queue, select_active_cards
from review.scheduling import catch_up


@dataclass(frozen=True)
class Day:
    date: date
    due: int
    # What the daily limit lets through, including cards that it held back on earlier days.
    offered: int


def forecast(learner: Learner, days: int, course: str | None = None) -> list[Day]:
    """Start with today, which also has whatever is overdue."""
    catch_up(learner.pk)
    queue = load_queue(learner)
    today = queue.today
    dates = [today + timedelta(days=ahead) for ahead in range(days)]
    cards = select_active_cards(learner).filter(due__lte=dates[-1])
    if course:
        cards = cards.filter(question__course__code=course)
    counts: Counter[date] = Counter()
    for due, count in cards.values_list("due").annotate(Count("pk")):
        counts[max(due, today)] += count
    checks = load_checks(learner, today, dates[-1])
    counts.update(check.due for check in checks if course in (None, check.course))
    coming, waiting = [], 0
    for day in dates:
        waiting += counts[day]
        offered = min(waiting, queue.room if day == today else learner.daily_limit)
        waiting -= offered
        coming.append(Day(day, counts[day], offered))
    return coming
