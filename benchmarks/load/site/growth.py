"""Four jobs whose cost must be proportional to their size, and the set-up for each."""

import tempfile
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.models import Learner
from accounts.services import issue_token
from authoring.importing import import_courses
from benchmarks.load.site.course import write_question
from benchmarks.load.site.history import Sent, insert_answers
from common.inserting import insert
from quizzes.log import note_unscheduled
from quizzes.models import Event, Question
from review.practice.models import Prediction, Weights
from review.practice.training import take_turn
from review.scheduling import catch_up

# The usual sizes.
LESSONS, EXPORTED_ANSWERS, STUDY_DATES = 200, 5000, 500

_EXPORTER, _REVIEWER = "exporter@example.com", "reviewer@example.com"
_PROSE = "A line is fitted by making the squared residuals small. " * 20 + "So $y = wx + b$.\n\n"


def prepare(times: int) -> None:
    _import_course(LESSONS * times)
    questions = list(Question.objects.filter(course__code="G").order_by("pk")[:100])
    exporter, reviewer = (Learner.objects.create(email=name) for name in (_EXPORTER, _REVIEWER))
    now = timezone.now()
    long_ago = now - timedelta(days=2 * STUDY_DATES * times)
    with transaction.atomic():
        insert_answers(
            [
                _write(exporter, questions[n % len(questions)], long_ago - timedelta(minutes=n))
                for n in range(EXPORTED_ANSWERS * times)
            ]
        )
        question = questions[0]
        moments = [now - timedelta(days=1 + ago) for ago in range(STUDY_DATES * times)]
        insert_answers([_write(reviewer, question, moment) for moment in moments])
        Event.objects.bulk_create(
            Event(
                learner=reviewer,
                kind=Event.Kind.HINT,
                question=question,
                detail={"index": 0},
                happened_at=moment - timedelta(seconds=1),
                study_date=moment.date(),
            )
            for moment in moments
        )
        insert(note_unscheduled([(reviewer.pk, question.pk)]))
        # So that only the reviewer's answers are left to learn from.
        learned_until = long_ago + timedelta(days=1)
        Weights.objects.create(pk=1, weights=[], covariance=[], learned_until=learned_until)


def _write(learner: Learner, question: Question, moment: datetime) -> Sent:
    return Sent(uuid.uuid4(), learner.pk, question, 0, moment)


def _import_course(lessons: int) -> None:
    modules = "".join(f"  - {{code: G.{n}, title: Module {n}}}\n" for n in range(lessons // 5))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "course.yaml").write_text(f"code: G\ntitle: A long course\nmodules:\n{modules}")
        for number in range(lessons):
            code = f"G.{number // 5}.{number % 5}"
            text = (
                f"---\ncode: {code}\ntitle: Lesson {number}\nstatus: in_review\n---\n{_PROSE * 4}"
            )
            for place in range(2):
                text += write_question(f"sum-{number}-{place}", "Add.", "kind: number\nanswer: 7")
            (folder / f"{code}.md").write_text(text)
        import_courses([folder])


def _download(path: str, marker: bytes, **headers: str) -> int:
    """Count a word in a reply without holding the reply."""
    response = Client(SERVER_NAME="localhost").get(f"/api/v1/{path}", headers=headers)
    assert response.status_code == 200, response.status_code
    return sum(piece.count(marker) for piece in response)


def _bundle() -> int:
    return _download("courses/G/bundle/", b'"unlocks"')


def _export() -> int:
    token = issue_token(Learner.objects.get(email=_EXPORTER))
    return _download("me/export/", b'"saw_solution"', Authorization=f"Bearer {token}")


def _train() -> int:
    while take_turn():
        pass
    return Prediction.objects.count()


def _replay() -> int:
    reviewer = Learner.objects.get(email=_REVIEWER)
    catch_up(reviewer.pk)
    assert reviewer.cards.exists()
    return reviewer.events.count()


# Each returns how many lessons, answers, dates or hints it got through.
JOBS: dict[str, Callable[[], int]] = {
    "bundle": _bundle,
    "export": _export,
    "training": _train,
    "replay": _replay,
}
