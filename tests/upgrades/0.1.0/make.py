"""Made the other files in this folder. It runs only against Slopewise 0.1.0, in an empty home:

SECRET_KEY=upgrade-test SLOPEWISE_HOME=$(mktemp -d) PYTHONPATH=CHECKOUT python make.py
"""

import gzip
import json
import os
import re
import shutil
import sqlite3
import tempfile
from pathlib import Path

import django
import time_machine

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from django.apps import apps  # noqa: E402
from django.conf import settings  # noqa: E402
from django.contrib.auth.models import Group, Permission  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402
from django.utils.module_loading import import_string  # noqa: E402

from tests.authoring import steps  # noqa: E402
from tests.support.client import Api, answer_body  # noqa: E402
from tests.support.content import FOUR_POINTS, LINES, RIGHT, lesson, question, write_course  # noqa: E402

HERE = Path(__file__).parent
PASSWORD = "a long enough phrase"
READS = [
    *("me/", "me/tokens/", "answers/?limit=1000", "review/cards/", "review/due/"),
    *("review/forecast/", "progress/", "progress/activity/", "progress/mistakes/", "tell-us/"),
]
settings.ALLOWED_HOSTS.append("testserver")
clock = time_machine.travel("2026-03-01 12:00+00:00").start()
sent = []


def write_lessons(key):
    rest = lesson(
        "T.2",
        "![A dot](dot.svg){#fig-dot}\n\nSee @fig-dot, and $\\pd{L}{w}$.\n",
        question("word", "kind: text\nanswer: [least squares, OLS]"),
        question("corrected", f"kind: number\nanswer: {key}"),
        question("near", "kind: number\nanswer: 9.81\ntolerance: 1%"),
        question("chain", "kind: formula\nanswer: 6(3x + 1)\nvariables: [x]"),
        question("hours", "kind: least_squares\ndata: hours.csv\nask: [slope, residuals]"),
        question("why", "kind: explain\nrubric: [{key: a, text: Squares}]", solution="Because."),
        question("run", f"kind: descent\n{FOUR_POINTS}\nrate: 0.05\nsteps: [loss, slope]"),
        needs=["T.1"],
    )
    return write_course(
        Path(tempfile.mkdtemp()),
        [LINES, rest, lesson("T.3", "Not ready.", status="draft")],
        settings="macros: {pd: '\\frac{\\partial #1}{\\partial #2}'}\n"
        "modules: [{code: T, title: Lines}]\noutside: [{code: P01, title: Python}]\n",
        files={
            "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg"><circle r="1"/></svg>',
            "hours.csv": "Hours;Score\n1;40,5\n2;55\n3;60\n",
        },
    )


def answer(api, shown, response, **extra):
    body = answer_body(shown, response, **extra)
    sent.append({"token": api.token, "body": body})
    return api.post("answers/", body, 201)


def run_jobs():
    for task in settings.SECONDS_BETWEEN_RUNS:
        if "send_letters" not in task:
            import_string(task).apply(throw=True)


def log_in_staff(name):
    account = Learner.objects.create_user(f"{name}@example.com", PASSWORD, is_staff=True)
    account.groups.add(Group.objects.get(name=name))
    client = Client()
    client.force_login(account)
    return account, client


Learner = apps.get_model("accounts.Learner")
call_command("migrate", verbosity=0)
call_command("import_course", write_lessons(key=2))
Learner.objects.create_superuser("admin@localhost", PASSWORD)
author, editor = log_in_staff("author")
reviewer, signer = log_in_staff("reviewer")
support, _ = log_in_staff("support")
support.user_permissions.add(Permission.objects.get(codename="view_group"))

guest = Api.guest(time_zone="Asia/Tokyo")
login = {"email": "learner@example.com", "password": PASSWORD}
learner = Api(Api().post("auth/signup/", login, 201)["token"])
learner.patch("me/", {"reminders": True, "reminder_hour": 12, "daily_limit": 50})
asked = learner.questions("T.1") | learner.questions("T.2")
for key, response in RIGHT.items():
    answer(learner, asked[key], response, time_zone="Europe/Paris")
