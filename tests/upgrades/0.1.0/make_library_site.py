"""Made `library-site.sqlite3.gz` and `library-record.json`. It runs as `make.py` does.

The site has the bundled courses, a lesson that was edited in the admin, and a learner part-way.
"""

import gzip
import json
import os
import sqlite3
import tempfile
from pathlib import Path

import django
import time_machine

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.contrib.auth import get_user_model  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402

from authoring.bundled import load_bundled_courses  # noqa: E402
from quizzes.models import Question  # noqa: E402
from quizzes.variants import find_variant  # noqa: E402
from tests.authoring import steps  # noqa: E402
from tests.support.client import Api  # noqa: E402

HERE = Path(__file__).parent
settings.ALLOWED_HOSTS.append("testserver")
time_machine.travel("2026-03-01 12:00+00:00").start()
call_command("migrate", verbosity=0)
load_bundled_courses()

editor = Client()
editor.force_login(get_user_model().objects.create_superuser("admin@localhost", "a long phrase"))
steps.save(editor, steps.find("M04.3").latest.source + "\nOur own closing words.\n", "M04.3")

login = {"email": "learner@example.com", "password": "a long enough phrase"}
learner = Api(Api().post("auth/signup/", login, 201)["token"])
right, needs = {}, {}
for lesson in Question.objects.values_list("lesson__code", flat=True).distinct():
    needs[lesson] = [item["code"] for item in learner.get(f"lessons/{lesson}/")["prerequisites"]]
    shown = learner.questions(lesson)
    right[lesson] = {
        key: find_variant(item["id"], item["variant"]).kind.model_response()
        for key, item in shown.items()
    }
    for key in list(shown)[: {"M04.3": 3, "M04.4": 3, "ML01.4.1": 3, "M04.10": 1}.get(lesson, 0)]:
        assert learner.answer(shown[key], right[lesson][key])["correct"]

record = {
    "token": learner.token,
    "prerequisites": needs,
    "right": right,
    "unanswered": learner.questions("M04.10")["one-zero-partial"],
    "states": learner.states(),
    "cards": learner.get("review/cards/")["results"],
}
(HERE / "library-record.json").write_text(json.dumps(record, ensure_ascii=False) + "\n")
copy = Path(tempfile.mkdtemp(), "copy")
sqlite3.connect(settings.DATABASES["default"]["NAME"]).execute("VACUUM INTO ?", [str(copy)])
(HERE / "library-site.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))
