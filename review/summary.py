"""How today's reviews have gone, and what is left of them."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Q

from accounts.models import Learner
from courses.models import Course
from courses.visibility import list_hidden_courses
from review.models import Card
from review.placement.models import Placement
from review.progress.completion import load_outline, load_work
from review.queue import Queue, load_queue, select_active_cards
from review.replay import is_remembered, pick_reviews
from review.scheduling import catch_up, load_histories

MOST_COVERED_LISTED = 1000


@dataclass(frozen=True)
class CourseQueue:
    code: str
    title: str
    due_count: int


@dataclass(frozen=True)
class Summary:
    today: date
    remembered: int
    missed: int
    covered: list[Card]
    due_count: int
    held_back: int
    daily_limit: int
    courses: list[CourseQueue]


def summarise_today(learner: Learner, course: str | None = None) -> Summary:
    """Count each card that moved today by the rating that moved it."""
    catch_up(learner.pk)
    whole = load_queue(learner)
    queue = whole.narrow_to(course)
    in_course = {"question__course__code": course} if course else {}
    moved = learner.cards.filter(last_reviewed__gte=queue.today, **in_course)
    lessons = dict(moved.values_list("question", "question__lesson"))
    histories = load_histories([(learner.pk, question_id) for question_id in lessons])
    placed = _list_placed(learner) if lessons else set()
    remembered = missed = 0
    for question_id, lesson_id in lessons.items():
        reviews = list(pick_reviews(histories[learner.pk, question_id].counted_answers))
        if reviews and not is_remembered(reviews[-1]):
            missed += 1
        # A question that is right when first met in its lesson hasn't been in Review yet.
        elif len(reviews) > 1 or lesson_id in placed:
            remembered += 1
    covered = select_active_cards(learner).filter(covered_on__gte=queue.today, **in_course)
    covered = covered.select_related("question__lesson").order_by("question")
    return Summary(
        queue.today,
        remembered,
        missed,
        list(covered[:MOST_COVERED_LISTED]),
        queue.length,
        queue.held_back,
        learner.daily_limit,
        _list_course_queues(learner, whole),
    )


def _list_placed(learner: Learner) -> set[int]:
    """Return the ids of the lessons whose questions are first met in Review."""
    if not Placement.objects.filter(learner=learner).exists():
        return set()
    work = load_work([learner.pk], load_outline(list_hidden_courses(learner)))[learner.pk]
    return {lesson_id for lesson_id, own in work.items() if own.credit}


def _list_course_queues(learner: Learner, queue: Queue) -> list[CourseQueue]:
    with_cards = select_active_cards(learner).values("question__course")
    checked = {card.course for card in queue.due if not card.reviews}
    courses = Course.objects.filter(Q(pk__in=with_cards) | Q(code__in=checked))
    return [
        CourseQueue(code, title, queue.narrow_to(code).length)
        for code, title in courses.order_by("title", "code").values_list("code", "title")
    ]
