"""The read calls take the same queries at 2,000 lessons and 10,000 cards as at a handful."""

from datetime import date
from itertools import pairwise

from django.db import connection
from django.db.models import OuterRef
from django.test.utils import CaptureQueriesContext

from accounts.models import Learner
from courses.models import Course, Lesson, LessonRevision, Prerequisite
from quizzes.models import Question, QuestionRevision, Slot, Variant
from review.models import Card
from tests.support.content import RIGHT

CALLS = [
    *("progress/", "progress/activity/", "progress/mistakes/", "progress/weakest/"),
    *("review/due/", "review/cards/", "review/forecast/", "review/practice/"),
    *("answers/", "courses/", "courses/T/", "lessons/T.1/"),
]


def count_queries(learner, calls):
    counts = {}
    for path in calls:
        learner.get(path)
        # So that nothing is served from what the last call kept of the courses.
        Course.objects.update(summary=path)
        with CaptureQueriesContext(connection) as queries:
            learner.get(path)
        counts[path] = len(queries)
    return counts


def add_a_chain_of_lessons(count, questions_each):
    course, model = Course.objects.get(), Lesson.objects.get().live
    lessons = Lesson.objects.bulk_create(
        Lesson(course=course, code=f"T.{n}") for n in range(2, count + 1)
    )
    copied = {name: getattr(model, name) for name in ("number", "status", "title", "front")}
    revisions = LessonRevision.objects.bulk_create(
        LessonRevision(lesson=item, blocks=[], question_count=questions_each, **copied)
        for item in lessons
    )
    Prerequisite.objects.bulk_create(Prerequisite(lesson=b, needs=a) for a, b in pairwise(lessons))
    places = [(revision, n) for revision in revisions for n in range(questions_each)]
    questions = Question.objects.bulk_create(
        Question(course=course, lesson=revision.lesson, key=f"{revision.pk}-{n}")
        for revision, n in places
    )
    wording = {"kind": "number", "settings": {"answer": "7"}, "hints_html": [], "released": True}
    wordings = QuestionRevision.objects.bulk_create(
        QuestionRevision(question=item, number=1, **wording) for item in questions
    )
    Variant.objects.bulk_create(Variant(revision=item, number=0, changes={}) for item in wordings)
    Slot.objects.bulk_create(
        Slot(lesson_revision=revision, position=n, question=item.question, question_revision=item)
        for (revision, n), item in zip(places, wordings, strict=True)
    )
    Lesson.objects.update(live=LessonRevision.objects.filter(lesson=OuterRef("pk")).values("pk"))
    Question.objects.update(
        live=QuestionRevision.objects.filter(question=OuterRef("pk")).values("pk")
    )
    state = {
        "stability": 2,
        "difficulty": 2,
        "reviews": 1,
        "lapses": 0,
        "recalled": False,
        "suspended": False,
    }
    days = {"due": date(2020, 1, 3), "last_reviewed": date(2020, 1, 1)}
    learner = Learner.objects.get()
    Card.objects.bulk_create(
        Card(learner=learner, question=item, **state, **days) for item in questions
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def test_queries_do_not_grow_with_lessons_or_cards(learner, asked):
    for key in ("fit", "seven"):
        learner.answer(asked[key], RIGHT[key], answered_at="2020-01-01T12:00:00Z")
    few = count_queries(learner, [*CALLS, "progress/path/T.1/"])
    add_a_chain_of_lessons(2001, questions_each=5)
    assert Card.objects.count() > 10_000
    many = count_queries(learner, [*CALLS, "progress/path/T.2001/"])
    assert list(many.values()) == list(few.values())
    assert len(learner.get("progress/path/T.2001/")["lessons"]) == 2000
    assert len(learner.all("review/due/")) == 100
