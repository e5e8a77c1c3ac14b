import json
import random
import statistics
import time
import uuid
from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Learner
from accounts.services import issue_token
from benchmarks.load.site.course import import_course
from benchmarks.load.site.history import Sent, analyse_tables, insert_answers
from classes.assignments import create_assignment
from classes.classrooms import create_class
from classes.members import add_member
from classes.models import AssignedQuestion, Member, OwnVariant, Role, Try
from common.database import prepare_database
from courses.models import Course
from quizzes.log import request_replay
from quizzes.models import Answer, Variant
from review.scheduling import catch_up

_CALLS = ("gradebook/?limit=1000", "gradebook/csv/", "briefing/")
_ROUNDS = 3
# Which of a question's responses each try is. The first is right.
_RUNS_OF_TRIES = ([0], [0], [0], [1, 0], [1, 0], [1, 1])


class Command(BaseCommand):
    help = "Fill an empty site with a class, and print what each of its teacher's views costs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("students", type=int)
        parser.add_argument("assignments", type=int)

    def handle(self, *, students: int, assignments: int, **options: Any) -> None:
        prepare_database()
        call_command("migrate", run_syncdb=True, verbosity=0)
        import_course(is_corrected=True)
        teacher = _fill_class(students, assignments)
        analyse_tables()
        token = issue_token(teacher.learner)
        client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
        calls = {
            call: _measure(client, f"/api/v1/classes/{teacher.classroom_id}/{call}")
            for call in _CALLS
        }
        self.stdout.write(json.dumps({"answers": Try.objects.count(), "calls": calls}))


@transaction.atomic
def _fill_class(students: int, assignments: int) -> Member:
    """One assignment is due each week, and the last one tomorrow."""
    classroom = create_class(Course.objects.get(code="B"), "A benchmark", "UTC")
    members = [
        add_member(classroom, Learner.objects.create(), Role.STUDENT, f"Student {number}")
        for number in range(students)
    ]
    for week in range(1, assignments + 1):
        due_at = timezone.now() + timedelta(days=1, weeks=week - assignments)
        create_assignment(classroom, [f"B.{week}"], title=f"Week {week}", due_at=due_at)
    rng = random.Random(1)
    for assigned in AssignedQuestion.objects.select_related("assignment", "question__live"):
        _answer(assigned, members, rng)
    own = Try.objects.filter(answer=OuterRef("pk")).values("own_variant__variant")
    Answer.objects.update(variant=Subquery(own))
    catch_up(*(member.learner_id for member in members))
    return add_member(classroom, Learner.objects.create(), Role.TEACHER)


def _answer(assigned: AssignedQuestion, members: list[Member], rng: random.Random) -> None:
    question, at = assigned.question, assigned.assignment.due_at - timedelta(days=2)
    variants = Variant.objects.bulk_create(
        Variant(revision=question.live, number=None, changes={}) for _ in members
    )
    held = OwnVariant.objects.bulk_create(
        OwnVariant(member=member, assigned=assigned, variant=variant)
        for member, variant in zip(members, variants, strict=True)
    )
    sent = {
        Sent(
            uuid.uuid4(), own.member.learner_id, question, response, at + timedelta(minutes=n)
        ): own
        for own in held
        for n, response in enumerate(rng.choice(_RUNS_OF_TRIES))
    }
    insert_answers(list(sent))
    Try.objects.bulk_create(Try(answer_id=item.id, own_variant=own) for item, own in sent.items())
    request_replay((member.learner_id, question.pk) for member in members)


def _measure(client: Client, path: str) -> tuple[int, float]:
    """Return the statements and the median processor time of a call, once caches are warm."""
    assert client.get(path).status_code == 200
    seconds = []
    for _ in range(_ROUNDS):
        began = time.process_time()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        seconds.append(time.process_time() - began)
    return len(queries), statistics.median(seconds)