answer(guest, asked["fit"], {"slope": "28/15", "intercept": "-2/3", "mse": "29/90"})
answer(guest, asked["way"], {"choice": ["up"] * 3}, answered_at="2026-02-27T09:00:00+09:00")
guest.reveal(asked["seven"], "hint")
guest.reveal(asked["seven"], "solution")
answer(guest, asked["seven"], {"value": 7}, hints_used=1, saw_solution=True)
guest.post("review/undo/", {"answer": answer(guest, asked["fact"], {"rating": "easy"})["id"]})
guest.post("lessons/T.2/events/", {"kind": "known"}, 204)
learner.reveal(asked["why"], "solution", response={"text": "A first draft"})
for key, response in {
    "word": {"text": "Least  squares"},
    "corrected": {"value": "1,5"},
    "near": {"value": "9.8"},
    "chain": {"formula": "18x + 6"},
    "hours": {"slope": "9.75", "residuals": "1; 2; 3"},
    "why": {"text": "Errors are squared: é, θ.", "ticked": ["a"]},
    "run": {"step": 1, "prediction": "down"},
}.items():
    answer(learner, asked[key], response)
learner.send("POST", f"review/cards/{asked['word']['id']}/suspend/")
learner.post("lessons/T.2/events/", {"kind": "visit", "block": "chain"}, 204)
report = {"lesson": "T.2", "message": "Is it 1.5?", "answer": sent[-6]["body"]["id"]}
report = learner.post("tell-us/", report | {"email": "left@example.com"}, 201)
Api().post("tell-us/", {"lesson": "T.1", "message": "From a reader."}, 201)
run_jobs()

clock.move_to("2026-03-04 12:00+00:00")
for item in learner.all("review/due/"):
    if item["question"]["key"] == "fit":
        answer(learner, item["question"], {"slope": "100", "intercept": "200", "mse": "300"})
call_command("import_course", write_lessons(key=1.5))
edit = apps.get_model("quizzes.Edit").objects.get()
import_string("regrading.services.declare")(edit, True)
call_command("regrade")
import_string("feedback.triage.handle_report")(
    apps.get_model("feedback.Report").objects.get(pk=report["id"]),
    support,
    {"reply": "It is now.", "note": "The key was wrong.", "status": "resolved"},
)
steps.save(editor, LINES + "\nA signed paragraph.\n")
steps.post(signer, "sign-off/", revision=steps.find().latest.pk)
assert "A signed paragraph" in steps.read_html(Api())
steps.save(editor, LINES + "\nA signed paragraph.\n\nA paragraph that waits.\n")
run_jobs()
import_string("insight.surveying.request_survey")()
import_string("insight.surveying.advance_survey")(seconds=60)
# Statistics keep their subtotals only while a run is unfinished.
import_string("insight.surveying.request_survey")()
import_string("insight.surveying.advance_survey")(seconds=0)

clock.move_to("2026-03-05 12:30+00:00")
import_string("review.reminders.queue_reminders")()
Api().post("auth/reset/", {"email": login["email"]}, 202)
# Left for the next version to schedule.
answer(guest, asked["near"], {"value": "10"})

counts = {m._meta.db_table: m.objects.count() for m in apps.get_models(include_auto_created=True)}
assert all(counts.values()), counts
(HERE / "backup.gz").unlink(missing_ok=True)
call_command("backup", HERE / "backup.gz")
copy = Path(tempfile.mkdtemp(), "copy")
sqlite3.connect(settings.DATABASES["default"]["NAME"]).execute("VACUUM INTO ?", [str(copy)])
(HERE / "site.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))
shutil.rmtree(HERE / "course", ignore_errors=True)
call_command("export_course", "T", HERE / "course")

public = ["courses/", "courses/T/", "lessons/T.1/", "lessons/T.2/", "courses/T/bundle/"]
calls = [(Api(), path) for path in public]
calls += [(api, path) for api in (learner, guest) for path in READS]
calls += [(learner, f"runs/{asked['run']['id']}/")]
letters = apps.get_model("mailing.Letter").objects
record = {
    "moment": "2026-03-05 12:31+00:00",
    "login": login,
    "session": editor.cookies["sessionid"].value,
    "reset_code": re.search(r"#(\S+)", letters.get(body__contains="/reset/#").body)[1],
    "counts": counts,
    "sent": sent,
    "replies": [{"token": api.token, "path": path, "body": api.get(path)} for api, path in calls],
}
(HERE / "record.json").write_text(json.dumps(record, ensure_ascii=False) + "\n")
