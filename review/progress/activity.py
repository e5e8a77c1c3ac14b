"""What a learner has been doing: by day, and in the mistakes that they make."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Q, QuerySet

from accounts.models import Learner
from common.prepared import prepared
from courses.visibility import list_hidden_courses
from quizzes.grading.fields import UNNAMED_MISTAKE
from quizzes.grading.mistake_titles import MISTAKE_TITLES
from quizzes.log import select_counted_answers, select_current_marks, select_latest_mark
from quizzes.models import Answer

# Mistakes are counted over this many of the latest wrong answers, so that old habits drop out.
RECENT_WRONG_ANSWERS = 500


@dataclass(frozen=True)
class ActiveDay:
    date: date
    answers: int
    right: int


@dataclass(frozen=True)
class Activity:
    today: date
    # The range that a calendar has to show. After a change of time zone it may pass today.
    first_date: date
    last_date: date
    days: list[ActiveDay]


@dataclass(frozen=True)
class UsualMistake:
    code: str
    # None for a mistake that an author named, which only its feedback describes.
    title: str | None
    count: int
    # The feedback from the last time that it was made, and that question's lesson.
    example: str
    lesson: str


def describe_activity(learner: Learner, days: int) -> Activity:
    today = learner.today()
    first_date = today - timedelta(days=days - 1)
    rows = (
        select_counted_answers(learner.pk)
        .filter(study_date__gte=first_date)
        .alias(is_correct=select_latest_mark("correct"))
        .values_list("study_date")
        .annotate(answers=Count("pk"), right=Count("pk", filter=Q(is_correct=True)))
        .order_by("study_date")
    )
    active = [ActiveDay(*row) for row in rows]
    return Activity(today, first_date, max([today, *(day.date for day in active)]), active)


def measure_streak(learner: Learner) -> int:
    """Count the days in a row with an answer. Today isn't missed until it is over."""
    dates = {day for (day,) in _select_study_dates(learner.pk)}
    today = learner.today()
    # After a change of time zone, answers may be dated later than today.
    streak = sum(day >= today for day in dates)
    day = today - timedelta(days=1)
    while day in dates:
        streak, day = streak + 1, day - timedelta(days=1)
    return streak


@prepared
def _select_study_dates(learner_id: int) -> QuerySet[Answer, tuple[date]]:
    return select_counted_answers(learner_id).values_list("study_date").distinct()


def list_usual_mistakes(learner: Learner) -> list[UsualMistake]:
    answers = learner.answers.exclude(question__course__code__in=list_hidden_courses(learner))
    wrong = select_current_marks(answers).filter(correct=False, rating=None)
    rows = wrong.order_by("-answer__answered_at").values_list(
        "parts", "answer__question__lesson__code"
    )
    counts: Counter[str] = Counter()
    latest: dict[str, tuple[str, str]] = {}
    for parts, lesson in rows[:RECENT_WRONG_ANSWERS]:
        named = {part["mistake"]: part["feedback"] for part in parts.values() if part["mistake"]}
        for code, feedback in named.items():
            # An author's unnamed wrong answers have nothing in common between questions.
            if not code.startswith(UNNAMED_MISTAKE):
                counts[code] += 1
                latest.setdefault(code, (feedback, lesson))
    return [
        UsualMistake(code, MISTAKE_TITLES.get(code), count, *latest[code])
        for code, count in counts.most_common()
    ]
