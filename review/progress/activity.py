"""What a learner has been doing: by day, and in the mistakes that they make."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Q, QuerySet

from accounts.models import Learner
from common.prepared import prepared
from quizzes.grading.fields import UNNAMED_MISTAKE
from quizzes.log import select_current_marks, select_latest_mark
from quizzes.models import Answer

# Mistakes are counted over this many of the latest wrong answers, so that old habits drop out.
RECENT_WRONG_ANSWERS = 500


@dataclass(frozen=True)
class ActiveDay:
    date: date
    answers: int
    right: int


@dataclass(frozen=True)
class UsualMistake:
    code: str
    count: int
    # The feedback from the last time that it was made, and that question's lesson.
    example: str
    lesson: str


def list_active_days(learner: Learner, days: int) -> list[ActiveDay]:
    answers = learner.answers.filter(study_date__gt=learner.today() - timedelta(days=days))
    rows = (
        answers.alias(is_correct=select_latest_mark("correct"))
        .values_list("study_date")
        .annotate(answers=Count("pk"), right=Count("pk", filter=Q(is_correct=True)))
        .order_by("study_date")
    )
    return [ActiveDay(*row) for row in rows]


def measure_streak(learner: Learner) -> int:
    """Count the days in a row with an answer. Today isn't missed until it is over."""
    dates = {day for (day,) in _select_study_dates(learner.pk)}
    today = learner.today()
    latest = max(dates, default=date.min)
    if latest < today - timedelta(days=1):
        return 0
    streak = 0
    while latest - timedelta(days=streak) in dates:
        streak += 1
    return streak


@prepared
def _select_study_dates(learner_id: int) -> QuerySet[Answer, tuple[date]]:
    return Answer.objects.filter(learner=learner_id).values_list("study_date").distinct()


def list_usual_mistakes(learner: Learner) -> list[UsualMistake]:
    wrong = select_current_marks(learner.answers.all()).filter(correct=False, rating=None)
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
    return [UsualMistake(code, count, *latest[code]) for code, count in counts.most_common()]
