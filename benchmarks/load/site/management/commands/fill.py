import json
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.hashers import make_password
from django.core.management import BaseCommand, call_command
from django.test import Client
from rest_framework.authtoken.models import Token

from accounts.models import Learner
from accounts.services import issue_token
from authoring.bundled import load_bundled_courses
from benchmarks.load.site.course import import_course, import_t_tests
from benchmarks.load.site.history import analyse_tables, load_answers
from benchmarks.load.site.pupils import PASSWORD, PUPILS, write_login
from common.database import prepare_database


class Command(BaseCommand):
    help = "Fill an empty site, and print the logins of its admin and its first learners."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("answers", type=int)
        parser.add_argument("learners", type=int)

    def handle(self, *, answers: int, learners: int, **options: Any) -> None:
        prepare_database()
        call_command("migrate", run_syncdb=True, verbosity=0)
        load_bundled_courses()
        import_course(is_corrected=False)
        import_t_tests()
        load_answers(answers)
        hashed = make_password(PASSWORD)
        for number in range(PUPILS):
            Learner.objects.create(email=write_login(number)["email"], password=hashed)
        analyse_tables()
        first = list(Learner.objects.order_by("pk")[:learners])
        browser = Client()
        browser.force_login(Learner.objects.create_superuser("admin@example.com"))
        logins = {
            "learners": [issue_token(learner) for learner in first],
            "baseline": [Token.objects.create(user=learner).key for learner in first],
            "admin": browser.cookies["sessionid"].value,
        }
        self.stdout.write(json.dumps(logins))
